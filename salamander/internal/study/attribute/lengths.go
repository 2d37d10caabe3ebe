package attribute

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// lengths estimates accuracy by the number of players present, from the design's draws. The empty and the whole prompt
// each have a point, and the sizes between share at most seven.
func (s *pooled) lengths() []result.Length {
	const between = 7
	type point struct {
		right, weights                   []float64 // by problem
		parts, tokens, unfinished, total float64
		latest                           int // problem
	}
	n := len(s.parts)
	points, everyone := make([]point, between+2), shapley.Everyone(n)
	s.design.Draws(func(k int, set shapley.Set, weight float64) {
		o, known := s.table.outcomes[k][set.Xor(everyone)]
		if !known { // its problem failed later
			return
		}
		size, p := len(set.AppendTo(nil)), &points[0]
		if size == n {
			p = &points[between+1]
		} else if size > 0 {
			p = &points[1+(size-1)*between/(n-1)]
		}
		if p.weights == nil || p.latest != k {
			p.right, p.weights, p.latest = append(p.right, 0), append(p.weights, 0), k
		}
		p.right[len(p.right)-1] += weight * stats.OneIf(o.Correct)
		p.weights[len(p.weights)-1] += weight
		p.parts += weight * float64(size)
		p.tokens += weight * float64(o.PromptTokens)
		p.unfinished += weight * stats.OneIf(o.Unfinished())
		p.total += weight
	})
	return lists.Map(lists.Filter(points, func(p point) bool { return p.total > 0 }), func(p point) result.Length {
		e := stats.ClusteredProportion(p.right, p.weights).With(result.Slack{Above: p.unfinished / p.total}).Clip(0, 1)
		return result.Length{
			Parts: p.parts / p.total, PromptTokens: p.tokens / p.total,
			Accuracy: float64(e.Value), Interval: e.Interval, Problems: len(p.weights),
		}
	})
}
