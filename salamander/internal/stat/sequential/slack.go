package sequential

import (
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// MarkUnfinished says which replies to a request's sets were cut off, in their order. It goes before [Design.Add].
func (d *Design) MarkUnfinished(problem int, unfinished []bool) {
	a := d.awaiting[problem]
	if a == nil || len(unfinished) != 2*len(a.pairs[a.known:]) { // Add reports that
		return
	}
	for i := range a.pairs[a.known:] {
		a.pairs[a.known+i].unfinished = [2]bool(unfinished[2*i:])
	}
}

// allowForUnfinished gives each estimate the slack that replies which were cut off leave it, and returns the gain's.
func (d *Design) allowForUnfinished(s totals, v interim) (gain result.Slack) {
	hasAny := func(p *problem) bool {
		return slices.ContainsFunc(p.pairs, func(q pair) bool { return q.unfinished != [2]bool{} })
	}
	if !slices.ContainsFunc(s.problems, hasAny) {
		return gain
	}
	unknowns := shapley.NewUnknowns(d.n)
	for _, p := range s.problems {
		weight := 1 / float64(len(p.pairs))
		for _, q := range p.pairs {
			unknowns.Add(q.set.Has, q.unfinished[0], weight)
			unknowns.Add(q.set.Xor(d.full).Has, q.unfinished[1], weight)
			if q.set == "" {
				ends := result.Slack{Below: stats.OneIf(q.unfinished[0]), Above: stats.OneIf(q.unfinished[1])}
				gain = gain.Plus(ends.Times(1 / float64(len(s.gains))))
			}
		}
	}
	for i, slack := range unknowns.Slack() {
		v.estimates[i].slack = slack.Scaled(d.bounded, v.scale)
	}
	return gain.Scaled(d.bounded, v.scale)
}

// isBlocked reports whether their slack alone keeps all the open players open, so that more evaluations are wasted.
func (m *monitor) isBlocked(v interim) bool {
	const enoughProblems = 30
	open := 0
	for i, e := range v.estimates {
		if m.players[i].Decision != result.Open {
			continue
		}
		open++
		move := math.Sqrt(e.variance) // that the mean may yet make
		mayHaveDirection := e.mean+move > e.slack.Below || e.mean-move < -e.slack.Above
		mayBeNegligible := e.mean-move+e.slack.Above < m.margin && e.mean+move-e.slack.Below > -m.margin &&
			e.slack.Below+e.slack.Above < 2*m.margin
		if mayHaveDirection || mayBeNegligible || v.problems < enoughProblems {
			return false
		}
	}
	return open > 0
}
