package benchmark

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func BenchmarkEstimators(b *testing.B) {
	for _, g := range append(publicGames(b), recordedGames(b), sparseGames(30)) {
		b.Run(g.name, func(b *testing.B) {
			seeds := 20
			if g.path == recordedPath {
				seeds = 200
			}
			theirs := g.replay(salama(g.n), seeds, 1)
			ours := g.replay(shapley.Paired(g.n, shapley.SalamaCost(g.n, 1)), seeds, 1)
			budget := g.budgetFor(seeds, func(s score) bool { return s.ofEach <= theirs.ofEach })
			b.ReportMetric(theirs.evaluations, "algorithm1-evaluations")
			b.ReportMetric(theirs.ofEach/ours.ofEach, "algorithm1/paired-error")
			b.ReportMetric(float64(budget)/theirs.evaluations, "paired/algorithm1-evaluations")
		})
	}
}

// Problems that share a draw share their prompts' prefixes, but their errors too.
func BenchmarkSharedDraws(b *testing.B) {
	g := recordedGames(b)
	apart := g.replay(shapley.Paired(g.n, 40), 200, 1)
	b.ReportMetric(g.replay(shapley.Paired(g.n, 40), 200, 2).ofMean/apart.ofMean, "by2/apart-error")
	b.ReportMetric(g.replay(shapley.Paired(g.n, 40), 200, 8).ofMean/apart.ofMean, "by8/apart-error")
}

// coverage draws problems from the games, and counts the runs whose every interval holds the games' mean.
func (g games) coverage(problems, runs int, bounded bool) float64 {
	random, sample, want, covered := rand.New(rand.NewPCG(2, 2)), shapley.Paired(g.n, 64), mean(g.exact), 0
	indices := make([]int, problems)
	for seed := range int64(runs) {
		for k := range indices {
			indices[k] = random.IntN(len(g.tables))
		}
		values, _ := g.estimate(sample, seed, indices, 1)
		scale, limit := 1.0, 1.0
		if !bounded {
			scale, limit = 0, math.Inf(1)
			for _, v := range values {
				scale = max(scale, floats.Norm(v, math.Inf(1)))
			}
		}
		columns := make([][]float64, g.n)
		for _, v := range values {
			for i := range columns {
				columns[i] = append(columns[i], v[i])
			}
		}
		holds := true
		for i, e := range sequential.FixedSample(columns, nil, make([]result.Slack, g.n), scale, limit) {
			holds = holds && float64(e.Low) <= want[i] && want[i] <= float64(e.High)
		}
		covered += int(stats.OneIf(holds))
	}
	return float64(covered) / float64(runs)
}

func BenchmarkCoverage(b *testing.B) {
	for _, g := range append(publicGames(b), recordedGames(b), sparseGames(500)) {
		b.Run(g.name, func(b *testing.B) {
			bounded := g.path == ""
			b.ReportMetric(100*g.coverage(8, 600, bounded), "%-of-8")
			b.ReportMetric(100*g.coverage(20, 400, bounded), "%-of-20")
			b.ReportMetric(100*g.coverage(50, 300, bounded), "%-of-50")
		})
	}
}

// Replays take no time on a server, so they can be tests. Each bound is put so that NaN fails it.
func TestPairedBeatsAlgorithm1OnRealGames(t *testing.T) {
	g := recordedGames(t)
	theirs := g.replay(salama(g.n), 40, 1)
	if ours := g.replay(shapley.Paired(g.n, theirs.evaluations/3), 40, 1); !(ours.ofEach <= theirs.ofEach) {
		t.Errorf("at a third of the cost the error is %g, and Algorithm 1's %g", ours.ofEach, theirs.ofEach)
	}
	random, plain := rand.New(rand.NewPCG(3, 3)), 0.0
	for run := range 400 {
		k := run % len(g.tables)
		plain += squaredError(algorithm1(g.n, 1, random, func(s shapley.Coalition) float64 { return g.tables[k][s] }), g.exact[k]) / 400
	}
	if ratio := plain / theirs.ofEach; !(0.8 <= ratio && ratio <= 1.25) {
		t.Errorf("the plain Algorithm 1 has %g times the error of salama", ratio)
	}
}

// The intervals allow for their number, so all of them must hold at once in 95% of runs.
func TestIntervalsOfPairedCover(t *testing.T) {
	if share := recordedGames(t).coverage(20, 150, false); !(share >= 0.95) {
		t.Errorf("real games: coverage %.3f", share)
	}
	if share := sparseGames(200).coverage(20, 150, true); !(share >= 0.95) {
		t.Errorf("sparse games: coverage %.3f", share)
	}
}

func TestTheRightOrWrongGamesAreAsTheirPageSays(t *testing.T) {
	g := readGames(t, rightOrWrongPath, 6)
	var responding, whole, whiteboard float64
	for _, table := range g.tables {
		if slices.ContainsFunc(table, func(reward float64) bool { return reward != 0 && reward != 1 }) {
			t.Errorf("a game has the rewards %v", table)
		}
		responding += slices.Max(table) - slices.Min(table)
		whole += table[shapley.Full(g.n)]
		whiteboard += table[0]
	}
	if len(g.tables) != 20 || responding != 19 || whole != 10 || whiteboard != 11 {
		t.Errorf("%d games, of which %v respond; %v and %v are right", len(g.tables), responding, whole, whiteboard)
	}
}
