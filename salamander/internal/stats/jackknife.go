package stats

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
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
func Average(parts []Statistic) Estimate {
	count, mean := float64(len(parts)), 0.0
	shifts := map[string]map[string]float64{}
	for _, p := range parts {
		if mean += p.Value / count; shifts[p.Population] == nil {
			shifts[p.Population] = map[string]float64{}
		}
		for unit, value := range p.Without {
			shifts[p.Population][unit] += (value - p.Value) / count
		}
	}
	var variance, uncertainty float64
	for _, population := range slices.Sorted(maps.Keys(shifts)) {
		shift := slices.Sorted(maps.Values(shifts[population]))
		n := float64(len(shift))
		share := (n - 1) * (n - 1) / n * stat.Variance(shift, nil)
		variance, uncertainty = variance+share, uncertainty+share*share/(n-1)
	}
	if uncertainty == 0 {
		return Estimate{Value: mean, Low: mean, High: mean}
	}
	half := distuv.StudentsT{Sigma: 1, Nu: variance * variance / uncertainty}.Quantile(0.975) * math.Sqrt(variance) // Satterthwaite
	return Estimate{Value: mean, Low: mean - half, High: mean + half}
}
