package replies

import (
	"context"
	"errors"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Grace is how long the requests in flight are waited for once a run has been cancelled, or has failed.
const Grace = 30 * time.Second

// pay sends a request if the caps allow it, and counts each attempt that may be billed.
func (l *Ledger) pay(ctx context.Context, source model.Backend, r model.Request) (model.Reply, error) {
	held, err := l.reserve(ctx, r)
	if err != nil {
		return model.Reply{}, err
	}
	p := &payment{ledger: l, request: r, held: held}
	defer func() { l.release(p.held) }()
	reply, err := source.Send(model.WithPayer(ctx, p), r)
	if err == nil || p.answered || errors.Is(err, model.ErrBadReply) && !p.lost {
		l.countPaid(r, reply)
	}
	return reply, err
}

// A payment is the [model.Payer] of one request.
type payment struct {
	ledger  *Ledger
	request model.Request
	held    Spend

	answered bool // some attempt was
	lost     bool // the last one was, which used up what is held
}

// Fly implements [model.Payer].
func (p *payment) Fly(ctx context.Context, attempt func(context.Context) model.Outcome) {
	l := p.ledger
	inFlight, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	waited := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(waited)
		l.await(ctx, inFlight.Done())
		giveUp()
	})
	began := l.traffic.depart()
	outcome := attempt(inFlight)
	l.traffic.arrive(began, outcome == model.Answered)
	giveUp()
	if !stop() {
		<-waited
	}

	p.answered = p.answered || outcome == model.Answered
	p.lost = outcome == model.Lost
	if p.lost {
		l.countLost(p.request)
	}
}

// Renew implements [model.Payer].
func (p *payment) Renew(ctx context.Context) (err error) {
	if p.lost {
		p.lost = false
		p.ledger.release(p.held)
		p.held, err = p.ledger.reserve(ctx, p.request)
	}
	return err
}

// await returns when an attempt whose run has ended is done, or is to be given up.
func (l *Ledger) await(ended context.Context, done <-chan struct{}) {
	const worthSaying = 300 * time.Millisecond
	cause := context.Cause(ended)
	limit := time.After(Grace)
	var timeUp <-chan struct{}
	if late, ok := errors.AsType[*lateError](cause); ok {
		limit, timeUp = nil, late.timeUp
	}
	var deadline <-chan time.Time
	if at, ok := ended.Deadline(); ok { // the caller wants an answer by then
		deadline = time.After(time.Until(at))
	}
	dropped := model.Dropped(ended)
	for say := time.After(worthSaying); ; {
		select {
		case <-say:
			l.sayWaiting(dropped != nil && errors.Is(cause, context.Canceled))
			continue
		case <-done:
		case <-dropped:
		case <-timeUp:
		case <-limit:
		case <-deadline:
		}
		return
	}
}

func (l *Ledger) sayWaiting(canDrop bool) {
	if l.saidWaiting.Swap(true) {
		return
	}
	advice := ""
	if canDrop {
		advice = " Interrupt again to stop at once."
	}
	requests := words.Count(max(1, l.traffic.inFlight()), "request")
	l.Progress.Notice("Waiting for %s in flight, so that no reply is bought twice.%s", requests, advice)
}
