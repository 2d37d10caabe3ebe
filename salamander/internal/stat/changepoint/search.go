package changepoint

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

const (
	// The search ends when it expects no more than this many steps that matter to be still unfound.
	unfound = 0.07
	// Any prefix may be the only one in a dip, so each gets this many at first.
	// The ends have one neighbour, and get more.
	firstRollouts, firstRolloutsAtEnds = 3, 8
	// A round has at least this many rollouts, to keep a server busy.
	smallestRound = 16
)

// enough is the number of rollouts at both ends of a step that nearly always shows a change of the margin there.
func (g Goal) enough() int { return int(math.Ceil(25 / (g.Within * g.Within))) }

// UsualMost is the default for Most. For a margin of 0.25 it is 400 in a search, and 100 if every prefix gets it.
func (g Goal) UsualMost() int {
	if g.Even {
		return (g.enough() + 3) / 4
	}
	return g.enough()
}

// Bound is the most rollouts that a solution gets. A search costs no more than even resampling does as a rule,
// but a short solution has room for two steps to be measured in full.
func (g Goal) Bound(steps int) int {
	all := g.Most * (steps + 1)
	if g.Even {
		return all
	}
	return min(all, max(g.enough()*(steps+1)/4, 4*g.enough()))
}

// Likely is about how many rollouts a solution takes, if one or two steps matter. The formula is fitted to simulations.
func (g Goal) Likely(steps int) int {
	if g.Even {
		return g.Bound(steps)
	}
	n := float64(steps)
	searching := float64(g.enough()) * n / (n + 20)
	return min(g.Bound(steps), firstRollouts*steps+int(searching))
}

// Next returns how many more rollouts each prefix should get, or nil if the search is over.
// It depends on the counts alone, so a run that is repeated asks for the same ones.
func (g Goal) Next(counts []Count) []int {
	spent := 0
	for _, c := range counts {
		spent += c.Rollouts
	}
	left := g.Bound(len(counts)-1) - spent
	switch {
	case left <= 0:
		return nil
	case g.Even:
		return g.doubled(counts)
	case spent == 0:
		return g.firstRound(len(counts))
	}
	return g.allocate(min(left, max(smallestRound, spent/12)), counts, g.needs(counts))
}

// doubled raises all prefixes together, so that a run which is stopped has looked everywhere.
func (g Goal) doubled(counts []Count) []int {
	more := make([]int, len(counts))
	for i, c := range counts {
		more[i] = min(g.Most-c.Rollouts, max(firstRollouts, c.Rollouts))
	}
	return more
}

func (g Goal) firstRound(prefixes int) []int {
	more := slices.Repeat([]int{min(g.Most, firstRollouts)}, prefixes)
	more[0] = min(g.Most, firstRolloutsAtEnds)
	more[prefixes-1] = more[0]
	return more
}

// needs says how much each prefix needs more rollouts. All are 0 when the search is over.
func (g Goal) needs(counts []Count) []float64 {
	belief := g.posterior(counts)
	needs := make([]float64, len(counts))
	expected := 0.0
	for i, moves := range belief.moves {
		if g.canSettle(counts, span{i, i + 1}) {
			expected += moves
			needs[i] += moves
			needs[i+1] += moves
		}
	}
	if expected > unfound {
		return needs
	}

	// No one step is left, but the chance may still drift over several.
	clear(needs)
	drift := func(s span) float64 { return belief.chance[s.to] - belief.chance[s.from] }
	for _, s := range g.stretches(counts) {
		if g.pair(counts, s.from, s.to).differs() {
			continue
		}
		if part, size := narrowest(s, drift); size >= g.Within && g.canSettle(counts, part) {
			needs[part.from], needs[part.to] = 1, 1
		}
	}
	return needs
}

// canSettle reports whether a span is open, and may have more rollouts.
func (g Goal) canSettle(counts []Count, s span) bool {
	p := g.pair(counts, s.from, s.to)
	return min(p.before.Rollouts, p.after.Rollouts) < g.Most && g.decision(p) == result.Open
}

// allocate gives out rollouts one by one, each to the prefix that has the fewest for its need.
func (g Goal) allocate(rollouts int, counts []Count, needs []float64) []int {
	more := make([]int, len(counts))
	priority := func(i int) float64 {
		has := counts[i].Rollouts + more[i]
		if has >= g.Most {
			return 0
		}
		return needs[i] / float64(has+1)
	}
	priorities := make([]float64, len(counts))
	for i := range priorities {
		priorities[i] = priority(i)
	}
	if floats.Max(priorities) == 0 {
		return nil
	}
	for ; rollouts > 0 && floats.Max(priorities) > 0; rollouts-- {
		i := floats.MaxIdx(priorities)
		more[i]++
		priorities[i] = priority(i)
	}
	return more
}
