package result

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// Prompts is what a [Comparison] is of, if it ran them itself.
const Prompts = "prompts"

// A Variant is one prompt on one model. Its difference from the baseline is on its own problems. Those are the start
// of the baseline's, since each variant stops once it is decided.
type Variant struct {
	Condition
	Problems int `json:"problems"`
	// ProblemsNeeded is about how many would decide it, if it is open.
	ProblemsNeeded int `json:"problems_needed,omitempty"`
	// Fixes are the ids of the problems on which it scores more than the baseline, and Breaks those on which it scores
	// less. Cases has both in full, the broken first.
	Fixes  []string `json:"fixes"`
	Breaks []string `json:"breaks"`
	Cases  []Case   `json:"cases,omitempty"`

	Endpoint Endpoint `json:"endpoint"`
	Demo     *Demo    `json:"demo"`
}

// A Case is a problem that a variant fixes or breaks.
type Case struct {
	Problem  string `json:"problem"` // its id
	Fixed    bool   `json:"fixed"`
	Question string `json:"question"`
	Gold     string `json:"gold"`
	// Before is the baseline's answer, and After the variant's.
	Before string `json:"before"`
	After  string `json:"after"`
}

// neededToRuleOut is about the number of problems that would rule out a loss, or 0 if more are unlikely to.
func (v Variant) neededToRuleOut(loss float64) int {
	room, half := v.Difference+loss, v.Difference-float64(v.DifferenceInterval.Low)
	switch {
	case v.DifferenceInterval.High < 0 && room <= 0:
		return 0
	case v.ProblemsNeeded > 0:
		return v.ProblemsNeeded
	case !(room > 0 && half > 0):
		return 0
	}
	// An interval narrows as the root of the number of problems, and twice the bare need leaves room for bad luck.
	return int(math.Ceil(2 * float64(v.Problems) * (half / room) * (half / room)))
}

// Side returns how a variant was run.
func (c *Comparison) Side(variant int) ComparedSide {
	side := ComparedSide{Run: *c.Run, Demo: c.Variants[variant].Demo}
	side.Endpoint = c.Variants[variant].Endpoint
	return side
}

func (c *Comparison) checkVariants() (err error) {
	if c.Run == nil || len(c.Variants) < 2 {
		return errors.New("the comparison does not have a run of two or more variants")
	}
	for _, v := range c.Variants {
		err = cmp.Or(err, v.Demo.Check())
	}
	return err
}

func (c *Comparison) findOfVariants() Finding {
	baseline, others := c.Variants[0], c.Variants[1:]
	var clauses []string
	for _, reading := range []struct{ decision, words string }{
		{Helps, "more accurate than %s"},
		{Hurts, "less accurate than %s"},
		{Negligible, fmt.Sprintf("within %.3g points of %%s", 100*c.Within)},
		{Open, "not shown to be more or less accurate than %s"},
	} {
		decided := lists.Filter(others, func(v Variant) bool { return v.Decision == reading.decision })
		if len(decided) == 0 {
			continue
		}
		verb := " is "
		if len(decided) > 1 {
			verb = " are "
		}
		names := words.List(lists.Map(decided, func(v Variant) string { return quoted(v.Name) }))
		clauses = append(clauses, names+verb+fmt.Sprintf(reading.words, quoted(baseline.Name)))
	}
	changes := lists.Map(others, func(v Variant) string {
		return fmt.Sprintf("On %s, %s changes accuracy by %s: it fixes %d and breaks %d.",
			problems(v.Problems), quoted(v.Name), v.Change().Points(), len(v.Fixes), len(v.Breaks))
	})
	return Finding{Headline: strings.Join(clauses, "; ") + ".", Detail: sentences(changes...)}
}
