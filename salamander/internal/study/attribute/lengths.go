package attribute

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A drawn is an evaluation that the design drew.
type drawn struct {
	sequential.Draw
	reward.Outcome
	parts int
}

// lengths estimates accuracy by the number of players present, from the design's draws. The empty and the whole prompt
// each have a point, and the sizes between share at most seven.
func (s *pooled) lengths() []result.Length {
	const between = 7
	n := len(s.parts)
	points, everyone := make([][]drawn, between+2), shapley.Everyone(n)
	s.design.Draws(func(d sequential.Draw) {
		o, known := s.table.outcomes[d.Problem][d.Set.Xor(everyone)]
		if !known { // its problem failed later
			return
		}
		size, at := len(d.Set.AppendTo(nil)), 0
		if size == n {
			at = between + 1
		} else if size > 0 {
			at = 1 + (size-1)*between/(n-1)
		}
		points[at] = append(points[at], drawn{d, o, size})
	})
	return lists.Map(lists.Filter(points, func(p []drawn) bool { return p != nil }), lengthOf)
}

func lengthOf(draws []drawn) result.Length {
	var parts, tokens, unfinished, total float64
	problems := map[int]bool{}
	for _, d := range draws {
		parts += d.Weight * float64(d.parts)
		tokens += d.Weight * float64(d.PromptTokens)
		unfinished += d.Weight * stats.OneIf(d.Unfinished())
		total += d.Weight
		problems[d.Problem] = true
	}
	e := clusteredBy(draws, func(d drawn) [2]int { return [2]int{d.Group} })
	if draws[0].Block >= 0 { // the variance that blocks add is theirs, less that of what they share with a group
		blocks := clusteredBy(draws, func(d drawn) [2]int { return [2]int{d.Block} })
		both := clusteredBy(draws, func(d drawn) [2]int { return [2]int{d.Block, d.Group} })
		reach := func(groups, blocks, both result.Float) result.Float {
			square := func(end result.Float) float64 { return math.Pow(float64(end-e.Value), 2) }
			return result.Float(math.Sqrt(square(groups) + max(0, square(blocks)-square(both))))
		}
		e.Low, e.High = e.Value-reach(e.Low, blocks.Low, both.Low), e.Value+reach(e.High, blocks.High, both.High)
	}
	e = e.With(result.Slack{Above: unfinished / total}).Clip(0, 1)
	return result.Length{
		Parts: parts / total, PromptTokens: tokens / total,
		Accuracy: float64(e.Value), Interval: e.Interval, Problems: len(problems),
	}
}

// clusteredBy estimates the accuracy of draws that are alike within a cluster.
func clusteredBy(draws []drawn, cluster func(drawn) [2]int) result.Estimate {
	var right, weights []float64
	places := map[[2]int]int{}
	for _, d := range draws {
		at, seen := places[cluster(d)]
		if !seen {
			at, places[cluster(d)] = len(right), len(right)
			right, weights = append(right, 0), append(weights, 0)
		}
		right[at] += d.Weight * d.Score()
		weights[at] += d.Weight
	}
	return stats.ClusteredProportion(right, weights)
}
