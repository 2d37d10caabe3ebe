package trace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A search is the [run.Search] of a study. Its first round has the solutions written, and the others continue them.
type search struct {
	Study
	temperature float64 // of the rollouts

	solved    int // problems whose solution was had
	solutions []*solution
	searching bool      // all the solutions are in hand
	round     []attempt // the latest
}

func (s *search) startSearching() {
	s.searching = true
	s.Goal.Alpha = alpha / float64(max(1, len(s.solutions)))
}

// Next implements [run.Search].
func (s *search) Next(m *run.Model) (run.Round[outcome], bool) {
	round := run.Round[outcome]{Step: "Tracing", Continues: true, KeepsFailed: true}
	var attempts []attempt
	if s.searching {
		attempts = s.nextRollouts(m.Ledger.HasCaps())
	} else {
		round = run.Round[outcome]{Step: "Solving"}
		for k := range s.Sample.Problems {
			attempts = append(attempts, attempt{problem: &s.Sample.Problems[k]})
		}
	}
	s.round = attempts
	round.Problems = lists.Map(attempts, func(a attempt) sample.Problem { return *a.problem })
	round.Draw = func(k int, ask run.Ask) func() outcome { return s.draw(attempts[k], m.Prompter.Model, ask) }
	return round, attempts != nil
}

// nextRollouts takes a few solutions abreast, to keep a server busy. Under a cap it is better to finish each in turn.
func (s *search) nextRollouts(capped bool) (attempts []attempt) {
	abreast := 8
	if capped {
		abreast = 1
	}
	for _, one := range s.solutions {
		if !one.isOpen() || abreast == 0 {
			continue
		}
		more := s.Goal.Next(one.counts)
		if more == nil {
			one.Unfinished = false
			continue
		}
		abreast--
		for steps, n := range more {
			next := firstSeed(s.Seed, one.problem, one.prefix(steps)) + int64(one.counts[steps].Rollouts)
			for i := range int64(n) {
				attempts = append(attempts, attempt{problem: one.problem, solution: one, steps: steps, seed: next + i})
			}
		}
	}
	return attempts
}

// Add implements [run.Search]. To leave out only the rollouts that fail would bias the rest,
// so one ends its solution's search.
func (s *search) Add(m *run.Model, found run.Conclusions[outcome]) error {
	if !s.searching {
		return s.addSolutions(m, found)
	}
	for _, f := range found.Failed {
		if one := s.round[f.Place].solution; !one.failed {
			one.failed, m.Partial = true, true
			m.Warn("problem-failed", "The search of problem %s ended early: %v.", f.ID, f.Cause)
		}
	}
	for _, o := range found.Answered {
		if !o.solution.failed {
			o.solution.add(o)
		}
	}
	return nil
}

var errCutOff = errors.New("its solution was cut off, so it is not known to be wrong; raise --max-tokens")

func (s *search) addSolutions(m *run.Model, found run.Conclusions[outcome]) error {
	for _, o := range found.Answered {
		if s.OnlyWrong && o.verdict.Unfinished() {
			m.LeaveOut(o.problem.ID, errCutOff)
			continue
		}
		s.solved++
		if !o.verdict.Correct || !s.OnlyWrong {
			s.solutions = append(s.solutions, s.newSolution(o, m.Prompter))
		}
	}
	s.startSearching()
	s.searching = len(found.Answered)+len(found.Failed) == len(s.round)
	if s.solved == 0 && s.searching {
		return fmt.Errorf("%w: %w", run.ErrNoneAnswered, errCutOff)
	}
	return nil
}

// given returns the user's text as a solution.
func (s *search) given(ctx context.Context, m *run.Model) (_ *solution, err error) {
	p := m.Prompter
	o := outcome{attempt: attempt{problem: &s.Sample.Problems[0]}, text: s.Text}
	if !m.Planning {
		ending := answer.Ending{Stop: s.Demo.Stop()}
		o.verdict, err = m.Grade(ctx, reward.Submission{Problem: o.problem, Text: s.Text, Ending: ending})
	}
	one := s.newSolution(o, p)
	one.given = true
	switch {
	case !p.Model.Chat:
		one.lead = s.Demo.Gap()
	case strings.Contains(s.Text, closeThought) && !strings.Contains(s.Text, strings.TrimSpace(openThought)):
		one.lead = openThought // which is not sent if the template has it
	}
	return one, err
}

func goldOf(problem *sample.Problem, p *run.Prompter) answer.Gold {
	gold := problem.Gold
	gold.Rules = p.Base.Grading
	return gold
}

func (s *search) newSolution(o outcome, p *run.Prompter) *solution {
	ending := answer.Ending{Truncated: o.verdict.Truncated, Stop: s.Demo.Stop(), InThought: p.Model.Thinks}
	return newSolution(o, split(o.text, s.Cut, goldOf(o.problem, p), ending))
}
