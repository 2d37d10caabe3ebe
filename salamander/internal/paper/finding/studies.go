package finding

import (
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/compare"
)

// An Evaluation is the accuracy of a demo, of its whiteboard and of no demo.
type Evaluation struct {
	Problems                 int
	Demo, Whiteboard, NoDemo float64
	// Removal is the whiteboard's accuracy less the demo's, and Changed the verdicts in which they differ.
	Removal stats.Estimate
	Changed int
}

func (e Evaluation) String() string {
	effect := e.Removal.Side("its expressions hurt", "its expressions help", "the expressions' joint effect is undecided")
	return fmt.Sprintf("On %s the demo scores %.0f%%, its whiteboard %.0f%% and no demo %.0f%%: %s, "+
		"and removing them changed %s.",
		problems(e.Problems), 100*e.Demo, 100*e.Whiteboard, 100*e.NoDemo, effect, words.Count(e.Changed, "verdict"))
}

// A Convergence is two estimators' errors, each by growing cost.
type Convergence struct {
	Problems, Players int
	Size              float64
	Paired, Salama    []Miss
}

// A Miss is an estimator's error at one cost.
type Miss struct{ Evaluations, Error float64 }

func (c Convergence) String() string {
	theirs := c.Salama[0]
	ours := c.Paired[0]
	for _, step := range c.Paired {
		if step.Evaluations <= theirs.Evaluations {
			ours = step
		}
	}
	return fmt.Sprintf("On %s, the exact Shapley values have a typical size of %.3f, and take %d evaluations a problem. "+
		"With %.0f, the paper's Algorithm 1 misses a value by about %.3f. "+
		"With %.0f, the paired estimator misses it by %.3f.",
		problems(c.Problems), c.Size, 1<<c.Players, theirs.Evaluations, theirs.Error, ours.Evaluations, ours.Error)
}

// A Comparison is two results side by side.
type Comparison struct {
	compare.Comparison
	OfValues    bool // its rows are expressions
	OtherReward bool
}

func (c Comparison) String() string {
	change := "No problems could be paired, so there are no differences."
	if c.Paired > 0 {
		change = fmt.Sprintf("On %s, accuracy changes by %s from %s to %s.",
			problems(c.Paired), Points(c.Accuracy.Difference), c.Names[0], c.Names[1])
	}
	if !c.OfValues {
		return change
	}
	common := count(c.Rows, func(r compare.Row) bool { return !math.IsNaN(r.First.Value * r.Second.Value) })
	if common == 0 {
		return "The demos share no expression. " + change
	}
	opposite := count(c.Rows, func(r compare.Row) bool { return r.First.Value*r.Second.Value < 0 })
	signs := fmt.Sprintf("The mean values have opposite signs for %d of the %s that both have",
		opposite, words.Count(common, "expression"))
	if slices.ContainsFunc(c.Rows, func(r compare.Row) bool { return !math.IsNaN(r.Difference.Value) }) {
		differ := count(c.Rows, func(r compare.Row) bool { return r.Difference.Above() || r.Difference.Below() })
		signs += fmt.Sprintf(", and clearly differ for %d", differ)
	}
	if c.OtherReward && c.Accuracy.Difference.Value == 0 { // the same replies, scored in two ways
		return signs + "."
	}
	return signs + ". " + change
}
