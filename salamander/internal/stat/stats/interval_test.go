package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// checkEnds compares an interval with figures of four decimals. An end that is NaN fails.
func checkEnds(t *testing.T, what string, e result.Estimate, low, high float64) {
	t.Helper()
	if !scalar.EqualWithinAbs(float64(e.Low), low, 1e-4) || !scalar.EqualWithinAbs(float64(e.High), high, 1e-4) {
		t.Errorf("%s: got %+v, want %v to %v", what, e, low, high)
	}
}

// isWidened reports whether the interval of a mean has pseudo-observations at ±scale.
func isWidened(x []float64, scale float64) bool { return Mean(x, scale) != Mean(x, 2*scale) }

func TestKnownIntervals(t *testing.T) {
	oneToEight := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	// 4.5 ± t(7) · sd/√8, with t(7) = 2.3646.
	checkEnds(t, "mean", Mean(oneToEight, 8), 2.4522, 6.5478)
	if isWidened(oneToEight, 8) {
		t.Error("eight of eight away from 0 were too few")
	}
	// Two pseudo-observations at ±1 add 2/7.
	constant := []float64{1, 1, 1, 1, 1, 1, 1, 1}
	checkEnds(t, "a constant alone", Mean(constant, 8), 0.5531, 1.4469)
	checkEnds(t, "proportion", Proportion(8, 10), 0.4902, 0.9433)
	// Two pseudo-observations at ±3 give the variance 18/7.
	checkEnds(t, "widened", Mean(make([]float64, 8), 3), -1.3406, 1.3406)
	if e := Mean([]float64{3}, 1); e.Value != 3 || !e.Low.IsNaN() {
		t.Errorf("one observation: %+v", e)
	}
	if e := Mean([]float64{0, 1}, 1).Clip(-1, 1); e.Low != -1 || e.High != 1 {
		t.Errorf("two observations: %+v", e)
	}
	if e := Mean(make([]float64, 8), 1); !isWidened(make([]float64, 8), 1) || !(e.Low < 0 && 0 < e.High) {
		t.Errorf("all at 0: %+v", e)
	}
}

// The quantiles are those of 1 − 0.025/comparisons, with n − 1 degrees of freedom.
func TestBonferroniHasStudentsQuantiles(t *testing.T) {
	for _, c := range []struct {
		n, comparisons int
		quantile       float64
	}{{8, 1, 2.364624}, {8, 5, 3.499483}, {11, 5, 3.169273}, {11, 25, 4.143700}, {21, 50, 3.849516}} {
		x := make([]float64, c.n)
		for i := range x {
			x[i] = float64(i)
		}
		mean, deviation := stat.MeanStdDev(x, nil)
		half := c.quantile * deviation / math.Sqrt(float64(c.n))
		checkEnds(t, fmt.Sprintf("%+v", c), Bonferroni(Mean(x, 1), c.n, c.comparisons), mean-half, mean+half)
	}
	// Each side grows by t(10) at 0.995 over t(10) at 0.975, or 3.169273/2.228139.
	checkEnds(t, "an uneven interval", Bonferroni(estimate(1, 0, 3), 11, 5), -0.4224, 3.8448)
	if e := Bonferroni(Mean([]float64{3}, 1), 1, 5); e.Value != 3 || !e.Low.IsNaN() || !e.High.IsNaN() {
		t.Errorf("one observation: %+v", e)
	}
}

func TestWhenFewAreAwayFromZero(t *testing.T) {
	for _, c := range []struct {
		away, of int
		widened  bool
	}{{5, 5, true}, {6, 6, false}, {5, 10, true}, {6, 11, false}, {19, 100, true}, {20, 100, false}} {
		x := make([]float64, c.of)
		for i := range c.away {
			x[i] = 1
		}
		if got := isWidened(x, 1); got != c.widened {
			t.Errorf("%d of %d away from 0: widened is %v", c.away, c.of, got)
		}
	}
}

func TestAClippedIntervalHoldsItsEstimate(t *testing.T) {
	checkEnds(t, "below the range", estimate(-1.2, -2, 0).Clip(-1, 1), -1.2, 0)
	checkEnds(t, "above the range", estimate(1.2, 0, 2).Clip(-1, 1), 0, 1.2)
}

func TestMeanCoverage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name       string
		mean, most float64
		draw       func() float64
	}{
		{"normal", 0.1, 0.98, func() float64 { return 0.1 + 0.2*random.NormFloat64() }},
		{"15% respond", 0.15 * 0.3, 1, func() float64 {
			return math.Floor(random.Float64()+0.15) * (0.8*random.Float64() - 0.1)
		}},
		{"5% flip", 0.05, 1, func() float64 { return math.Floor(random.Float64() + 0.05) }},
		{"95% flip", 0.95, 1, func() float64 { return math.Floor(random.Float64() + 0.95) }},
		{"90% flip", 0.9, 1, func() float64 { return math.Floor(random.Float64() + 0.9) }},
	} {
		for _, n := range []int{8, 20, 50, 200} {
			const runs = 4000
			covered, x := 0.0, make([]float64, n)
			for range runs {
				for i := range x {
					x[i] = c.draw()
				}
				if e := Mean(x, 1); float64(e.Low) <= c.mean && c.mean <= float64(e.High) {
					covered++
				}
			}
			if share := covered / runs; share < 0.93 || share > c.most {
				t.Errorf("%s, %d problems: coverage %.3f", c.name, n, share)
			} else {
				t.Logf("%s, %d problems: coverage %.3f", c.name, n, share)
			}
		}
	}
}
