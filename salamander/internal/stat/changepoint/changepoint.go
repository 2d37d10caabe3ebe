// Package changepoint finds the steps of a solution at which the chance of a right answer moves. It does no I/O.
//
// A solution of n steps has n+1 prefixes, and step i lies between prefixes i and i+1. [Goal.Next] says which
// to continue, by the posterior of a hidden Markov model. [Goal.Test] says what has been shown, by confidence
// sequences (anytime-valid intervals) with a weighted Bonferroni correction, which owe nothing to that model.
// So a model that fits badly costs rollouts, or misses a step, but makes no false claim.
package changepoint

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Goal says what to look for.
type Goal struct {
	Within float64 // the smallest change that matters
	Alpha  float64 // the familywise error rate: the chance that any claim about the solution is false
	Most   int     // rollouts of one prefix
	Even   bool    // every prefix gets the most
}

// Findings are what the rollouts have shown.
type Findings struct {
	Steps []result.Stretch
	// Stretches are runs of two or more steps, none of which was shown to help or hurt, with their net changes.
	Stretches []result.Stretch
}

// stepsShare is the part of the alpha that single steps get. Every longer stretch has an equal part of the rest.
const stepsShare = 0.7

func (g Goal) pair(counts []Count, from, to int) pair {
	steps := float64(len(counts) - 1)
	alpha := g.Alpha * stepsShare / steps
	if to-from > 1 {
		alpha = g.Alpha * (1 - stepsShare) / (steps * (steps - 1) / 2)
	}
	return pair{counts[from], counts[to], alpha}
}

func (g Goal) decision(p pair) string {
	switch differs := p.differs(); {
	case differs && p.change() > 0:
		return result.Helps
	case differs:
		return result.Hurts
	case p.staysWithin(g.Within):
		return result.Negligible
	}
	return result.Open
}

func (g Goal) change(counts []Count, s span) result.Stretch {
	p := g.pair(counts, s.from, s.to)
	low, high := p.interval()
	estimate := result.Interval{Low: result.Float(low), High: result.Float(high)}.Around(p.change())
	change := result.Change{Estimate: estimate, Decision: g.decision(p)}
	return result.Stretch{First: s.from + 1, Last: s.to, Change: change}
}

// Test decides on each step and stretch, given a count for each prefix. It may be called after any round.
func (g Goal) Test(counts []Count) Findings {
	var f Findings
	for i := range len(counts) - 1 {
		f.Steps = append(f.Steps, g.change(counts, span{i, i + 1}))
	}
	for _, s := range g.stretches(counts) {
		f.Stretches = append(f.Stretches, g.change(counts, s))
	}
	return f
}

// Smallest is about the smallest change at a step that the most rollouts can show. It is +Inf if none can be shown.
func (g Goal) Smallest(steps int) float64 {
	counts := make([]Count, steps+1)
	for wrong := g.Most / 2; wrong >= 0; wrong-- {
		counts[0], counts[1] = Count{Right: wrong, Rollouts: g.Most}, Count{Right: g.Most - wrong, Rollouts: g.Most}
		if p := g.pair(counts, 0, 1); p.differs() {
			return p.change()
		}
	}
	return math.Inf(1)
}

// A span is the steps between two prefixes.
type span struct{ from, to int }

func (s span) steps() int { return s.to - s.from }

// stretches divides up what lies between the steps that help or hurt.
func (g Goal) stretches(counts []Count) (found []span) {
	last := len(counts) - 1
	from := 0
	for i := range last {
		if g.pair(counts, i, i+1).differs() {
			found = g.divide(found, counts, span{from, i})
			from = i + 1
		}
	}
	return g.divide(found, counts, span{from, last})
}

// divide appends a span, cut round each part of it over which the chance was shown to move.
func (g Goal) divide(found []span, counts []Count, whole span) []span {
	if whole.steps() < 2 {
		return found
	}
	moves := func(s span) float64 {
		if p := g.pair(counts, s.from, s.to); p.differs() {
			return p.change()
		}
		return 0
	}
	part, size := narrowest(whole, moves)
	if size == 0 {
		return append(found, whole)
	}
	found = g.divide(found, counts, span{whole.from, part.from})
	found = append(found, part)
	return g.divide(found, counts, span{part.to, whole.to})
}

// narrowest returns the shortest part of a span that has most of the largest change in it, and that change's size.
func narrowest(whole span, change func(span) float64) (part span, largest float64) {
	const enoughShare = 0.8
	var records []span // each has a larger change than any that is shorter
	for steps := 2; steps <= whole.steps(); steps++ {
		before := largest
		for from := whole.from; from+steps <= whole.to; from++ {
			s := span{from, from + steps}
			if size := math.Abs(change(s)); size > largest {
				part, largest = s, size
			}
		}
		if largest > before {
			records = append(records, part)
		}
	}
	for _, s := range records {
		if math.Abs(change(s)) >= enoughShare*largest {
			return s, largest
		}
	}
	return whole, 0
}
