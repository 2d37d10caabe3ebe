package refine

import (
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestHalvingKeepsAnEditWithEvidenceUnlessItIsClearlyBehind(t *testing.T) {
	var candidates []*Candidate
	var columns []accuracy.Column
	for place, c := range []struct {
		right  int
		backed bool
	}{{20, true}, {22, false}, {21, false}, {23, false}, {19, false}, {2, true}} {
		tried := &result.Tried{Gain: result.Estimate{Value: result.Float(c.right)}}
		candidates = append(candidates, &Candidate{proposal: proposal{backed: c.backed}, tried: tried, place: place})
		columns = append(columns, lists.Map(lists.Indices(40), func(k int) accuracy.Cell { return accuracy.Cell{Verdict: reward.Verdict{Correct: k < c.right}} }))
	}
	got := lists.Map(halve(candidates, columns), func(c *Candidate) int { return c.place })
	if want := []int{3, 1, 2, 0}; !slices.Equal(got, want) {
		t.Errorf("kept %v, want %v", got, want)
	}
}

func TestAnEditIsRecommendedOnlyIfItsLossIsRuledOut(t *testing.T) {
	column := func(right int) accuracy.Column {
		return lists.Map(lists.Indices(400), func(k int) accuracy.Cell { return accuracy.Cell{Verdict: reward.Verdict{Correct: k < right}} })
	}
	for _, c := range []struct {
		after          int
		maxLoss, share float64
		improved, open bool
	}{{240, 0, 0, true, false}, {202, 0, 0, false, true}, {160, 0, 0, false, false}, {198, 0.05, 0, true, false}, {240, 0, 0.3, false, true}} {
		r := &result.Refinement{MaxLoss: c.maxLoss, Original: &result.Demo{Text: "old"}, Candidate: &result.Demo{Text: "new"}}
		r.LeftOut.Share = c.share
		recommend(r, column(200), column(c.after))
		if r.Improved != c.improved || (r.Prompt == "new") != c.improved || (r.ProblemsNeeded > 400) != c.open {
			t.Errorf("%+v gives %q, by %+v, and needs %d", c, r.Prompt, r.Gain, r.ProblemsNeeded)
		}
	}
}
