// Package study puts trials to problems, and collects what is concluded of each.
// It joins a game to a schedule, and is the same for a run and for its plan.
package study

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
)

// A Study is some trials for each problem, and what to make of their outcomes.
type Study[T any] struct {
	Step     string           // names it in progress reports
	Problems []sample.Problem // in shuffled order
	// Draw asks for a problem's trials. Their outcomes are filled in before conclude is called.
	// It may be called more than once for a problem, and must ask for the same trials each time.
	Draw func(p *sample.Problem, ask Ask) (conclude func() T)
	// Needs, if not nil, estimates from the first problems how many are needed. The run ends once it has them.
	Needs func([]T) int
	// Continues says that earlier studies have finished problems, so it is no failure if this one does not.
	Continues bool
	// Frame is as in [schedule.Work].
	Frame func(notice.Progress) notice.Progress
}

// Ask adds a trial, and returns where its outcome will be.
type Ask func(game.Trial) *reward.Outcome

// Findings are what a study concluded.
type Findings[T any] struct {
	// Conclusions are in shuffled order. After an error they are those of the longest finished run
	// of problems from the start of the shuffle. A plan has none.
	Conclusions []T
	// Failed lists the problems that the server could not answer.
	Failed []string
	Tally  reward.Tally
}

// ErrNoneAnswered matches the error of a study whose every problem failed.
var ErrNoneAnswered = errors.New("no problem could be evaluated")

// A conclusion is what is kept of a finished problem.
type conclusion[T any] struct {
	value T
	tally reward.Tally
}

// Run does the study. What was finished comes with any error.
func (st Study[T]) Run(ctx context.Context, s *Session) (Findings[T], error) {
	conclusions := make([]conclusion[T], len(st.Problems))
	work := st.work(s, conclusions)
	report, err := s.Runner.Run(ctx, work)

	found := Findings[T]{Conclusions: answered(conclusions, report)}
	var lastFault error
	for k, fault := range report {
		if fault == nil {
			found.Tally.Add(conclusions[k].tally)
			s.count(work.IDs[k], true)
			continue
		}
		lastFault = fault
		found.Failed = append(found.Failed, work.IDs[k])
		s.LeaveOut(work.IDs[k], fault)
	}
	s.Tally.Add(found.Tally)

	switch none := len(found.Conclusions) == 0 && !st.Continues; {
	case errors.Is(err, model.ErrMissing):
		err = st.explainMissing(ctx, s)
	case none && errors.Is(err, model.ErrCapped):
		err = fmt.Errorf("no problem was finished: %w", err)
	case none && err == nil && lastFault != nil:
		err = fmt.Errorf("%w: %w", ErrNoneAnswered, lastFault)
	}
	return found, err
}

// work describes the study to a runner, which leaves each problem's conclusion in its place.
func (st Study[T]) work(s *Session, conclusions []conclusion[T]) schedule.Work {
	w := schedule.Work{Step: st.Step, IDs: sample.IDs(st.Problems), Frame: st.Frame}
	w.Task = func(k int) schedule.Task {
		t := &task{prompter: s.Prompter, problem: &st.Problems[k]}
		if s.HasRefusals {
			t.refusals = s.Cache
		}
		conclude := st.Draw(t.problem, t.ask)
		t.conclude = func() { conclusions[k] = conclusion[T]{conclude(), t.tally()} }
		return t
	}
	if st.Needs == nil {
		return w
	}
	w.Needs = func(first schedule.Report) int {
		sofar := answered(conclusions, first)
		if len(sofar) < schedule.FirstCheck/2 {
			return len(first) + 1
		}
		failed := len(first) - len(sofar)
		return failed + st.Needs(sofar)
	}
	return w
}

func answered[T any](conclusions []conclusion[T], report schedule.Report) []T {
	var values []T
	for k, fault := range report {
		if fault == nil {
			values = append(values, conclusions[k].value)
		}
	}
	return values
}

// Size is the number of evaluations that the study takes.
func (st Study[T]) Size() int {
	size := 0
	var unused reward.Outcome
	count := func(game.Trial) *reward.Outcome {
		size++
		return &unused
	}
	for k := range st.Problems {
		st.Draw(&st.Problems[k], count)
	}
	return size
}

// Count finds how many of the study's replies are stored.
func (st Study[T]) Count(ctx context.Context, s *Session) (replies.Count, error) {
	var count replies.Count
	err := st.work(s, nil).Survey(ctx, s.Cache, count.Add)
	return count, err
}

// CanRun reports whether the session can get every reply that the study needs.
func (st Study[T]) CanRun(ctx context.Context, s *Session) (bool, error) {
	if !s.CacheOnly {
		return true, nil
	}
	count, err := st.Count(ctx, s)
	return count.Missing == 0, err
}

func (st Study[T]) explainMissing(ctx context.Context, s *Session) error {
	count, err := st.Count(ctx, s)
	if err != nil {
		return err
	}
	err = fmt.Errorf("%d of this run's %d replies are not stored; merge the shards or read the batches that have them "+
		"(--plan with --shard counts a shard's), or run it on a server without --offline",
		count.Missing, count.Missing+count.Cached)
	return notice.Mark(err, model.ErrMissing)
}
