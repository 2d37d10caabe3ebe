package salamander

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// An Agreement says whether figures that were measured on one half of the problems come back on the other half.
type Agreement struct {
	Of       string `json:"of"`    // "values", which are the players' means, or "accuracy", which is the demos'
	Count    int    `json:"count"` // of those players or demos
	Problems int    `json:"problems"`
	// Correlation is between the halves, over every way to halve the problems.
	// It is undefined with one player or demo, with under four problems, or if nothing varies.
	Correlation Float `json:"correlation"`
	// P is the chance of so much agreement if they were all alike, and Clear says that it is below 0.05.
	P     Float `json:"p"`
	Clear bool  `json:"clear"`
}

func agreementOf(of string, a stats.Agreement) Agreement {
	return Agreement{of, a.Quantities, a.Units, Float(a.Correlation), Float(a.P), a.IsClear()}
}

func valuesAgreement(rows []attribution.Row) Agreement {
	return agreementOf("values", stats.Halves(attribution.Columns(rows)))
}

func halvesOf(values, accuracies stats.Agreement) []Agreement {
	return []Agreement{agreementOf("values", values), agreementOf("accuracy", accuracies)}
}

// Needed is the size at which an experiment decides the paper's claim about four times in five:
// it finds the Effect if that is true, and rules it out if there is none.
type Needed struct {
	// Effect is a difference in accuracy, or for [Lab.Correlate] the paper's correlation.
	Effect float64 `json:"effect"`
	// Decided says that this run has found an effect, or ruled out one so large. No size is then given.
	Decided bool `json:"decided"`
	// The size is in problems for accuracy, or for [Lab.Correlate] in demos that are measured as this run's were.
	HeldOut int `json:"held_out,omitempty"`
	Demos   int `json:"demos,omitempty"`
	// FewestDemos would do if accuracy were measured without noise.
	FewestDemos int `json:"fewest_demos,omitempty"`
	// Evaluations is what the size costs beyond this run.
	Evaluations int `json:"evaluations,omitempty"`
	// Unknown is the reason why this run cannot tell the size, if it cannot.
	Unknown string `json:"unknown,omitempty"`
}

// decidedEffect is 0 if the run was too small for its effect, or is from before sizes were given.
func (n *Needed) decidedEffect() float64 {
	if n == nil || !n.Decided {
		return 0
	}
	return n.Effect
}

// withhold withdraws the verdict of a run that left out many problems, or whose gaps stay open once the unfinished
// replies are allowed for.
func (n *Needed) withhold(run Run, gaps ...stats.Estimate) {
	isOpen := func(gap stats.Estimate) bool { return !gap.Above() && !(gap.High < n.Effect) }
	switch {
	case run.LeftOut.IsMany():
		*n = Needed{Effect: n.Effect, Unknown: "many problems could not be evaluated"}
	case run.Usage.NeedsRoom() && len(gaps) == 0,
		run.Usage.Truncated > 0 && n.Decided && slices.ContainsFunc(gaps, isOpen):
		*n = Needed{Effect: n.Effect, Unknown: "the replies that were cut off could go either way"}
	}
}
