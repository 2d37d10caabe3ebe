package experiment

import (
	"math/rand/v2"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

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
				if n := neededForGaps([][]float64{x}, 2); !n.Decided {
					stated++
					decided += stats.OneIf(neededForGaps([][]float64{extend(x, n.HeldOut)}, 2).Decided)
				}
			}
			t.Logf("from %d problems and a gap of %g, %.0f%% of %.0f runs decide", pilot, gap, 100*decided/stated, stated)
			if !(decided/stated >= 0.75) {
				t.Error("that is too few")
			}
		}
	}
}
