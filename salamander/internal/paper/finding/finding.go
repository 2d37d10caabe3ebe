// Package finding says in plain sentences what a result's figures show, and no more than they show.
// Each type is the figures that one kind of result's finding rests on.
package finding

import (
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// Points writes a difference of accuracies, with its interval if it has one.
func Points(e stats.Estimate) string {
	if math.IsNaN(e.Low) { // one problem gives none
		return fmt.Sprintf("%+.1f points", 100*e.Value)
	}
	e = e.Within(-1, 1) // a stored interval may reach further
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// Verdict says which of two runs is more accurate, given the second's accuracy less the first's.
func Verdict(names [2]string, difference stats.Estimate) string {
	first, second := "“"+names[0]+"”", "“"+names[1]+"”"
	if math.IsNaN(difference.Value) {
		return "There is no verdict on which is more accurate."
	}
	return difference.Side(
		second+" is more accurate than "+first+".",
		first+" is more accurate than "+second+".",
		"Neither is shown to be more accurate.",
	)
}

// Coefficient writes a correlation with its interval, or why it is undefined.
func Coefficient(c correlation.Coefficient) string {
	if c.Undefined != "" {
		return "undefined (" + c.Undefined + ")"
	}
	return fmt.Sprintf("%+.2f (%+.2f to %+.2f)", c.Value, c.Low, c.High)
}

func problems(n int) string { return words.Count(n, "problem") }

func heldOutProblems(n int) string { return words.Count(n, "held-out problem") }

func count[T any](list []T, matches func(T) bool) int { return len(lists.Filter(list, matches)) }
