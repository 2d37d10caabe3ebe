package replies

import (
	"context"
	"sync/atomic"
	"time"
)

// A Clock ends a run when its time is up. It stops the sending a little sooner, so that the last replies can come.
//
// A run reads its stored replies again before it buys any. If that could use up the time, the same command would never
// advance. So such reading counts for half of the time at most.
type Clock struct {
	cache atomic.Pointer[Cache]
}

// Watch names the cache whose reading is spared. Until then, all time counts.
func (c *Clock) Watch(cache *Cache) { c.cache.Store(cache) }

// A lateError ends a run whose requests in flight have until timeUp is closed.
type lateError struct {
	error
	timeUp <-chan struct{}
}

func (e *lateError) Unwrap() error { return e.error }

// Start returns a context that ends within limit, with a cause that matches [model.ErrCapped].
func (c *Clock) Start(parent context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	running, end := context.WithCancel(context.Background())
	late := &lateError{Capped("--max-time %v is used up", limit), running.Done()}
	go func() {
		defer end()
		c.run(running, limit, func() { cancel(late) })
	}()
	return ctx, func() {
		cancel(nil)
		end()
	}
}

const tick = 20 * time.Millisecond

// run returns when the time is up or ctx has ended. It calls stopSending once too little is left for a reply.
func (c *Clock) run(ctx context.Context, limit time.Duration, stopSending func()) {
	var counted, reading time.Duration
	for last := time.Now(); counted < limit; {
		select {
		case <-time.After(min(tick, limit-counted)):
		case <-ctx.Done():
			return
		}
		passed := time.Since(last)
		last = last.Add(passed)
		cache := c.cache.Load()
		if cache != nil && cache.isOnlyReading() {
			reading += passed
			if reading > limit/2 {
				continue
			}
		}
		counted += passed
		if limit-counted <= min(limit/4, timeForAReply(cache)) {
			stopSending()
		}
	}
}

// timeForAReply is 0 until one has come.
func timeForAReply(cache *Cache) time.Duration {
	if cache == nil {
		return 0
	}
	slowest := cache.Ledger.traffic.slowestReply()
	if slowest == 0 {
		return 0
	}
	return slowest*3/2 + 5*tick
}
