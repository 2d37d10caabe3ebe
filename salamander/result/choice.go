package result

import (
	"cmp"
	"errors"
	"fmt"
)

// A Choice is the result of Lab.Choose.
type Choice struct {
	Header
	Run
	Design   Design  `json:"design"`
	Reward   string  `json:"reward"` // of CoSP's values, if it was compared
	Lambda   float64 `json:"lambda"`
	Pool     string  `json:"pool"`
	PoolRows int     `json:"pool_rows,omitempty"`
	Prompt   *Demo   `json:"prompt,omitempty"` // that the shots are for, if one was given
	Search   Search  `json:"search,omitzero"`
	HeldOut  Sample  `json:"held_out"`
	// Methods start with the one that chose the Demo, and end with [AtRandom]. Each one's difference is from the first.
	Methods []ChoiceMethod `json:"methods"`
	// Candidates are the pool's shots that were considered, the best first.
	Candidates []Shortlisted    `json:"candidates"`
	Demo       *Demo            `json:"demo"`     // the prompt with the winning shots
	Problems   []ProblemAnswers `json:"problems"` // the held-out ones, by method
}

// Ways to choose. Format 1 also has "accuracy".
const (
	BySearch = "search"
	ByCoSP   = "cosp"
	AtRandom = "random"
)

// Shortlisted is one of a pool's shots, on the problems for choosing.
type Shortlisted struct {
	Name string `json:"name"`
	// Effect is the accuracy that the search's fit gives it over the mean shot, from so many Evaluations.
	Effect      *Estimate `json:"effect,omitempty"`
	Evaluations int       `json:"evaluations,omitempty"`
	// DemoMetrics are those of the shot alone. They are nil unless it has calculations and CoSP was compared.
	*DemoMetrics
}

// A ChoiceMethod is a way to choose, and the held-out accuracy of its choice.
type ChoiceMethod struct {
	Condition
	DemoName    string `json:"demo_name"`   // its rows; empty for random, which draws anew for each problem
	Evaluations int    `json:"evaluations"` // spent on choosing
}

// Check reports a choice whose parts do not fit each other.
func (c *Choice) Check() error {
	if len(c.Methods) < 2 || len(c.Candidates) == 0 || !allHave(c.Problems, len(c.Methods)) {
		return errors.New("the result does not have one answer for each method and problem")
	}
	return errors.Join(c.Demo.Check(), cmp.Or(c.Prompt, c.Demo).Check())
}

func (c *Choice) held() []HeldDemo { return c.holding(c.Demo) }

// Finding states the result in plain sentences.
func (c *Choice) Finding() string { return FindingOf(c).String() }

// Label is what a sentence calls the method's shots.
func (m ChoiceMethod) Label() string {
	labels := map[string]string{BySearch: "The search's choice", ByCoSP: "CoSP's choice", AtRandom: "A random choice"}
	return cmp.Or(labels[m.Name], "The choice by "+m.Name)
}

func (c *Choice) find() Finding {
	winner, random := c.Methods[0], c.Methods[len(c.Methods)-1].Change()
	f := Finding{Headline: "Use " + winner.DemoName + ": that choice beats random examples."}
	if !random.Below() {
		f.Headline = winner.Label() + random.Side(" does worse than", "", " is not shown to beat") + " random examples."
	}
	f.Detail = fmt.Sprintf("%s is %s, which scores %.1f%% on %s.",
		winner.Label(), winner.DemoName, 100*winner.Accuracy, heldOutProblems(len(c.Problems)))
	for _, m := range c.Methods[1:] {
		f.Detail += fmt.Sprintf(" %s is %s, by %s.",
			m.Label(), m.Change().Side("better", "worse", "not clearly different"), m.Change().Points())
	}
	return f
}
