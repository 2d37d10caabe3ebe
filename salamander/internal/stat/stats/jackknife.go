package stats

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Statistic is a value computed from named units, and what it becomes without each of them.
// Statistics of one Population may share units. Those of different ones are independent.
type Statistic struct {
	Population string
	Value      float64
	Without    map[string]float64
}

// Average is the mean of the statistics, with a jackknife interval, which allows for shared units.
// Each must have two units or more.
//
// Leaving out one of a population's n units shifts the mean, and the population adds the variance
// V = (n−1)/n · Σ(shift − mean shift)² (Tukey's jackknife, 1958). The t interval has
// (ΣV)² / Σ(V²/(n−1)) degrees of freedom (Satterthwaite, 1946).
func Average(parts []Statistic) result.Estimate {
	count := float64(len(parts))
	mean := 0.0
	shifts := map[string]map[string]float64{} // by population and unit
	for _, p := range parts {
		mean += p.Value / count
		if shifts[p.Population] == nil {
			shifts[p.Population] = map[string]float64{}
		}
		for unit, value := range p.Without {
			shifts[p.Population][unit] += (value - p.Value) / count
		}
	}

	// The sums are in sorted order, so that their rounding is the same in every run.
	var variance, denominator float64 // the second is that of the degrees of freedom
	for _, population := range slices.Sorted(maps.Keys(shifts)) {
		shift := slices.Sorted(maps.Values(shifts[population]))
		n := float64(len(shift))
		share := (n - 1) * (n - 1) / n * stat.Variance(shift, nil)
		variance += share
		denominator += share * share / (n - 1)
	}
	if denominator == 0 {
		return estimate(mean, mean, mean)
	}
	half := studentHalfWidth(variance, variance*variance/denominator)
	return estimate(mean, mean-half, mean+half)
}
