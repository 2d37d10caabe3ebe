package shapley

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
)

type game func(Coalition) float64

func randomGame(n int, seed uint64) game {
	random := rand.New(rand.NewPCG(seed, 0))
	table := make([]float64, 1<<n)
	for i := range table {
		table[i] = random.Float64()
	}
	return func(s Coalition) float64 { return table[s] }
}

func play(d Design, v game) []float64 { return fits(d, v)[0].Values }

func fits(d Design, v game) []Fit {
	var rewards []float64
	for _, s := range d.Coalitions() {
		rewards = append(rewards, v(s))
	}
	return d.Fits(rewards)
}

func TestExactKeepsTheAxioms(t *testing.T) {
	for seed := range uint64(30) {
		n := 3 + int(seed%6)
		v, w := randomGame(n, seed), randomGame(n, seed+100)
		values := play(Exact(n), v)
		if total := v(Full(n)) - v(0); !scalar.EqualWithinAbs(floats.Sum(values), total, 1e-12) {
			t.Errorf("efficiency: the values sum to %v, want %v", floats.Sum(values), total)
		}
		if null := play(Exact(n), func(s Coalition) float64 { return v(s &^ 2) }); null[1] != 0 {
			t.Errorf("a null player gets %v", null[1])
		}
		twins := play(Exact(n), func(s Coalition) float64 { return v(s&^3 | Full((s & 3).Size())) })
		if !scalar.EqualWithinAbs(twins[0], twins[1], 1e-12) {
			t.Errorf("symmetry: twins get %v and %v", twins[0], twins[1])
		}
		floats.AddScaled(values, 2, play(Exact(n), w))
		sum := play(Exact(n), func(s Coalition) float64 { return v(s) + 2*w(s) })
		if !floats.EqualApprox(sum, values, 1e-12) {
			t.Errorf("linearity: %v, want %v", sum, values)
		}
	}
}

func TestExactIsTheMeanGainOverOrders(t *testing.T) {
	const n = 5
	v, orders := randomGame(n, 1), combin.Permutations(n, n)
	want := make([]float64, n)
	for _, order := range orders {
		var s Coalition
		for _, i := range order {
			want[i] += (v(s|1<<i) - v(s)) / float64(len(orders))
			s |= 1 << i
		}
	}
	if got := play(Exact(n), v); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// samplers make a design whose cost grows with effort, and is complete at 1000 for 10 players.
var samplers = map[string]func(n, effort int, seed Seed) Design{
	"salama": Salama,
	"paired": func(n, effort int, seed Seed) Design { return Paired(n, float64(20*effort))(seed) },
}

func TestSamplersAreUnbiased(t *testing.T) {
	const n, runs = 7, 3000
	for name, sample := range samplers {
		for seed := range uint64(3) {
			v := randomGame(n, seed)
			estimates := map[[2]int][]float64{} // by fit and player
			for run := range int64(runs) {
				for f, fit := range fits(sample(n, 1+int(seed), NewSeed(run, "p")), v) {
					for i, value := range fit.Values {
						estimates[[2]int{f, i}] = append(estimates[[2]int{f, i}], value)
					}
				}
			}
			want := play(Exact(n), v)
			if len(estimates) < n {
				t.Fatalf("%s gives values to %d of %d players", name, len(estimates), n)
			}
			for key, values := range estimates {
				mean, sd := stat.MeanStdDev(values, nil)
				if !scalar.EqualWithinAbs(mean, want[key[1]], 4*sd/math.Sqrt(runs)) {
					t.Errorf("%s: fit and player %v average %v, want %v", name, key, mean, want[key[1]])
				}
			}
		}
	}
}

func TestSamplersConform(t *testing.T) {
	for name, sample := range samplers {
		for _, n := range []int{1, 2, 7, 10} {
			v := randomGame(n, 5)
			for _, got := range fits(sample(n, 1000, Seed{}), v) {
				if want := play(Exact(n), v); !floats.EqualApprox(got.Values, want, 1e-9) || got.Variance != 0 {
					t.Errorf("%s at full effort gives %v, want %v", name, got, want)
				}
			}
		}
		for _, n := range []int{12, MaxPlayers} {
			small, large := sample(n, 1, NewSeed(1, "a")).Coalitions(), sample(n, 2, NewSeed(1, "a")).Coalitions()
			if !slices.IsSorted(small) || small[0] != 0 || small[len(small)-1] != Full(n) {
				t.Errorf("%s: the coalitions do not run from empty to full", name)
			}
			if slices.ContainsFunc(small, func(s Coalition) bool { return !slices.Contains(large, s) }) {
				t.Errorf("%s: more effort drops a coalition", name)
			}
			if slices.Equal(small, sample(n, 1, NewSeed(1, "b")).Coalitions()) {
				t.Errorf("%s: two problems share their draws", name)
			}
		}
	}
}

func TestSalamaCost(t *testing.T) {
	for _, c := range [][3]int{{7, 1, 61}, {7, 25, 128}, {12, 1, 231}, {12, 5, 885}, {16, 2, 830}} {
		drawn := 0.0
		for seed := range int64(100) {
			drawn += float64(len(Salama(c[0], c[1], NewSeed(seed, "")).Coalitions())) / 100
		}
		cost := SalamaCost(c[0], c[1])
		if math.Round(cost) != float64(c[2]) || !scalar.EqualWithinAbs(drawn/cost, 1, 0.02) {
			t.Errorf("n=%d m=%d: expected %v, drawn %v, want %d", c[0], c[1], cost, drawn, c[2])
		}
	}
}

func TestSalamaIsExactFromItsLargestStratumOn(t *testing.T) {
	for n, largest := range map[int]int{1: 1, 4: 3, 5: 6, 7: 20} {
		if !SalamaIsExact(n, largest) || SalamaIsExact(n, largest-1) {
			t.Errorf("%d players do not become exact at m = %d", n, largest)
		}
	}
}

func TestOnlyRoundingIsCleanedAway(t *testing.T) {
	// An improbable answer has a tiny confidence, and so tiny values.
	const tiny = 1e-10
	values := play(Exact(2), func(s Coalition) float64 {
		if s.Has(0) {
			return tiny
		}
		return 0
	})
	if !slices.Equal(values, []float64{tiny, 0}) {
		t.Errorf("a player who adds %v gives %v", tiny, values)
	}
	tenth := 0.1
	if got := Clean(tenth + 0.2 - 0.3); got != 0 {
		t.Errorf("rounding leaves %v", got)
	}
}

// Stored replies are those of these draws, so other draws would make users pay for them again.
func TestASeedKeepsItsDraws(t *testing.T) {
	seed := NewSeed(1, "a")
	if got, want := seed.Shuffle(6), []int{2, 0, 5, 3, 1, 4}; !slices.Equal(got, want) {
		t.Errorf("the shuffle is %v, want %v", got, want)
	}
	want := []Coalition{0, 1, 2, 4, 5, 6, 8, 9, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 27, 28, 29, 30, 31}
	if got := Salama(5, 1, seed).Coalitions(); !slices.Equal(got, want) {
		t.Errorf("salama draws %v, want %v", got, want)
	}
	want = []Coalition{0, 1, 2, 4, 14, 18, 20, 22, 24, 39, 41, 43, 45, 49, 59, 61, 62, 63}
	if got := Paired(6, 14)(seed).Coalitions(); !slices.Equal(got, want) {
		t.Errorf("paired draws %v, want %v", got, want)
	}
}
