// Package accuracy measures how often prompts lead to the right answer, and compares them on the same problems.
package accuracy

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Sheet is one prompt's verdicts. It grows as more problems are asked.
type Sheet struct {
	// Trial is how the prompt is put to a problem.
	Trial func(*sample.Problem) run.Trial
	// Verdicts are by the problem's id.
	Verdicts map[string]reward.Verdict
}

// Trial is how a demo, less some of its players, is put to a problem for its verdict.
func Trial(d *prompt.Demo, absent ...int) run.Trial {
	return run.Trial{Demo: d, Absent: shapley.SetOf(absent...), Reward: reward.Correct}
}

// NewSheet returns an empty sheet of a prompt that is the same for every problem.
func NewSheet(t run.Trial) *Sheet {
	return &Sheet{Trial: func(*sample.Problem) run.Trial { return t }, Verdicts: map[string]reward.Verdict{}}
}

// Has reports whether the sheet has a verdict on a problem.
func (s *Sheet) Has(p sample.Problem) bool {
	_, has := s.Verdicts[p.ID]
	return has
}

// On returns the verdicts on some problems, all of which the sheet must have.
func (s *Sheet) On(problems []sample.Problem) Column {
	return lists.Map(problems, func(p sample.Problem) Cell { return CellOf(p, s.Verdicts[p.ID]) })
}

// An Entry is a new verdict for a sheet.
type Entry struct {
	sheet   *Sheet
	id      string
	outcome *reward.Outcome
}

// Missing returns the round of the verdicts that the sheets lack on some problems.
func Missing(step string, problems []sample.Problem, sheets []*Sheet) run.Round[[]Entry] {
	round := run.Round[[]Entry]{Step: step}
	lacking := map[string][]*Sheet{}
	for _, p := range problems {
		lacking[p.ID] = lists.Filter(sheets, func(s *Sheet) bool { return !s.Has(p) })
		if len(lacking[p.ID]) > 0 {
			round.Problems = append(round.Problems, p)
		}
	}
	round.Draw = func(k int, ask run.Ask) func() []Entry {
		p := &round.Problems[k]
		entries := lists.Map(lacking[p.ID], func(s *Sheet) Entry { return Entry{s, p.ID, ask(s.Trial(p))} })
		return func() []Entry { return entries }
	}
	return round
}

// Enter writes what a round of [Missing] found into its sheets.
func Enter(found run.Conclusions[[]Entry]) {
	for _, e := range slices.Concat(found.Answered...) {
		e.sheet.Verdicts[e.id] = e.outcome.Verdict
	}
}

// Fill asks for the verdicts that the sheets lack, and returns the problems that the server could not answer.
// After an error, the sheets have the problems that were finished.
func Fill(
	ctx context.Context, m *run.Model, step string, problems []sample.Problem, sheets ...*Sheet,
) (failed []string, err error) {
	found, err := Missing(step, problems, sheets).Run(ctx, m)
	Enter(found)
	return found.FailedIDs(), err
}

// Measure fills the sheets, and returns the problems that all of them have, in the data's order, with each sheet's
// verdicts on those. A sheet may be listed twice. What was finished comes with any error.
func Measure(
	ctx context.Context, m *run.Model, step string, problems []sample.Problem, sheets ...*Sheet,
) (answered []sample.Problem, columns []Column, err error) {
	var distinct []*Sheet
	for _, s := range sheets {
		if !slices.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	_, err = Fill(ctx, m, step, problems, distinct...)
	answered = sample.InDataOrder(lists.Filter(problems, func(p sample.Problem) bool {
		return !slices.ContainsFunc(distinct, func(s *Sheet) bool { return !s.Has(p) })
	}))
	if len(answered) > 0 && errors.Is(err, run.ErrNoneAnswered) { // only those that failed before were left to ask
		err = nil
	}
	return answered, lists.Map(sheets, func(s *Sheet) Column { return s.On(answered) }), err
}
