package sequential

import (
	"math"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// withMeans is a look at players that have one standard error, on so many problems that t is normal.
func withMeans(standardError float64, means ...float64) interim {
	v := interim{problems: 1e6, scale: 1}
	for _, mean := range means {
		v.estimates = append(v.estimates, estimate{mean: mean, variance: standardError * standardError})
	}
	return v
}

func TestDecisionIsShownWhileItStands(t *testing.T) {
	type look struct {
		mean float64
		want string
	}
	for name, c := range map[string]struct {
		standardError float64
		z             float64 // the critical value of the first look
		looks         []look
	}{
		// The first tail is 0.8 · 0.025/2, and later ones need about 3.3 standard errors.
		"helps": {0.1, 2.3263, []look{
			{0.25, result.Helps}, {0.24, result.Helps}, {0.22, result.Open}, {-0.25, result.Open}, {0.24, result.Helps},
		}},
		"hurts": {0.1, 2.3263, []look{{-0.25, result.Hurts}, {-0.1, result.Open}, {-0.24, result.Hurts}}},
		// The first tail is 0.02/5.
		"negligible": {0.01, 2.6521, []look{
			{0, result.Negligible}, {0.023, result.Negligible}, {0.029, result.Open}, {-0.023, result.Negligible},
		}},
	} {
		m := newMonitor(1, 0.05)
		for k, l := range c.looks {
			m.look(withMeans(c.standardError, l.mean), true, false)
			checkIntervals(t, m.players, m.margin)
			p := m.players[0]
			if p.Decision != l.want || p.Mean != l.mean {
				t.Errorf("%s, look %d: got %+v, want %+v", name, k, p, l)
			}
			half := c.z * c.standardError
			if l.want != result.Open && (!near(p.Low, l.mean-half, 1e-4) || !near(p.High, l.mean+half, 1e-4)) {
				t.Errorf("%s, look %d: got %+v, want %g either way", name, k, p, half)
			}
		}
	}
}

func TestContradictedDecisionGivesWay(t *testing.T) {
	m := newMonitor(1, 0.05)
	for _, look := range []struct {
		mean, standardError float64
		want                string
	}{
		{0.5, 0.1, result.Helps},
		{0.1, 0.1, result.Open},
		{-0.1, 0.1, result.Open},
		{-0.5, 0.1, result.Hurts},
		{0, 0.01, result.Negligible},
		{0.1, 0.01, result.Helps},
	} {
		m.look(withMeans(look.standardError, look.mean), false, false)
		checkIntervals(t, m.players, m.margin)
		if m.players[0].Decision != look.want {
			t.Errorf("at %+v: got %+v", look, m.players[0])
		}
	}
}

func TestWithdrawnDecisionKeepsADesignGoing(t *testing.T) {
	m := newMonitor(1, 0.05)
	m.look(withMeans(0.1, 0.5), false, false)
	v := withMeans(0.1, 0.25)
	if !m.isFutile(v) {
		t.Error("more visits were wanted, though they would remove no noise")
	}
	v.estimates[0].noise = 0.9 * v.estimates[0].variance
	if m.isFutile(v) {
		t.Error("more visits were futile, though they could restore the decision")
	}
}

// At a final look, the critical values for 0.02 over 3, 2 and 1 are 2.475, 2.326 and 2.054.
func TestHolmStepsDown(t *testing.T) {
	const margin, standardError = 0.04, 0.01
	inside := func(z float64) float64 { return margin - z*standardError }
	for _, c := range []struct {
		means      []float64
		negligible int
	}{
		{[]float64{inside(2.1), inside(2.4), inside(2.5)}, 3},
		{[]float64{inside(2.0), inside(2.4), inside(2.5)}, 2},
		{[]float64{inside(2.1), inside(2.3), inside(2.5)}, 1},
		{[]float64{inside(2.4), inside(2.4), inside(2.4)}, 0},
		// A player that helps still takes its part, unless it lies clearly beyond the margin.
		{[]float64{inside(2.1), inside(-1), inside(-3)}, 0},
		{[]float64{inside(2.1), inside(-3), inside(-3)}, 1},
	} {
		m := newMonitor(len(c.means), margin)
		m.look(withMeans(standardError, c.means...), false, true)
		checkIntervals(t, m.players, margin)
		found := slices.DeleteFunc(decisions(m.players), func(d string) bool { return d != result.Negligible })
		if len(found) != c.negligible {
			t.Errorf("%v: got %v, want %d negligible", c.means, decisions(m.players), c.negligible)
		}
	}
}

func TestEarlyLookLeavesTheRestOfAlpha(t *testing.T) {
	m := newMonitor(5, 0.05)
	first, last := m.spendOnDirections(true, false), m.spendOnDirections(true, true)
	if math.Abs(first-0.002) > 1e-12 || math.Abs(last-0.0005) > 1e-12 {
		t.Errorf("the tails are %g and %g, want 0.002 and 0.0005", first, last)
	}
}
