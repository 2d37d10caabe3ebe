package stats

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Reasons why a correlation is undefined.
var (
	ErrFew       = errors.New("too few observations")
	ErrConstantX = errors.New("x is constant")
	ErrConstantY = errors.New("y is constant")
	ErrFixedX    = errors.New("x follows from what is held fixed")
	ErrFixedY    = errors.New("y follows from what is held fixed")
)

// Undefined is the estimate that comes with an error.
var Undefined = Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}

var z95 = distuv.UnitNormal.Quantile(0.975)

// Pearson is the linear correlation of at least 4 pairs, with Fisher's interval.
func Pearson(x, y []float64) (Estimate, error) {
	if err := correlatable(x, y, 4); err != nil {
		return Undefined, err
	}
	return fisher(stat.Correlation(x, y, nil), z95/math.Sqrt(float64(len(x)-3))), nil
}

// Spearman is the correlation of the ranks of at least 4 pairs, with Bonett and Wright's interval.
func Spearman(x, y []float64) (Estimate, error) {
	if err := correlatable(x, y, 4); err != nil {
		return Undefined, err
	}
	r := stat.Correlation(ranks(x), ranks(y), nil)
	return fisher(r, z95*math.Sqrt((1+r*r/2)/float64(len(x)-3))), nil
}

// Partial is the correlation of what a line through z leaves of x and of y. It needs 5 observations.
func Partial(x, y, z []float64) (Estimate, error) {
	if err := correlatable(x, y, 5); err != nil {
		return Undefined, err
	} else if isConstant(z) {
		return Pearson(x, y)
	}
	x, y = residuals(x, z), residuals(y, z)
	if isConstant(x) {
		return Undefined, ErrFixedX
	} else if isConstant(y) {
		return Undefined, ErrFixedY
	}
	return fisher(stat.Correlation(x, y, nil), z95/math.Sqrt(float64(len(x)-4))), nil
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
func fisher(r, half float64) Estimate {
	r = max(-1, min(1, r))
	// A few points can fall on a line by chance, which must not read as certainty.
	z := math.Atanh(max(-0.9999, min(0.9999, r)))
	return Estimate{Value: r, Low: min(r, math.Tanh(z-half)), High: max(r, math.Tanh(z+half))}
}

func residuals(y, z []float64) []float64 {
	intercept, slope := stat.LinearRegression(z, y, nil, false)
	left := make([]float64, len(y))
	for i := range y {
		left[i] = y[i] - intercept - slope*z[i]
	}
	return left
}

// ranks gives ties their mean rank.
func ranks(x []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(x)), make([]float64, len(x))
	for i, v := range x {
		first, _ := slices.BinarySearchFunc(sorted, v-tie, cmp.Compare)
		end, _ := slices.BinarySearchFunc(sorted, v+tie, cmp.Compare)
		ranks[i] = float64(first+end+1) / 2
	}
	return ranks
}

// Cochran returns the p-value of Cochran's Q: whether conditions differ in their rate of success on the same units.
// successes[i][k] is condition i on unit k.
func Cochran(successes [][]bool) float64 {
	if len(successes) < 2 {
		return 1
	}
	byCondition, byUnit := make([]float64, len(successes)), make([]float64, len(successes[0]))
	for i, row := range successes {
		for k, success := range row {
			if success {
				byCondition[i]++
				byUnit[k]++
			}
		}
	}
	c, total := float64(len(successes)), floats.Sum(byUnit)
	spread := c*total - floats.Dot(byUnit, byUnit)
	if spread == 0 {
		return 1
	}
	return distuv.ChiSquared{K: c - 1}.Survival((c - 1) * (c*floats.Dot(byCondition, byCondition) - total*total) / spread)
}
