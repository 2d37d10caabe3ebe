package model

import "context"

// An Outcome is how an attempt ended, as far as the bill goes.
type Outcome int

// The outcomes.
const (
	Free     Outcome = iota // it did not reach the server, or was turned down
	Answered                // the reply says what it cost
	Lost                    // the server may have done the work, but no reply could be read
)

// A Payer answers for the attempts at one request, which come one at a time.
type Payer interface {
	// Fly makes an attempt. Its context may outlast ctx, so that a reply which is paid for is not thrown away.
	Fly(ctx context.Context, attempt func(context.Context) Outcome)
	// Renew is called before a failed attempt is repeated. It fails if that cannot be afforded.
	Renew(ctx context.Context) error
}

type payerKey struct{}

// WithPayer returns the context of a request that p pays for.
func WithPayer(ctx context.Context, p Payer) context.Context {
	return context.WithValue(ctx, payerKey{}, p)
}

// PayerOf returns [Nobody] if the request has no payer.
func PayerOf(ctx context.Context) Payer {
	if p, ok := ctx.Value(payerKey{}).(Payer); ok {
		return p
	}
	return Nobody{}
}

// Nobody is the [Payer] of a request that is not counted. Its attempts end with their context.
type Nobody struct{}

// Fly implements [Payer].
func (Nobody) Fly(ctx context.Context, attempt func(context.Context) Outcome) { attempt(ctx) }

// Renew implements [Payer].
func (Nobody) Renew(context.Context) error { return nil }

type dropKey struct{}

// WithDrop returns a context, and a function that cancels it and also gives up its attempts in flight.
func WithDrop(parent context.Context) (ctx context.Context, drop func()) {
	outer, nested := parent.Value(dropKey{}).(context.Context)
	if !nested {
		outer = context.Background()
	}
	dropped, giveUp := context.WithCancel(outer)
	ctx, cancel := context.WithCancel(context.WithValue(parent, dropKey{}, dropped))
	return ctx, func() {
		cancel()
		giveUp()
	}
}

// Dropped returns a channel that is closed when the attempts in flight are to be given up.
// It is nil unless ctx comes from [WithDrop].
func Dropped(ctx context.Context) <-chan struct{} {
	if dropped, ok := ctx.Value(dropKey{}).(context.Context); ok {
		return dropped.Done()
	}
	return nil
}
