package result

import (
	"errors"
	"fmt"
	"slices"
)

// Theorems is the result of SimulateTheorems.
type Theorems struct {
	Header
	Demos   int     `json:"demos"`
	Seed    int64   `json:"seed"`
	Seconds float64 `json:"seconds"`
	// Covariances are Theorem 1: Cov(Perf, CoSP-λ), where X is the number of problems.
	Covariances []Simulated `json:"covariances"`
	// Steps are Theorem 2: how one more expression changes the expected CoSP-λ, where X is its chance of a positive mean.
	Steps []Simulated `json:"steps"`
}

// Simulated is a simulated mean, beside the paper's formula and the one that follows from its assumptions.
type Simulated struct {
	Lambda float64 `json:"lambda"`
	X      float64 `json:"x"`
	Estimate
	Paper   float64 `json:"paper"`
	Derived float64 `json:"derived"`
}

// Check reports a result without simulations.
func (t *Theorems) Check() error {
	if len(t.Covariances) == 0 || len(t.Steps) == 0 {
		return errors.New("the result does not have both theorems")
	}
	return nil
}

// Finding states the result in plain sentences.
func (t *Theorems) Finding() string { return FindingOf(t).String() }

func (t *Theorems) find() Finding {
	fewest, most := t.Covariances[0], t.Covariances[len(t.Covariances)-1]
	second := "Theorem 2: no clear rise of CoSP-1 was seen at this size."
	if i := slices.IndexFunc(t.Steps, func(s Simulated) bool { return s.Lambda == 1 && s.X > 0.5 && s.Above() }); i >= 0 {
		rise := t.Steps[i]
		second = fmt.Sprintf("Theorem 2 fails for CoSP-1: at p = %g, one more expression changes it by "+
			"%+.2f (%+.2f to %+.2f), where the paper has %+.2f.", rise.X, rise.Value, rise.Low, rise.High, rise.Paper)
	}
	return Finding{
		Headline: fmt.Sprintf("Theorem 1: the covariance is clearly positive in %d of %d settings.",
			count(t.Covariances, Simulated.Above), len(t.Covariances)),
		Detail: fmt.Sprintf("It is %.0f%% of the paper's formula with %s, and %.0f%% with %.0f. %s",
			100*float64(fewest.Value)/fewest.Paper, problems(int(fewest.X)), 100*float64(most.Value)/most.Paper, most.X, second),
	}
}
