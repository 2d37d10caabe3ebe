package stats

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// zPower is the normal quantile for a power of 80%.
var zPower = distuv.UnitNormal.Quantile(0.8)

// FewestToForecast is the number of units below which a sample says too little of its variance.
const FewestToForecast = 20

// UnitsToDecide is the sample size at which [Mean] tells a mean of gap from one of 0, with a power of 80% either way.
// The pilot is at least [FewestToForecast] paired differences of accuracy, each from −1 to 1.
func UnitsToDecide(pilot []float64, gap float64) int {
	// A pilot may have missed a large difference, so it gets one more. And a true gap has a variance of its own.
	largest := cmp.Or(floats.Norm(pilot, math.Inf(1)), 1)
	variance := max(gap, stat.Variance(pilot, nil)+largest*largest/float64(len(pilot)))
	for n := float64(FewestToForecast); ; n++ {
		widened := variance + 2/(n-1) // as Mean does if differences are rare
		if z95*math.Sqrt(widened/n)+zPower*math.Sqrt(variance/n) <= gap {
			return int(n)
		}
	}
}

// PairsToDecide is the sample size at which [Pearson] tells a correlation of r from one of 0, with a power of 80%
// either way, by Fisher's z transformation. r is above 0.
func PairsToDecide(r float64) int {
	root := (z95 + zPower) / math.Atanh(r) // √(n−3)
	return max(4, int(math.Ceil(root*root))+3)
}
