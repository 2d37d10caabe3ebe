package result

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Comparison is the result of Compare.
type Comparison struct {
	Header
	Of    string    `json:"of"`    // the kind of the two results
	Names [2]string `json:"names"` // by what differs between them
	// Paired counts the problems that both have. Differences are on those alone.
	Paired int `json:"paired"`
	// Rows are an attribution's expressions, matched by their text, or an evaluation's conditions.
	Rows     []ComparedRow `json:"rows"`
	Accuracy ComparedRow   `json:"accuracy"` // of the full demos
	// Sides are the two runs. One that was stored in format 1 may have none.
	Sides []ComparedSide `json:"sides,omitempty"`
}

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
}

// Check reports a comparison of nothing, or one with a damaged side.
func (c *Comparison) Check() error {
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
	for _, side := range c.Sides {
		all = append(all, side.holding(side.Demo)...)
	}
	return all
}

// Finding states the result in plain sentences.
func (c *Comparison) Finding() string { return FindingOf(c).String() }

func (c *Comparison) find() Finding {
	first, second, difference := "“"+c.Names[0]+"”", "“"+c.Names[1]+"”", c.Accuracy.Difference
	if difference.Value.IsNaN() {
		return Finding{
			Headline: "Which is more accurate cannot be told.",
			Detail:   sentences(c.ofValues(), "No problems could be paired."),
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
		Detail: sentences(c.ofValues(), change),
	}
}

// ofValues is empty unless the rows are players.
func (c *Comparison) ofValues() string {
	if c.Of == "evaluate" {
		return ""
	}
	common := lists.Filter(c.Rows, func(r ComparedRow) bool { return !(r.First.Value * r.Second.Value).IsNaN() })
	if len(common) == 0 {
		return "The demos share no expression."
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
