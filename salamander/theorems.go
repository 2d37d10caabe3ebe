package salamander

import (
	"cmp"
	"errors"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/theorems"
)

// TheoremOptions size [SimulateTheorems]. A nil pointer means the defaults.
type TheoremOptions struct {
	// Demos is the number of simulated demos behind each figure, from 100 to a million. The default is 20,000.
	Demos int
	Seed  int64
}

// Theorems is the result of [SimulateTheorems].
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
	Value  float64 `json:"value"`
	Interval
	Paper   float64 `json:"paper"`
	Derived float64 `json:"derived"`
}

// SimulateTheorems checks the paper's two theorems on simulated demos that meet the assumptions of its Appendix A.
// It asks no model.
func SimulateTheorems(options *TheoremOptions) (*Theorems, error) {
	o := orDefault(options)
	t := &Theorems{Header: newHeader("theorems"), Demos: cmp.Or(o.Demos, 20_000), Seed: o.Seed}
	if t.Demos < 100 || t.Demos > 1_000_000 {
		return nil, option.Bad("Demos is %d; it must be from 100 to 1000000", o.Demos)
	}
	started := time.Now()
	covariances, steps := theorems.Simulate(t.Demos, t.Seed)
	t.Covariances = lists.Map(covariances, simulatedOf)
	t.Steps = lists.Map(steps, simulatedOf)
	t.Seconds = secondsSince(started)
	return t, nil
}

func simulatedOf(p theorems.Point) Simulated {
	return Simulated{p.Lambda, p.X, p.Simulated.Value, interval(p.Simulated), p.Paper, p.Derived}
}

func (s Simulated) plain() theorems.Point {
	return theorems.Point{Lambda: s.Lambda, X: s.X, Simulated: s.around(s.Value), Paper: s.Paper, Derived: s.Derived}
}

// Check reports a result without simulations.
func (t *Theorems) Check() error {
	if len(t.Covariances) == 0 || len(t.Steps) == 0 {
		return errors.New("the result does not have both theorems")
	}
	return nil
}

// Finding states the result in plain sentences.
func (t *Theorems) Finding() string {
	if t.Check() != nil {
		return "Nothing was simulated."
	}
	return finding.Theorems{
		Covariances: lists.Map(t.Covariances, Simulated.plain),
		Steps:       lists.Map(t.Steps, Simulated.plain),
	}.String()
}
