package planted

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
)

func TestEachSlipIsTheOnlyFalseCalculation(t *testing.T) {
	for k, s := range Slips {
		problem := s.Problem(k + 1)
		for _, text := range []string{s.Text(), problem.Solution} {
			sums, unchecked := arith.Sums(text)
			if steps := strings.Count(text, "\n"); len(sums) != steps || unchecked > 0 || steps != 4+k/4 {
				t.Fatalf("solution %d has %d steps and %d checked sums:\n%s", k+1, steps, len(sums), text)
			}
			for i, sum := range sums {
				if planted := text != problem.Solution && i+1 == s.Step; sum.Right == planted {
					t.Errorf("step %d of solution %d is right: %v\n%s", i+1, k+1, sum.Right, text)
				}
			}
		}
		if strings.HasSuffix(s.Text(), " "+problem.Answer+".") {
			t.Errorf("solution %d ends in the right answer", k+1)
		}
	}
}
