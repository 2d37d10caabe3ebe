package sequential

import (
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// cutOff runs a game that player 0 decides. On some problems, the replies without that player are cut off.
func cutOff(t *testing.T, players int, isCutOff func(problem int) bool) []Report {
	t.Helper()
	g := game(func(_ int, set shapley.Set) float64 { return one(set.Has(0)) })
	d := newDesign(t, players, 400, 0.1, 1)
	var reports []Report
	for d.report.Stop == "" {
		for _, r := range d.Round() {
			var unfinished []bool
			for _, set := range r.Sets {
				unfinished = append(unfinished, isCutOff(r.Problem) && set.Lacks(0))
			}
			d.MarkUnfinished(r.Problem, unfinished)
		}
		g.answer(t, d, d.Round())
		reports = append(reports, d.Look())
	}
	return reports
}

func TestUnfinishedRepliesWidenIntervals(t *testing.T) {
	whole := cutOff(t, 2, func(int) bool { return false })[0]
	cut := cutOff(t, 2, func(problem int) bool { return problem%4 == 0 })[0]
	if got, was := cut.Players[0], whole.Players[0]; got.Mean != was.Mean || !near(was.Low-got.Low, 0.25, 1e-9) {
		t.Errorf("with a quarter cut off, the player is %+v; with none, %+v", got, was)
	}
	if !near(whole.Gain.Low-cut.Gain.Low, 0.25, 1e-9) {
		t.Errorf("with a quarter cut off, the gain is %+v; with none, %+v", cut.Gain, whole.Gain)
	}
}

func TestUnfinishedRepliesCanEndADesign(t *testing.T) {
	for _, players := range []int{2, 6} {
		reports := cutOff(t, players, func(int) bool { return true })
		r := reports[len(reports)-1]
		checkIntervals(t, r.Players, 0.1)
		if r.Stop != Futile || r.Players[0].Decision != result.Open || r.Problems > 40 ||
			r.More != (result.Forecast{}) {
			t.Errorf("%d players: got %+v", players, r)
		}
	}
}
