package replies

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestReadingTakesAtMostHalfTheTime(t *testing.T) {
	for name, c := range map[string]struct{ setUp, reading, want time.Duration }{
		"no stored replies": {0, 0, 40 * time.Second},
		"a few":             {5 * time.Second, 10 * time.Second, 40 * time.Second},
		"many":              {5 * time.Second, time.Minute, 80 * time.Second},
		"a slow set-up":     {time.Hour, 0, 40 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			var clock Clock
			start := time.Now()
			ctx, stop := clock.Start(t.Context(), 40*time.Second)
			defer stop()
			cache := &Cache{Ledger: new(Ledger)}
			setUp := time.AfterFunc(c.setUp, func() { clock.Watch(cache) })
			defer setUp.Stop()
			buying := time.AfterFunc(c.setUp+c.reading, func() { cache.bought.Store(true) })
			defer buying.Stop()
			<-ctx.Done()
			took := time.Since(start).Round(time.Second)
			if took != c.want || !errors.Is(context.Cause(ctx), model.ErrCapped) {
				t.Errorf("%s: %v, %v", name, took, context.Cause(ctx))
			}
		})
	}
}
