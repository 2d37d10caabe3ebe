package accuracy

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An Evaluation is the study of a demo's accuracy, beside that of its whiteboard alone and of no shots at all.
// It tells whether the demo has anything to attribute.
type Evaluation struct {
	Demo   *result.Demo
	Prompt *prompt.Demo // the Demo, parsed
	Sample sample.Sample
}

// Run implements [run.Study].
func (s Evaluation) Run(ctx context.Context, m *run.Model) (*result.Evaluation, error) {
	d, everyone := s.Prompt, shapley.Everyone(len(s.Prompt.Players))
	finished, columns, err := Measure(ctx, m, "Evaluating", s.Sample.Problems,
		NewSheet(run.Trial{Demo: d, Reward: reward.Correct, KeepLogprobs: true}),
		NewSheet(run.Trial{Demo: d, Absent: everyone, Reward: reward.Correct, KeepLogprobs: true}),
		NewSheet(Trial(d.WithoutShots())))
	if len(finished) == 0 {
		return nil, err
	}
	demo, whiteboard, noDemo := columns[0], columns[1], columns[2]
	if whiteboard.Changed(demo) == 0 {
		m.Warn("no-signal", "Removing every part changed no verdict. Attribute with --reward likelihood, "+
			"or try problems that the model gets right about half the time.")
	}
	e := &result.Evaluation{
		Accuracy: float64(demo.Accuracy().Value),
		Conditions: []result.Condition{
			demo.Baseline("demo"), whiteboard.Against("whiteboard", demo, 2), noDemo.Against("no-demo", demo, 2),
		},
		Evaluations: len(finished) * len(columns),
		Demo:        s.Demo,
		Problems:    Answers(finished, columns...),
	}
	data := s.Sample.Of(finished)
	e.Header, e.Run = m.Record("evaluate", data, words.Count(data.Used, "problem"), err)
	AllowForLeftOut(e.LeftOut, &e.Conditions[0], &e.Conditions[1], &e.Conditions[2])
	e.Next = Forecast(e)
	return e, err
}

// Outline implements [run.Study].
func (s Evaluation) Outline(p *result.Plan) { p.Study, p.Data = "evaluate", s.Sample.Record }

// Forecast is the likely cost of settling an evaluated demo's players on all the data, at a usual amount of noise.
func Forecast(e *result.Evaluation) *result.Forecast {
	const within = 0.1
	players, problems := len(e.Demo.Expressions), e.Data.Total-e.Data.Skip
	if players == 0 || problems < 1 {
		return nil
	}
	return new(ByGroup(e.Data, problems, func(groups int) result.Forecast {
		return sequential.Likely(players, groups, within).Typical
	}))
}

// ByGroup makes a forecast for so many of the data's problems from one that takes its problems to be independent.
func ByGroup(data result.Sample, problems int, forecast func(independent int) result.Forecast) result.Forecast {
	f := forecast(max(1, int(float64(problems)/data.GroupSize())))
	f.Problems = int(float64(f.Problems) * data.GroupSize())
	return f
}
