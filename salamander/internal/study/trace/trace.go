// Package trace explains a model's own solution. It has the model continue from the solution's prefixes,
// in the rounds that package changepoint asks for, and counts the right answers.
package trace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Defaults.
const (
	Temperature = 0.7
	Within      = 0.25
)

// alpha is the chance that any claim of a run is false. Its solutions have equal parts of it.
const alpha = 0.05

// A Study says which solutions to trace, and how.
type Study struct {
	// Given is nil to ask each problem on its own. Demo is the prompt either way.
	Given  *result.Demo
	Demo   *prompt.Demo
	Sample sample.Sample
	// Text, if not empty, is the solution of the only problem.
	Text string
	// OnlyWrong leaves out the problems that the model gets right.
	OnlyWrong bool
	Cut       string
	Goal      changepoint.Goal // less its alpha
	Seed      int64
}

// Run implements [run.Study].
func (r Study) Run(ctx context.Context, m *run.Model) (*result.Trace, error) {
	// A solution is written at the model's own temperature, which may be 0.
	s := &search{Study: r, temperature: cmp.Or(m.Prompter.Base.Temperature, Temperature)}
	if err := s.checkModel(m); err != nil {
		return nil, err
	}
	if r.Given == nil {
		s.Demo = NoDemo(m.Prompter.Model.Chat)
	}
	if r.Text != "" {
		given, err := s.given(ctx, m)
		if err != nil {
			return nil, err
		}
		s.solved, s.solutions = 1, []*solution{given}
		s.startSearching()
	}
	stopped := run.Rounds(ctx, m, s)
	if errors.Is(stopped, model.ErrMissing) {
		stopped = errNotStored
	}
	if s.solved == 0 {
		return nil, stopped
	}
	if err := s.checkSteps(m.Warn); err != nil || m.Planning {
		return nil, cmp.Or(err, stopped)
	}
	if err := s.checkSampled(); err != nil {
		return nil, err
	}
	s.warnOfRollouts(m.Warn)

	t := &result.Trace{
		Demo:               r.Given,
		Players:            r.Cut,
		Within:             r.Goal.Within,
		EveryStep:          r.Goal.Even,
		Rollouts:           r.Goal.Most,
		Given:              r.Text != "",
		RolloutTemperature: s.temperature,
		Traces:             []result.Solution{},
	}
	slices.SortFunc(s.solutions, func(a, b *solution) int { return a.problem.Row - b.problem.Row })
	for _, one := range s.solutions {
		one.conclude(s.Goal)
		t.Evaluations += one.rollouts()
		t.Traces = append(t.Traces, one.Solution)
	}
	if !r.OnlyWrong {
		t.Solution, t.Traces = t.Traces[0], nil
	}
	data := r.Sample.Record
	data.Used, data.Groups = s.solved, 0 // no figure is a mean over problems
	t.Header, t.Run = m.Record("trace", data, words.Count(t.Evaluations, "continuation"), stopped)
	return t, stopped
}

var errNotStored = notice.Mark(
	errors.New("some of this run's replies are not stored; run it on a server without --offline"), model.ErrMissing)

// Outline implements [run.Study].
func (r Study) Outline(p *result.Plan) {
	p.Study, p.Data, p.Within = "trace", r.Sample.Record, r.Goal.Within
}
