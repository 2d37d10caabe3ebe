package experiment

import (
	"math/rand/v2"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// gapOf returns two prompts whose verdicts differ so.
func gapOf(differences []float64) gap {
	rightAt := func(sign float64) []accuracy.Column {
		return []accuracy.Column{lists.Map(differences, func(d float64) accuracy.Cell { return accuracy.Cell{Verdict: reward.Verdict{Correct: d == sign}} })}
	}
	return gap{rightAt(1), rightAt(-1)}
}

// A user who follows the advice keeps the problems that left the claim open, and adds to them.
func TestGoingOnToTheStatedSizeDecides(t *testing.T) {
	const runs, discord = 400, 0.25
	random := rand.New(rand.NewPCG(5, 5))
	for _, pilot := range []int{24, 200, 700} {
		for _, gap := range []float64{0, worthwhile} {
			extend := func(x []float64, n int) []float64 {
				for len(x) < n {
					lot := random.Float64()
					x = append(x, 2*stats.OneIf(lot < (discord+gap)/2)-stats.OneIf(lot < discord))
				}
				return x
			}
			var stated, decided float64
			for range runs {
				x := extend(nil, pilot)
				if n := neededForGap(gapOf(x), 2, result.LeftOut{}); !n.Decided {
					stated++
					decided += stats.OneIf(neededForGap(gapOf(extend(x, n.HeldOut)), 2, result.LeftOut{}).Decided)
				}
			}
			t.Logf("from %d problems and a gap of %g, %.0f%% of %.0f runs decide", pilot, gap, 100*decided/stated, stated)
			if !(decided/stated >= 0.75) {
				t.Error("that is too few")
			}
		}
	}
}
