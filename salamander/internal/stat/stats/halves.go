package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A SplitHalf is how well some quantities' means on one half of the units follow their means on the other half.
// Its correlation is Pearson's between the halves, with its sums taken over every way to halve the units.
type SplitHalf struct {
	result.Agreement

	ratio float64  // the means' variance, over what noise alone would give them
	null  distuv.F // of that ratio, if it is all noise
}

// FewestToHalve is the number of units below which there is no correlation.
const FewestToHalve = 4

// Halves is the split-half agreement of a sample. columns[i][k] is quantity i on unit k, and of names the quantities.
//
// One split would add luck of its own, and all of them have a closed form. Centre each unit on its mean over the
// quantities. Let N be the sum of the quantities' variances, and S the sum of their squared means, less N/n.
// Two halves of h units then have the mean cross product S, and each has the mean square S + N/h.
//
// The test is the F test of a repeated-measures ANOVA, with Huynh and Feldt's (1976) degrees of freedom,
// since the quantities differ in variance and are correlated.
func Halves(of string, columns [][]float64) SplitHalf {
	a := SplitHalf{Agreement: result.Agreement{Of: of, Count: len(columns), Correlation: result.NaN(), P: result.NaN()}}
	if len(columns) > 0 {
		a.Problems = len(columns[0])
	}
	if a.Count < 2 || a.Problems < FewestToHalve {
		return a
	}
	x, informative := centredUnits(columns)
	if informative == 0 {
		return a
	}
	n := float64(a.Problems)
	squaredMeans := removeMeans(x)
	noise := squaredNorm(x) / (n - 1)
	signal := squaredMeans - noise/n
	a.Correlation = result.Float(max(-1, signal/(signal+noise/float64(a.Problems/2))))

	a.ratio, a.P = math.Inf(1), 0
	if noise > tie*tie {
		freedom := huynhFeldt(x)
		a.ratio = n * squaredMeans / noise
		a.null = distuv.F{D1: freedom, D2: (n - 1) * freedom}
		a.P = result.Float(a.null.Survival(a.ratio))
	}
	a.P = max(a.P, result.Float(math.Pow(2, float64(1-informative)))) // the least p of a sign test
	a.Clear = a.P < 0.05
	return a
}

// Halves is [Halves] for units in groups, which are never split.
func (g Groups) Halves(of string, columns [][]float64) SplitHalf {
	a := Halves(of, g.PoolEach(columns))
	a.Problems = len(g)
	return a
}

// Reliability is the share of the variance of the means, on all the units, that is not noise. It errs low, since
// whoever plans on it has picked a sample in which it looked high. The agreement must be clear.
func (a SplitHalf) Reliability() float64 {
	if math.IsInf(a.ratio, 1) {
		return 1
	}
	return 1 - a.null.Quantile(0.8)/a.ratio
}

// centredUnits has a row for each unit, less its mean. It also counts the units that tell any quantities apart.
func centredUnits(columns [][]float64) (x *mat.Dense, informative int) {
	x = mat.NewDense(len(columns[0]), len(columns), nil)
	for i, column := range columns {
		x.SetCol(i, column)
	}
	for k := range columns[0] {
		unit := x.RawRowView(k)
		if !isConstant(unit) {
			informative++
		}
		floats.AddConst(-stat.Mean(unit, nil), unit)
	}
	return x, informative
}

// removeMeans centres each column, and returns the sum of their squared means.
func removeMeans(x *mat.Dense) (squares float64) {
	_, quantities := x.Dims()
	for i := range quantities {
		column := mat.Col(nil, i, x)
		mean := stat.Mean(column, nil)
		floats.AddConst(-mean, column)
		x.SetCol(i, column)
		squares += mean * mean
	}
	return squares
}

func squaredNorm(x mat.Matrix) float64 { return math.Pow(mat.Norm(x, 2), 2) }

// huynhFeldt is the degrees of freedom of the quantities, times Huynh and Feldt's ε for the lack of sphericity.
func huynhFeldt(residuals *mat.Dense) float64 {
	units, quantities := residuals.Dims()
	var products mat.SymDense // either way round has the same norm, so this takes the smaller
	if units < quantities {
		products.SymOuterK(1, residuals)
	} else {
		products.SymOuterK(1, residuals.T())
	}
	n, most := float64(units), float64(quantities-1)
	box := math.Pow(products.Trace(), 2) / squaredNorm(&products) // the same with Box's (Greenhouse–Geisser) ε
	if box >= n-1 {
		return most
	}
	return min(most, (n*box-2)/(n-1-box))
}
