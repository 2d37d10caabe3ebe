package stats

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// The expected figures are SciPy's pearsonr, spearmanr and friedmanchisquare (Cochran's Q on 0s and 1s),
// and NumPy's inverse of the correlation matrix.
func TestKnownCorrelations(t *testing.T) {
	x := []float64{1, 2, 2, 4, 5, 7, 3, 6}
	y := []float64{.2, .1, .4, .35, .5, .45, .1, .7}
	z := []float64{1, 2, 3, 4, 5, 7, 6, 6}
	pearson, _ := Pearson(x, y)
	spearman, _ := Spearman(x, y)
	partial, _ := Partial(x, y, z)
	q := Cochran([][]float64{{1, 1, 0, 1, 1, 0}, {0, 1, 0, 0, 1, 0}, {0, 0, 0, 0, 1, 1}})
	got := []result.Float{pearson.Value, pearson.Low, pearson.High, spearman.Value, partial.Value, result.Float(q)}
	for i, want := range []float64{0.7259009, 0.0434574, 0.9464455, 0.7048193, 0.6850866, 0.3678794} {
		if !scalar.EqualWithinAbs(float64(got[i]), want, 1e-6) {
			t.Errorf("figure %d is %v, want %v", i, got[i], want)
		}
	}
	// tanh(atanh(r) ± 1.96·√((1 + r²/2)/5)), and tanh(atanh(r) ± 1.96/√4).
	checkEnds(t, "Spearman", spearman, -0.1021776, 0.9523229)
	checkEnds(t, "partial", partial, -0.1404109, 0.9487006)
}

func TestUndefinedCorrelationsSayWhy(t *testing.T) {
	line, flat, other := []float64{1, 2, 3, 4, 5}, []float64{0.3, 0.1 + 0.2, 0.3, 0.3, 0.3}, []float64{2, 1, 5, 3, 3}
	for want, columns := range map[error][3][]float64{
		ErrFew: {line[:4], other[:4], line[:4]}, ErrConstantX: {flat, other, line}, ErrConstantY: {other, flat, line},
		ErrFixedX: {line, other, line}, ErrFixedY: {other, line, line},
	} {
		if e, err := Partial(columns[0], columns[1], columns[2]); !errors.Is(err, want) || !e.Value.IsNaN() {
			t.Errorf("got %v, %v; want %v", e, err, want)
		}
	}
	if e, _ := Pearson(line[:4], line[:4]); !(e.Low <= 0.999) {
		t.Errorf("four points on a line give %+v", e)
	}
}

func TestCorrelationIntervalsCover(t *testing.T) {
	const runs, n, cells, truth = 1000, 14, 5, 0.36
	random, covered := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	count := func(name string, e result.Estimate, truth float64) {
		if float64(e.Low) <= truth && truth <= float64(e.High) {
			covered[name]++
		}
	}
	column := func(z []float64, weight float64) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = weight*z[i] + math.Sqrt(1-weight*weight)*random.NormFloat64()
		}
		return x
	}
	for range runs {
		z := column(make([]float64, n), 0)
		var parts []Statistic
		for cell := range cells { // they share z, as cells share demos
			x, y := column(z, 0.6), column(z, 0.6)
			whole, _ := Pearson(x, y)
			part := Statistic{Value: float64(whole.Value), Without: map[string]float64{}}
			for i := range n {
				rest, _ := Pearson(append(x[:i:i], x[i+1:]...), append(y[:i:i], y[i+1:]...))
				part.Without[fmt.Sprint(i)] = float64(rest.Value)
			}
			if parts = append(parts, part); cell == 0 {
				ranked, _ := Spearman(x, y)
				partial, _ := Partial(x, y, z)
				count("Pearson", whole, truth)
				count("Spearman", ranked, 6/math.Pi*math.Asin(truth/2))
				count("partial", partial, 0)
			}
		}
		count("average", Average(parts), truth)
	}
	for _, name := range []string{"Pearson", "Spearman", "partial", "average"} {
		if share := float64(covered[name]) / runs; share < 0.93 || share > 0.975 {
			t.Errorf("%s covers %v", name, share)
		}
	}
	t.Log(covered)
}
