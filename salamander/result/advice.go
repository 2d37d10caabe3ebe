package result

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Removal is the change in accuracy when one part alone leaves the whole prompt. So it helps if the part hurts.
type Removal struct {
	Effect
	// Problems counts those that were put to both prompts.
	Problems int `json:"problems"`
	// Fixes are the ids of those that become right, and Breaks of those that become wrong.
	Fixes  []string `json:"fixes"`
	Breaks []string `json:"breaks"`
}

// Advice on a part, and what its removal was shown to do. Anything else is [Open].
const (
	Remove   = "remove"   // gain
	Keep     = "keep"     // lose
	Optional = "optional" // stay within the margin
)

// Advice is what follows from the removal.
func (r Removal) Advice() string {
	if r.Decision == Negligible {
		return Optional
	}
	if !r.HasSign() {
		return Open
	}
	return r.Side(Remove, Keep, Open)
}

// Standing is a part's advice, or else the decision on its value. Advice that is open gives way to a value's sign.
func (e ExpressionValue) Standing() string {
	if e.Advice == "" || e.Advice == Open && e.HasSign() {
		return e.Decision
	}
	return e.Advice
}

// Worth is the effect behind a part's standing: what it adds to the whole prompt, or else its value.
func (e ExpressionValue) Worth() Effect {
	r := e.Removal
	if r == nil || e.Standing() != e.Advice {
		return e.Effect
	}
	worth := Effect{Mean: -r.Mean, Interval: Interval{Low: -r.High, High: -r.Low}, Decision: r.Decision}
	if r.HasSign() {
		worth.Decision = worth.Side(Helps, Hurts, Open)
	}
	return worth
}

// WithStanding lists the parts that have a [ExpressionValue.Standing], counting from 0.
func (a *Attribution) WithStanding(standing string) []int {
	has := func(i int) bool { return a.Expressions[i].Standing() == standing }
	return lists.Filter(lists.Indices(len(a.Expressions)), has)
}

// Disagreements say why some parts' values and removals differ.
func (a *Attribution) Disagreements() (sentences []string) {
	if a.Reward != "correct" { // only then do both measure accuracy
		return nil
	}
	for _, why := range []struct {
		sentence string
		holds    func(value, worth Effect) bool
	}{
		{"The other parts cover for %s, whose help shows only in shorter prompts.",
			func(value, worth Effect) bool {
				return value.Decision == Helps && worth.Decision != Hurts && worth.Mean < float64(value.Low)
			}},
		{"The harm of %s shows only beside the other parts.",
			func(value, worth Effect) bool {
				return worth.Decision == Hurts && worth.Mean < float64(value.Low)
			}},
		{"The help of %s needs the other parts, and does not show in shorter prompts.",
			func(value, worth Effect) bool { return worth.Decision == Helps && worth.Mean > float64(value.High) }},
		{"The other parts make up for %s, whose harm shows only in shorter prompts.",
			func(value, worth Effect) bool {
				return value.Decision == Hurts && worth.Decision != Helps && worth.Mean > float64(value.High)
			}},
	} {
		parts := lists.Filter(lists.Indices(len(a.Expressions)), func(i int) bool {
			value, worth := a.Expressions[i].Effect, a.Expressions[i].Worth()
			return value.Decision != Open && worth.Decision != Open && value.Decision != worth.Decision &&
				why.holds(value, worth)
		})
		if parts != nil {
			sentences = append(sentences, fmt.Sprintf(why.sentence, a.Name(parts...)))
		}
	}
	return sentences
}

// A Length is the accuracy of the prompts that keep so many of the shots and rules, whichever those are.
type Length struct {
	// Parts and PromptTokens are means. The tokens count the question too.
	Parts        float64 `json:"parts"`
	PromptTokens float64 `json:"prompt_tokens"`
	Accuracy     float64 `json:"accuracy"`
	Interval
	Problems int `json:"problems"`
}
