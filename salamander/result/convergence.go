package result

import (
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Convergence is the result of Lab.Converge.
type Convergence struct {
	Header
	Run
	Demo    *Demo  `json:"demo"`
	Reward  string `json:"reward"`
	Repeats int    `json:"repeats"`
	// Size is the root mean square of the exact values, which is the error of guessing 0.
	Size  float64           `json:"size"`
	Steps []ConvergenceStep `json:"steps"` // paired's by cost, then salama's
	// Halves has the agreement of the exact values.
	Halves []Agreement `json:"halves,omitempty"`
}

// A ConvergenceStep is one estimator at one cost.
type ConvergenceStep struct {
	Estimator   string  `json:"estimator"`
	Samples     int     `json:"samples,omitempty"`
	Budget      int     `json:"budget,omitempty"`
	Evaluations float64 `json:"evaluations"` // a problem, on average
	// Error is the root mean square error of a value on one problem. Its interval is over the repeats.
	Error float64 `json:"error"`
	Interval
	MeanError float64 `json:"mean_error"` // the same for the means over problems
}

func (c *Convergence) stepsOf(estimator string) []ConvergenceStep {
	return lists.Filter(c.Steps, func(s ConvergenceStep) bool { return s.Estimator == estimator })
}

// Check reports a convergence that lacks an estimator.
func (c *Convergence) Check() error {
	if c.stepsOf("paired") == nil || c.stepsOf("salama") == nil {
		return errors.New("the result does not have steps for both estimators")
	}
	return c.Demo.Check()
}

func (c *Convergence) held() []HeldDemo { return c.holding(c.Demo) }

// Finding states the result in plain sentences.
func (c *Convergence) Finding() string { return FindingOf(c).String() }

func (c *Convergence) find() Finding {
	theirs, ours := c.stepsOf("salama")[0], c.stepsOf("paired")[0]
	for _, step := range c.stepsOf("paired") {
		if step.Evaluations <= theirs.Evaluations {
			ours = step
		}
	}
	return Finding{
		Headline: fmt.Sprintf("On %s, the exact Shapley values have a typical size of %.3f, "+
			"and take %d evaluations a problem.", problems(c.Data.Used), c.Size, 1<<len(c.Demo.Expressions)),
		Detail: fmt.Sprintf("With %.0f, the paper's Algorithm 1 misses a value by about %.3f. "+
			"With %.0f, the paired estimator misses it by %.3f.",
			theirs.Evaluations, theirs.Error, ours.Evaluations, ours.Error),
	}
}
