// Package theorems checks the two theorems of Xin et al. on simulated demos that meet the assumptions
// of their Appendix A. It asks no model.
package theorems

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An expression's true mean is a bound, δ₊ or δ₋ by a coin's toss, plus a residual that is uniform
// up to maxResidual. Its value on one problem is normal round that mean.
const (
	expressions           = 5
	deltaPlus, deltaMinus = 0.04, -0.06
	maxResidual           = 0.02
	problemNoise          = 0.2
)

var bounds = [2]float64{deltaPlus, deltaMinus}

// Simulate gives each point from so many demos.
func Simulate(demos int, seed int64) *result.Theorems {
	t, started := &result.Theorems{Header: result.NewHeader("theorems"), Demos: demos, Seed: seed}, time.Now()
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	for _, lambda := range []float64{0, 1} {
		for _, problems := range []float64{1, 3, 10, 30, 100, 300, 1000} {
			t.Covariances = append(t.Covariances, covariance(random, demos, lambda, problems))
		}
		for tenths := 1; tenths < 10; tenths += 2 {
			t.Steps = append(t.Steps, step(random, demos, lambda, float64(tenths)/10))
		}
	}
	t.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	return t
}

// covariance is Theorem 1: that of a demo's performance and its CoSP-λ, when values come from so many problems.
func covariance(random *rand.Rand, demos int, lambda, problems float64) result.Simulated {
	noise := problemNoise / math.Sqrt(problems)
	performance := make([]float64, demos)
	metric := make([]float64, demos)
	for d := range demos {
		positive := 0
		for range expressions {
			mean := bounds[random.IntN(2)] + maxResidual*random.Float64()
			performance[d] += mean
			if mean+noise*random.NormFloat64() > 0 {
				positive++
			}
		}
		metric[d] = attribute.CoSP(positive, expressions, lambda)
	}
	meanPerformance := stat.Mean(performance, nil)
	meanMetric := stat.Mean(metric, nil)
	products := make([]float64, demos)
	for d := range products {
		products[d] = (performance[d] - meanPerformance) * (metric[d] - meanMetric)
	}

	const signVariance = 0.25 // of a fair coin
	weight := (1 + lambda) * expressions
	return result.Simulated{
		Lambda:   lambda,
		X:        problems,
		Estimate: stats.Mean(products, 0),
		Paper:    weight * (deltaPlus - deltaMinus) * signVariance,
		Derived:  weight * covarianceWithSign(noise),
	}
}

// covarianceWithSign is that of a true mean μ and the event that its estimate is positive.
// The true means have mean 0, so it is the mean of μ·Φ(μ/noise), here by the midpoint rule.
func covarianceWithSign(noise float64) float64 {
	const points = 200
	sum := 0.0
	for i := range points {
		for _, bound := range bounds {
			mean := bound + maxResidual*(float64(i)+0.5)/points
			sum += mean * distuv.UnitNormal.CDF(mean/noise) / (2 * points)
		}
	}
	return sum
}

// step is Theorem 2: how one more expression, with that chance of a positive mean, changes the expected CoSP-λ.
func step(random *rand.Rand, demos int, lambda, chance float64) result.Simulated {
	mean := distuv.UnitNormal.Quantile(chance) // Eq. 14, with σ = 1
	metric := func(n int) float64 {
		positive := 0
		for range n {
			if mean+random.NormFloat64() > 0 {
				positive++
			}
		}
		return attribute.CoSP(positive, n, lambda)
	}
	steps := make([]float64, demos)
	for d := range steps {
		steps[d] = metric(expressions+1) - metric(expressions)
	}
	return result.Simulated{
		Lambda:   lambda,
		X:        chance,
		Estimate: stats.Mean(steps, 0),
		Paper:    chance - lambda,
		Derived:  (1+lambda)*chance - lambda,
	}
}
