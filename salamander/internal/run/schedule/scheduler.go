package schedule

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// A Scheduler does work by asking a model.
type Scheduler struct {
	Cache *replies.Cache
	// Limit is the number of requests that may be in flight now.
	Limit func() int
	// Timed says that the run may be ended by the clock, which loses the window that is open then.
	Timed    bool
	Prefixes PrefixCache
	Progress notice.Listener
}

// A run keeps the model busy with some work, in order, a window of a few problems at a time.
// The next window opens as soon as a lane is idle, so no problem waits for another.
// All its state belongs to the goroutine in [Scheduler.Run], which jobs reach through events.
type run struct {
	*Scheduler
	work Work

	events      chan func()
	pending     int // goroutines that have yet to send their last event
	lanes, idle []*lane
	meter       *meter
	cancel      context.CancelCauseFunc // nothing more is sent, and the ledger waits for what is in flight

	faults   Report
	done     []bool
	opened   int   // problems that have been started
	finished int   // problems done, from the start
	end      int   // problems from here on are not wanted
	cause    error // why not

	admission
}

// Run reports what was finished, also if it fails.
func (s *Scheduler) Run(parent context.Context, w Work) (Report, error) {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	r := &run{
		Scheduler: s,
		work:      w,
		events:    make(chan func(), 256),
		meter:     newMeter(w, s.Cache.Ledger, s.Progress),
		cancel:    cancel,
		faults:    make(Report, len(w.IDs)),
		done:      make([]bool, len(w.IDs)),
		end:       len(w.IDs),
	}
	r.dispatch(ctx)
	for r.pending > 0 {
		event := <-r.events
		event()
		r.dispatch(ctx)
	}
	for _, l := range r.lanes {
		close(l.next)
	}

	if r.finished >= r.end {
		return r.faults[:r.end], r.cause
	}
	cause := context.Cause(ctx)
	// A caller's own cause need not say that the context ended, and a cap is no interruption.
	if ended := parent.Err(); ended != nil && !errors.Is(cause, ended) && !errors.Is(cause, model.ErrCapped) {
		cause = errors.Join(ended, cause)
	}
	return r.faults[:r.finished], cause
}

// dispatch starts jobs until the limit is reached or none is ready.
func (r *run) dispatch(ctx context.Context) {
	limit := r.Limit()
	for len(r.lanes)-len(r.idle) < limit && ctx.Err() == nil {
		if len(r.idle) == 0 {
			added := &lane{next: make(chan job, 1)}
			go func() { // one goroutine for all its jobs, since to grow a new stack for each costs a tenth of the CPU
				for j := range added.next {
					r.evaluate(ctx, added, j)
				}
			}()
			r.lanes = append(r.lanes, added)
			r.idle = append(r.idle, added)
		}
		l := r.idle[len(r.idle)-1] // the last to stop, whose slot is the one that is free
		if len(l.jobs) == 0 {
			l.refill(r.lanes, r.Prefixes, func() []job { return r.openWindow(ctx) })
		}
		if len(l.jobs) == 0 {
			return
		}
		j := l.jobs[0]
		l.jobs = l.jobs[1:]
		if j.problem.place >= r.end {
			continue
		}
		l.busy, l.running = true, j.block
		r.idle = r.idle[:len(r.idle)-1]
		r.pending++
		l.next <- j
	}
}

// evaluate runs on its lane's goroutine. It frees the lane before it waits for the disk.
func (r *run) evaluate(ctx context.Context, l *lane, j job) {
	transaction := r.Cache.Begin()
	var err error
	if j.problem.fault.Load() == nil {
		err = j.evaluate(ctx, transaction)
	}
	r.events <- func() {
		if err != nil && !errors.Is(err, model.ErrUnanswerable) {
			r.fail(j.problem, err)
		}
		if j.block != nil {
			j.block.answered = true
		}
		l.busy = false
		r.idle = append(r.idle, l)
	}
	go r.settle(ctx, j, transaction, err) // a new goroutine has a small stack, and thousands may wait
}

// settle counts a job once its replies are on the disk, and concludes its problem if it was the last.
func (r *run) settle(ctx context.Context, j job, transaction *replies.Transaction, err error) {
	p := j.problem
	err = transaction.Settle(err, func() error { return j.evaluate(ctx, transaction) })
	if errors.Is(err, model.ErrUnanswerable) {
		p.fault.Store(new(err))
		err = nil
	}
	last := err == nil && p.left.Add(-1) == 0
	if last && p.fault.Load() == nil {
		p.task.Conclude()
	}
	r.events <- func() {
		r.pending--
		if err != nil {
			r.fail(p, err)
			return
		}
		p.paid = p.paid || transaction.Paid()
		if ctx.Err() == nil { // or it would hide the notice that the run is ending
			r.meter.tick(transaction.Paid())
		}
		if last {
			r.finish(p)
		}
	}
}

// fail lets the earlier problems finish if the error need not concern them.
func (r *run) fail(p *problem, err error) {
	switch {
	case p.place >= r.end:
	case errors.Is(err, model.ErrCapped), errors.Is(err, model.ErrMissing):
		r.endAt(p.place, err)
	default:
		r.cancel(fmt.Errorf("problem %s: %w", r.work.IDs[p.place], err))
	}
}

// checkFirstProblems stops a run whose first problems all fail unexplained. With no sound reply to compare,
// each was taken for its prompt's fault, but it is more likely the server's or a setting's.
func (r *run) checkFirstProblems() {
	if r.finished < windowProblems || r.finished == len(r.done) {
		return
	}
	for _, fault := range r.faults[:windowProblems] {
		if !errors.Is(fault, model.ErrUnexplained) {
			return
		}
	}
	r.cancel(fmt.Errorf("the first %d problems all failed: %w", windowProblems, r.faults[0]))
}

// endAt drops the problems from place on. Their requests in flight are paid for, so they run to their end.
func (r *run) endAt(place int, cause error) {
	if place < r.end {
		r.end = place
		r.cause = cause
	}
}

func (r *run) finish(p *problem) {
	if fault := p.fault.Load(); fault != nil {
		r.faults[p.place] = *fault
	}
	r.done[p.place] = true
	for r.finished < len(r.done) && r.done[r.finished] {
		r.finished++
	}
	r.discharge(p)
	p.task = nil // a lane's slice may still point to the problem
	r.checkFirstProblems()
}
