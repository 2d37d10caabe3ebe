package shapley

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// With every coalition evaluated, the slack is just what the worst outcomes of the unknown rewards do to a value.
func TestSlackIsTheWorstCase(t *testing.T) {
	const n = 5
	random := rand.New(rand.NewPCG(1, 2))
	unknown := make([]bool, 1<<n)
	unknowns := NewUnknowns(n)
	for c := range unknown {
		unknown[c] = random.IntN(3) == 0
		unknowns.Add(Coalition(c).Has, unknown[c], 1)
	}
	for i, slack := range unknowns.Slack() {
		value := func(rightIfPresent bool) float64 {
			rewards := make([]float64, 1<<n)
			for c := range rewards {
				rewards[c] = stats.OneIf(unknown[c] && Coalition(c).Has(i) == rightIfPresent)
			}
			return Exact(n).Fits(rewards)[0].Values[i]
		}
		if math.Abs(slack.Above-value(true)) > 1e-9 || math.Abs(slack.Below+value(false)) > 1e-9 || slack.Above == 0 {
			t.Errorf("player %d has %+v, and lies from %v to %v", i, slack, value(false), value(true))
		}
	}
}
