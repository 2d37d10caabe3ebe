package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// checkEnds compares an interval with figures of four decimals. An end that is NaN fails.
func checkEnds(t *testing.T, what string, e Estimate, low, high float64) {
	t.Helper()
	if !scalar.EqualWithinAbs(e.Low, low, 1e-4) || !scalar.EqualWithinAbs(e.High, high, 1e-4) {
		t.Errorf("%s: got %+v, want %v to %v", what, e, low, high)
	}
}

func TestKnownIntervals(t *testing.T) {
	oneToEight := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	// 4.5 ± t(7) · sd/√8, with t(7) = 2.3646.
	checkEnds(t, "mean", Mean(oneToEight, 8), 2.4522, 6.5478)
	if Mean(oneToEight, 8).Widened {
		t.Error("eight signals of eight were too few")
	}
	// The constant borrows 3/10 of the average variance, 3. Two pseudo-observations at ±1 add 2/7.
	constant := []float64{1, 1, 1, 1, 1, 1, 1, 1}
	means := Means([][]float64{oneToEight, constant}, 8)
	checkEnds(t, "the varied of two means", means[0], 2.4522, 6.5478)
	checkEnds(t, "the constant of two means", means[1], 0.0896, 1.9104)
	checkEnds(t, "a constant alone", Mean(constant, 8), 0.5531, 1.4469)
	checkEnds(t, "proportion", Proportion(8, 10), 0.4902, 0.9433)
	// Two pseudo-observations at ±3 give the variance 18/7.
	checkEnds(t, "widened", Mean(make([]float64, 8), 3), -1.3406, 1.3406)
	if e := Mean([]float64{3}, 1); e.Value != 3 || !math.IsNaN(e.Low) {
		t.Errorf("one observation: %+v", e)
	}
	if e := Mean([]float64{0, 1}, 1).Clip(-1, 1); e.Low != -1 || e.High != 1 {
		t.Errorf("two observations: %+v", e)
	}
	if e := Mean(make([]float64, 8), 1); !e.Widened || !(e.Low < 0 && 0 < e.High) {
		t.Errorf("no signal: %+v", e)
	}
}

func TestWhenSignalsAreFew(t *testing.T) {
	for _, c := range []struct {
		signals, of int
		widened     bool
	}{{5, 5, true}, {6, 6, false}, {5, 10, true}, {6, 11, false}, {19, 100, true}, {20, 100, false}} {
		x := make([]float64, c.of)
		for i := range c.signals {
			x[i] = 1
		}
		if got := Mean(x, 1).Widened; got != c.widened {
			t.Errorf("%d signals of %d: widened is %v", c.signals, c.of, got)
		}
	}
}

func TestACutIntervalHoldsItsEstimate(t *testing.T) {
	checkEnds(t, "below the range", Estimate{Value: -1.2, Low: -2, High: 0}.Clip(-1, 1), -1.2, 0)
	checkEnds(t, "above the range", Estimate{Value: 1.2, Low: 0, High: 2}.Clip(-1, 1), 0, 1.2)
}

func TestMeanCoverage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name       string
		mean, most float64
		draw       func() float64
	}{
		{"normal", 0.1, 0.98, func() float64 { return 0.1 + 0.2*random.NormFloat64() }},
		{"15% respond", 0.15 * 0.3, 1, func() float64 { return math.Floor(random.Float64()+0.15) * (0.8*random.Float64() - 0.1) }},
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
				if e := Mean(x, 1); e.Low <= c.mean && c.mean <= e.High {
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
