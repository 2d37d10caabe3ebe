package sequential

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// near is false for NaN.
func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func decisions(players []result.Effect) []Decision {
	var all []Decision
	for _, p := range players {
		all = append(all, p.Decision)
	}
	return all
}

// checkIntervals holds each interval to what its decision says of it.
func checkIntervals(t *testing.T, players []result.Effect, margin float64) {
	t.Helper()
	for i, p := range players {
		want := result.Open
		switch {
		case p.Low > 0:
			want = result.Helps
		case p.High < 0:
			want = result.Hurts
		case -margin < p.Low && p.High < margin:
			want = result.Negligible
		}
		holdsMean := p.Low <= p.Mean && p.Mean <= p.High
		if p.Decision != want || !holdsMean {
			t.Fatalf("player %d is %+v, with the margin %g", i, p, margin)
		}
	}
}

func drawColumns(players, problems int, value func() float64) [][]float64 {
	columns := make([][]float64, players)
	for i := range columns {
		for range problems {
			columns[i] = append(columns[i], value())
		}
	}
	return columns
}

func TestOnceDecidesSigns(t *testing.T) {
	columns := [][]float64{
		slices.Repeat([]float64{1, 1, 0}, 10),
		slices.Repeat([]float64{-0.1}, 30),
		slices.Repeat([]float64{0.5, 0, -0.5}, 10),
		make([]float64, 30),
	}
	players := FixedSample(columns, 1, true)
	checkIntervals(t, players, 0)
	if !slices.Equal(decisions(players), []Decision{result.Helps, result.Hurts, result.Open, result.Open}) {
		t.Errorf("got %+v", players)
	}

	// The second is steady, but a few problems may have missed values as large as the others'.
	for i := range columns {
		columns[i] = columns[i][:12]
	}
	if players := FixedSample(columns, 1, true); !slices.Equal(decisions(players), []Decision{result.Helps, result.Open, result.Open, result.Open}) {
		t.Errorf("on 12 problems: got %+v", players)
	}
}

func TestOnceNeedsProblems(t *testing.T) {
	for problems := 2; problems <= 4; problems++ {
		ones := slices.Repeat([]float64{1}, problems)
		if p := FixedSample([][]float64{ones, ones}, 1, true)[0]; p.Decision != result.Open || p.High != 1 {
			t.Errorf("%d problems: got %+v", problems, p)
		}
	}
	if p := FixedSample([][]float64{{1}}, 1, true)[0]; p.Decision != result.Open || p.Mean != 1 || !math.IsNaN(p.Low) {
		t.Errorf("one problem: got %+v", p)
	}
	if players := FixedSample(nil, 1, true); players != nil {
		t.Errorf("no players: got %+v", players)
	}
}

func TestOnceIsRarelyFalse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := map[string]func() float64{
		"normal": random.NormFloat64,
		"skewed": func() float64 { return random.ExpFloat64() - 1 },
		"sparse": func() float64 { return math.Trunc(1.1 * (2*random.Float64() - 1)) },
		"lopsided": func() float64 {
			if random.IntN(5) == 0 {
				return -1
			}
			return 0.25
		},
	}
	const runs = 1000
	for _, name := range []string{"normal", "skewed", "sparse", "lopsided"} {
		for _, problems := range []int{2, 6, 20, 60} {
			wrong := 0
			for range runs {
				columns := drawColumns(8, problems, values[name])
				all := slices.Concat(columns...)
				players := FixedSample(columns, max(1, slices.Max(all), -slices.Min(all)), false)
				checkIntervals(t, players, 0)
				if slices.ContainsFunc(players, func(p result.Effect) bool { return p.Decision != result.Open }) {
					wrong++
				}
			}
			if wrong > runs/20 {
				t.Errorf("%s, %d problems: %d of %d runs had a false decision", name, problems, wrong, runs)
			}
		}
	}
}

func TestPurseSpendsNoMoreThanItsRisk(t *testing.T) {
	// A random walk is looked at as a design looks, and a last look takes what is left.
	const alpha, runs, looks = 0.02, 50_000, 25
	p := spending{share: 1, halfLife: equivalenceHalfLife}
	var bounds []float64
	for ; p.looks < looks; p.looks++ {
		bounds = append(bounds, normalBeyond(p.tail(alpha, p.looks == looks-1)))
	}
	random, crossed := rand.New(rand.NewPCG(2, 2)), 0
	for range runs {
		z := random.NormFloat64()
		for _, bound := range bounds {
			if z > bound {
				crossed++
				break
			}
			z = (z + math.Sqrt(growth-1)*random.NormFloat64()) / math.Sqrt(growth)
		}
	}
	if rate := float64(crossed) / runs; rate > alpha || rate < alpha/2 {
		t.Errorf("%g of the walks crossed, at a alpha of %g", rate, alpha)
	}
}
