package benchmark

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sort"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// games are complete tables of rewards. A file holds each game's 2ⁿ little-endian float32 values, by coalition.
type games struct {
	name, path string
	n          int
	tables     [][]float64
	exact      [][]float64
}

func readGames(tb testing.TB, path string, n int) games {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatalf("%v; docs/results.md says where the games come from", err)
	}
	values := make([]float32, len(data)/4)
	must(binary.Decode(data, binary.LittleEndian, values))
	g := games{name: filepath.Base(path), path: path, n: n}
	for ; len(values) > 0; values = values[1<<n:] {
		table := make([]float64, 1<<n)
		for i := range table {
			table[i] = float64(values[i])
		}
		g.add(table)
	}
	return g
}

func (g *games) add(table []float64) {
	g.tables, g.exact = append(g.tables, table), append(g.exact, shapley.Exact(g.n).Fits(table)[0].Values)
}

const recordedPath = "testdata/likelihood-n10.f32"

const rightOrWrongPath = "testdata/correct-n6.f32"

func recordedGames(tb testing.TB) games { return readGames(tb, recordedPath, 10) }

func publicGames(tb testing.TB) []games {
	dir := filepath.Join(os.Getenv("SALAMANDER_DATA"), "games")
	return []games{readGames(tb, filepath.Join(dir, "sentiment-n14.f32"), 14), readGames(tb, filepath.Join(dir, "vit-n16.f32"), 16)}
}

// sparseGames are made up: a right or wrong answer, where most problems are too easy or too hard for the demo to matter.
func sparseGames(count int) games {
	const n = 10
	random, g := rand.New(rand.NewPCG(1, 1)), games{name: "made-up-sparse", n: n}
	for range count {
		ease, effects, table := 5*random.NormFloat64(), make([]float64, n), make([]float64, 1<<n)
		for i := range effects {
			effects[i] = 0.5*random.NormFloat64() + float64(i)/float64(n) - 0.3
		}
		for c := range table {
			strength := ease + 0.5*random.NormFloat64()
			for i, effect := range effects {
				strength += effect * (float64(c>>i&1) - 0.5)
			}
			if strength > 0 {
				table[c] = 1
			}
		}
		g.add(table)
	}
	return g
}

type sampler = func(shapley.Seed) shapley.Design

func salama(n int) sampler {
	return func(seed shapley.Seed) shapley.Design { return shapley.Salama(n, 1, seed) }
}

// estimate replays a run on the games of the given indices. Each run of share games has the same draw.
func (g games) estimate(sample sampler, seed int64, indices []int, share int) (values [][]float64, evaluations int) {
	fits := make([][]shapley.Fit, len(indices))
	for k, index := range indices {
		design := sample(shapley.NewSeed(seed, fmt.Sprint(k/share)))
		var rewards []float64
		for _, c := range design.Coalitions() {
			rewards = append(rewards, g.tables[index][c])
		}
		fits[k], evaluations = design.Fits(rewards), evaluations+len(rewards)
	}
	best := shapley.Best(fits)
	for _, f := range fits {
		values = append(values, f[best].Values)
	}
	return values, evaluations
}

func (g games) all() []int { return combin.Combinations(len(g.tables), len(g.tables))[0] }

func mean(rows [][]float64) []float64 {
	sum := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.AddScaled(sum, 1/float64(len(rows)), row)
	}
	return sum
}

func squaredError(got, want []float64) float64 {
	d := floats.Distance(got, want, 2)
	return d * d / float64(len(want))
}

// A score is a sampler's mean cost for a game, and its mean squared errors for a player.
type score struct{ evaluations, ofEach, ofMean float64 }

func (g games) replay(sample sampler, seeds, share int) (s score) {
	runs, count := float64(seeds), float64(len(g.tables))
	for seed := range int64(seeds) {
		values, evaluations := g.estimate(sample, seed, g.all(), share)
		for k, v := range values {
			s.ofEach += squaredError(v, g.exact[k]) / runs / count
		}
		s.ofMean += squaredError(mean(values), mean(g.exact)) / runs
		s.evaluations += float64(evaluations) / runs / count
	}
	return s
}

// budgetFor is the least budget at which paired is good enough.
func (g games) budgetFor(seeds int, enough func(score) bool) int {
	return 4 + sort.Search(int(shapley.SalamaCost(g.n, 1)), func(i int) bool { return enough(g.replay(shapley.Paired(g.n, float64(4+i)), seeds, 1)) })
}

// algorithm1 is the paper's, in the paper's order. It shares no code with the product's.
func algorithm1(n, m int, random *rand.Rand, v func(shapley.Coalition) float64) []float64 {
	memo, values := map[shapley.Coalition]float64{}, make([]float64, n)
	evaluate := func(s shapley.Coalition) float64 {
		if _, ok := memo[s]; !ok {
			memo[s] = v(s)
		}
		return memo[s]
	}
	for i := range values {
		for size := range n {
			samples, seen := min(m, combin.Binomial(n-1, size)), map[shapley.Coalition]bool{}
			for len(seen) < samples {
				var s shapley.Coalition
				for _, j := range random.Perm(n) {
					if j != i && s.Size() < size {
						s |= 1 << j
					}
				}
				if !seen[s] {
					seen[s] = true
					without := evaluate(s)
					values[i] += (evaluate(s|1<<i) - without) / float64(samples*n)
				}
			}
		}
	}
	return values
}
