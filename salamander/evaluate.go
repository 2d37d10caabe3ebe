package salamander

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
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

	promptTokens []int
}

// Evaluate measures accuracy with the demo, with its whiteboard alone, and with no shots at all.
// At three requests a problem, it tells whether there is anything to attribute; [Lab.Attribute] reuses two of them.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Evaluate(ctx context.Context, demo *Demo, problems Problems, options *EvaluateOptions) (*Evaluation, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	e := &Evaluation{Header: newHeader("evaluate"), Demo: demo}
	s, st, err := l.evaluation(ctx, e, problems, orDefault(options), false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	rows, leftOut, err := st.run(ctx, s)
	if len(rows) == 0 {
		return nil, err
	}
	rows = inDataOrder(rows, st.problems, func(p ProblemAnswers) string { return p.ID })
	e.Problems, e.Conditions = rows, compareConditions(rows, "demo", "whiteboard", "no-demo")
	e.Accuracy, e.Evaluations, e.Data.Used = e.Conditions[0].Accuracy, len(rows)*len(e.Conditions), len(rows)
	if e.Conditions[1].Changed == 0 {
		e.warn("no-signal", "Removing every expression changed no verdict. Attribute with --reward likelihood, or try problems that the model gets right about half the time.")
	}
	e.Run = s.record(e.Data, leftOut, err)
	return e, err
}

// PlanEvaluate says what [Lab.Evaluate] would cost, without generating anything.
func (l Lab) PlanEvaluate(ctx context.Context, demo *Demo, problems Problems, options *EvaluateOptions) (*Plan, error) {
	e := &Evaluation{Header: newHeader("plan"), Demo: demo}
	s, st, err := l.evaluation(ctx, e, problems, orDefault(options), true)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return st.plan(ctx, s, Plan{Study: "evaluate", Data: e.Data})
}

func (l Lab) evaluation(ctx context.Context, e *Evaluation, problems Problems, o EvaluateOptions, planning bool) (_ *session, st study[ProblemAnswers], err error) {
	parsed, err := e.Demo.parsed()
	if err != nil {
		return nil, st, err
	}
	if st.problems, e.Data, err = problems.sample(&e.Header, selection{limit: o.Limit, skip: o.Skip, seed: o.Seed, shard: o.Shard}, e.Demo); err != nil {
		return nil, st, err
	}
	trials := []trial{{parsed, everyone, answer.Correct, false}, {parsed, 0, answer.Correct, false}, {parsed.WithoutShots(), 0, answer.Correct, true}}
	st.step, st.draw = "Evaluating", answering(trials)
	s, err := l.begin(ctx, &e.Header, o.Seed, planning, false)
	return s, st, err
}

// answering puts the same trials to every problem.
func answering(trials []trial) func(problem) ([]trial, func([]outcome) ProblemAnswers) {
	return func(p problem) ([]trial, func([]outcome) ProblemAnswers) {
		return trials, func(outcomes []outcome) ProblemAnswers {
			answers := ProblemAnswers{ID: p.ID, Gold: p.gold.Text}
			for _, o := range outcomes {
				answers.Answers, answers.Correct = append(answers.Answers, o.answer), append(answers.Correct, o.correct)
			}
			return answers
		}
	}
}

func compareConditions(problems []ProblemAnswers, names ...string) []Condition {
	var conditions []Condition
	for i, name := range names {
		c, right := Condition{Name: name}, 0
		differences := make([]float64, len(problems))
		for k, p := range problems {
			if p.Correct[i] {
				right++
				differences[k]++
			}
			if p.Correct[0] {
				differences[k]--
			}
			if differences[k] != 0 {
				c.Changed++
			}
		}
		accuracy := stats.Proportion(right, len(problems))
		if c.Accuracy, c.Interval = accuracy.Value, interval(accuracy); i > 0 {
			difference := stats.Mean(differences, 1).Within(-1, 1)
			c.Difference, c.DifferenceInterval = difference.Value, interval(difference)
		}
		conditions = append(conditions, c)
	}
	return conditions
}

// Check reports an evaluation whose parts do not fit each other.
func (e *Evaluation) Check() error {
	n := len(e.Conditions)
	if n < 3 || slices.ContainsFunc(e.Problems, func(p ProblemAnswers) bool { return len(p.Correct) != n || len(p.Answers) != n }) {
		return errors.New("the result does not have one answer for each condition and problem")
	}
	return e.Demo.Check()
}

// Finding states the result in a plain sentence.
func (e *Evaluation) Finding() string {
	if len(e.Conditions) < 3 {
		return "There are no accuracies."
	}
	bare := e.Conditions[1]
	effect := map[string]string{Helpful: "its expressions hurt", Harmful: "its expressions help", Undecided: "the expressions' joint effect is undecided"}
	return fmt.Sprintf("On %s the demo scores %.0f%%, its whiteboard %.0f%% and no demo %.0f%%: %s, and removing them changed %s.",
		counted(len(e.Problems), "problem"), 100*e.Accuracy, 100*bare.Accuracy, 100*e.Conditions[2].Accuracy,
		effect[bare.DifferenceInterval.verdict()], counted(bare.Changed, "verdict"))
}
