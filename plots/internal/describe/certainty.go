package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// These say what an experiment can show: whether its figures repeat, and what size would decide the paper's claim.

const (
	halvesLabel = "Two halves"
	neededLabel = "To decide"
	claimLabel  = "The paper"
)

// subjectOf names what was compared between halves. noun is what the players are called.
func subjectOf(a result.Agreement, noun string) string {
	if a.Of == "accuracy" {
		return "the demos' accuracies"
	}
	return "the " + noun + "s' values"
}

func agreementWords(a result.Agreement, noun string) string {
	subject := capital(subjectOf(a, noun))
	if a.Correlation.IsNaN() {
		return subject + " are too few, or too alike, to compare between two halves of the problems."
	}
	reading := "they agree no more than chance allows"
	if a.Clear {
		reading = "they agree more than chance allows"
	}
	return fmt.Sprintf("%s on one half of the %d problems and on the other correlate at %+.2f: %s.",
		subject, a.Problems, a.Correlation, reading)
}

func halvesLines(halves []result.Agreement, noun string) []view.Line {
	if len(halves) == 0 {
		return nil
	}
	var sentences []string
	for _, a := range halves {
		sentences = append(sentences, agreementWords(a, noun))
	}
	return []view.Line{{Label: halvesLabel, Text: strings.Join(sentences, " ")}}
}

func cannotTell(n result.Needed) string {
	return "This run cannot tell how large a run it would take, since " + n.Unknown + "."
}

// gapLines say what decides a difference in accuracy, which is named by subject.
func gapLines(n result.Needed, subject string) []view.Line {
	effect := fmt.Sprintf("%.0f points", 100*n.Effect)
	text := fmt.Sprintf("About %d held-out problems give an 80%% chance of telling whether %s is %s or 0.",
		roundUp(n.HeldOut), subject, effect)
	if n.Decided {
		text = fmt.Sprintf("This run is large enough to tell whether %s is %s or 0.", subject, effect)
	} else if n.Unknown != "" {
		text = cannotTell(n)
	}
	return []view.Line{{Label: neededLabel, Text: text}}
}

// othersIn is the most problems that the data can hold out.
func othersIn(data result.Sample) int { return data.Total - data.Skip - data.Limit }

// heldOutStep is the problems to hold out next, and a sentence on what they are for.
// It is 0 problems if the data has no more to give.
func heldOutStep(n result.Needed, have, available int) (heldOut int, purpose string) {
	const pilot = 50
	heldOut, purpose = max(pilot, 2*have), "Measure more problems, which will tell the size"
	if n.HeldOut > 0 {
		heldOut = roundUp(n.HeldOut)
		purpose = fmt.Sprintf("To decide it, measure %d held-out problems", heldOut)
	}
	switch {
	case heldOut <= available:
		return heldOut, purpose
	case 10*have >= 9*available: // the rest may be repeated questions
		return 0, "The data has no more problems to give, so run this again with a larger --data."
	}
	return available, fmt.Sprintf("The data can hold out only %d in all, which may not decide it. Measure them", available)
}

// nextRun prices a command. If this run took everything from earlier ones, the price is at their rate.
func nextRun(
	purpose string, evaluations int, run result.Run, recorded result.Recorded, line string,
) *view.Next {
	if run.Usage.Requests == 0 && run.Price == (result.Price{}) {
		run.Usage.Requests, run.Seconds = recorded.Requests, recorded.Seconds
	}
	return &view.Next{Text: purpose + ". That takes " + costOf(evaluations, run) + savedAs(line) + ":", Command: line}
}

func savedAs(line string) string {
	if strings.Contains(line, " "+resultFile) {
		return ", with this result saved as " + resultFile
	}
	return ""
}

func finishRun(line string) *view.Next {
	return &view.Next{Text: "Finish the run. It pays only for what is missing" + savedAs(line) + ":", Command: line}
}

// claimIsDecided points from the paper's claim to a user's own question.
func claimIsDecided() *view.Next {
	return &view.Next{
		Text:    "This claim needs no larger run. To price finding which parts of your own prompt matter, at no cost:",
		Command: "salamander attribute PROMPT --data PROBLEMS --plan",
	}
}
