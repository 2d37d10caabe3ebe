package replies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// buy pays for a sound reply. If there is none to be had, it finds whether the prompt or the server is at fault.
func (c *Cache) buy(ctx context.Context, r model.Request) (model.Reply, error) {
	reply, err := c.buyUntilSound(ctx, r)
	if !errors.Is(err, model.ErrBadReply) && !errors.Is(err, model.ErrUnexplained) {
		return reply, err
	}
	if serverErr := c.checkServer(ctx); serverErr != nil {
		return model.Reply{}, serverErr
	}
	return model.Reply{}, notice.Mark(notice.Mark(err, model.ErrUnexplained), model.ErrUnanswerable)
}

func (c *Cache) buyUntilSound(ctx context.Context, r model.Request) (model.Reply, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.Multiplier = 2
	for retries := c.Retries; ; retries-- {
		reply, err := c.buyOnce(ctx, r)
		if retries <= 0 || !errors.Is(err, model.ErrBadReply) {
			return reply, err
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-ctx.Done():
			return model.Reply{}, context.Cause(ctx)
		}
	}
}

func (c *Cache) buyOnce(ctx context.Context, r model.Request) (model.Reply, error) {
	reply, err := c.Ledger.pay(ctx, c.Source, r)
	if err != nil && !isRefusal(reply, err) {
		return model.Reply{}, err
	}
	return reply, cmp.Or(c.fault(r, reply), err)
}

// A canary is a request that has had a sound reply. If it fails too, the fault is not that of another prompt.
type canary struct {
	request atomic.Pointer[model.Request]

	mu        sync.Mutex // is held while it is sent
	checked   time.Time
	err       error
	needsRoom bool // it was answered only with its own cap
}

// remember keeps the first sound request.
func (c *canary) remember(r model.Request) {
	if c.request.Load() == nil {
		c.request.Store(&r)
	}
}

// sendCanary tries a short cap first, which is cheap. Some models that reason refuse one.
func (c *Cache) sendCanary(ctx context.Context, r model.Request) error {
	const enoughTokens = 16
	if !c.canary.needsRoom && r.MaxTokens > enoughTokens {
		short := r
		short.MaxTokens = enoughTokens
		if _, err := c.buyOnce(ctx, short); err == nil || errors.Is(err, model.ErrCapped) {
			return err
		}
	}
	_, err := c.buyOnce(ctx, r)
	c.canary.needsRoom = c.canary.needsRoom || err == nil
	return err
}

// checkServer fails if the server now fails the canary. Before any sound reply, it cannot tell.
// Requests that fail together share one check.
func (c *Cache) checkServer(ctx context.Context) error {
	failed := time.Now()
	request := c.canary.request.Load()
	if request == nil {
		return nil
	}
	c.canary.mu.Lock()
	defer c.canary.mu.Unlock()
	if c.canary.checked.After(failed) {
		return c.canary.err
	}
	err := c.sendCanary(ctx, *request)
	if err != nil && !errors.Is(err, model.ErrCapped) {
		err = fmt.Errorf("the server now fails prompts that it answered before: %w", err)
	}
	c.canary.checked = time.Now()
	c.canary.err = err
	return err
}
