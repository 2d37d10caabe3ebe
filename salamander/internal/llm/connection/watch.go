package connection

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// A watch keeps a run from mixing two models, if the server changes under it.
type watch struct {
	wasDown atomic.Bool // since the model was last checked

	mu      sync.Mutex // is held during a check, and guards the rest
	checked time.Time  // when the model last passed
	bought  bool       // a reply has come since
	swapped error
	// suspect says that the replies since the last check may be either model's.
	suspect bool
}

// checkEvery bounds the replies that a change of model can spoil.
const checkEvery = 10 * time.Minute

// checkIfDue is called with each new reply. It fails if the model has changed.
func (c *Connection) checkIfDue(ctx context.Context) error {
	c.watch.mu.Lock()
	defer c.watch.mu.Unlock()
	var err error
	if wasDown := c.watch.wasDown.Swap(false); wasDown || time.Since(c.watch.checked) > checkEvery {
		// A model that changed while its server was down gave none of the earlier replies.
		c.watch.bought = c.watch.bought && !wasDown
		if err = c.checkAgain(ctx); err != nil {
			c.watch.wasDown.Store(wasDown)
		}
	}
	c.watch.bought = true
	return cmp.Or(c.watch.swapped, err)
}

// Confirm fails if the model changed during the run. The replies that may be the wrong model's are then deleted.
// It must be called once all of them are stored.
func (c *Connection) Confirm(ctx context.Context) error {
	c.watch.mu.Lock()
	defer c.watch.mu.Unlock()
	if c.watch.bought && ctx.Err() == nil {
		_ = c.checkAgain(ctx) // a server that has gone since its last reply shows nothing against it
	}
	if !c.watch.suspect {
		return c.watch.swapped
	}
	c.watch.suspect = false
	deleted, err := c.file.DeleteSince(context.WithoutCancel(ctx), c.record.Name, c.watch.checked)
	return cmp.Or(err, fmt.Errorf("the model changed during the run, so its last %d replies were deleted. %w",
		deleted, c.watch.swapped))
}

func (c *Connection) checkAgain(ctx context.Context) error {
	if c.watch.swapped != nil || !c.record.isSigned() {
		return c.watch.swapped
	}
	began := time.Now()
	now, err := c.sign(ctx)
	if err != nil {
		return err
	}
	r := c.record
	found, err := c.matchSignature(ctx, &r, now)
	switch {
	case err != nil:
		return err
	case found == differs:
		c.watch.swapped, c.watch.suspect = c.changed(r.Name), c.watch.bought
	default:
		c.watch.checked, c.watch.bought = began, false
	}
	return nil
}
