package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func rankingSummary(r *result.Ranking) view.Summary {
	s := view.Summary{Scope: scope(r.Run, measuredOn(r.Design, r.Data, r.HeldOut))}
	s.Lines = []view.Line{
		{Label: claimLabel, Text: "It claims that demos with a higher pooled CoSP-0 make a model more accurate."},
		{Label: "By pooled CoSP-0", Text: orderWords(r.Demos)},
	}
	s.Lines = append(s.Lines, halvesLines(r.Halves, playersNoun(r.Design))...)
	s.Lines = append(s.Lines, gapLines(r.Needed, "the mean lead")...)
	s.Certainty = correctedNote
	return s
}

// orderWords lists the demos from the highest down. Of many, it has the first few and the last.
func orderWords(demos []result.RankedDemo) string {
	const most = 5
	var parts []string
	for i, d := range demos {
		if i < most-1 || i == len(demos)-1 {
			parts = append(parts, fmt.Sprintf("%s scores %g and is %.1f%% accurate", d.Name, d.PooledCoSP0, 100*d.Accuracy))
		} else if i == most-1 {
			parts = append(parts, "…")
		}
	}
	return strings.Join(parts, "; ") + "."
}

func rankingNext(r *result.Ranking) *view.Next {
	next := *r
	next.Run = withoutDefaults(r.Run)
	switch {
	case isUnfinished(r.Run):
		return finishRun(rankCommand(&next))
	case r.Demos[0].PooledCoSP0 == r.Demos[len(r.Demos)-1].PooledCoSP0:
		return &view.Next{Text: "To get an order, run this again with a higher --limit, or with other demos."}
	case r.Needed.Decided:
		return claimIsDecided()
	}
	have := heldOutSoFar(r.Design, r.HeldOut)
	heldOut, purpose := heldOutStep(r.Needed, have, othersIn(r.Data))
	if heldOut == 0 {
		return &view.Next{Text: purpose}
	}
	next.Design.HeldOut, next.Design.SameProblems = heldOut, false
	return nextRun(purpose, len(r.Demos)*(heldOut-have), r.Run, r.Recorded, rankCommand(&next))
}

func heldOutSoFar(d result.Design, heldOut result.Sample) int {
	if d.SameProblems {
		return 0
	}
	return heldOut.Used
}
