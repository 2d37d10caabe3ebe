package sequential

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// sharing runs a game, and returns the share of its evaluations whose set an earlier one had.
func (g game) sharing(t *testing.T, d *Design) (share float64, evaluations int) {
	asked, sets := g.asked(t, d), map[shapley.Set]bool{}
	for e := range asked {
		sets[e.set] = true
	}
	return 1 - float64(len(sets))/float64(len(asked)), len(asked)
}

func TestProblemsShareTheirSets(t *testing.T) {
	share, evaluations := coinFlips(1, 0.6, 0.1).sharing(t, newDesign(t, 25, 1319, 0.05, 1))
	if forecast := SharedPrompts(25, 1319, evaluations); share < 0.88 || !near(share, forecast, 0.04) {
		t.Errorf("%.2f of %d evaluations share a set, and %.2f were forecast", share, evaluations, forecast)
	}
}

// ofSetsAlone is the same on every problem, and far from additive. A second problem tells nothing new of a set.
func ofSetsAlone(_ int, set shapley.Set) float64 { return one(hash(word(set, 0)) < 0.5) }

func TestBlocksShrinkWhereProblemsRepeatEachOther(t *testing.T) {
	d := newDesign(t, 25, 1319, 0.1, 1)
	game(ofSetsAlone).run(t, d)
	if len(d.blocks) < d.visits*9/10 {
		t.Errorf("%d visits had %d sets", d.visits, len(d.blocks))
	}
}

// errorsHold fails unless the variances that a fit states are about those of its means, after so many visits.
func errorsHold(t *testing.T, visits int, start func(seed int64) (game, *Design)) {
	t.Helper()
	var stated float64
	const runs = 60
	means := make([][]float64, 12)
	for seed := range int64(runs) {
		g, d := start(seed)
		for d.visits < visits {
			g.answer(t, d, d.Round())
			d.closeRound() // with no look, blocks never shrink
			d.drawRound()
		}
		for i, e := range d.fit(d.totals()) {
			means[i], stated = append(means[i], e.mean), stated+e.variance/runs/float64(len(means))
		}
	}
	variances := lists.Map(means, func(m []float64) float64 { return stat.Variance(m, nil) })
	if ratio := stated / stat.Mean(variances, nil); ratio < 0.85 || ratio > 1.35 {
		t.Errorf("the stated variance is %.2f times the true one", ratio)
	}
}

func TestVariancesAllowForWhatABlockShares(t *testing.T) {
	errorsHold(t, 1000, func(seed int64) (game, *Design) { return ofSetsAlone, newDesign(t, 12, 300, 0.1, seed) })
}

// wordings has 60 questions in 25 wordings each. One player, or none, decides each question, for better or worse.
func wordings(t *testing.T, players int, margin float64, seed int64) (game, *Design) {
	groups := lists.Map(lists.Indices(1500), func(k int) int { return k % 60 })
	d := newDesign(t, players, len(groups), margin, seed)
	d.Group(groups)
	return func(problem int, set shapley.Set) float64 {
		question := uint64(groups[problem])
		player := int(hash(uint64(seed), question) * float64(players))
		return one(set.Has(player) == (hash(question, uint64(seed), 1) < 0.5))
	}, d
}

func TestVariancesAllowForWhatAGroupShares(t *testing.T) {
	errorsHold(t, 1000, func(seed int64) (game, *Design) { return wordings(t, 12, 0.1, seed) })
}

func TestRelatedProblemsGiveNoFalseSigns(t *testing.T) {
	const runs = 40
	for _, players := range []int{2, 6} {
		wrong, evaluations := 0.0, 0
		for seed := range int64(runs) {
			g, d := wordings(t, players, 0.05, seed)
			r := g.last(t, d)
			wrong += one(slices.ContainsFunc(r.Players, result.Effect.HasSign))
			evaluations += r.Evaluations / runs
		}
		if wrong > math.Ceil(0.05*runs) || evaluations > 6000 {
			t.Errorf("%d players: %g of %d runs had a sign, after %d evaluations", players, wrong, runs, evaluations)
		}
	}
}

// Only the prompt with player 0 alone does badly, which gives that player a value at the margin.
func TestASetOfOnePlayerIsNotMissed(t *testing.T) {
	const players, margin, runs = 16, 0.05, 20
	wrong := 0.0
	for seed := range int64(runs) {
		g := func(problem int, set shapley.Set) float64 {
			return one(hash(uint64(seed), uint64(problem), word(set, 0)) < 0.97-players*margin*one(set == shapley.SetOf(0)))
		}
		wrong += one(game(g).last(t, newDesign(t, players, 1000, margin, seed)).Players[0].Decision == result.Negligible)
	}
	if wrong > 1 {
		t.Errorf("it was negligible in %g of %d runs", wrong, runs)
	}
}
