package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Comparison is the result of Lab.Compare, which runs prompts, or of Compare, which takes two results.
type Comparison struct {
	Header
	Of string `json:"of"` // [Prompts], or the kind of the two results

	// The Run, its margin and the Variants are there if prompts were run. The first variant is the baseline.
	*Run
	Within   float64   `json:"within,omitempty"`
	Variants []Variant `json:"variants,omitempty"`

	// The rest is for two results.
	Names [2]string `json:"names,omitzero"` // by what differs between them
	// Paired counts the problems that both have. Differences are on those alone.
	Paired int `json:"paired"`
	// Rows are an attribution's parts, matched by their text, or an evaluation's conditions.
	Rows     []ComparedRow `json:"rows,omitempty"`
	Accuracy ComparedRow   `json:"accuracy,omitzero"` // of the full demos
	// Sides are the two runs. One that was stored in format 1 may have none.
	Sides []ComparedSide `json:"sides,omitempty"`
}

// Account implements [Study]. It is empty for two results, since nothing was run.
func (c *Comparison) Account() *Run { return cmp.Or(c.Run, new(Run)) }

// A ComparedSide is how one of two compared results was made.
type ComparedSide struct {
	Run
	Method
	Demo *Demo `json:"demo"`
}

// A ComparedRow is one figure of both results. What a result lacks is undefined.
// The difference is paired where both have the figure by problem, and else spans both intervals.
type ComparedRow struct {
	Name       string   `json:"name"`
	First      Estimate `json:"first"`
	Second     Estimate `json:"second"`
	Difference Change   `json:"difference"` // the second less the first

	// The rest is for a part that two attributions have. Edited is its text in the second, if that differs.
	Edited string `json:"edited,omitempty"`
	// Decisions are those on its value, and Advice is there if both measured its removal.
	Decisions [2]string `json:"decisions,omitzero"`
	Advice    [2]string `json:"advice,omitzero"`
	// Changed says that the decisions differ, or the advice.
	Changed bool `json:"changed,omitempty"`
}

// Move says how a part's advice changed, or else the decision on its value, as in "helps, then hurts".
func (r ComparedRow) Move() string {
	switch {
	case !r.Changed:
		return ""
	case r.Advice[0] != r.Advice[1]:
		return r.Advice[0] + ", then " + r.Advice[1]
	}
	return r.Decisions[0] + ", then " + r.Decisions[1]
}

// Check reports a comparison of nothing, or one with a damaged side.
func (c *Comparison) Check() error {
	if c.Of == Prompts {
		return c.checkVariants()
	}
	if len(c.Rows) == 0 {
		return errors.New("the comparison has no rows")
	}
	if len(c.Sides) == 0 {
		return nil
	}
	if len(c.Sides) != 2 {
		return errors.New("the comparison does not have two sides")
	}
	return cmp.Or(c.Sides[0].Demo.Check(), c.Sides[1].Demo.Check())
}

func (c *Comparison) held() (all []HeldDemo) {
	for _, v := range c.Variants {
		if v.Endpoint == c.Variants[0].Endpoint { // each model has them all
			all = append(all, c.holding(v.Demo)...)
		}
	}
	for _, side := range c.Sides {
		all = append(all, side.holding(side.Demo)...)
	}
	return all
}

// Finding states the result in plain sentences.
func (c *Comparison) Finding() string { return FindingOf(c).String() }

func (c *Comparison) find() Finding {
	if c.Of == Prompts {
		return c.findOfVariants()
	}
	first, second, difference := quoted(c.Names[0]), quoted(c.Names[1]), c.Accuracy.Difference
	if difference.Value.IsNaN() {
		return Finding{
			Headline: "Which is more accurate cannot be told.",
			Detail:   sentences(c.ofChanges(), c.ofValues(), "No problems could be paired."),
		}
	}
	change := fmt.Sprintf("On %s, accuracy changes by %s from %s to %s.",
		problems(c.Paired), difference.Points(), c.Names[0], c.Names[1])
	if len(c.Sides) == 2 && c.Sides[0].Reward != c.Sides[1].Reward && difference.Value == 0 {
		change = "" // the same replies, scored in two ways
	}
	return Finding{
		Headline: difference.Side(second+" is more accurate than "+first+".", first+" is more accurate than "+second+".",
			"Neither is shown to be more accurate."),
		Detail: sentences(c.ofChanges(), c.ofValues(), change),
	}
}

// ofChanges names the parts whose decision changed.
func (c *Comparison) ofChanges() string {
	const mostListed = 8
	if !slices.ContainsFunc(c.Rows, func(r ComparedRow) bool { return r.Decisions[0] != "" }) {
		return ""
	}
	changed := lists.Filter(c.Rows, func(r ComparedRow) bool { return r.Changed })
	if len(changed) == 0 {
		return "No part's decision changed."
	}
	names := lists.Map(lists.First(changed, mostListed), func(r ComparedRow) string {
		name := quoted(words.Excerpt(r.Name))
		if r.Edited != "" {
			name += ", now " + quoted(words.Excerpt(r.Edited))
		}
		return name + " (" + r.Move() + ")"
	})
	if len(changed) > mostListed {
		names = append(names, fmt.Sprint(len(changed)-mostListed, " more"))
	}
	return "The decision changed for " + words.List(names) + "."
}

// ofValues is empty unless the rows are players.
func (c *Comparison) ofValues() string {
	if c.Of == "evaluate" {
		return ""
	}
	common := lists.Filter(c.Rows, func(r ComparedRow) bool { return !(r.First.Value * r.Second.Value).IsNaN() })
	if len(common) == 0 {
		return "The prompts share no part."
	}
	opposite := count(common, func(r ComparedRow) bool { return r.First.Value*r.Second.Value < 0 })
	signs := fmt.Sprintf("The mean values have opposite signs for %d of the %s that both have",
		opposite, words.Count(len(common), "expression"))
	if common[0].Difference.Value.IsNaN() {
		return signs + "."
	}
	differ := count(common, func(r ComparedRow) bool { return r.Difference.HasSign() })
	return fmt.Sprintf("%s, and clearly differ for %d.", signs, differ)
}

func quoted(name string) string { return "“" + name + "”" }

// CheckLoss returns an error unless a loss in accuracy of so much or more, from the first prompt or result to each
// other, is ruled out. If the problems are too few for that, it says about how many would do.
func (c *Comparison) CheckLoss(loss float64) error {
	others := []Variant{{Condition: Condition{Name: c.Names[1]}, Problems: c.Paired}}
	others[0].SetChange(c.Accuracy.Difference)
	if c.Of == Prompts {
		others = c.Variants[1:]
	}
	var failures []error
	for _, v := range lists.Filter(others, func(v Variant) bool { return !(float64(v.DifferenceInterval.Low) > -loss) }) {
		why := fmt.Sprintf("accuracy changes by %s on %s", v.Change().Points(), problems(v.Problems))
		if needed := v.neededToRuleOut(loss); v.Problems == 0 {
			why = "no problems could be paired"
		} else if needed > 0 {
			why += fmt.Sprintf(", which are too few; about %d would do", needed)
		}
		failures = append(failures, fmt.Errorf("a loss of %.3g points is not ruled out for %s: %s", 100*loss, v.Name, why))
	}
	return errors.Join(failures...)
}
