package stats

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Reasons why a correlation is undefined.
var (
	ErrFew       = errors.New("too few observations")
	ErrConstantX = errors.New("x is constant")
	ErrConstantY = errors.New("y is constant")
	ErrFixedX    = errors.New("x follows from what is held fixed")
	ErrFixedY    = errors.New("y follows from what is held fixed")
)

// Pearson is the linear correlation of at least 4 pairs.
// Its interval is Fisher's (1921), in which atanh(r) is normal with the variance 1/(n−3).
func Pearson(x, y []float64) (result.Estimate, error) {
	if err := correlatable(x, y, 4); err != nil {
		return result.Undefined(), err
	}
	r := stat.Correlation(x, y, nil)
	return fisher(r, z95/math.Sqrt(float64(len(x)-3))), nil
}

// Spearman is the correlation of the ranks of at least 4 pairs.
// Its interval is Bonett and Wright's (2000), in which atanh(r) has the variance (1 + r²/2)/(n−3).
func Spearman(x, y []float64) (result.Estimate, error) {
	if err := correlatable(x, y, 4); err != nil {
		return result.Undefined(), err
	}
	r := stat.Correlation(ranks(x), ranks(y), nil)
	variance := (1 + r*r/2) / float64(len(x)-3)
	return fisher(r, z95*math.Sqrt(variance)), nil
}

// Partial is the partial correlation of x and y given z: that of their residuals. It needs 5 observations.
// Its interval is [Pearson]'s with one observation fewer, which the regression on z has used up.
func Partial(x, y, z []float64) (result.Estimate, error) {
	if len(z) > 0 && isConstant(z) {
		return Pearson(x, y)
	}
	if err := correlatable(x, y, 5); err != nil {
		return result.Undefined(), err
	}
	x, y = residuals(x, z), residuals(y, z)
	if isConstant(x) {
		return result.Undefined(), ErrFixedX
	}
	if isConstant(y) {
		return result.Undefined(), ErrFixedY
	}
	r := stat.Correlation(x, y, nil)
	return fisher(r, z95/math.Sqrt(float64(len(x)-4))), nil
}

func correlatable(x, y []float64, least int) error {
	switch {
	case len(x) < least:
		return ErrFew
	case isConstant(x):
		return ErrConstantX
	case isConstant(y):
		return ErrConstantY
	}
	return nil
}

// Smaller differences are rounding.
const tie = 1e-10

func isConstant(x []float64) bool { return floats.Max(x)-floats.Min(x) < tie }

// fisher puts an interval of ±half round atanh(r).
func fisher(r, half float64) result.Estimate {
	r = max(-1, min(1, r)) // rounding can pass 1
	// A few points can fall on a line by chance, which must not read as certainty.
	z := math.Atanh(max(-0.9999, min(0.9999, r)))
	return estimate(r, min(r, math.Tanh(z-half)), max(r, math.Tanh(z+half)))
}

// residuals returns what the least-squares line through z leaves of y.
func residuals(y, z []float64) []float64 {
	intercept, slope := stat.LinearRegression(z, y, nil, false)
	left := make([]float64, len(y))
	for i := range y {
		left[i] = y[i] - intercept - slope*z[i]
	}
	return left
}

// ranks counts from 1, and gives ties their mean rank.
func ranks(x []float64) []float64 {
	sorted := slices.Sorted(slices.Values(x))
	ranks := make([]float64, len(x))
	for i, v := range x {
		// The values that tie with v have the ranks first+1 to end.
		first, _ := slices.BinarySearch(sorted, v-tie)
		end, _ := slices.BinarySearch(sorted, v+tie)
		ranks[i] = float64(first+end+1) / 2
	}
	return ranks
}

// TrendWeights returns the coefficients of a contrast for a linear trend in the ranks of x, with the ranks of z held
// fixed. They sum to 0, and their sizes to 2. They are nil if x is constant, or is in the order of z.
func TrendWeights(x, z []float64) []float64 {
	weights := ranks(x)
	floats.AddConst(-stat.Mean(weights, nil), weights)
	if !isConstant(z) {
		weights = residuals(weights, ranks(z))
	}
	if isConstant(weights) {
		return nil
	}
	floats.Scale(2/floats.Norm(weights, 1), weights)
	return weights
}
