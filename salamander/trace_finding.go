package salamander

import (
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
)

// Finding states the result in plain sentences.
func (t *Trace) Finding() string {
	if err := t.Check(); err != nil {
		return "There is no trace."
	}
	if t.Traces == nil {
		return t.figures().String()
	}
	return finding.Mistakes{Problems: t.Data.Used, Solutions: lists.Map(t.Traces, Solution.figures)}.String()
}

// Of returns one of many traces as a result of its own.
func (t *Trace) Of(problem string) (*Trace, error) {
	all := lists.Filter(append([]Solution{t.Solution}, t.Traces...), func(s Solution) bool { return len(s.Steps) > 0 })
	i := slices.IndexFunc(all, func(s Solution) bool { return s.Problem == problem })
	if i < 0 {
		ids := lists.Map(all, func(s Solution) string { return s.Problem })
		return nil, option.Bad("problem %q was not traced; the result has %s: %s",
			problem, words.Count(len(ids), "trace"), words.List(ids))
	}
	one := *t
	one.Solution = all[i]
	one.Traces = nil
	return &one, nil
}

// Moves returns the steps and the stretches that were shown to help or hurt, in order.
func (s Solution) Moves() []Stretch {
	all := slices.Clone(s.Stretches)
	for i, step := range s.Steps {
		all = append(all, Stretch{i + 1, i + 1, step.Change})
	}
	moves := lists.Filter(all, func(m Stretch) bool { return sequential.Decision(m.Decision).HasSign() })
	slices.SortFunc(moves, func(a, b Stretch) int { return a.First - b.First })
	return moves
}

func (s Slip) String() string { return fmt.Sprintf("%s should give %.10g", s.Text, s.True) }

func (s Solution) figures() finding.Solution {
	move := func(m Stretch) finding.Move {
		return finding.Move{First: m.First, Last: m.Last, Decision: sequential.Decision(m.Decision)}
	}
	f := finding.Solution{Problem: s.Problem, Answer: s.Answer, Gold: s.Gold, Correct: s.Correct, Unfinished: s.Unfinished}
	f.Moves = lists.Map(s.Moves(), move)
	f.FinalSlip = words.List(lists.Map(s.FinalSlips, Slip.String))
	f.Slips = map[int]string{}
	for i, step := range s.Steps {
		f.Steps = append(f.Steps, step.Text)
		f.Slips[i+1] = words.List(lists.Map(step.FalseArithmetic, Slip.String))
	}
	for _, p := range s.Prefixes {
		f.Counts = append(f.Counts, changepoint.Count{Right: p.Right, Rollouts: p.Rollouts})
	}
	if s.WentWrong != nil {
		f.WentWrong = new(move(*s.WentWrong))
	}
	return f
}
