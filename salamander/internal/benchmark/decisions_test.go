package benchmark

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// recordedPopulations are real games. The margin suits the size of their effects.
func recordedPopulations(tb testing.TB) []population {
	return []population{
		recordedGames(tb).population(false, 0.01),
		readGames(tb, rightOrWrongPath, 6).population(true, 0.05),
	}
}

// A population is an endless supply of problems, each named by a random number.
type population struct {
	name    string
	truth   []float64 // each player's mean value
	bounded bool
	margin  float64
	reward  func(problem uint64, set shapley.Set) float64
}

// uniform is a fixed random number from 0 to 1 for a problem and some words.
func uniform(problem uint64, words ...uint64) float64 {
	for _, word := range words {
		problem = rand.NewPCG(problem, word).Uint64()
	}
	return float64(problem>>11) / (1 << 53)
}

// words returns the first n players of a set, or a few more, with player i as bit i%64 of word i/64.
func words(set shapley.Set, n int) []uint64 {
	all := make([]uint64, (n+63)/64)
	for i := range min(len(set), 8*len(all)) {
		all[i/8] |= uint64(bits.Reverse8(set[i])) << (8 * (i % 8))
	}
	return all
}

// coinFlips is made up. A share of the problems respond, with a coin flip for each set that the first players tilt.
// That is the noisiest case. The other problems never change.
func coinFlips(name string, n int, respond, margin float64, effects ...float64) population {
	p := population{name: name, truth: make([]float64, n), bounded: true, margin: margin}
	copy(p.truth, effects)
	p.reward = func(problem uint64, set shapley.Set) float64 {
		if uniform(problem) >= respond {
			return float64(problem & 1)
		}
		chance := 0.5
		for i, effect := range effects {
			chance += effect / respond * (presence(set, i) - 0.5)
		}
		if uniform(problem, words(set, n)...) < chance {
			return 1
		}
		return 0
	}
	return p
}

// rareNeed is made up. Each of the first players is all that decides a share of the problems, and nothing else counts.
func rareNeed(n, needed int, share, margin float64) population {
	p := population{name: fmt.Sprint("rare-", needed), truth: make([]float64, n), bounded: true, margin: margin}
	floats.AddConst(share, p.truth[:needed])
	p.reward = func(problem uint64, set shapley.Set) float64 {
		if player := int(uniform(problem) / share); player < needed {
			return presence(set, player)
		}
		return 0
	}
	return p
}

// skewed is made up. Each player adds an exponential amount to a problem's reward, less its mean.
func skewed(n int) population {
	p := population{name: "skewed", truth: make([]float64, n), margin: 0.5}
	p.reward = func(problem uint64, set shapley.Set) float64 {
		sum := 0.0
		for i := range n {
			if set.Has(i) {
				sum += -math.Log1p(-uniform(problem, uint64(i))) - 1
			}
		}
		return sum
	}
	return p
}

func presence(set shapley.Set, player int) float64 {
	if set.Has(player) {
		return 1
	}
	return 0
}

// population draws the games with replacement.
func (g games) population(bounded bool, margin float64) population {
	p := population{name: g.name, truth: mean(g.exact), bounded: bounded, margin: margin}
	p.reward = func(problem uint64, set shapley.Set) float64 {
		return g.tables[problem%uint64(len(g.tables))][words(set, g.n)[0]&uint64(shapley.Full(g.n))]
	}
	return p
}

// useless takes each player's mean value out of the games, and adds players that do nothing until there are n.
func (p population) useless(n int) population {
	truth, reward := p.truth, p.reward
	p.truth = make([]float64, max(n, len(truth)))
	p.reward = func(problem uint64, set shapley.Set) float64 {
		r := reward(problem, set)
		for i, value := range truth {
			r -= value * presence(set, i)
		}
		return r
	}
	return p
}

func (p population) label() string { return fmt.Sprintf("%s/players=%d", p.name, len(p.truth)) }

// anyFalse reports whether any decision is.
func (p population) anyFalse(players []result.Effect) bool {
	for i, player := range players {
		truth := p.truth[i]
		switch {
		case player.Decision == result.Helps && truth <= 0,
			player.Decision == result.Hurts && truth >= 0,
			player.Decision == result.Negligible && math.Abs(truth) >= p.margin:
			return true
		}
	}
	return false
}

// A pooledRun is a design's last report, and whether any of its looks showed a false decision.
type pooledRun struct {
	sequential.Report
	everFalse bool
	design    *sequential.Design
}

// pool runs a design on new problems. If limit is not 0, a cap ends it after so many evaluations.
func (p population) pool(seed int64, problems, limit int) pooledRun {
	random := rand.New(rand.NewPCG(uint64(seed), 4))
	names, ids := make([]uint64, problems), make([]string, problems)
	for k := range ids {
		names[k] = random.Uint64()
		ids[k] = strconv.Itoa(k)
	}
	run := pooledRun{design: must(sequential.NewDesign(len(p.truth), ids, p.margin, seed, p.bounded))}
	spent := 0
	for run.Stop == "" {
		for _, request := range run.design.Round() {
			spent += len(request.Sets)
			if limit > 0 && spent > limit {
				break
			}
			rewards := make([]float64, len(request.Sets))
			for i, set := range request.Sets {
				rewards[i] = p.reward(names[request.Problem], set)
			}
			if err := run.design.Add(request.Problem, rewards); err != nil {
				panic(err)
			}
		}
		run.Report = run.design.Look()
		run.everFalse = run.everFalse || p.anyFalse(run.Players)
	}
	return run
}

// values returns the paired estimator's values of many problems, at the default budget.
func (p population) values(problems int) [][]float64 {
	random, sample := rand.New(rand.NewPCG(5, 5)), shapley.Paired(len(p.truth), 64)
	fits := make([][]shapley.Fit, problems)
	for k := range fits {
		name, design := random.Uint64(), sample(shapley.NewSeed(0, strconv.Itoa(k)))
		var rewards []float64
		for _, c := range design.Coalitions() {
			rewards = append(rewards, p.reward(name, c.Set()))
		}
		fits[k] = design.Fits(rewards)
	}
	best := shapley.Best(fits)
	rows := make([][]float64, problems)
	for k := range rows {
		rows[k] = fits[k][best].Values
	}
	return rows
}

// falseOnce is the percentage of ordinary runs with any decision. They draw their problems from the rows, which
// have means of 0.
func (p population) falseOnce(rows [][]float64, problems, runs int) float64 {
	random, wrong := rand.New(rand.NewPCG(6, 6)), 0
	slacks := make([]result.Slack, len(p.truth))
	for range runs {
		columns, scale, limit := make([][]float64, len(p.truth)), 0.0, math.Inf(1)
		for range problems {
			for i, value := range rows[random.IntN(len(rows))] {
				columns[i] = append(columns[i], value)
				scale = max(scale, math.Abs(value))
			}
		}
		if p.bounded {
			scale, limit = 1, 1
		}
		if p.anyFalse(sequential.FixedSample(columns, nil, slacks, scale, limit)) {
			wrong++
		}
	}
	return percent(wrong, runs)
}

func percent(count, of int) float64 { return 100 * float64(count) / float64(of) }

// uselessPopulations have n players, or a recorded game's own number, with means of 0.
func uselessPopulations(tb testing.TB, n int) []population {
	all := []population{coinFlips("sparse", n, 0.1, 0.05), coinFlips("noisy", n, 1, 0.1), skewed(n)}
	for _, p := range recordedPopulations(tb) {
		all = append(all, p.useless(n))
	}
	return all
}

// Every figure is the percentage of 1,000 runs with any false decision.
func BenchmarkDecisionsFalseOnce(b *testing.B) {
	for _, n := range []int{2, 8, 25, shapley.MaxPlayers} {
		for _, p := range uselessPopulations(b, n) {
			if n == 2 && len(p.truth) > n {
				continue
			}
			b.Run(p.label(), func(b *testing.B) {
				rows := p.values(1500)
				centre := mean(rows)
				for _, row := range rows {
					floats.Sub(row, centre)
				}
				for _, problems := range []int{2, 5, 10, 17, 20, 50, 200} {
					b.ReportMetric(p.falseOnce(rows, problems, 1000), fmt.Sprintf("%%-of-%03d", problems))
				}
			})
		}
	}
}

// reportFalse reports the percentage of pooled runs that show a false decision at any look: with plenty of problems,
// with few, and with a cap.
func (p population) reportFalse(b *testing.B, runs int) {
	rate := func(problems, limit int) float64 {
		wrong := 0
		for seed := range int64(runs) {
			if p.pool(seed, problems, limit).everFalse {
				wrong++
			}
		}
		return percent(wrong, runs)
	}
	b.ReportMetric(rate(1319, 0), "%-of-1319")
	b.ReportMetric(rate(40, 0), "%-of-40")
	b.ReportMetric(rate(1319, 500), "%-capped")
	b.ReportMetric(float64(runs), "runs-each")
}

// runsFor spends about the same time on any number of players.
func runsFor(players int) int { return min(300, 5000/players) }

func BenchmarkDecisionsFalsePooled(b *testing.B) {
	for _, n := range []int{3, 8, 25, 72} {
		for _, p := range uselessPopulations(b, n) {
			if n == 3 && len(p.truth) > n {
				continue
			}
			b.Run(p.label(), func(b *testing.B) { p.reportFalse(b, runsFor(n)) })
		}
	}
}

// Here some players lie just beyond the margin, where it is easiest to call them negligible.
func BenchmarkDecisionsFalseNegligible(b *testing.B) {
	const margin, effect = 0.05, 0.0501
	all := []population{
		coinFlips("one", 8, 0.3, margin, effect),
		coinFlips("one", 25, 0.3, margin, effect),
		coinFlips("six", 8, 0.35, margin, effect, -effect, effect, -effect, effect, -effect),
		rareNeed(2, 1, effect, margin),
		rareNeed(8, 1, effect, margin),
		rareNeed(8, 8, effect, margin),
		rareNeed(25, 1, effect, margin),
	}
	for _, p := range append(recordedPopulations(b), sparseGames(500).population(true, 0)) {
		p.margin = floats.Norm(p.truth, math.Inf(1))
		all = append(all, p)
	}
	for _, p := range all {
		b.Run(p.label(), func(b *testing.B) { p.reportFalse(b, runsFor(len(p.truth))) })
	}
}

// reportCost reports the evaluations that settle a population, and the runs in which every player is settled rightly.
func (p population) reportCost(b *testing.B, problems, runs int) {
	var costs []float64
	right, held := 0, 0
	for seed := range int64(runs) {
		run := p.pool(seed, problems, 0)
		costs = append(costs, float64(run.Evaluations))
		if run.Stop == sequential.Settled && !run.everFalse {
			right++
		}
		for i, player := range run.Players {
			if truth := result.Float(p.truth[i]); player.Low <= truth && truth <= player.High {
				held++
			}
		}
	}
	slices.Sort(costs)
	b.ReportMetric(stat.Mean(costs, nil), "mean-evaluations")
	b.ReportMetric(stat.Quantile(0.5, stat.Empirical, costs, nil), "median-evaluations")
	b.ReportMetric(stat.Quantile(0.9, stat.Empirical, costs, nil), "p90-evaluations")
	b.ReportMetric(percent(right, runs), "%-all-right")
	b.ReportMetric(percent(held, runs*len(p.truth)), "%-intervals-held")
	b.ReportMetric(float64(runs), "runs")
}

func twoEffects(n int) population { return coinFlips("planted", n, 0.3, 0.05, 0.1, -0.1) }

func BenchmarkDecisionsCost(b *testing.B) {
	all := []population{
		twoEffects(25), twoEffects(8), twoEffects(72),
		coinFlips("all-respond", 25, 1, 0.05, 0.1, -0.1),
		coinFlips("half-the-margin", 25, 0.3, 0.05, 0.025, -0.025),
	}
	for _, p := range append(all, recordedPopulations(b)...) {
		b.Run(p.label(), func(b *testing.B) { p.reportCost(b, 1319, runsFor(len(p.truth))) })
	}
}

// A cap of 100 evaluations ends each run. One player alone decides a share of the problems.
func BenchmarkDecisionsEarly(b *testing.B) {
	const runs = 500
	for _, n := range []int{2, 3} {
		b.Run(fmt.Sprint("players=", n), func(b *testing.B) {
			for _, effect := range []float64{0.5, 0.65, 0.8} {
				found := 0
				for seed := range int64(runs) {
					if rareNeed(n, 1, effect, 0.2).pool(seed, 100, 100).Players[0].Decision == result.Helps {
						found++
					}
				}
				b.ReportMetric(percent(found, runs), fmt.Sprintf("%%-found-%.2f", effect))
			}
		})
	}
}

// Both errors fall in proportion to the evaluations, as long as there are new problems. So the ratio of the
// evaluations at equal error is that of the error times the evaluations.
func BenchmarkDecisionsAgainstAlgorithm1(b *testing.B) {
	for _, p := range append(recordedPopulations(b), twoEffects(25)) {
		b.Run(p.label(), func(b *testing.B) {
			const problems, runs = 500, 100
			random := rand.New(rand.NewPCG(7, 7))
			theirError, theirEvaluations := 0.0, 0.0
			for range problems {
				name := random.Uint64()
				values := algorithm1(len(p.truth), 1, random, func(c shapley.Coalition) float64 {
					theirEvaluations += 1.0 / problems
					return p.reward(name, c.Set())
				})
				theirError += squaredError(values, p.truth) / problems
			}

			p.margin = math.SmallestNonzeroFloat64 // so that nothing is negligible, and the cap ends the run
			ours := 0.0
			for seed := range int64(runs) {
				run := p.pool(seed, 1319, 2600)
				means := make([]float64, len(run.Players))
				for i, player := range run.Players {
					means[i] = player.Mean
				}
				ours += squaredError(means, p.truth) * float64(run.Evaluations) / runs
			}
			b.ReportMetric(theirError*theirEvaluations/ours, "algorithm1/pooled-evaluations")
		})
	}
}
