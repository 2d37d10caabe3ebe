package result

import (
	"errors"
	"fmt"
)

// A Choice is the result of Lab.Choose.
type Choice struct {
	Header
	Run
	Design  Design  `json:"design"`
	Reward  string  `json:"reward"`
	Lambda  float64 `json:"lambda"`
	Pool    string  `json:"pool"`
	HeldOut Sample  `json:"held_out"`
	// Methods are "cosp", "accuracy" and "random". Each one's difference is from the first.
	Methods []ChoiceMethod `json:"methods"`
	// Candidates are in the order of CoSP-λ, ties by SSV. Their accuracy is on the problems for choosing.
	Candidates []DemoMetrics    `json:"candidates"`
	Demo       *Demo            `json:"demo"`     // the shots that CoSP chose
	Problems   []ProblemAnswers `json:"problems"` // the held-out ones, by method
}

// A ChoiceMethod is a way to choose, and the held-out accuracy of its choice.
type ChoiceMethod struct {
	Condition
	DemoName    string `json:"demo_name"`   // its rows; empty for random, which draws anew for each problem
	Evaluations int    `json:"evaluations"` // spent on choosing
}

// Check reports a choice whose parts do not fit each other.
func (c *Choice) Check() error {
	if len(c.Methods) != 3 || len(c.Candidates) == 0 || !allHave(c.Problems, 3) {
		return errors.New("the result does not have one answer for each method and problem")
	}
	return c.Demo.Check()
}

func (c *Choice) held() []HeldDemo { return c.holding(c.Demo) }

// Finding states the result in plain sentences.
func (c *Choice) Finding() string { return FindingOf(c).String() }

func (c *Choice) find() Finding {
	against := func(m ChoiceMethod) string {
		return m.Change().Side("better", "worse", "not clearly different") + ", by " + m.Change().Points()
	}
	byCoSP, byAccuracy, random := c.Methods[0], c.Methods[1], c.Methods[2]
	return Finding{
		Headline: "CoSP's choice " + random.Change().Side("does worse than", "beats", "is not shown to beat") +
			" random shots.",
		Detail: fmt.Sprintf("CoSP chose %s, which scores %.1f%% on %s. Accuracy's choice is %s. A random choice is %s.",
			byCoSP.DemoName, 100*byCoSP.Accuracy, heldOutProblems(len(c.Problems)), against(byAccuracy), against(random)),
	}
}
