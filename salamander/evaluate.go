package salamander

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
)

// EvaluateOptions choose the problems, as in [AttributeOptions]. A nil pointer means the defaults.
type EvaluateOptions struct {
	Limit, Skip int
	Seed        int64
	Shard       string
}

// An Evaluation is the result of [Lab.Evaluate].
type Evaluation struct {
	Header
	Run
	Accuracy float64 `json:"accuracy"` // the full demo's, from 0 to 1
	// Conditions are "demo", "whiteboard" and "no-demo", in that order.
	Conditions  []Condition      `json:"conditions"`
	Evaluations int              `json:"evaluations"`
	Demo        *Demo            `json:"demo"`
	Problems    []ProblemAnswers `json:"problems"` // in the data's order
}

// A Condition is the accuracy of one prompt.
type Condition struct {
	Name     string  `json:"name"`
	Accuracy float64 `json:"accuracy"`
	Interval
	// Difference is this accuracy less the first condition's, with a paired interval.
	Difference         float64  `json:"difference"`
	DifferenceInterval Interval `json:"difference_interval"`
	Changed            int      `json:"changed"` // problems whose verdict differs from the first condition's
}

// ProblemAnswers are one problem's answers, one for each condition.
type ProblemAnswers struct {
	ID      string   `json:"id"`
	Gold    string   `json:"gold"`
	Answers []string `json:"answers"`
	Correct []bool   `json:"correct"`
	// Unfinished is there if a cap cut off any of the replies.
	Unfinished []bool `json:"unfinished,omitempty"`
}

func (p ProblemAnswers) slack(condition int) stats.Slack {
	return stats.Slack{Above: stats.OneIf(condition < len(p.Unfinished) && p.Unfinished[condition])}
}

// Evaluate measures accuracy with the demo, with its whiteboard alone, and with no shots at all.
// At three requests a problem, it tells whether there is anything to attribute; [Lab.Attribute] reuses two of them.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Evaluate(
	ctx context.Context, demo *Demo, problems Problems, options *EvaluateOptions,
) (*Evaluation, error) {
	ctx, s := l.startRun(ctx, "evaluate")
	defer s.close()
	data, found, err := s.evaluate(ctx, demo, problems, orDefault(options))
	if len(found.Problems) == 0 {
		return nil, err
	}
	e := &Evaluation{
		Accuracy: found.Demo.Accuracy().Value,
		Conditions: []Condition{
			baselineOf("demo", found.Demo),
			conditionOf("whiteboard", found.Whiteboard, found.Demo),
			conditionOf("no-demo", found.NoDemo, found.Demo),
		},
		Demo:     demo,
		Problems: answersOf(found.Problems, found.Demo, found.Whiteboard, found.NoDemo),
	}
	e.Evaluations = len(e.Problems) * len(e.Conditions)
	data.Used = len(e.Problems)
	e.Header, e.Run = s.record(data, words.Count(data.Used, "problem"), err)
	e.LeftOut.allowFor(&e.Conditions[0], &e.Conditions[1], &e.Conditions[2])
	return confirmed(ctx, s, e, err)
}

// PlanEvaluate says what [Lab.Evaluate] would cost, without generating anything.
func (l Lab) PlanEvaluate(ctx context.Context, demo *Demo, problems Problems, options *EvaluateOptions) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	data, _, err := s.evaluate(ctx, demo, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	return s.price(ctx, Plan{Study: "evaluate", Data: Sample(data)}, 1)
}

func (s *session) evaluate(
	ctx context.Context, demo *Demo, problems Problems, o EvaluateOptions,
) (data sample.Record, found accuracy.Evaluation, err error) {
	parsed, err := s.parse(demo)
	if err != nil {
		return data, found, err
	}
	window := sample.Window{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Shard: o.Shard}
	chosen, err := s.data(problems, demo).Take(window, s.warn, parsed)
	if err != nil {
		return data, found, err
	}
	if err := s.connect(ctx, o.Seed, ""); err != nil {
		return data, found, err
	}
	found, err = accuracy.Evaluate(ctx, s.studies, parsed, chosen.Problems)
	return chosen.Record, found, err
}

// baselineOf is the condition that others are compared with.
func baselineOf(name string, c accuracy.Column) Condition {
	return Condition{Name: name, Accuracy: c.Accuracy().Value, Interval: interval(c.Accuracy())}
}

func conditionOf(name string, c, baseline accuracy.Column) Condition {
	difference := c.Less(baseline)
	condition := baselineOf(name, c)
	condition.Difference = difference.Value
	condition.DifferenceInterval = interval(difference)
	condition.Changed = c.Changed(baseline)
	return condition
}

func (c Condition) change() stats.Estimate { return c.DifferenceInterval.around(c.Difference) }

func answersOf(problems []sample.Problem, columns ...accuracy.Column) []ProblemAnswers {
	rows := make([]ProblemAnswers, len(problems))
	for k, p := range problems {
		rows[k] = ProblemAnswers{
			ID:      p.ID,
			Gold:    p.Gold.Text,
			Answers: lists.Map(columns, func(c accuracy.Column) string { return c[k].Answer }),
			Correct: lists.Map(columns, func(c accuracy.Column) bool { return c[k].Correct }),
		}
		unfinished := lists.Map(columns, func(c accuracy.Column) bool { return c[k].Unfinished() })
		if slices.Contains(unfinished, true) {
			rows[k].Unfinished = unfinished
		}
	}
	return rows
}

// allHave reports whether each problem has an answer for each of n conditions.
func allHave(problems []ProblemAnswers, n int) bool {
	misfit := func(p ProblemAnswers) bool { return len(p.Correct) != n || len(p.Answers) != n }
	return !slices.ContainsFunc(problems, misfit)
}

// Check reports an evaluation whose parts do not fit each other.
func (e *Evaluation) Check() error {
	if len(e.Conditions) < 3 || !allHave(e.Problems, len(e.Conditions)) {
		return errors.New("the result does not have one answer for each condition and problem")
	}
	return e.Demo.Check()
}

// Finding states the result in a plain sentence.
func (e *Evaluation) Finding() string {
	if len(e.Conditions) < 3 {
		return "There are no accuracies."
	}
	whiteboard, noDemo := e.Conditions[1], e.Conditions[2]
	return e.LeftOut.preface() + finding.Evaluation{
		Problems:   len(e.Problems),
		Demo:       e.Accuracy,
		Whiteboard: whiteboard.Accuracy,
		NoDemo:     noDemo.Accuracy,
		Removal:    whiteboard.change(),
		Changed:    whiteboard.Changed,
	}.String()
}
