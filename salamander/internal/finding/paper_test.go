package finding

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

func TestARankingClaimsNoMoreThanItShows(t *testing.T) {
	ahead := stats.Estimate{Value: 0.2, Low: 0.1, High: 0.3}
	open := stats.Estimate{Value: 0.1, Low: -0.1, High: 0.3}
	behind := stats.Estimate{Value: -0.2, Low: -0.3, High: -0.1}
	for want, r := range map[string]Ranking{
		"Accuracy follows CoSP, as the paper claims. ":          {Gaps: []stats.Estimate{ahead, ahead}},
		"Accuracy follows CoSP, as the paper claims, but that ": {Gaps: []stats.Estimate{ahead}, Noisy: true},
		"Accuracy leans towards the order of CoSP. ":            {Gaps: []stats.Estimate{ahead, open}},
		"Whether accuracy follows CoSP is undecided":            {Gaps: []stats.Estimate{open}, Noisy: true},
		"Accuracy does not always follow CoSP":                  {Gaps: []stats.Estimate{ahead, behind}},
	} {
		if got := r.String(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}
