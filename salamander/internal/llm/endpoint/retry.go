package endpoint

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

const (
	// A rate limit is no fault, so it is waited out for this long, whatever the number of retries.
	throttleLimit = 15 * time.Minute
	// Each time-out costs the whole of the time allowed, so few are tried again.
	timeoutRetries = 2
)

// retry repeats attempt while it fails in a way that may pass. The limiter may be nil.
func (c *Client) retry(ctx context.Context, retries int, limiter *Limiter, attempt func(context.Context) error) error {
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     500 * time.Millisecond,
		RandomizationFactor: 0.25,
		Multiplier:          2,
		MaxInterval:         30 * time.Second,
	}
	var faults, timeouts int
	var throttled time.Duration
	payer := model.PayerOf(ctx)
	if limiter == nil { // the route does not run the model
		payer = model.Nobody{}
	}
	for {
		err := limiter.do(ctx, func() error { return c.fly(ctx, payer, attempt) })
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		f, ok := errors.AsType[*Failure](err)
		if !ok || !f.passing {
			return err
		}

		wait := max(pauses.NextBackOff(), f.retryAfter)
		if f.Status == http.StatusTooManyRequests || f.Status == statusNoCapacity || f.retryAfter > 0 {
			throttled += wait
		} else {
			faults++
		}
		if f.timedOut {
			timeouts++
		}
		if retries == 0 || faults > retries || timeouts > timeoutRetries || throttled > throttleLimit {
			return err
		}

		if c.config.OnRetry != nil {
			c.config.OnRetry(err, wait)
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		if err := payer.Renew(ctx); err != nil {
			return err
		}
	}
}

// fly makes an attempt unless ctx has ended, and tells the payer what came of it.
func (c *Client) fly(ctx context.Context, payer model.Payer, attempt func(context.Context) error) error {
	err := context.Cause(ctx)
	if err != nil {
		return err
	}
	payer.Fly(ctx, func(ctx context.Context) model.Outcome {
		var sent atomic.Bool
		trace := &httptrace.ClientTrace{WroteRequest: func(w httptrace.WroteRequestInfo) { sent.Store(w.Err == nil) }}
		err = c.withTimeout(httptrace.WithClientTrace(ctx, trace), attempt)
		return outcomeOf(err, sent.Load())
	})
	return err
}

// outcomeOf takes an error status to be free, unless it says that a gateway gave up on a server that was at work.
func outcomeOf(err error, sent bool) model.Outcome {
	const cloudflareTimeout = 524
	f, failed := errors.AsType[*Failure](err)
	switch {
	case !failed:
		return model.Answered
	case f.Status == 0 && !sent:
		return model.Free
	case f.Status < http.StatusBadRequest, f.Status == http.StatusGatewayTimeout, f.Status == cloudflareTimeout:
		return model.Lost
	}
	return model.Free
}

func (c *Client) withTimeout(ctx context.Context, attempt func(context.Context) error) error {
	if c.config.Timeout <= 0 {
		return attempt(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	return attempt(ctx)
}

// sleep returns early, with the cause, if the context ends.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
