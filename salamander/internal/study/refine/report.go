package refine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// evidence returns the pick's edits, each with what the fit says of undoing it.
func (s *search) evidence(pick *candidate) []result.Edit {
	edits := s.edits(pick.edited)
	for _, i := range pick.edited {
		if at := slices.Index(edits, s.edit(i, pick.edited)); at >= 0 {
			worth := s.gain(pick.edited, s.toggle(pick.edited, i), 0.025)
			edits[at].Evidence = fmt.Sprintf("%s: the search put this edit at %s.", s.name(set{i}), worth.Points())
		}
	}
	return edits
}

// tried lists the frontier and the other prompts that were tried most.
func (c *course) tried(points []*candidate, pick *candidate) (tried []result.Tried) {
	const listed = 12
	problems := func(p *candidate) int { return len(lists.Filter(c.problems, p.sheet.Has)) }
	others := lists.Filter(c.candidates[1:], func(p *candidate) bool {
		return !slices.Contains(points, p) && problems(p) > 0
	})
	slices.SortStableFunc(others, func(a, b *candidate) int { return len(b.sheet.Verdicts) - len(a.sheet.Verdicts) })
	for i, p := range lists.First(slices.Concat(points, others), listed) {
		gain := c.gain(p.edited, nil, 0.025).Clip(-1, 1)
		t := result.Tried{Name: c.name(p.edited), Problems: problems(p), Gain: gain, Fate: "dropped"}
		if p == pick {
			t.Fate = "won"
		} else if i < len(points) {
			t.Fate = "frontier"
		}
		tried = append(tried, t)
	}
	return tried
}

// addFrontier measures the points and the original. Only the pick can be recommended, so its interval is a plain one.
func (r *Refinement) addFrontier(found *result.Refinement, c *course, points []*candidate, pick *candidate) {
	original := c.candidates[0]
	for _, p := range append(points, original) {
		problems, columns := c.answered(original.sheet, p.sheet)
		if len(problems) == 0 {
			continue
		}
		share := columns[1].Accuracy()
		point := result.Point{Name: c.name(p.edited), Problems: len(problems)}
		point.Accuracy, point.Interval = float64(share.Value), found.LeftOut.Widen(share.Interval, 0, 1)
		// Questions differ in length, so a point that had fewer problems is measured against the original.
		point.PromptTokens = c.tokens(p, problems) - c.tokens(original, problems) + c.tokens(original, c.HeldOut.Problems)
		switch p {
		case original:
			point.Demo, found.Before = found.Original, point.Measured
		case pick:
			point.Demo, point.Difference, found.After = found.Candidate, columns[1].Less(columns[0], 1), point.Measured
		default:
			point.Demo = c.handOver(p.edited, found.Original.Name+" edited")
			point.Difference = columns[1].Less(columns[0], len(points)-1)
		}
		if p != original {
			point.Difference.Interval = found.LeftOut.Widen(point.Difference.Interval, -1, 1)
		}
		if point.Prompt = point.Demo.Text; p == pick {
			found.Gain = point.Difference
		}
		found.Frontier = append(found.Frontier, point)
	}
	slices.SortStableFunc(found.Frontier, func(a, b result.Point) int {
		return cmp.Compare(a.PromptTokens, b.PromptTokens)
	})
}

// recommend decides by the pick's gain, and else says how many problems would.
func recommend(r *result.Refinement, before, after accuracy.Column) {
	r.Improved, r.Recommended = float64(r.Gain.Low) > -r.Margin(), r.Original
	if r.Improved {
		r.Recommended = r.Candidate
	}
	r.Prompt = r.Recommended.Text
	if ruledOut := float64(r.Gain.High) < -r.Margin(); r.Improved || ruledOut {
		return
	}
	room := max(0.01, math.Abs(float64(r.Gain.Value)+r.Margin())) // under a point is not worth finding
	// Two more changes keep the estimate from 0 where none was seen.
	discord := float64(after.Changed(before)+2) / float64(len(after))
	related := accuracy.Differences([]accuracy.Column{after}, []accuracy.Column{before}).DesignEffect()
	tens := math.Ceil(accuracy.ProblemsToDetect(room, discord*related) / 10)
	r.ProblemsNeeded = max(len(after)+1, 10*int(tens))
}
