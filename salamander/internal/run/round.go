package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
)

// A Round is some trials for each of a list of problems, and what to make of their outcomes.
type Round[T any] struct {
	Step     string           // names it in progress reports
	Problems []sample.Problem // in shuffled order
	// Draw asks for the trials of the k-th problem. Their outcomes are filled in before conclude is called.
	// It may be called more than once for a problem, and must ask for the same trials each time.
	Draw func(k int, ask Ask) (conclude func() T)

	// Model is the one that [Rounds] puts it to, by its place among the search's.
	Model int
	// Continues says that earlier rounds have finished problems, so it is no failure if this one does not.
	Continues bool
	// InBlocks says that many problems share each prompt, and that the round is a small part of the run.
	InBlocks bool
	// KeepsFailed says that a problem which fails here stays in the result.
	KeepsFailed bool

	frame func(notice.Progress) notice.Progress
}

// Ask adds a trial, and returns where its outcome will be.
type Ask func(Trial) *reward.Outcome

// Conclusions are what a round came to. After an error they cover the longest finished run of problems from the
// start of the list. A plan has none.
type Conclusions[T any] struct {
	Answered []T
	Failed   []Failure

	Tally       reward.Tally
	Evaluations int // behind Answered
}

// A Failure is a problem that the server can never answer.
type Failure struct {
	Place int // in the round's list
	ID    string
	Cause error
}

// FailedIDs lists the problems that failed.
func (c Conclusions[T]) FailedIDs() []string {
	return lists.Map(c.Failed, func(f Failure) string { return f.ID })
}

// ErrNoneAnswered matches the error of a round whose every problem failed.
var ErrNoneAnswered = errors.New("no problem could be evaluated")

// prefixCaches are those of the kinds of server. Any other may be a hosted API.
var prefixCaches = map[string]schedule.PrefixCache{
	endpoint.LlamaCpp: schedule.BySlot, endpoint.Ollama: schedule.BySlot,
	endpoint.VLLM: schedule.AtOnce, endpoint.SGLang: schedule.AtOnce,
}

// A conclusion is what is kept of a finished problem.
type conclusion[T any] struct {
	value       T
	tally       reward.Tally
	evaluations int
}

// Run puts the round to a model. What was finished comes with any error.
func (r Round[T]) Run(ctx context.Context, m *Model) (found Conclusions[T], err error) {
	if len(r.Problems) == 0 {
		return found, nil
	}
	if m.Planning {
		m.expected.rehearsal.Add(r.work(m, nil))
		return found, nil
	}
	conclusions := make([]conclusion[T], len(r.Problems))
	scheduler := schedule.Scheduler{
		Cache: m.Cache, Limit: m.Limit, Timed: m.clock != nil, Progress: m.Progress,
		Prefixes: prefixCaches[m.Endpoint().Server],
	}
	report, err := scheduler.Run(ctx, r.work(m, conclusions))
	for k, fault := range report {
		id := r.Problems[k].ID
		if fault != nil {
			found.Failed = append(found.Failed, Failure{Place: k, ID: id, Cause: fault})
			if !r.KeepsFailed {
				m.LeaveOut(id, fault)
			}
			continue
		}
		found.Answered = append(found.Answered, conclusions[k].value)
		found.Tally.Add(conclusions[k].tally)
		found.Evaluations += conclusions[k].evaluations
		m.count(id, true)
	}
	m.Tally.Add(found.Tally)

	switch none := len(found.Answered) == 0 && !r.Continues; {
	case errors.Is(err, model.ErrMissing):
		err = r.explainMissing(ctx, m)
	case none && errors.Is(err, model.ErrCapped):
		err = fmt.Errorf("no problem was finished: %w", err)
	case none && err == nil:
		err = fmt.Errorf("%w: %w", ErrNoneAnswered, found.Failed[len(found.Failed)-1].Cause)
	}
	return found, err
}

// work describes the round to a scheduler, which leaves each problem's conclusion in its place.
func (r Round[T]) work(m *Model, conclusions []conclusion[T]) schedule.Work {
	w := schedule.Work{Step: r.Step, IDs: sample.IDs(r.Problems), InBlocks: r.InBlocks, Frame: r.frame}
	w.Task = func(k int) schedule.Task {
		t := &task{prompter: m.Prompter, problem: &r.Problems[k]}
		if m.HasRefusals {
			t.refusals = m.Cache
		}
		conclude := r.Draw(k, t.ask)
		t.conclude = func() { conclusions[k] = conclusion[T]{value: conclude(), tally: t.tally(), evaluations: t.Size()} }
		return t
	}
	return w
}

// Size is the number of evaluations that the round takes.
func (r Round[T]) Size() int {
	size := 0
	var unused reward.Outcome
	count := func(Trial) *reward.Outcome {
		size++
		return &unused
	}
	for k := range r.Problems {
		r.Draw(k, count)
	}
	return size
}

// count finds how many of the round's replies are stored.
func (r Round[T]) count(ctx context.Context, m *Model) (replies.Count, error) {
	var count replies.Count
	err := r.work(m, nil).Survey(ctx, m.Cache, count.Add)
	return count, err
}

// CanRun reports whether the model can give every reply that the round needs.
func (r Round[T]) CanRun(ctx context.Context, m *Model) (bool, error) {
	if !m.CacheOnly {
		return true, nil
	}
	count, err := r.count(ctx, m)
	return count.Missing == 0, err
}

func (r Round[T]) explainMissing(ctx context.Context, m *Model) error {
	count, err := r.count(ctx, m)
	if err != nil {
		return err
	}
	err = fmt.Errorf("%d of this run's %d replies are not stored; merge the shards or read the batches that have them "+
		"(--plan with --shard counts a shard's), or run it on a server without --offline",
		count.Missing, count.Missing+count.Cached)
	return notice.Mark(err, model.ErrMissing)
}
