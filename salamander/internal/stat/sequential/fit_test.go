package sequential

import (
	"testing"
)

// The leverages of a regression add up to its number of free slopes, which is the trace of its hat matrix.
func TestLeveragesAddUpToTheSlopes(t *testing.T) {
	for _, players := range []int{10, 40} {
		d := newDesign(t, players, 1000, 0.01, 1)
		coinFlips(1, 1, 0.2).answer(t, d, d.Round())
		d.closeRound()
		f := pooledFit{sampler: d.sampler, totals: d.totals(), slopes: make([]float64, players)}
		f.regress()
		sum := 0.0
		for _, p := range f.problems {
			for _, v := range p.visits {
				members, difference := v.set.AppendTo(nil), p.difference(&v)
				sum += 1 - f.weight(len(members))*f.residual(difference, members)/f.looResidual(difference, members)
			}
		}
		if want := float64(players - 1); !near(sum, want, want/10) {
			t.Errorf("%d players: the leverages add up to %g", players, sum)
		}
	}
}
