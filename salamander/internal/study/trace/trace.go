// Package trace explains a model's own solution. It has the model continue from the solution's prefixes,
// in the rounds that package locate asks for, and counts the right answers.
package trace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Defaults.
const (
	Temperature = 0.7
	Within      = 0.25
)

// risk is the chance that any claim of a run is false. Its solutions have equal parts of it.
const risk = 0.05

// Rules say which solutions to trace, and how.
type Rules struct {
	Demo     *prompt.Demo
	Problems []sample.Problem
	// Text, if not empty, is the solution of the only problem.
	Text string
	// OnlyWrong leaves out the problems that the model gets right.
	OnlyWrong bool
	Cut       string
	Goal      changepoint.Goal // less its risk
	Seed      int64
	// Temperature is that of the rollouts. A solution is written at the session's own.
	Temperature float64
}

// Found is what a run came to.
type Found struct {
	Goal      changepoint.Goal
	Solved    int // problems whose solution was had
	Solutions []*Solution

	// unfinished is the work that was under way, if the run stopped early.
	unfinished schedule.Work
	searching  bool // all the solutions are in hand
}

// Run traces the solutions. What was found so far comes with any error.
func (r *Rules) Run(ctx context.Context, s *study.Session) (*Found, error) {
	found := &Found{Goal: r.Goal}
	err := r.solve(ctx, s, found)
	found.Goal.Risk = risk / float64(max(1, len(found.Solutions)))
	if err == nil {
		found.searching = true
		err = r.search(ctx, s, found)
	}
	if errors.Is(err, model.ErrMissing) {
		err = errNotStored
	}
	return found, err
}

var errNotStored = notice.Mark(
	errors.New("some of this run's replies are not stored; run it on a server without --offline"), model.ErrMissing)

func (r *Rules) solve(ctx context.Context, s *study.Session, found *Found) error {
	if r.Text != "" {
		found.Solved = 1
		found.Solutions = []*Solution{r.given(s.Prompter)}
		return nil
	}
	var attempts []*attempt
	for i := range r.Problems {
		attempts = append(attempts, r.solving(s.Prompter, &r.Problems[i]))
	}
	found.unfinished = workOf("Solving", attempts)
	report, err := s.Runner.Run(ctx, found.unfinished)

	var lastFault error
	for k, fault := range report {
		problem, reply := attempts[k].problem, attempts[k].reply
		if fault == nil && r.OnlyWrong && reply.Unfinished() {
			fault = errors.New("its solution was cut off, so it is not known to be wrong; raise --max-tokens")
		}
		if fault != nil {
			s.LeaveOut(problem.ID, fault)
			lastFault = fault
			continue
		}
		found.Solved++
		s.Tally.Count(reply.Verdict)
		if !reply.Correct || !r.OnlyWrong {
			solution := &Solution{Problem: problem, Text: reply.Text, Verdict: reply.Verdict}
			found.Solutions = append(found.Solutions, r.withSteps(solution, s.Prompter))
		}
	}
	if found.Solved == 0 && err == nil {
		err = fmt.Errorf("%w: %w", study.ErrNoneAnswered, lastFault)
	}
	return err
}

// given returns the user's text as a solution.
func (r *Rules) given(p *game.Prompter) *Solution {
	s := &Solution{Problem: &r.Problems[0], Text: r.Text, given: true}
	switch {
	case !p.Model.Chat:
		s.lead = r.Demo.Gap()
	case strings.Contains(s.Text, closeThought) && !strings.Contains(s.Text, strings.TrimSpace(openThought)):
		s.lead = openThought // which is not sent if the template has it
	}
	gold := goldOf(s.Problem, p)
	final, _ := gold.Find(s.Text, answer.Ending{Stop: r.Demo.Stop()})
	s.Answer = final.Text
	s.Correct = gold.Accepts(final)
	return r.withSteps(s, p)
}

func goldOf(problem *sample.Problem, p *game.Prompter) answer.Gold {
	gold := problem.Gold
	gold.Rules = p.Base.Grading
	return gold
}

func (r *Rules) withSteps(s *Solution, p *game.Prompter) *Solution {
	ending := answer.Ending{Truncated: s.Truncated, Stop: r.Demo.Stop(), InThought: p.Model.Thinks}
	s.Steps = split(s.Text, r.Cut, goldOf(s.Problem, p), ending)
	s.Finished = len(s.Steps) == 0
	if !s.Finished {
		s.Counts = make([]changepoint.Count, len(s.Steps)+1)
		s.Examples = make([][]Example, len(s.Steps)+1)
		s.CutOff = make([]int, len(s.Steps)+1)
	}
	return s
}
