package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Each run takes its size from a pilot of its own, as a user would.
func TestTheUnitsToDecideDecideFourTimesInFive(t *testing.T) {
	const runs, gap = 500, 0.05
	random := rand.New(rand.NewPCG(3, 3))
	for _, c := range []struct {
		pilot, prompts int
		discord        float64 // the share of problems on which two prompts differ
	}{
		{24, 1, 0.3}, {200, 1, 0.3}, {24, 1, 0.1}, {200, 1, 0.06}, {24, 4, 0.25}, {200, 4, 0.4},
	} {
		differences := func(n int, mean float64) []float64 {
			x := make([]float64, n)
			for k := range x {
				for range c.prompts {
					lot := random.Float64()
					x[k] += (2*OneIf(lot < (c.discord+mean)/2) - OneIf(lot < c.discord)) / float64(c.prompts)
				}
			}
			return x
		}
		measure := func(mean float64) result.Estimate {
			n := UnitsToDecide(differences(c.pilot, mean), gap)
			return Mean(differences(n, mean), 1)
		}
		var found, ruledOut float64
		for range runs {
			found += OneIf(measure(gap).Above()) / runs
			ruledOut += OneIf(measure(0).High < gap) / runs
		}
		t.Logf("%+v: a true gap is found in %.0f%%, and a false one ruled out in %.0f%%", c, 100*found, 100*ruledOut)
		if min(found, ruledOut) < 0.74 || max(found, ruledOut) > 0.93 {
			t.Error("that is not about 80%")
		}
	}
}

// The textbook's size is (z(0.975) + z(0.8))² · variance / gap².
func TestUnitsToDecideAreTheTextbooks(t *testing.T) {
	const gap, z = 0.05, 1.959964 + 0.841621
	pilot := slices.Repeat([]float64{-1, 1}, 5000) // with a variance of 1
	if got, want := UnitsToDecide(pilot, gap), z*z/(gap*gap); !(math.Abs(float64(got)-want) < 5) {
		t.Errorf("got %d units, want %.0f", got, want)
	}
}

// Demos have true accuracies that follow a metric, and are measured on some problems, which adds noise.
func TestThePairsToDecideAllowForNoisyAccuracy(t *testing.T) {
	const runs, pilotDemos = 400, 14
	random := rand.New(rand.NewPCG(4, 4))
	for _, c := range []struct {
		r, spread float64
		problems  int
	}{{0.7, 0.05, 100}, {0.7, 0.1, 100}, {0.4, 0.08, 100}, {0.7, 0.04, 400}} {
		measure := func(demos int) (metric, accuracy []float64, verdicts [][]float64) {
			var truth []float64
			for i := range demos {
				metric = append(metric, random.NormFloat64())
				truth = append(truth, c.spread*(c.r*metric[i]+math.Sqrt(1-c.r*c.r)*random.NormFloat64()))
			}
			verdicts = table(demos, c.problems, func() func(int) float64 {
				ease := 0.2 + 0.6*random.Float64()
				return func(i int) float64 { return OneIf(random.Float64() < ease+truth[i]) }
			})
			for _, column := range verdicts {
				accuracy = append(accuracy, stat.Mean(column, nil))
			}
			return metric, accuracy, verdicts
		}
		var stated, found float64
		for range runs {
			_, _, pilot := measure(pilotDemos)
			if a := Halves("", pilot); a.Clear {
				metric, accuracy, _ := measure(PairsToDecide(c.r * math.Sqrt(a.Reliability())))
				r, _ := Pearson(metric, accuracy)
				stated++
				found += OneIf(r.Above())
			}
		}
		t.Logf("%+v: %.0f of %d pilots state a size, which finds r in %.0f%%", c, stated, runs, 100*found/stated)
		if !(found/stated >= 0.72 && found/stated <= 0.93) {
			t.Error("that is not about 80%")
		}
	}
}
