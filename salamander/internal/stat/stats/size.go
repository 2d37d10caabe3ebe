package stats

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// zPower is how many standard errors an effect must lie beyond an interval's reach to be found four times in five.
var zPower = distuv.UnitNormal.Quantile(0.8)

// FewestToForecast is the number of units below which a sample says too little of its variance.
const FewestToForecast = 20

// UnitsToDecide is how many units let [Mean] tell a mean of gap from one of 0, four times in five either way.
// The pilot is at least [FewestToForecast] paired differences of accuracy, each from −1 to 1.
// The interval is [Bonferroni]'s for so many comparisons.
func UnitsToDecide(pilot []float64, gap float64, comparisons int) int {
	z := distuv.UnitNormal.Quantile(1 - 0.025/float64(comparisons))
	// A pilot may have missed a large difference, so it gets one more. And a true gap has a variance of its own.
	largest := cmp.Or(floats.Norm(pilot, math.Inf(1)), 1)
	variance := max(gap, stat.Variance(pilot, nil)+largest*largest/float64(len(pilot)))
	for n := float64(FewestToForecast); ; n++ {
		widened := variance + 2/(n-1) // as Mean does if differences are rare
		if z*math.Sqrt(widened/n)+zPower*math.Sqrt(variance/n) <= gap {
			return int(n)
		}
	}
}

// PairsToDecide is how many pairs let [Pearson] tell a correlation of r from one of 0, four times in five either way.
// r is above 0.
func PairsToDecide(r float64) int {
	errors := (z95 + zPower) / math.Atanh(r)
	return max(4, int(math.Ceil(errors*errors))+3)
}
