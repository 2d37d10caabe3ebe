// Package stats computes 95% intervals and correlations. It does no I/O.
package stats

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// estimate joins a value and the ends of its interval.
func estimate(value, low, high float64) result.Estimate {
	return result.Interval{Low: result.Float(low), High: result.Float(high)}.Around(value)
}

// z95 is how many standard deviations either way hold 95% of a normal distribution.
var z95 = distuv.UnitNormal.Quantile(0.975)

// studentHalfWidth is half the 95% t interval of an estimate, whose variance has these degrees of freedom.
func studentHalfWidth(variance, freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(variance)
}

// Bonferroni widens the 95% t interval of a mean of n observations to the confidence level 1 − 0.05/comparisons,
// so that so many intervals have a simultaneous coverage of at least 95%.
func Bonferroni(e result.Estimate, n, comparisons int) result.Estimate {
	if n < 2 || comparisons < 2 {
		return e
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}
	factor := result.Float(t.Quantile(1-0.025/float64(comparisons)) / t.Quantile(0.975))
	e.Low, e.High = e.Value-factor*(e.Value-e.Low), e.Value+factor*(e.High-e.Value)
	return e
}

// Mean estimates the mean of x, which must not be empty, with a t interval.
//
// That interval is too narrow when few observations differ from 0, since rare large ones may not
// have been seen yet. Then two pseudo-observations, ±scale from the mean, are added to the variance.
// The scale is the size that such an observation could have.
//
// When nearly all observations are alike and not 0, it is the rare 0 that may have been missed.
// Then the pseudo-observations are as far from the mean as 0 is from the median.
func Mean(x []float64, scale float64) result.Estimate { return Sample{Values: x}.Mean(scale) }

// Mean is [Mean] by group.
func (s Sample) Mean(scale float64) result.Estimate {
	x, n := s.Groups.Pool(s.Values), float64(s.Size())
	if len(x) < 2 {
		return estimate(x[0], math.NaN(), math.NaN())
	}
	variance := stat.Variance(x, nil) * (n / float64(len(x)))
	if hasFewAwayFrom(0, x) {
		variance += 2 * scale * scale / (n - 1)
	} else if usual := median(x); hasFewAwayFrom(usual, x) {
		variance += 2 * usual * usual / (n - 1)
	}
	mean := stat.Mean(s.Values, nil)
	half := studentHalfWidth(variance/n, n-1)
	return estimate(mean, mean-half, mean+half)
}

func median(x []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(x)), nil)
}

// hasFewAwayFrom reports whether x is too short, or too often near the centre, for a plain t interval. An observation
// is away if it is further from it than a tenth of the largest. docs/results.md has the coverage that results.
func hasFewAwayFrom(centre float64, x []float64) bool {
	const (
		enoughObservations = 6
		enoughAway         = 20
	)
	largest := floats.Norm(x, math.Inf(1))
	away := 0
	for _, v := range x {
		if math.Abs(v-centre) > largest/10 {
			away++
		}
	}
	mostlyAway := 2*away > len(x)
	return len(x) < enoughObservations || away < enoughAway && !mostlyAway
}

// Proportion estimates k/n, for k successes, with Wilson's score interval (1927):
//
//	(k + z²/2 ± z·√(k(n−k)/n + z²/4)) / (n + z²)
//
// It holds the rates from which k/n is within z standard errors, so it has a width even at 0 and at n successes.
func Proportion(successes, n int) result.Estimate { return wilson(float64(successes), float64(n)) }

// Proportion is [Proportion] for scores from 0 to 1, at the sample size that their design effect leaves.
func (s Sample) Proportion() result.Estimate {
	sum, n, effect := floats.Sum(s.Values), float64(len(s.Values)), s.DesignEffect()
	i := wilson(sum/effect, n/effect)
	return estimate(sum/n, min(sum/n, float64(i.Low)), max(sum/n, float64(i.High)))
}

// ClusteredProportion estimates a rate from each cluster's weighted successes and trials. Its interval is Wilson's at
// the effective sample size that the cluster-robust variance gives (Korn and Graubard, 1998).
// Where that variance says nothing, each cluster counts as one trial.
func ClusteredProportion(successes, trials []float64) result.Estimate {
	clusters, total := float64(len(trials)), floats.Sum(trials)
	share, squares := floats.Sum(successes)/total, 0.0
	for k := range trials {
		influence := (successes[k] - share*trials[k]) / total
		squares += influence * influence
	}
	effective := clusters
	if squares > 1e-12 {
		effective = min(total, share*(1-share)/squares*(clusters-1)/clusters)
	}
	return wilson(share*effective, effective)
}

func wilson(k, total float64) result.Estimate {
	z := z95
	z2 := z * z
	share := k / total
	centre := (k + z2/2) / (total + z2)
	half := math.Sqrt(z2*(k*(total-k)/total+z2/4)) / (total + z2)
	// Rounding must put neither end past 0, 1 or the estimate.
	return estimate(share, min(share, max(0, centre-half)), max(share, min(1, centre+half)))
}

// OneIf turns a success into an observation.
func OneIf(success bool) float64 {
	if success {
		return 1
	}
	return 0
}

// TwoFigures rounds a number to two significant figures, for one that people will type.
func TwoFigures(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it was just written
	return rounded
}
