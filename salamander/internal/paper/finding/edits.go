package finding

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
)

// A Refinement is the held-out check of an edited demo.
type Refinement struct {
	refine.Outcome
	MaxLoss       float64 // 0 unless the goal is a shorter demo
	Problems      int
	Before, After Prompt
	DataSize      int
}

// A Prompt is a demo's accuracy and its length in tokens.
type Prompt struct{ Accuracy, Tokens float64 }

func (r Refinement) String() string {
	measure := fmt.Sprintf("On %s, the best edit takes accuracy from %.1f%% to %.1f%%, a change of %s, "+
		"and the prompt from %.0f to %.0f tokens.", heldOutProblems(r.Problems),
		100*r.Before.Accuracy, 100*r.After.Accuracy, Points(r.Gain), r.Before.Tokens, r.After.Tokens)
	if r.Improved {
		return r.advice() + " " + measure
	}
	return r.advice() + " " + measure + " " + r.nextStep()
}

// advice is one sentence.
func (r Refinement) advice() string {
	allowed := fmt.Sprintf("the %.3g points of accuracy that you allowed", 100*r.MaxLoss)
	switch {
	case r.Improved && r.MaxLoss == 0:
		return "Use the edited prompt: it is more accurate."
	case r.Improved && r.Gain.Above():
		return "Use the shorter prompt: it is also more accurate."
	case r.Improved:
		return "Use the shorter prompt: if it costs anything, that is less than " + allowed + "."
	case r.MaxLoss > 0 && r.ProblemsNeeded == 0:
		return "Keep the original: the shorter prompt costs more than " + allowed + "."
	case r.MaxLoss > 0:
		return "Keep the original: the shorter prompt may cost more than " + allowed + "."
	case r.ProblemsNeeded == 0:
		return "Keep the original: the edited prompt is less accurate."
	}
	return "Keep the original: the edited prompt is not shown to be more accurate."
}

func (r Refinement) nextStep() string {
	needed := r.ProblemsNeeded
	switch {
	case needed == 0:
		return "That rules the edit out."
	case r.Gain.Value <= -r.MaxLoss:
		return fmt.Sprintf("That is no reason to go on, though it would take about %d held-out problems to settle.", needed)
	case needed > r.DataSize-r.DataSize/3: // a third of the data is never held out
		return fmt.Sprintf("That is undecided; settling it would take about %d held-out problems, so data of %d or more.",
			needed, 3*needed/2)
	}
	return fmt.Sprintf("That is undecided; if the difference is real, --held-out %d would likely settle it.", needed)
}

// A Choice is the held-out accuracy of the shots that CoSP chose, and how other ways of choosing differ from it.
type Choice struct {
	Problems           int
	Demo               string
	Accuracy           float64
	ByAccuracy, Random stats.Estimate
}

func (c Choice) String() string {
	against := func(difference stats.Estimate) string {
		return difference.Side("better", "worse", "not clearly different") + ", by " + Points(difference)
	}
	verdict := c.Random.Side("does worse than", "beats", "is not shown to beat")
	return fmt.Sprintf("CoSP's choice %s random shots. CoSP chose %s, which scores %.1f%% on %s. "+
		"Accuracy's choice is %s. A random choice is %s.",
		verdict, c.Demo, 100*c.Accuracy, heldOutProblems(c.Problems), against(c.ByAccuracy), against(c.Random))
}
