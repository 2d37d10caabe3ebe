package describe

import (
	"cmp"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// These are phrases for a [view.Summary].

// intervalsNote is the Certainty of a result whose figures have plain intervals.
const intervalsNote = "Ranges in brackets are 95% intervals, for this model on problems like these."

// scope says which model was asked which problems, and whether the run got to its end.
func scope(r salamander.Run, problems string) string {
	name := cmp.Or(r.Endpoint.Model, "of "+r.Endpoint.URL)
	if r.Endpoint.AnswersAs != "" {
		name += " (" + r.Endpoint.AnswersAs + ")"
	}
	text := fmt.Sprintf("Model %s, on %s.", name, problems)
	if n := len(r.LeftOut.Problems); n > 0 {
		text += fmt.Sprintf(" %d more could not be evaluated, so what follows may not hold for all the data.", n)
	}
	if isUnfinished(r) && (r.Status != salamander.Partial || len(r.LeftOut.Problems) == 0) {
		text += fmt.Sprintf(" The run did not finish (%s).", r.Status)
	}
	return text
}

func isUnfinished(r salamander.Run) bool { return r.Status != "" && r.Status != salamander.Complete }

// problemsOf is such as "50 problems of gsm8k".
func problemsOf(s salamander.Sample) string {
	text := counted(s.Used, "problem") + " of " + s.Name
	if s.Where != "" {
		text += " where " + s.Where
	}
	return text
}

// splitProblems is for a study that works on some problems, and checks its answer on others.
func splitProblems(working, heldOut salamander.Sample) string {
	return fmt.Sprintf("%s to choose on, and %d held-out ones to check on", problemsOf(working), heldOut.Used)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// points writes a difference of accuracies, with its interval if it has one.
func points[T ~float64](difference T, i salamander.Interval) string {
	if math.IsNaN(float64(i.Low)) {
		return fmt.Sprintf("%+.1f points", 100*difference)
	}
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*difference, 100*max(-1, i.Low), 100*min(1, i.High))
}

// percent writes an accuracy with its interval.
func percent[T ~float64](accuracy T, i salamander.Interval) string {
	return fmt.Sprintf("%.0f%% (%.0f%% to %.0f%%)", 100*accuracy, 100*i.Low, 100*i.High)
}

// side picks a phrase by whether an interval lies above 0, below it, or neither.
func side(i salamander.Interval, above, below, neither string) string {
	switch {
	case i.Low > 0:
		return above
	case i.High < 0:
		return below
	}
	return neither
}
