package sequential

import (
	"testing"
)

// The leverages of a regression add up to its number of slopes, which is the trace of its hat matrix.
func TestLeveragesAddUpToTheSlopes(t *testing.T) {
	for _, players := range []int{10, 40} {
		d := newDesign(t, players, 1000, 0.01, 1)
		for range 10 {
			coinFlips(1, 1, 0.2).answer(t, d, d.Round())
			d.Look()
		}
		f := newFit(d.sampler, d.totals(), d.blocks)
		f.regress()
		sum, influence := 0.0, make([]float64, players)
		for _, b := range f.blocks {
			sum += float64(len(b.observations)) * f.setInfluence(influence, b.set.AppendTo(nil), f.influenceOfEmpty())
		}
		if !near(sum, float64(players), 1e-6) {
			t.Errorf("%d players: the leverages add up to %g", players, sum)
		}
	}
}
