package endpoint

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Await returns once the server is up and has loaded its model.
// A refusal means that it is up, and is left for later calls to explain.
func (c *Client) Await(ctx context.Context, waiting func(cause error)) error {
	var cause error
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		err := c.checkReady(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() == nil {
			cause = err
			waiting(cause)
		}
		if err := sleep(ctx, pause); err != nil {
			return errors.Join(err, cause)
		}
	}
}

// checkReady returns a reason to go on waiting, or nil.
func (c *Client) checkReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	models, err := c.listModels(ctx)
	if f, ok := errors.AsType[*Failure](err); ok {
		if !f.passing && !f.unknownHost {
			return nil
		}
		f.fix = "" // there is nothing to do but wait
		return f
	}
	if len(models) == 0 {
		return fmt.Errorf("%s: it lists no model yet", c.URL())
	}
	if d := dialectOfOwner(models); d != nil {
		return d.checkLoaded(ctx, c)
	}
	return nil
}
