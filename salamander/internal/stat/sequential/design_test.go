package sequential

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A game gives the reward of a set on the problem at an index.
type game func(problem int, set shapley.Set) float64

func hash(words ...uint64) float64 {
	state := uint64(1)
	for _, word := range words {
		state = rand.NewPCG(state, word).Uint64()
	}
	return float64(state>>11) / (1 << 53)
}

// word returns the k-th 64 players of a set as bits, with the first as the lowest.
func word(set shapley.Set, k int) uint64 {
	var w uint64
	for i := 8 * k; i < min(len(set), 8*k+8); i++ {
		w |= uint64(bits.Reverse8(set[i])) << (8 * (i % 8))
	}
	return w
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// coinFlips has a share of problems that flip a coin for each set, which the first players tilt.
func coinFlips(seed int64, respond float64, effects ...float64) game {
	return func(problem int, set shapley.Set) float64 {
		if hash(uint64(seed), uint64(problem)) >= respond {
			return 0
		}
		chance := 0.5
		for i, effect := range effects {
			chance += effect / respond * (one(set.Has(i)) - 0.5)
		}
		return one(hash(uint64(seed), uint64(problem), word(set, 0), word(set, 1)) < chance)
	}
}

func additive(values ...float64) game {
	return func(_ int, set shapley.Set) float64 {
		sum := 0.25
		for i, value := range values {
			sum += value * one(set.Has(i))
		}
		return sum
	}
}

func newDesign(t *testing.T, players, problems int, margin float64, seed int64) *Design {
	t.Helper()
	ids := make([]string, problems)
	for k := range ids {
		ids[k] = strconv.Itoa(k)
	}
	d, err := NewDesign(players, ids, margin, seed, true)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (g game) answer(t *testing.T, d *Design, requests []Request) {
	t.Helper()
	for _, r := range requests {
		var rewards []float64
		for _, set := range r.Sets {
			rewards = append(rewards, g(r.Problem, set))
		}
		if err := d.Add(r.Problem, rewards); err != nil {
			t.Fatal(err)
		}
	}
}

// run returns the report of every look.
func (g game) run(t *testing.T, d *Design) []Report {
	t.Helper()
	var reports []Report
	for {
		g.answer(t, d, d.Round())
		r := d.Look()
		checkIntervals(t, r.Players, d.monitor.margin)
		reports = append(reports, r)
		if r.Stop != "" {
			return reports
		}
	}
}

func (g game) last(t *testing.T, d *Design) Report {
	t.Helper()
	reports := g.run(t, d)
	return reports[len(reports)-1]
}

func TestAdditiveGameIsSettledExactly(t *testing.T) {
	for _, players := range []int{1, 2, 3, 4, 9, 70} {
		values := make([]float64, players)
		want := slices.Repeat([]string{result.Negligible}, players)
		values[0], want[0] = -0.2, result.Hurts
		values[players-1], want[players-1] = 0.3, result.Helps
		g, d := additive(values...), newDesign(t, players, 1000, 0.05, 1)
		r := g.last(t, d)
		if r.Stop != Settled || !slices.Equal(decisions(r.Players), want) || r.More != (result.Forecast{}) {
			t.Fatalf("%d players: got %+v", players, r)
		}
		for i, p := range r.Players {
			if !near(p.Mean, values[i], 1e-9) {
				t.Errorf("%d players: player %d has %g, not %g", players, i, p.Mean, values[i])
			}
		}
		full := g(0, d.full)
		if !near(r.Empty, 0.25, 1e-9) || !near(r.Full, full, 1e-9) || !near(r.Gain.Value, full-0.25, 1e-9) {
			t.Errorf("%d players: the ends are %g and %g, with the gain %+v", players, r.Empty, r.Full, r.Gain)
		}
		if len(d.Round()) > 0 || !reflect.DeepEqual(d.Look(), r) {
			t.Errorf("%d players: the design went on after its end", players)
		}
	}
}

// The game is far from additive, and often does not respond, so that visits are skipped.
func TestMeansAreUnbiased(t *testing.T) {
	const players, problems, runs = 6, 20, 400
	g := func(problem int, set shapley.Set) float64 {
		needed := uint64(problem*37+5) % 64
		return one(word(set, 0)&needed == needed)
	}
	want := make([]float64, players)
	for problem := range problems {
		var table []float64
		for set := range shapley.Coalition(1 << players) {
			table = append(table, g(problem, set.Set()))
		}
		for i, value := range shapley.Exact(players).Fits(table)[0].Values {
			want[i] += value / problems
		}
	}
	means := make([][]float64, players)
	for seed := range int64(runs) {
		d := newDesign(t, players, problems, 1e-6, seed)
		for d.visits < 8*problems {
			game(g).answer(t, d, d.Round())
			d.closeRound()
			d.drawRound()
		}
		for i, e := range d.fit(d.totals()) {
			means[i] = append(means[i], e.mean)
		}
	}
	for i := range means {
		mean, deviation := stat.MeanStdDev(means[i], nil)
		if !near(mean, want[i], 4*deviation/math.Sqrt(runs)) {
			t.Errorf("player %d averages %g, not %g", i, mean, want[i])
		}
	}
}

func TestSkippedVisitsLeaveNoBias(t *testing.T) {
	// Player 0 counts only in company, so most problems look silent at first.
	g := func(_ int, set shapley.Set) float64 { return one(len(set.AppendTo(nil)) == 4 && set.Has(0)) }
	skipped, sum := 0, 0.0
	const runs = 20
	for seed := range int64(runs) {
		d := newDesign(t, 8, 300, 1e-6, seed)
		for d.visits < 8*300 {
			game(g).answer(t, d, d.Round())
			d.closeRound()
			d.drawRound()
		}
		s := d.totals()
		skipped += s.visits - s.evaluations/2
		sum += d.fit(s)[0].mean
	}
	if !near(sum/runs, 0.125, 0.01) || skipped < runs*300 {
		t.Errorf("the mean is %g, not 0.125, with %d visits skipped", sum/runs, skipped)
	}
}

func TestDesignIsRarelyFalse(t *testing.T) {
	const runs, margin = 100, 0.2
	for _, players := range []int{3, 8} {
		wrong := 0
		for seed := range int64(runs) {
			r := coinFlips(seed, 0.4, margin).last(t, newDesign(t, players, 300, margin, seed))
			got := decisions(r.Players)
			if got[0] == result.Negligible || slices.Contains(got, result.Hurts) ||
				slices.Contains(got[1:], result.Helps) {
				wrong++
			}
		}
		if wrong > runs/20 {
			t.Errorf("%d players: %d of %d runs had a false decision", players, wrong, runs)
		}
	}
}

// A decision may be withdrawn for some looks, but here none gives way to another.
func TestPlantedEffectsAreSettled(t *testing.T) {
	reports := coinFlips(1, 0.3, 0.1, -0.1).run(t, newDesign(t, 25, 1319, 0.05, 1))
	want := append([]string{result.Helps, result.Hurts}, slices.Repeat([]string{result.Negligible}, 23)...)
	for k, r := range reports {
		for i, p := range r.Players {
			if p.Decision != result.Open && p.Decision != want[i] {
				t.Errorf("look %d: player %d is %+v", k, i, p)
			}
		}
	}
	if r := reports[len(reports)-1]; !slices.Equal(decisions(r.Players), want) || r.Evaluations > 13_000 {
		t.Errorf("got %+v", r)
	}
}

// The effects lie where decisions are often withdrawn. Running a game checks each of its reports.
func TestEveryIntervalAgreesWithItsDecision(t *testing.T) {
	withdrawn := map[string]int{}
	for _, players := range []int{3, 6} {
		for seed := range int64(15) {
			d := newDesign(t, players, 200, 0.12, seed)
			d.bounded = seed%2 == 0
			reports := coinFlips(seed, 0.8, 0.12, -0.12, 0.06).run(t, d)
			for k, r := range reports[1:] {
				for i, before := range reports[k].Players {
					if r.Players[i].Decision == result.Open {
						withdrawn[before.Decision]++
					}
				}
			}
		}
	}
	if min(withdrawn[result.Helps], withdrawn[result.Hurts], withdrawn[result.Negligible]) == 0 {
		t.Errorf("some kind of decision was never withdrawn: %v", withdrawn)
	}
}

// The first twelve problems show a large effect, and the rest have none.
func TestEarlyDecisionIsNotKeptAgainstTheData(t *testing.T) {
	g := func(problem int, set shapley.Set) float64 {
		return one(problem < 12 && set.Has(0) || problem >= 12 && set.Has(0) == (problem%2 == 0))
	}
	reports := game(g).run(t, newDesign(t, 2, 300, 0.01, 1))
	first, last := reports[0].Players[0], reports[len(reports)-1].Players[0]
	if first.Decision != result.Helps || last.Decision != result.Open || !near(last.Mean, 0.04, 1e-9) {
		t.Errorf("the first look has %+v, and the last %+v", first, last)
	}
}

func TestEnumeratedDesignDecidesEarly(t *testing.T) {
	g := func(problem int, set shapley.Set) float64 { return one(problem%12 < 7 && set.Has(1)) }
	r := game(g).run(t, newDesign(t, 3, 300, 0.2, 1))[0]
	if r.Evaluations != 96 || !slices.Equal(decisions(r.Players), []string{result.Open, result.Helps, result.Open}) {
		t.Errorf("got %+v", r)
	}
}

type evaluation struct {
	problem int
	set     shapley.Set
}

// asked runs a game, and fails if any evaluation is asked for twice.
func (g game) asked(t *testing.T, d *Design) map[evaluation]bool {
	asked := map[evaluation]bool{}
	r := game(func(problem int, set shapley.Set) float64 {
		if asked[evaluation{problem, set}] {
			t.Fatalf("problem %d was asked twice for %v", problem, set.AppendTo(nil))
		}
		asked[evaluation{problem, set}] = true
		return g(problem, set)
	}).last(t, d)
	if r.Evaluations != len(asked) || len(asked) > MostEvaluations(d.n, d.problems) {
		t.Errorf("%d evaluations were asked for, and %d reported", len(asked), r.Evaluations)
	}
	return asked
}

func TestRunsNest(t *testing.T) {
	g := coinFlips(1, 0.5, 0.2)
	narrow := g.asked(t, newDesign(t, 6, 200, 0.06, 7))
	wide := g.asked(t, newDesign(t, 6, 200, 0.2, 7))
	for e := range wide {
		if !narrow[e] {
			t.Fatalf("only the wider margin evaluated %+v", e)
		}
	}
	if len(wide) >= len(narrow) {
		t.Errorf("the wider margin took %d evaluations, and the narrower %d", len(wide), len(narrow))
	}
}

func TestDrawsDependOnSeedAndID(t *testing.T) {
	first := func(seed int64, index int, ids ...string) []shapley.Set {
		d, err := NewDesign(40, ids, 0.1, seed, true)
		if err != nil {
			t.Fatal(err)
		}
		return d.Round()[index].Sets[:40]
	}
	sets := first(1, 0, "a", "b")
	if !slices.Equal(sets, first(1, 2, "c", "d", "a")) {
		t.Error("a problem's first sets depend on the other problems")
	}
	if slices.Equal(sets, first(2, 0, "a", "b")) || slices.Equal(sets, first(1, 1, "a", "b")) {
		t.Error("another seed or problem has the same sets")
	}
}

// Stored replies are of use only while a design asks for the same sets, given the same rewards.
func TestDrawsNeverChange(t *testing.T) {
	for players, want := range map[int]uint32{3: 0xf8c56b5a, 8: 0xc537629f, 70: 0xa4cf6eea} {
		g, d, digest := coinFlips(1, 0.5, 0.2), newDesign(t, players, 50, 1e-6, 7), crc32.NewIEEE()
		for range 12 {
			for _, r := range d.Round() {
				for _, set := range r.Sets {
					fmt.Fprintln(digest, r.Problem, set.AppendTo(nil))
				}
			}
			g.answer(t, d, d.Round())
			d.closeRound()
			d.drawRound()
		}
		if got := digest.Sum32(); got != want {
			t.Errorf("%d players: the digest of the sets is %#x, want %#x", players, got, want)
		}
	}
}

func TestOrderOfRewardsDoesNotMatter(t *testing.T) {
	g := coinFlips(2, 0.5, 0.2)
	d := newDesign(t, 7, 60, 0.15, 3)
	for _, want := range g.run(t, newDesign(t, 7, 60, 0.15, 3)) {
		requests := d.Round()
		slices.Reverse(requests)
		g.answer(t, d, requests)
		if got := d.Look(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestCutRoundKeepsItsFinishedStart(t *testing.T) {
	g := coinFlips(3, 1, 0.9)
	cut := func(finished int, alsoLast bool) Report {
		d := newDesign(t, 25, 200, 0.1, 1)
		requests := d.Round()
		g.answer(t, d, requests[:finished])
		if alsoLast {
			g.answer(t, d, requests[len(requests)-1:])
		}
		return d.Look()
	}
	r := cut(80, false)
	checkIntervals(t, r.Players, 0.1)
	if r.Stop != Cut || r.Problems != 80 || r.Players[0].Decision != result.Helps || r.More.Evaluations <= 0 {
		t.Errorf("got %+v", r)
	}
	if !reflect.DeepEqual(r, cut(80, true)) {
		t.Error("a problem that finished out of turn counted")
	}
	for finished := range 2 {
		r := cut(finished, true)
		if r.Stop != Cut || r.Problems != finished || r.Players[0].Decision != result.Open ||
			!r.Players[0].Low.IsNaN() {
			t.Errorf("%d problems: got %+v", finished, r)
		}
	}
}

func TestDroppedProblemIsLeftOutWhole(t *testing.T) {
	// The two games differ only on the problem that is dropped, in the first round that visits it again.
	run := func(sign float64) Report {
		g := game(func(problem int, set shapley.Set) float64 {
			if problem == 3 {
				return 0.5 + sign*hash(word(set, 0))/2
			}
			return coinFlips(4, 1, 0.3)(problem, set)
		})
		d := newDesign(t, 10, 40, 0.01, 1)
		for d.visits <= d.problems || d.awaiting[3] == nil {
			g.answer(t, d, d.Round())
			d.Look()
		}
		if err := d.Drop(3); err != nil {
			t.Fatal(err)
		}
		return g.last(t, d)
	}
	r, other := run(1), run(-1)
	if r.Problems != 39 || r.Evaluations != other.Evaluations || r.Players[0].Mean != other.Players[0].Mean {
		t.Errorf("got %+v, and %+v", r, other)
	}
}

func TestAllProblemsDropped(t *testing.T) {
	for _, players := range []int{2, 5} {
		d := newDesign(t, players, 4, 0.1, 1)
		for _, request := range d.Round() {
			if err := d.Drop(request.Problem); err != nil {
				t.Fatal(err)
			}
		}
		if r := d.Look(); r.Stop != Futile || r.Problems != 0 || r.Players[0].Decision != result.Open {
			t.Errorf("%d players: got %+v", players, r)
		}
	}
}

func TestSilentProblemsShowNothingUntilTheyAreMany(t *testing.T) {
	for _, bounded := range []bool{true, false} {
		for _, players := range []int{2, 8} {
			d := newDesign(t, players, 50, 0.05, 1)
			d.bounded = bounded
			r := additive().last(t, d)
			if r.Stop != Futile || r.Responded != 0 || slices.Contains(decisions(r.Players), result.Negligible) {
				t.Fatalf("%d players: got %+v", players, r)
			}
			if r.Evaluations > 400 || r.More.Problems <= 50 {
				t.Fatalf("%d players: after %d evaluations, the forecast is %+v", players, r.Evaluations, r.More)
			}
			d = newDesign(t, players, r.More.Problems, 0.05, 1)
			d.bounded = bounded
			if r := additive().last(t, d); r.Stop != Settled {
				t.Errorf("%d players, with the problems forecast: got %+v", players, r)
			}
		}
	}
}

func TestProblemsThatDisagreeAreFutile(t *testing.T) {
	g := func(problem int, set shapley.Set) float64 { return one(set.Has(0) == (problem%2 == 0)) }
	d := newDesign(t, 8, 100, 0.2, 1)
	r := game(g).last(t, d)
	if r.Stop != Futile || r.Players[0].Decision != result.Open || r.More.Problems <= 100 || d.visits > d.lastLook()/2 {
		t.Errorf("after %d visits: got %+v", d.visits, r)
	}
}

func TestContrasts(t *testing.T) {
	g, d := additive(0.3, -0.2, 0, 0, 0), newDesign(t, 5, 200, 0.1, 1)
	g.run(t, d)
	for player, want := range []float64{0.3, -0.2} {
		c := d.Contrasts()[player]
		if !c.With.Has(player) || c.With.Xor(c.Without) != shapley.SetOf(player) {
			t.Errorf("player %d: got %+v", player, c)
		}
		if c.RewardWith != g(c.Problem, c.With) || !near(c.RewardWith-c.RewardWithout, want, 1e-9) {
			t.Errorf("player %d: got %+v", player, c)
		}
	}
	silent := newDesign(t, 5, 20, 0.1, 1)
	additive().run(t, silent)
	if c := silent.Contrasts()[0]; c != nil {
		t.Errorf("a game that never responds has %+v", c)
	}
}

func TestBadInput(t *testing.T) {
	ids := []string{"a", "b"}
	for _, c := range []struct {
		players int
		ids     []string
		margin  float64
	}{{0, ids, 0.1}, {MaxPlayers + 1, ids, 0.1}, {4, nil, 0.1}, {4, ids, 0}, {4, ids, math.NaN()}} {
		if _, err := NewDesign(c.players, c.ids, c.margin, 1, true); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
	d := newDesign(t, 1, 5, 0.1, 1)
	if err := d.Add(0, []float64{0, 1}); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"rewards given twice":  d.Add(0, []float64{0, 1}),
		"too few rewards":      d.Add(1, []float64{0}),
		"a NaN":                d.Add(1, []float64{0, math.NaN()}),
		"an unknown problem":   d.Add(9, []float64{0, 1}),
		"a drop after rewards": d.Drop(0),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
