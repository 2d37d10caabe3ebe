// Package model says what is asked of a language model and what comes back, whatever serves it.
// It knows nothing of HTTP or of storage.
package model

import (
	"context"
	"errors"
)

// A Backend answers requests. It is a server, or something in front of one, such as the cache.
// It is safe for concurrent use.
type Backend interface {
	// Send generates a reply, or scores the request's Target if it has one.
	Send(ctx context.Context, r Request) (Reply, error)
}

// Func lets a function serve as a [Backend].
type Func func(ctx context.Context, r Request) (Reply, error)

// Send implements [Backend].
func (f Func) Send(ctx context.Context, r Request) (Reply, error) { return f(ctx, r) }

// Abilities are what a served model can do.
type Abilities struct {
	Chat     bool // it takes messages, and not one text
	Logprobs bool // its replies hold the log-probabilities of their tokens
	Logits   bool // they hold raw logits instead
	Scores   bool // it can score a given text
	Thinks   bool // it reasons before it answers
	NoStop   bool // it takes no stop string
	// Tempered means that a generated token's log-probability is not the model's own, at the temperature in use.
	Tempered bool
	Context  int // in tokens, or 0 if that is unknown
}

// These errors concern one request, so the work before it can still finish.
var (
	// ErrUnanswerable matches the failure of a prompt that will always fail, while others need not.
	ErrUnanswerable = errors.New("the prompt cannot be answered")
	// ErrOverflow matches such a failure where the prompt and its cap are more than the model takes.
	ErrOverflow = errors.New("the request is too long")
	// ErrUnexplained matches a failure that may be the prompt's or the whole server's.
	ErrUnexplained = errors.New("the request failed")
	// ErrBadReply matches the fault of a reply that is of no use, though another to the same request may be.
	ErrBadReply = errors.New("the reply is bad")
	// ErrMissing matches the failure of a backend that may not ask a server.
	ErrMissing = errors.New("a reply is not stored")
	// ErrCapped matches the refusal of a request that would break a cap.
	ErrCapped = errors.New("stopped by a cap")
)
