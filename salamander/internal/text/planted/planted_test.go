package planted

import (
	"fmt"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func TestEachShotHasOnePlayerAndEverySumIsTrue(t *testing.T) {
	for _, c := range Cases {
		d, err := prompt.Build("", c.Pairs(), prompt.DefaultLayout, prompt.Expressions)
		if err != nil || len(d.Players) != len(c.Shots) {
			t.Fatalf("%s has the players %q: %v", c.Name, d.PlayerTexts(), err)
		}
		for _, p := range append(c.Problems(), c.Fresh(40)...) {
			sums, _ := arith.Sums(p.Solution)
			if len(sums) != 1 || !sums[0].Right || fmt.Sprint(sums[0].True) != p.Answer {
				t.Errorf("%s, problem %s: %+v in %q", c.Name, p.ID, sums, p.Solution)
			}
		}
	}
}
