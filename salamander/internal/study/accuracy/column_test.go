package accuracy

import (
	"math"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// column has 100 verdicts, right from one place up to another.
func column(from, to int) Column {
	return lists.Map(lists.Indices(100), func(k int) Cell { return Cell{Verdict: reward.Verdict{Correct: from <= k && k < to}} })
}

func TestADifferenceAllowsForTheNumberOfComparisons(t *testing.T) {
	better, baseline := column(10, 62), column(0, 40) // 22 are won and 10 lost, so t is 2.16
	for comparisons, want := range map[int]string{1: result.Helps, 2: result.Open} {
		c := better.Against("better", baseline, comparisons)
		if c.Decision != want || math.Abs(c.Difference-0.12) > 1e-9 || c.Changed != 32 {
			t.Errorf("one of %d: %+v", comparisons, c)
		}
	}
}

func TestUnknownOutcomesWithdrawADecision(t *testing.T) {
	better, baseline := column(0, 70), column(0, 40)
	first, second := baseline.Baseline("baseline"), better.Against("better", baseline, 1)
	if second.Decision != result.Helps {
		t.Errorf("%+v", second)
	}
	if AllowForLeftOut(result.LeftOut{Share: 0.3}, &first, &second); second.Decision != result.Open || first.Decision != "" {
		t.Errorf("with problems left out: %+v and %+v", first, second)
	}
	for k := 40; k < 65; k++ {
		baseline[k].Truncated = true
	}
	if c := better.Against("better", baseline, 1); c.Decision != result.Open {
		t.Errorf("with replies cut off: %+v", c)
	}
}
