package sequential

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// near is false for NaN.
func near[F ~float64](got F, want, tolerance float64) bool {
	return math.Abs(float64(got)-want) <= tolerance
}

func decisions(players []result.Effect) []string {
	var all []string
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
		case -margin < float64(p.Low) && float64(p.High) < margin:
			want = result.Negligible
		}
		// Only an end that was clipped may touch the mean.
		fromBelow := float64(p.Low) < p.Mean || float64(p.Low) == p.Mean && p.Mean <= -1
		fromAbove := float64(p.High) > p.Mean || float64(p.High) == p.Mean && p.Mean >= 1
		if p.Decision != want || !fromBelow || !fromAbove {
			t.Fatalf("player %d is %+v, with the margin %g", i, p, margin)
		}
	}
}

// fixedSample is [FixedSample] without slack.
func fixedSample(columns [][]float64, scale, limit float64) []result.Effect {
	return FixedSample(columns, nil, make([]result.Slack, len(columns)), scale, limit)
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

func TestFixedSampleDecidesSigns(t *testing.T) {
	columns := [][]float64{
		slices.Repeat([]float64{1, 1, 0}, 10),
		slices.Repeat([]float64{-0.1}, 30),
		slices.Repeat([]float64{0.5, 0, -0.5}, 10),
		make([]float64, 30),
	}
	players := fixedSample(columns, 1, 1)
	checkIntervals(t, players, 0)
	if !slices.Equal(decisions(players), []string{result.Helps, result.Hurts, result.Open, result.Open}) {
		t.Errorf("got %+v", players)
	}

	// The second is steady, but a few problems may have missed values as large as the others'.
	for i := range columns {
		columns[i] = columns[i][:12]
	}
	players = fixedSample(columns, 1, 1)
	if !slices.Equal(decisions(players), []string{result.Helps, result.Open, result.Open, result.Open}) {
		t.Errorf("on 12 problems: got %+v", players)
	}
}

func TestFixedSampleAllowsForSlack(t *testing.T) {
	column := slices.Repeat([]float64{0.5, 0.25}, 50)
	slacks := []result.Slack{{}, {Below: 0.1, Above: 0.2}, {Below: 0.4}}
	players := FixedSample([][]float64{column, column, column}, nil, slacks, 1, 1)
	checkIntervals(t, players, 0)
	plain, wider := players[0], players[1]
	if !near(plain.Low-wider.Low, 0.1, 1e-9) || !near(wider.High-plain.High, 0.2, 1e-9) ||
		!slices.Equal(decisions(players), []string{result.Helps, result.Helps, result.Open}) {
		t.Errorf("got %+v", players)
	}
}

func TestFixedSampleNeedsProblems(t *testing.T) {
	for problems := 2; problems <= 4; problems++ {
		ones := slices.Repeat([]float64{1}, problems)
		if p := fixedSample([][]float64{ones, ones}, 1, 1)[0]; p.Decision != result.Open || p.High != 1 {
			t.Errorf("%d problems: got %+v", problems, p)
		}
	}
	if p := fixedSample([][]float64{{1}}, 1, 1)[0]; p.Decision != result.Open || p.Mean != 1 || !p.Low.IsNaN() {
		t.Errorf("one problem: got %+v", p)
	}
	if players := fixedSample(nil, 1, 1); players != nil {
		t.Errorf("no players: got %+v", players)
	}
}

func TestFixedSampleIsRarelyFalse(t *testing.T) {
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
				players := fixedSample(columns, max(1, slices.Max(all), -slices.Min(all)), math.Inf(1))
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

// A difference has the mean 0, and a problem mostly takes that of its group.
func TestGroupedNullsSeldomGiveAFinding(t *testing.T) {
	const runs = 400
	for name, sizes := range map[string][]int{
		"equal":      slices.Repeat([]int{25}, 60),
		"few":        slices.Repeat([]int{15}, 6),
		"one huge":   append(slices.Repeat([]int{1}, 300), 300),
		"some large": slices.Concat(slices.Repeat([]int{1}, 400), slices.Repeat([]int{60}, 5)),
		"Zipf":       lists.Map(lists.Indices(150), func(g int) int { return 1 + 150/(g+1) }),
	} {
		random := rand.New(rand.NewPCG(7, uint64(len(sizes))))
		var labels []string
		for g, size := range sizes {
			labels = append(labels, slices.Repeat([]string{strconv.Itoa(g)}, size)...)
		}
		found := map[string]float64{}
		for range runs {
			random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
			groups := stats.GroupsOf(labels)
			draw := func(int) float64 { return float64(random.IntN(3) - 1) }
			own := lists.Map(sizes, draw)
			x := lists.Map(groups, func(g int) float64 { return []float64{own[g], own[g], own[g], draw(g)}[random.IntN(4)] })

			series := NewSeries(len(x), 0.1, 1)
			for n := series.Until(); n > 0; n = series.Until() {
				series.Look(stats.Sample{Values: x[:n], Groups: groups[:n]}, result.Slack{}, false)
			}
			share := stats.Sample{Values: lists.Map(x, math.Abs), Groups: groups}.Proportion()
			for test, isFalse := range map[string]bool{
				"series":     series.Effect.HasSign(),
				"one look":   FixedSample([][]float64{x}, groups, make([]result.Slack, 1), 1, 1)[0].HasSign(),
				"mean":       stats.Sample{Values: x, Groups: groups}.Mean(1).Change().HasSign(),
				"proportion": share.Low > 2.0/3 || share.High < 2.0/3,
			} {
				found[test] += stats.OneIf(isFalse) / runs
			}
		}
		t.Log(name, found)
		// The plain intervals aim at 5% exactly, so they get two standard errors of this simulation.
		if max(found["series"], found["one look"]) > 0.05 || max(found["mean"], found["proportion"]) > 0.075 {
			t.Errorf("%s groups: %v", name, found)
		}
	}
}
