package replies

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// slowServer is a mock that answers after so long.
func slowServer(latency time.Duration) model.Func {
	return func(ctx context.Context, _ model.Request) (reply model.Reply, err error) {
		model.PayerOf(ctx).Fly(ctx, func(ctx context.Context) model.Outcome {
			select {
			case <-time.After(latency):
				reply.Usage = model.Usage{Prompt: 1, Completion: 1}
				return model.Answered
			case <-ctx.Done():
				err = ctx.Err()
				return model.Lost
			}
		})
		return reply, err
	}
}

func TestTheWaitForARequestInFlightIsBounded(t *testing.T) {
	const second = time.Second
	for name, c := range map[string]struct {
		latency, drop, deadline, want time.Duration
		lost                          int
	}{
		"it comes":        {20 * second, time.Hour, time.Hour, 20 * second, 0},
		"it hangs":        {time.Hour, time.Hour, time.Hour, second + Grace, 1},
		"it is dropped":   {20 * second, 5 * second, time.Hour, 5 * second, 1},
		"a deadline":      {20 * second, time.Hour, second / 2, second / 2, 1},
		"a late deadline": {20 * second, time.Hour, 3 * second, 3 * second, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, drop := model.WithDrop(t.Context())
			ctx, cancel := context.WithTimeout(ctx, c.deadline)
			defer time.AfterFunc(second, cancel).Stop()
			defer time.AfterFunc(c.drop, drop).Stop()
			var l Ledger
			start := time.Now()
			l.pay(ctx, slowServer(c.latency), model.Request{Prompt: "?"})
			if u := l.Usage(); time.Since(start) != c.want || u.Requests != 1 || u.Estimated != c.lost {
				t.Errorf("%s: %+v after %v", name, u, time.Since(start))
			}
		})
	}
}

func TestATimedRunStopsSendingInTimeForItsLastReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := &Cache{Ledger: new(Ledger)}
		cache.bought.Store(true)
		var clock Clock
		clock.Watch(cache)
		start := time.Now()
		ctx, stop := clock.Start(t.Context(), 10*time.Minute)
		defer stop()
		var err error
		for err == nil {
			_, err = cache.Ledger.pay(ctx, slowServer(70*time.Second), model.Request{Prompt: "?"})
		}
		if u := cache.Ledger.Usage(); !errors.Is(err, model.ErrCapped) || u.Requests != 8 || u.Estimated != 0 {
			t.Errorf("%+v after %v: %v", u, time.Since(start), err)
		}
	})
}
