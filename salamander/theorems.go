package salamander

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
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

// The simulated demos of Appendix A. An expression's true mean is a bound, δ₊ or δ₋ by a coin's toss, plus a residual
// that is uniform up to maxResidual. Its value on one problem is normal round that mean.
const (
	simulatedExpressions  = 5
	deltaPlus, deltaMinus = 0.04, -0.06
	maxResidual           = 0.02
	problemNoise          = 0.2
)

// SimulateTheorems checks the paper's two theorems on simulated demos that meet the assumptions of its Appendix A. It asks no model.
func SimulateTheorems(options *TheoremOptions) (*Theorems, error) {
	o, started := orDefault(options), time.Now()
	t := &Theorems{Header: newHeader("theorems"), Demos: cmp.Or(o.Demos, 20_000), Seed: o.Seed}
	if t.Demos < 100 || t.Demos > 1_000_000 {
		return nil, badOption("Demos is %d; it must be from 100 to 1000000", o.Demos)
	}
	random := rand.New(rand.NewPCG(uint64(o.Seed), 2))
	for _, lambda := range []float64{0, 1} {
		for _, problems := range []float64{1, 3, 10, 30, 100, 300, 1000} {
			t.Covariances = append(t.Covariances, simulateCovariance(random, t.Demos, lambda, problems))
		}
		for tenths := 1; tenths < 10; tenths += 2 {
			t.Steps = append(t.Steps, simulateStep(random, t.Demos, lambda, float64(tenths)/10))
		}
	}
	t.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	return t, nil
}

func simulateCovariance(random *rand.Rand, demos int, lambda, problems float64) Simulated {
	noise := problemNoise / math.Sqrt(problems)
	performance, metric := make([]float64, demos), make([]float64, demos)
	for d := range demos {
		positive := 0
		for range simulatedExpressions {
			mean := []float64{deltaPlus, deltaMinus}[random.IntN(2)] + maxResidual*random.Float64()
			if performance[d] += mean; mean+noise*random.NormFloat64() > 0 {
				positive++
			}
		}
		metric[d] = cosp(positive, simulatedExpressions, lambda)
	}
	meanPerformance, meanMetric := stat.Mean(performance, nil), stat.Mean(metric, nil)
	products := make([]float64, demos)
	for d := range products {
		products[d] = (performance[d] - meanPerformance) * (metric[d] - meanMetric)
	}
	e := stats.Mean(products, 0)

	// The true means have mean 0, so each one's covariance with its sign is the mean of μ·Φ(μ/noise).
	const points = 200
	each := 0.0
	for i := range points {
		for _, bound := range []float64{deltaPlus, deltaMinus} {
			mean := bound + maxResidual*(float64(i)+0.5)/points
			each += mean * distuv.UnitNormal.CDF(mean/noise) / (2 * points)
		}
	}
	const signVariance = 0.25
	scale := (1 + lambda) * simulatedExpressions
	return Simulated{lambda, problems, e.Value, interval(e), scale * (deltaPlus - deltaMinus) * signVariance, scale * each}
}

func simulateStep(random *rand.Rand, demos int, lambda, chance float64) Simulated {
	mean := distuv.UnitNormal.Quantile(chance) // Eq. 14, with σ = 1
	metric := func(expressions int) float64 {
		positive := 0
		for range expressions {
			if mean+random.NormFloat64() > 0 {
				positive++
			}
		}
		return cosp(positive, expressions, lambda)
	}
	steps := make([]float64, demos)
	for d := range steps {
		steps[d] = metric(simulatedExpressions+1) - metric(simulatedExpressions)
	}
	e := stats.Mean(steps, 0)
	return Simulated{lambda, chance, e.Value, interval(e), chance - lambda, (1+lambda)*chance - lambda}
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
	positive := 0
	for _, c := range t.Covariances {
		if c.Low > 0 {
			positive++
		}
	}
	fewest, most := t.Covariances[0], t.Covariances[len(t.Covariances)-1]
	finding := fmt.Sprintf("Theorem 1: the covariance is clearly positive in %d of %d settings. It is %.0f%% of the paper's formula with %s, and %.0f%% with %.0f.",
		positive, len(t.Covariances), 100*fewest.Value/fewest.Paper, counted(int(fewest.X), "problem"), 100*most.Value/most.Paper, most.X)
	i := slices.IndexFunc(t.Steps, func(s Simulated) bool { return s.Lambda == 1 && s.X > 0.5 && s.Low > 0 })
	if i < 0 {
		return finding + " Theorem 2: no clear rise of CoSP-1 was seen at this size."
	}
	s := t.Steps[i]
	return finding + fmt.Sprintf(" Theorem 2 fails for CoSP-1: at p = %g, one more expression changes it by %+.2f (%+.2f to %+.2f), where the paper has %+.2f.",
		s.X, s.Value, s.Low, s.High, s.Paper)
}
