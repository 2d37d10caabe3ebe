// Package accuracy measures how often prompts lead to the right answer, and compares them on the same problems.
package accuracy

import (
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
)

// A Sheet is one prompt's verdicts. It grows as more problems are asked.
type Sheet struct {
	// Trial is how the prompt is put to a problem.
	Trial func(*sample.Problem) game.Trial
	// Verdicts are by the problem's id.
	Verdicts map[string]reward.Verdict
}

// NewSheet returns an empty sheet of a prompt that is the same for every problem.
func NewSheet(t game.Trial) *Sheet {
	return &Sheet{Trial: func(*sample.Problem) game.Trial { return t }, Verdicts: map[string]reward.Verdict{}}
}

// Has reports whether the sheet has a verdict on a problem.
func (s *Sheet) Has(p sample.Problem) bool {
	_, has := s.Verdicts[p.ID]
	return has
}

// On returns the verdicts on some problems, all of which the sheet must have.
func (s *Sheet) On(problems []sample.Problem) Column {
	return lists.Map(problems, func(p sample.Problem) reward.Verdict { return s.Verdicts[p.ID] })
}

// An Entry is a new verdict for a sheet.
type Entry struct {
	sheet   *Sheet
	id      string
	outcome *reward.Outcome
}

// Missing returns the study of the verdicts that the sheets lack on some problems.
func Missing(step string, problems []sample.Problem, sheets []*Sheet) study.Study[[]Entry] {
	st := study.Study[[]Entry]{Step: step}
	lacking := map[string][]*Sheet{}
	for _, p := range problems {
		lacking[p.ID] = lists.Filter(sheets, func(s *Sheet) bool { return !s.Has(p) })
		if len(lacking[p.ID]) > 0 {
			st.Problems = append(st.Problems, p)
		}
	}
	st.Draw = func(p *sample.Problem, ask study.Ask) func() []Entry {
		entries := lists.Map(lacking[p.ID], func(s *Sheet) Entry { return Entry{s, p.ID, ask(s.Trial(p))} })
		return func() []Entry { return entries }
	}
	return st
}

// Fill asks for the verdicts that the sheets lack, and returns the problems that the server could not answer.
// After an error, the sheets have the problems that were finished.
func Fill(
	ctx context.Context, s *study.Session, step string, problems []sample.Problem, sheets ...*Sheet,
) (failed []string, err error) {
	st := Missing(step, problems, sheets)
	if len(st.Problems) == 0 {
		return nil, nil
	}
	found, err := st.Run(ctx, s)
	for _, entries := range found.Conclusions {
		for _, e := range entries {
			e.sheet.Verdicts[e.id] = e.outcome.Verdict
		}
	}
	return found.Failed, err
}

// ErrNoAnswers is the error of prompts that cannot be compared.
var ErrNoAnswers = errors.New("no problem could be evaluated with every prompt")
