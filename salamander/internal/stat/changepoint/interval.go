package changepoint

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A Count is the rollouts of one prefix, and those of them that ended in a right answer.
type Count struct {
	Right, Rollouts int
	Unfinished      int // were cut off by a cap, and might have been right
}

// atBest takes the unfinished rollouts to be right.
func (c Count) atBest() Count { return Count{Right: c.Right + c.Unfinished, Rollouts: c.Rollouts} }

// Share is the part of the rollouts that were right. It is NaN if there are none.
func (c Count) Share() float64 { return float64(c.Right) / float64(c.Rollouts) }

func (c Count) wrong() int { return c.Rollouts - c.Right }

// logLikelihood is that of the rollouts, if the chance of a right answer is p.
func (c Count) logLikelihood(p float64) float64 {
	sum := 0.0
	if c.Right > 0 {
		sum += float64(c.Right) * math.Log(p)
	}
	if c.wrong() > 0 {
		sum += float64(c.wrong()) * math.Log1p(-p)
	}
	return sum
}

// logMixture is the log of the marginal likelihood under Jeffreys' prior, Beta(½, ½).
func (c Count) logMixture() float64 {
	return mathext.Lbeta(float64(c.Right)+0.5, float64(c.wrong())+0.5) - math.Log(math.Pi)
}

// A pair is two prefixes, and the alpha of the confidence sequence for the change between them
// (Robbins' method of mixtures, 1970).
//
// At the true chances, the mixture's likelihood divided by theirs is a martingale with a mean of 1, whichever prefix
// is continued next. By Ville's inequality it reaches 1/alpha at any time with a probability of at most alpha. So a
// change is ruled out while that ratio is so high for every two chances that differ by it, and the search may look
// and stop as it likes.
type pair struct {
	before, after Count
	alpha         float64
}

// change is NaN unless both have rollouts.
func (p pair) change() float64 { return p.after.Share() - p.before.Share() }

// rejects reports whether chances with this log-likelihood are ruled out.
func (p pair) rejects(logLikelihood float64) bool {
	return p.before.logMixture()+p.after.logMixture()-logLikelihood >= -math.Log(p.alpha)
}

// extremes are the pair with its unfinished rollouts taken so as to give the smallest change, and the largest.
func (p pair) extremes() (least, most pair) {
	return pair{p.before.atBest(), p.after, p.alpha}, pair{p.before, p.after.atBest(), p.alpha}
}

// differs reports whether the chance moves, however the unfinished rollouts would have ended.
func (p pair) differs() bool {
	least, most := p.extremes()
	return least.change() > 0 && least.rulesOutZero() || most.change() < 0 && most.rulesOutZero()
}

// staysWithin reports whether it moves by less than a margin, likewise.
func (p pair) staysWithin(margin float64) bool {
	least, most := p.extremes()
	return -margin < least.change() && most.change() < margin && most.rulesOut(margin) && least.rulesOut(-margin)
}

// rulesOutZero is rulesOut for a change of 0, which needs no search.
func (p pair) rulesOutZero() bool {
	if p.before.Rollouts == 0 || p.after.Rollouts == 0 {
		return false
	}
	both := Count{Right: p.before.Right + p.after.Right, Rollouts: p.before.Rollouts + p.after.Rollouts}
	return p.rejects(both.logLikelihood(both.Share()))
}

// rulesOut tests a change by its profile likelihood: that of the likeliest two chances that differ by it.
func (p pair) rulesOut(change float64) bool {
	// The log-likelihood is concave in the first chance, so it is highest where its slope turns.
	slope := func(c Count, chance float64) float64 { return float64(c.Right)/chance - float64(c.wrong())/(1-chance) }
	rises := func(first float64) bool { return slope(p.before, first)+slope(p.after, first+change) > 0 }
	best := boundary(max(0, -change), min(1, 1-change), rises)
	return p.rejects(p.before.logLikelihood(best) + p.after.logLikelihood(best+change))
}

// interval holds every change that is not ruled out.
func (p pair) interval() (low, high float64) {
	if math.IsNaN(p.change()) {
		return -1, 1
	}
	least, most := p.extremes()
	return least.bound(-1), most.bound(1)
}

// bound is the end of the interval that lies towards an extreme.
func (p pair) bound(extreme float64) float64 {
	if p.change() == extreme {
		return extreme
	}
	return boundary(p.change(), extreme, func(change float64) bool { return !p.rulesOut(change) })
}

// boundary finds by bisection where a condition that holds at from stops holding, on the way to to.
func boundary(from, to float64, holds func(float64) bool) float64 {
	for range 24 {
		middle := (from + to) / 2
		if holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}
