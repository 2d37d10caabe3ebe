package changepoint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var usual = Goal{Within: 0.25, Alpha: 0.05, Most: 400}

// simulate runs a search on prefixes with these chances.
func simulate(g Goal, chances []float64, random *rand.Rand) (counts []Count, spent int) {
	counts = make([]Count, len(chances))
	for more := g.Next(counts); more != nil; more = g.Next(counts) {
		for i, n := range more {
			for range n {
				if random.Float64() < chances[i] {
					counts[i].Right++
				}
			}
			counts[i].Rollouts += n
			spent += n
		}
	}
	return counts, spent
}

func flat(prefixes int, chance float64) []float64 { return slices.Repeat([]float64{chance}, prefixes) }

func signed(changes []result.Stretch) []result.Stretch {
	return slices.DeleteFunc(slices.Clone(changes), func(c result.Stretch) bool { return !c.HasSign() })
}

func TestIntervalsAgainstAGrid(t *testing.T) {
	for _, p := range []pair{
		{Count{Right: 8, Rollouts: 8}, Count{Right: 0, Rollouts: 8}, 0.01},
		{Count{Right: 30, Rollouts: 40}, Count{Right: 9, Rollouts: 55}, 0.001},
		{Count{Right: 0, Rollouts: 3}, Count{Right: 0, Rollouts: 200}, 0.05},
		{Count{Right: 50, Rollouts: 50}, Count{Right: 50, Rollouts: 50}, 0.01},
	} {
		const cells = 500
		least, most := 1.0, -1.0
		for i := range cells + 1 {
			for j := range cells + 1 {
				a, b := float64(i)/cells, float64(j)/cells
				if !p.rejects(p.before.logLikelihood(a) + p.after.logLikelihood(b)) {
					least, most = min(least, b-a), max(most, b-a)
				}
			}
		}
		low, high := p.interval()
		if !(math.Abs(low-least) < 0.004 && math.Abs(high-most) < 0.004) || p.differs() != (least > 0 || most < 0) {
			t.Errorf("%v: %v to %v, but the grid has %v to %v", p, low, high, least, most)
		}
	}
}

// The mixture is the Krichevsky–Trofimov estimator, whose first probabilities are 1/2, 3/4 and 1/6.
func TestMixture(t *testing.T) {
	if got := math.Exp(Count{Right: 2, Rollouts: 3}.logMixture()); math.Abs(got-1.0/16) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

// Looking after every rollout, and stopping at the first difference, is the worst that a search can do.
func TestOptionalStoppingKeepsAlpha(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const runs, alpha = 2000, 0.2
	misled := 0
	for range runs {
		p := pair{alpha: alpha}
		for n := 0; n < 300 && !p.differs(); n++ {
			c := &p.before
			if n%3 > 0 {
				c = &p.after
			}
			c.Rollouts++
			c.Right += random.IntN(2)
		}
		if p.differs() {
			misled++
		}
	}
	if share := float64(misled) / runs; share > alpha || share < alpha/20 {
		t.Errorf("%v of the runs found a difference", share)
	}
}

func TestAlphasAddUp(t *testing.T) {
	counts, sum := make([]Count, 8), 0.0
	for to := range counts {
		for from := range to {
			sum += usual.pair(counts, from, to).alpha
		}
	}
	if math.Abs(sum-usual.Alpha) > 1e-12 {
		t.Errorf("the alphas add up to %v", sum)
	}
}

func TestSearchNamesTheStepsThatMatter(t *testing.T) {
	for name, chances := range map[string][]float64{
		"a fall and a rise": slices.Concat(flat(20, 0.8), flat(15, 0.25), flat(26, 0.8)),
		"the first step":    slices.Concat(flat(1, 0.2), flat(40, 0.7)),
		"the last step":     slices.Concat(flat(40, 0.7), flat(1, 0.2)),
		"neighbours":        slices.Concat(flat(5, 1), flat(1, 0.5), flat(5, 0)),
		"one step":          {0.9, 0},
		"none":              flat(30, 0.5),
	} {
		random := rand.New(rand.NewPCG(2, 2))
		const runs = 30
		exact, total := 0, 0
		for range runs {
			counts, spent := simulate(usual, chances, random)
			total += spent
			if !slices.ContainsFunc(usual.Test(counts).Steps, func(c result.Stretch) bool {
				change := chances[c.Last] - chances[c.First-1]
				return change > 0 != (c.Decision == result.Helps) || change < 0 != (c.Decision == result.Hurts)
			}) {
				exact++
			}
		}
		likely := usual.Likely(len(chances) - 1)
		if exact < runs*9/10 || total/runs > 2*likely || total/runs < likely/3 {
			t.Errorf("%s: %d of %d runs were right, in %d rollouts each; the forecast is %d",
				name, exact, runs, total/runs, likely)
		}
	}
}

func TestAGradualRiseIsAStretch(t *testing.T) {
	chances := flat(10, 0.1)
	for i := range 20 {
		chances = append(chances, 0.1+0.04*float64(i))
	}
	chances = append(chances, flat(10, 0.9)...)
	counts, spent := simulate(usual, chances, rand.New(rand.NewPCG(3, 3)))
	found := usual.Test(counts)
	rises := signed(found.Stretches)
	if len(signed(found.Steps)) > 0 || len(rises) == 0 || spent > usual.Bound(len(chances)-1) {
		t.Fatalf("after %d rollouts: %v, %v", spent, signed(found.Steps), found.Stretches)
	}
	for _, s := range found.Stretches {
		if net := result.Float(chances[s.Last] - chances[s.First-1]); net < s.Low || net > s.High {
			t.Errorf("%v misses %v", s, net)
		}
	}
}

func TestStepsAndStretchesAreDecided(t *testing.T) {
	counts := []Count{{300, 400, 0}, {300, 400, 0}, {}, {1, 2, 0}, {40, 400, 0}, {380, 400, 0}, {2, 3, 0}, {3, 3, 0}}
	found := usual.Test(counts)
	var decisions []string
	for _, c := range found.Steps {
		decisions = append(decisions, c.Decision)
	}
	if want := []string{"negligible", "open", "open", "open", "helps", "open", "open"}; !slices.Equal(decisions, want) {
		t.Errorf("got %v", decisions)
	}
	if len(found.Stretches) != 2 || !found.Steps[1].Value.IsNaN() {
		t.Fatalf("got %v", found)
	}
	fall, rest := found.Stretches[0], found.Stretches[1]
	if fall.First != 2 || fall.Last != 4 || fall.Decision != result.Hurts || fall.Value != -0.65 ||
		rest.First != 6 || rest.Last != 7 || rest.Decision != result.Open {
		t.Errorf("got %v", found.Stretches)
	}
}

// An interval reaches as far as it would if the unfinished rollouts of either prefix had been right.
func TestUnfinishedRolloutsWidenIntervals(t *testing.T) {
	step := func(before, after Count) result.Stretch { return usual.Test([]Count{before, after}).Steps[0] }
	for _, c := range []struct {
		before, after Count
		want          string
	}{
		{Count{100, 400, 20}, Count{300, 400, 40}, result.Helps},
		{Count{100, 400, 200}, Count{300, 400, 0}, result.Open},
		{Count{300, 400, 0}, Count{100, 400, 200}, result.Open},
		{Count{300, 400, 100}, Count{100, 400, 0}, result.Hurts},
		{Count{200, 400, 10}, Count{200, 400, 10}, result.Negligible},
		{Count{200, 400, 0}, Count{200, 400, 100}, result.Open},
	} {
		low := step(Count{c.before.Right + c.before.Unfinished, 400, 0}, Count{c.after.Right, 400, 0}).Low
		high := step(Count{c.before.Right, 400, 0}, Count{c.after.Right + c.after.Unfinished, 400, 0}).High
		if got := step(c.before, c.after); got.Decision != c.want || got.Low != low || got.High != high {
			t.Errorf("%+v: got %+v, want %v to %v", c, got, low, high)
		}
	}
}

func TestLimitsOnRollouts(t *testing.T) {
	chances := []float64{0.5, 0.75, 0.5, 0.75}
	for _, g := range []Goal{
		{0.25, 0.05, 1, false}, {0.25, 0.05, 20, false}, {0.25, 0.05, 1, true}, {0.25, 0.05, 50, true},
	} {
		if _, spent := simulate(g, flat(60, 0.5), rand.New(rand.NewPCG(4, 4))); spent > g.Bound(59) {
			t.Errorf("%v takes %d rollouts, above its bound", g, spent)
		}
		counts, _ := simulate(g, chances, rand.New(rand.NewPCG(4, 4)))
		for _, c := range counts {
			if c.Rollouts > g.Most || g.Even && c.Rollouts != g.Most {
				t.Errorf("%v gives %v", g, counts)
			}
		}
	}
}

func TestPosteriorSurvivesCertainty(t *testing.T) {
	g := Goal{Within: 0.02, Alpha: 0.05, Most: 1e6}
	smooth := g.Smooth([]Count{{1e5, 1e5, 0}, {0, 1e5, 0}, {}, {0, 1e5, 0}})
	if !(smooth[0] > 0.99 && smooth[1] < 0.01 && smooth[2] < 0.1 && smooth[3] < 0.01) {
		t.Errorf("got %v", smooth)
	}
}
