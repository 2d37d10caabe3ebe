package accuracy

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Baseline is the condition that others are compared with.
func (c Column) Baseline(name string) result.Condition {
	accuracy := c.Accuracy()
	return result.Condition{Name: name, Accuracy: float64(accuracy.Value), Interval: accuracy.Interval}
}

// Against is one of so many conditions that are compared with a baseline.
func (c Column) Against(name string, baseline Column, comparisons int) result.Condition {
	condition := c.Baseline(name)
	condition.SetChange(c.Less(baseline, comparisons).Change())
	condition.Changed = c.Changed(baseline)
	return condition
}

// AllowForLeftOut widens the intervals of some conditions, of which the first is the baseline.
func AllowForLeftOut(l result.LeftOut, conditions ...*result.Condition) {
	for i, c := range conditions {
		c.Interval = l.Widen(c.Interval, 0, 1)
		if i > 0 {
			c.SetChange(l.Widen(c.DifferenceInterval, -1, 1).Around(c.Difference).Change())
		}
	}
}

// Answers lists some columns by problem.
func Answers(problems []sample.Problem, columns ...Column) []result.ProblemAnswers {
	rows := make([]result.ProblemAnswers, len(problems))
	for k, p := range problems {
		rows[k] = result.ProblemAnswers{
			ID:      p.ID,
			Group:   p.Group,
			Gold:    p.Gold.Text,
			Answers: lists.Map(columns, func(c Column) string { return c[k].Answer }),
			Correct: lists.Map(columns, func(c Column) bool { return c[k].Correct }),
		}
		if slices.ContainsFunc(columns, func(c Column) bool { return c[k].Credit > 0 }) {
			rows[k].Scores = lists.Map(columns, func(c Column) float64 { return c[k].Score() })
		}
		unfinished := lists.Map(columns, func(c Column) bool { return c[k].Unfinished() })
		if slices.Contains(unfinished, true) {
			rows[k].Unfinished = unfinished
		}
	}
	return rows
}
