package salamander

import (
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// These are declared, with all their parts, in package result.
type (
	// Result is what a call returns.
	Result = result.Result
	// Demo is a prompt with its players.
	Demo = result.Demo
	// Shot is one worked example.
	Shot = result.Shot
	// Price is what a million tokens cost.
	Price = result.Price
	// Plan is the result of [Lab.Plan].
	Plan = result.Plan
	// Attribution is the result of [Lab.Attribute].
	Attribution = result.Attribution
	// Evaluation is the result of [Lab.Evaluate].
	Evaluation = result.Evaluation
	// Comparison is the result of [Lab.Compare] and of [Compare].
	Comparison = result.Comparison
	// Trace is the result of [Lab.Trace].
	Trace = result.Trace
	// Refinement is the result of [Lab.Refine].
	Refinement = result.Refinement
	// Choice is the result of [Lab.Choose].
	Choice = result.Choice
	// Convergence is the result of [Lab.Converge].
	Convergence = result.Convergence
	// Correlation is the result of [Lab.Correlate].
	Correlation = result.Correlation
	// Ranking is the result of [Lab.Rank].
	Ranking = result.Ranking
	// RankedDemo is one demo of a [Ranking].
	RankedDemo = result.RankedDemo
	// Perturbation is the result of [Lab.Perturb].
	Perturbation = result.Perturbation
	// Theorems is the result of [SimulateTheorems].
	Theorems = result.Theorems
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

// Advice on a part whose removal was measured, besides [Open].
const (
	Remove   = result.Remove
	Keep     = result.Keep
	Optional = result.Optional
)
