package schedule

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// admission is what a run needs to start only the problems that the caps let it finish.
type admission struct {
	waiting  *problem      // priced, and waiting for room
	promised replies.Spend // to the problems under way
	underWay int
	bought   int // finished problems that took requests
}

// openWindow starts the next few problems, and returns their jobs.
func (r *run) openWindow(ctx context.Context) []job {
	next := func() *problem { return r.admit(ctx) }
	if r.work.InBlocks {
		return markBlocks(window(len(r.work.IDs), next))
	}
	size := windowProblems
	if r.Timed {
		size = min(size, 1+r.bought/4)
	}
	return window(size, next)
}

// admit starts the next problem. It returns nil if there is none, or if that must wait or cannot be afforded.
func (r *run) admit(ctx context.Context) *problem {
	if r.opened >= r.end {
		return nil
	}
	if r.waiting == nil {
		next := r.work.problem(r.opened)
		if err := r.price(ctx, next); err != nil {
			r.cancel(err)
			return nil
		}
		r.waiting = next
	}
	p := r.waiting
	if !r.hasRoomFor(p) {
		return nil
	}
	r.waiting = nil
	r.promised = r.promised.Plus(p.promised)
	r.underWay++
	r.opened++
	return p
}

// price finds the most that a problem's missing replies can cost. It leaves out the requests that they may lead to,
// which are few, and are checked as they come.
func (r *run) price(ctx context.Context, p *problem) error {
	ledger := r.Cache.Ledger
	if ledger.Caps.Cost == 0 {
		// Far from a cap on requests, it is not worth finding which replies are stored.
		all := replies.Spend{Requests: p.task.Size() * r.Cache.PerEvaluation()}
		if ledger.Allow(r.promised.Plus(all)) == nil {
			p.promised = all
			return nil
		}
	}
	backend := r.Cache.Survey(func(v replies.Visit) error {
		if v.Stored == nil {
			p.promised = p.promised.Plus(ledger.Worst(v.Request))
		}
		return nil
	})
	for i := range p.task.Size() {
		if err := surveyFailure(p.task.Evaluate(ctx, backend, i)); err != nil {
			return err
		}
	}
	return nil
}

// hasRoomFor reports whether a problem may start now. It ends the run at one that never can.
func (r *run) hasRoomFor(p *problem) bool {
	ledger := r.Cache.Ledger
	if p.promised.Requests == 0 || ledger.Allow(r.promised.Plus(p.promised)) == nil {
		return true
	}
	if r.underWay > 0 {
		return false
	}
	// Replies seldom cost their worst, so the problem may fit on its own. Each request is still checked.
	err := ledger.Allow(replies.Spend{Requests: p.promised.Requests})
	if err != nil {
		r.endAt(p.place, err)
	}
	return err == nil
}

func (r *run) discharge(p *problem) {
	r.promised = r.promised.Minus(p.promised)
	r.underWay--
	if p.paid {
		r.bought++
	}
}
