package shapley

import (
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

// unanimity is a sum of games that pay 1 if a whole team is present, which its members share equally.
func unanimity(n int, teams ...Coalition) (game, []float64) {
	values := make([]float64, n)
	for _, team := range teams {
		for i := range n {
			if team.Has(i) {
				values[i] += 1 / float64(team.Size())
			}
		}
	}
	return func(s Coalition) (v float64) {
		for _, team := range teams {
			if s&team == team {
				v++
			}
		}
		return v
	}, values
}

func TestPairedMeetsItsBudgetOnAverage(t *testing.T) {
	for _, c := range [][3]int{{7, 4, 4}, {10, 64, 64}, {12, 1000, 1000}, {MaxPlayers, 64, 64}, {5, 64, 32}, {1, 4, 2}} {
		sample, drawn := Paired(c[0], float64(c[1])), 0.0
		for seed := range int64(1000) {
			drawn += float64(len(sample(NewSeed(seed, "")).Coalitions())) / 1000
		}
		if !scalar.EqualWithinAbs(drawn/float64(c[2]), 1, 0.04) {
			t.Errorf("%d players and a budget of %d draw %v", c[0], c[1], drawn)
		}
	}
}

func TestPairedHandlesFortyPlayersInBoundedMemory(t *testing.T) {
	v, want := unanimity(40, 1, 0b110, 0b111000, 1<<39|1<<20|1<<7|1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	all := fits(Paired(40, 10_000)(Seed{1}), v)
	runtime.ReadMemStats(&after)
	got := all[Best([][]Fit{all})].Values
	if !floats.EqualApprox(got, want, 0.03) || !scalar.EqualWithinAbs(floats.Sum(got), 4, 1e-9) {
		t.Errorf("got %.3f, want %.3f", got, want)
	}
	// One kernel matrix of all 5,000 pairs would take 200 MB.
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 50e6 {
		t.Errorf("%d bytes were allocated", allocated)
	}
}

func TestPairedStaysUnbiasedInBlocks(t *testing.T) {
	const n, runs = 11, 40
	v, sample := randomGame(n, 3), Paired(n, 560)
	var misses []float64
	for run := range int64(runs) {
		fit := fits(sample(NewSeed(run, "")), v)[1]
		floats.Sub(fit.Values, play(Exact(n), v))
		misses = append(misses, floats.Norm(fit.Values, 2)/math.Sqrt(fit.Variance))
	}
	// A bias would make the errors larger than their estimate.
	if mean := stat.Mean(misses, nil); !(0.8 <= mean && mean <= 1.15) {
		t.Errorf("errors are %v times their estimate", mean)
	}
}

func TestBestSuitsTheGames(t *testing.T) {
	additive, want := unanimity(10, 1, 2, 2, 1<<9)
	var smooth, noisy [][]Fit
	for k := range uint64(30) {
		design := Paired(10, 64)(Seed{k})
		smooth, noisy = append(smooth, fits(design, additive)), append(noisy, fits(design, randomGame(10, k)))
	}
	if got := smooth[0][Best(smooth)].Values; !floats.EqualApprox(got, want, 0.02) || kernels[Best(noisy)].ridge != 1 {
		t.Errorf("an additive game gives %.3f, and noise takes kernel %d", got, Best(noisy))
	}
}
