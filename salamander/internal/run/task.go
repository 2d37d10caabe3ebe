package run

import (
	"context"
	"errors"
	"sync"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
)

// A task is one problem's trials. It implements [schedule.Task].
type task struct {
	prompter    *Prompter
	problem     *sample.Problem
	evaluations []*evaluation
	conclude    func()

	// refusals, if not nil, is a cache that may hold a refusal of one of the trials. The problem is then lost,
	// and the rest of them are not asked for.
	refusals *replies.Cache
	looked   sync.Once
	refusal  error
}

type evaluation struct {
	trial   Trial
	outcome reward.Outcome
}

func (t *task) ask(trial Trial) *reward.Outcome {
	e := &evaluation{trial: trial}
	t.evaluations = append(t.evaluations, e)
	return &e.outcome
}

func (t *task) Size() int { return len(t.evaluations) }

func (t *task) Prefix(i int) schedule.Prefix {
	trial := &t.evaluations[i].trial
	return schedule.Prefix{Group: trial.Demo, Rest: string(trial.Absent)}
}

func (t *task) Evaluate(ctx context.Context, backend model.Backend, i int) error {
	t.looked.Do(func() { t.refusal = t.findRefusal(ctx) })
	if t.refusal != nil {
		return t.refusal
	}
	e := t.evaluations[i]
	scored, err := t.prompter.Evaluate(ctx, backend, e.trial, t.problem)
	e.outcome = scored.Outcome
	if e.trial.Text != nil {
		*e.trial.Text = scored.Text
	}
	return err
}

func (t *task) findRefusal(ctx context.Context) error {
	if t.refusals == nil {
		return nil
	}
	stored := t.refusals.Stored()
	for _, e := range t.evaluations {
		if _, err := t.prompter.Evaluate(ctx, stored, e.trial, t.problem); errors.Is(err, model.ErrUnanswerable) {
			return err
		}
	}
	return nil
}

func (t *task) Conclude() { t.conclude() }

func (t *task) tally() reward.Tally {
	var tally reward.Tally
	for _, e := range t.evaluations {
		if e.outcome.Graded {
			e.trial.Count(&tally, e.outcome.Verdict)
		}
	}
	return tally
}
