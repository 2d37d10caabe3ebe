package describe

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// These are phrases for a [view.Summary].

// intervalsNote is the Certainty of a result whose figures have plain intervals.
const intervalsNote = "Ranges in brackets are 95% intervals, for this model on problems like these."

// correctedNote is that of a result with several differences.
const correctedNote = intervalsNote + " Those of the differences in a table allow for their number."

// scope says which model was asked which problems, and whether the run got to its end.
func scope(r result.Run, problems string) string {
	name := cmp.Or(r.Endpoint.Model, "of "+r.Endpoint.URL)
	if r.Endpoint.AnswersAs != "" {
		name += " (" + r.Endpoint.AnswersAs + ")"
	}
	text := fmt.Sprintf("Model %s, on %s.", name, problems)
	if n := len(r.LeftOut.Problems); n > 0 {
		text += fmt.Sprintf(" %d more could not be evaluated, so what follows may not hold for all the data.", n)
	}
	if isUnfinished(r) && (r.Status != result.Partial || len(r.LeftOut.Problems) == 0) {
		text += fmt.Sprintf(" The run did not finish (%s).", r.Status)
	}
	return text
}

func isUnfinished(r result.Run) bool { return r.Status != "" && r.Status != result.Complete }

// problemsOf is such as "50 problems of gsm8k".
func problemsOf(s result.Sample) string {
	text := counted(s.Used, "problem") + " of " + s.Name
	if s.Where != "" {
		text += " where " + s.Where
	}
	return text + inGroups(s)
}

// inGroups is empty unless some of the problems are related.
func inGroups(s result.Sample) string {
	if s.Groups == 0 {
		return ""
	}
	return " (" + counted(s.Groups, "group") + " of related ones)"
}

// splitProblems is for a study that works on some problems, and checks its answer on others.
func splitProblems(working, heldOut result.Sample) string {
	return fmt.Sprintf("%s to choose on, and %d held-out ones%s to check on",
		problemsOf(working), heldOut.Used, inGroups(heldOut))
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// percent writes an accuracy with its interval.
func percent[T ~float64](accuracy T, i result.Interval) string {
	return fmt.Sprintf("%.0f%% (%.0f%% to %.0f%%)", 100*accuracy, 100*i.Low, 100*i.High)
}

// headline is a result's finding without its detail, for a summary that has the rest in its own lines.
func headline(r result.Result) string {
	f := result.FindingOf(r)
	f.Detail = ""
	return f.String()
}
