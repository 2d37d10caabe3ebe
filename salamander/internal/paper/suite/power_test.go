package suite

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/published"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// The simulated model. The noise is the 360M model's on MultiArith, and the sizes of the effects are assumptions.
const (
	verdictVariance        = 0.14 // of one problem, over prompts
	meanValue, valueSpread = 0.01, 0.02
	accuracySpread         = 0.03 // over demos
)

var problemsIn = map[string]int{"gsm8k": 1319, "mathqa": 2985, "aqua": 254, "multiarith": 600, "svamp": 1000}

// valueNoise plays the scale's estimator on games of n expressions. It returns the standard error of a mean value,
// and the evaluations for one demo.
func valueNoise(s Scale, n int, rng *rand.Rand) (se, evaluations float64) {
	const games = 40
	e, _ := estimator.New(n, s.Estimator)
	for game := range games {
		truth := lists.Map(make([]float64, n), func(float64) float64 { return meanValue + valueSpread*rng.NormFloat64() })
		var fits [][]shapley.Fit
		for k := range s.Limit {
			design := e.Design(shapley.NewSeed(int64(game), fmt.Sprint(k%s.Blocks)))
			rewards := lists.Map(design.Coalitions(), func(c shapley.Coalition) (reward float64) {
				for i, v := range truth {
					reward += v * stats.OneIf(c.Has(i))
				}
				return reward + math.Sqrt(verdictVariance)*rng.NormFloat64()
			})
			fits, evaluations = append(fits, design.Fits(rewards)), evaluations+float64(len(rewards))/games
		}
		best := shapley.Best(fits)
		for i, v := range truth {
			mean := stat.Mean(lists.Map(fits, func(f []shapley.Fit) float64 { return f[best].Values[i] }), nil)
			se += (mean - v) * (mean - v) / float64(games*n)
		}
	}
	return math.Sqrt(se), evaluations
}

// paperR is CoSP-0's correlation in a cell of the paper, as the mean of its three models.
func paperR(data string, shots int) (r float64) {
	for _, c := range published.Table1() {
		if c.Shots == shots && strings.EqualFold(c.Data, data) {
			r += c.Metrics[0] / 3
		}
	}
	return r
}

// simulateGrid gives each cell a true correlation of the paper's times a factor.
// Data sets that share their demos share the true values, and what else makes a demo accurate.
func simulateGrid(s Scale, se []float64, run int64, factor float64, rng *rand.Rand) (cells []correlation.Cell) {
	for _, shots := range s.Shots {
		for _, data := range s.Grid {
			cell := correlation.Cell{Suite: fmt.Sprint(PoolFor(data), shots)}
			shared := shapley.NewSeed(run, cell.Suite).Stream(0)
			var trueCoSP []float64
			for i, parts := range designs(shots) {
				d, positive := result.DemoMetrics{Name: fmt.Sprint(i), NoE: total(parts)}, 0.0
				for range d.NoE {
					v := meanValue + valueSpread*shared.NormFloat64()
					positive, d.CoSP0 = positive+stats.OneIf(v > 0), d.CoSP0+stats.OneIf(v+se[d.NoE]*rng.NormFloat64() > 0)
				}
				cell.Demos, trueCoSP = append(cell.Demos, d), append(trueCoSP, positive)
			}
			r := factor * paperR(data, shots)
			mean, sd := stat.MeanStdDev(trueCoSP, nil)
			for i, c := range trueCoSP {
				truth := accuracySpread * (r*(c-mean)/sd + math.Sqrt(1-r*r)*shared.NormFloat64())
				cell.Demos[i].Accuracy = truth + math.Sqrt(verdictVariance/float64(heldOut(s, data)))*rng.NormFloat64()
			}
			cells = append(cells, cell)
		}
	}
	return cells
}

func heldOut(s Scale, data string) int { return min(s.Correlating, problemsIn[data]-s.Limit) }

func total(parts []int) (n int) {
	for _, part := range parts {
		n += part
	}
	return n
}

// gridNoise returns the standard error of a mean value for demos of up to so many expressions, and the grid's requests.
func gridNoise(s Scale, most int, rng *rand.Rand) (se []float64, requests float64) {
	se, cost := make([]float64, most+1), make([]float64, most+1)
	for n := 1; n <= most; n++ {
		se[n], cost[n] = valueNoise(s, n, rng)
	}
	for _, shots := range s.Shots {
		for _, data := range s.Grid {
			for _, parts := range designs(shots) {
				requests += cost[total(parts)] + float64(heldOut(s, data))
			}
		}
	}
	return se, requests
}

// BenchmarkScales gives the power of correlate against the paper's correlations, for ways to spend 500,000 requests.
func BenchmarkScales(b *testing.B) {
	const runs = 600
	for _, size := range [][4]int{
		{GPU.Limit, GPU.Estimator.Budget, GPU.Blocks, GPU.Correlating},
		{48, 24, 48, 900}, {48, 8, 24, 3000}, {96, 8, 24, 1200}, {144, 8, 24, 600}, {24, 32, 12, 1600}, {12, 64, 6, 2000},
	} {
		s, rng := GPU, rand.New(rand.NewPCG(1, 2))
		s.Limit, s.Estimator.Budget, s.Blocks, s.Correlating = size[0], size[1], size[2], size[3]
		se, requests := gridNoise(s, 16, rng)
		var overall, partial, oneShot, null float64
		for run := range int64(runs) {
			cells := simulateGrid(s, se, run, 1, rng)
			a := correlation.CoSP0.Average(cells)
			overall += 100 * stats.OneIf(a.Pearson.Above()) / runs
			partial += 100 * stats.OneIf(a.Partial.Above()) / runs
			oneShot += 100 * stats.OneIf(correlation.CoSP0.Pearson(cells[3].Demos).Above()) / runs
			a = correlation.CoSP0.Average(simulateGrid(s, se, run, 0, rng))
			null += 100 * stats.OneIf(a.Pearson.Above() || a.Pearson.Below()) / runs
		}
		b.Logf("limit, budget, blocks and held out %v: %.0f requests; found: mean %.0f%%, with NoE fixed %.0f%%, "+
			"one shot on MultiArith %.0f%%; false %.1f%%", size, requests, overall, partial, oneShot, null)
	}
}

// BenchmarkOneCell gives the power of correlate on the 35 one-shot demos and MultiArith, for ways to spend about
// 70,000 requests.
func BenchmarkOneCell(b *testing.B) {
	const runs = 1000
	for _, size := range [][2]int{{48, 64}, {96, 24}, {144, 12}, {216, 8}, {384, 4}} {
		s, rng := GPU, rand.New(rand.NewPCG(1, 2))
		s.Grid, s.Shots, s.Limit, s.Estimator.Budget = []string{"multiarith"}, []int{1}, size[0], size[1]
		se, requests := gridNoise(s, 7, rng)
		var found, partial, null float64
		for run := range int64(runs) {
			a := correlation.CoSP0.Average(simulateGrid(s, se, run, 1, rng))
			found += 100 * stats.OneIf(a.Pearson.Above()) / runs
			partial += 100 * stats.OneIf(a.Partial.Above()) / runs
			a = correlation.CoSP0.Average(simulateGrid(s, se, run, 0, rng))
			null += 100 * stats.OneIf(a.Pearson.Above() || a.Pearson.Below()) / runs
		}
		b.Logf("limit and budget %v: %.0f requests; found %.0f%%, with NoE fixed %.0f%%; false %.1f%%",
			size, requests, found, partial, null)
	}
}
