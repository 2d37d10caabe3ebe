package sequential

import (
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// With widens a player's interval by a slack, and withdraws a decision that the wider one does not bear out.
func (p Player) With(s stats.Slack, margin float64) Player {
	p.Low -= s.Below
	p.High += s.Above
	if !p.Decision.allows(p.Low, margin) || !p.Decision.allows(p.High, margin) {
		p.Decision = Open
	}
	return p
}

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
func (d *Design) allowForUnfinished(s survey, v view) (gain stats.Slack) {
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
			unknowns.Add(q.set.differing(d.full).Has, q.unfinished[1], weight)
			if q.set == (Set{}) {
				ends := stats.Slack{Below: stats.OneIf(q.unfinished[0]), Above: stats.OneIf(q.unfinished[1])}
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
func (j *judge) isBlocked(v view) bool {
	const enoughProblems = 30
	open := 0
	for i, e := range v.estimates {
		if j.players[i].Decision != Open {
			continue
		}
		open++
		move := math.Sqrt(e.variance) // that the mean may yet make
		mayHaveSign := e.mean+move > e.slack.Below || e.mean-move < -e.slack.Above
		mayBeSmall := e.mean-move+e.slack.Above < j.margin && e.mean+move-e.slack.Below > -j.margin &&
			e.slack.Below+e.slack.Above < 2*j.margin
		if mayHaveSign || mayBeSmall || v.problems < enoughProblems {
			return false
		}
	}
	return open > 0
}
