package describe

import (
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

const traceMore = "To see where the model goes wrong on other problems, run trace without --problem."

// afterTrace says what to do about one solution.
func afterTrace(t *result.Trace) string {
	if w := t.WentWrong; w != nil {
		return afterFall(t.Steps[w.First-1 : w.Last])
	}
	mostly := func(p result.Prefix) bool { return p.Smoothed >= 0.75 }
	notSeldom := func(p result.Prefix) bool { return p.Smoothed >= t.Within }
	switch {
	case t.Truncated:
		return "The solution was cut off. Raise --max-tokens, and trace it again."
	case len(t.Moves()) > 0:
		return traceMore
	case !slices.ContainsFunc(t.Prefixes, notSeldom):
		return "The model is seldom right even before the first step, so no step had much to lose. " +
			"The problem is too hard for it with this prompt: try an example that is like it."
	case !t.Correct && mostly(t.Prefixes[len(t.Steps)]):
		return "Read the solution's last line, since the steps before it mostly lead to a right answer. " + traceMore
	case mostly(t.Prefixes[0]) || t.Within < 0.04:
		return traceMore
	}
	return fmt.Sprintf("To look for smaller changes, add --within %g. "+
		"That takes about four times the continuations, and --plan gives the cost.", t.Within/2)
}

// mendRun is nil unless the run itself fell short. The command repeats it.
func mendRun(t *result.Trace, command string) *view.Next {
	switch {
	case t.Status == result.Partial && t.Traces == nil:
		return &view.Next{Text: "Mend what the warning names, and run the same command again. " +
			"Its stored replies cost nothing."}
	case isUnfinished(t.Run) && t.Status != result.Partial:
		return &view.Next{Command: command, Text: "Finish the search. Its stored replies cost nothing, " +
			"and this leaves out your cap:"}
	case t.Warns("few-rollouts") && t.Traces == nil && len(t.Moves()) == 0:
		return &view.Next{Text: "Raise --rollouts, or leave it out."}
	}
	return nil
}

func afterFall(steps []result.Step) string {
	switch {
	case slices.ContainsFunc(steps, func(s result.Step) bool { return s.FalseArithmetic != nil }):
		return "This is a slip in arithmetic, which a calculator or a vote among several replies " +
			"is more likely to mend than other wording. " + traceMore
	case slices.ContainsFunc(steps, func(s result.Step) bool { return s.Unchecked > 0 }):
		return "The calculation there could not be checked, so work it out yourself. " +
			"If it is true, the model may have misread the question, which an example with such a step can mend."
	}
	return "No arithmetic is false there, so read it against the question: " +
		"the model may have misread that, or chosen the wrong calculation. Try an example that shows such a step."
}
