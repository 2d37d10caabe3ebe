package salamander

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/compare"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// These are declared, with all their parts, in package result.
type (
	Result       = result.Result
	Demo         = result.Demo
	Shot         = result.Shot
	Price        = result.Price
	Plan         = result.Plan
	Attribution  = result.Attribution
	Evaluation   = result.Evaluation
	Comparison   = result.Comparison
	Trace        = result.Trace
	Refinement   = result.Refinement
	Choice       = result.Choice
	Convergence  = result.Convergence
	Correlation  = result.Correlation
	Ranking      = result.Ranking
	RankedDemo   = result.RankedDemo
	Perturbation = result.Perturbation
	Theorems     = result.Theorems
)

// Decisions is the [Attribution] that [Lab.Decide] returns.
type Decisions = Attribution

// Decisions on a player, as in [result.Effect].
const (
	Helps      = result.Helps
	Hurts      = result.Hurts
	Negligible = result.Negligible
	Open       = result.Open
)

// Compare sets two attributions, or two evaluations, side by side: two models or rewards on one demo,
// or a demo before and after.
func Compare(first, second Result) (*Comparison, error) { return compare.Results(first, second) }
