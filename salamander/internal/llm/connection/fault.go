package connection

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Fault is [endpoint.Profile.Fault]. It also keeps a run to one provider, and notes that a refusal is being stored.
func (c *Connection) Fault(r model.Request, reply model.Reply) error {
	if err := c.checkProvider(reply); err != nil {
		return err
	}
	err := c.Profile.Fault(r, reply)
	if errors.Is(err, model.ErrUnanswerable) && !c.hasRefusals.Swap(true) {
		// Without the note, a later run is only slower to see that a problem is lost.
		_ = c.file.SetNote(context.Background(), RefusalsNote(c.Profile.Identity), true)
	}
	return err
}

// RefusalsNote is the key of the note which says that some of a model's stored replies are refusals.
func RefusalsNote(weights string) string { return "refusals " + weights + "\n" }

// HasRefusals reports whether any of the model's stored replies may be a refusal.
func (c *Connection) HasRefusals() bool { return c.hasRefusals.Load() }

// checkProvider fails if a gateway's replies come from more than one provider or deployment.
func (c *Connection) checkProvider(reply model.Reply) error {
	name := reply.Provider
	if name == "" || c.provider.CompareAndSwap(nil, &name) || *c.provider.Load() == name {
		return nil
	}
	return fmt.Errorf("the replies of %s come from both %s and %s, which may be different models; give a --model "+
		"that has one deployment, or add a new --cache-tag to start afresh", c.Profile.Model, *c.provider.Load(), name)
}
