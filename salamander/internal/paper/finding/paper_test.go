package finding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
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

func TestARunThatRulesOutAnEffectIsNotUndecided(t *testing.T) {
	gap := stats.Estimate{Value: 0.005, Low: -0.024, High: 0.034}
	for want, f := range map[string]fmt.Stringer{
		"a gap of 5 points is ruled out":  Perturbation{AlterationGap: gap, Excluded: 0.05},
		"a lead of 5 points is ruled out": Ranking{Gaps: []stats.Estimate{gap}, Excluded: 0.05},
		"as strong as +0.71 is ruled out": Correlation{Pearson: correlation.Coefficient{Estimate: gap}, Excluded: 0.71},
	} {
		if got := f.String(); !strings.Contains(got, want) || strings.Contains(got, "undecided") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
