package endpoint

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// simulate runs an hour of requests on a made-up server, in made-up time. A reply takes ten seconds on average.
// The server may refuse requests when it is full, and a share of them at random.
// simulate returns the share of the slots that was used, and of the attempts that was refused.
func simulate(t *testing.T, l *Limiter, slots int, refuses bool, atRandom float64) (used, refused float64) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		var busy, attempts, refusals atomic.Int64
		free := make(chan struct{}, slots)
		serve := func() error {
			attempts.Add(1)
			if refuses && len(free) == slots || rand.Float64() < atRandom {
				refusals.Add(1)
				return &Failure{Status: http.StatusTooManyRequests, passing: true}
			}
			free <- struct{}{}
			latency := time.Duration((2 + 8*rand.ExpFloat64()) * float64(time.Second))
			time.Sleep(latency)
			<-free
			if ctx.Err() == nil {
				busy.Add(int64(latency))
			}
			return nil
		}
		var clients sync.WaitGroup
		for range l.most {
			clients.Go(func() {
				for ctx.Err() == nil {
					l.do(ctx, serve)
				}
			})
		}
		clients.Wait()
		used = float64(busy.Load()) / float64(time.Hour) / float64(slots)
		refused = float64(refusals.Load()) / float64(attempts.Load())
	})
	return used, refused
}

func TestLimiterFillsAServerThatQueues(t *testing.T) {
	for _, slots := range []int{4, 48, 256} {
		l := NewLimiter(16, 1024, 10*time.Minute)
		if used, _ := simulate(t, l, slots, false, 0); used < 0.85 || l.Limit() > 30*slots {
			t.Errorf("%d slots: %.0f%% used, with %d in flight", slots, 100*used, l.Limit())
		}
	}
}

func TestLimiterBacksOffFromRefusals(t *testing.T) {
	for _, l := range []*Limiter{NewLimiter(16, 1024, 0), NewLimiter(200, 200, 0)} {
		if used, refused := simulate(t, l, 40, true, 0); used < 0.7 || refused > 0.05 {
			t.Errorf("%.0f%% used, and %.1f%% refused", 100*used, 100*refused)
		}
	}
}

func TestLimiterLivesWithRefusalsThatIgnoreLoad(t *testing.T) {
	for _, share := range []float64{0.01, 0.03, 0.1} {
		for _, refusesWhenFull := range []bool{false, true} {
			used, refused := simulate(t, NewLimiter(16, 1024, 10*time.Minute), 100, refusesWhenFull, share)
			if used < 0.5 || refused > 2*share+0.05 {
				t.Errorf("with %v at random, %.0f%% used, and %.1f%% refused", share, 100*used, 100*refused)
			}
		}
	}
}
