// Package sequential says which players help, hurt or do not matter, with at most a 5% chance that any decision
// of a run is false. It does no I/O.
//
// [Once] decides from each problem's own Shapley values. A [Design] chooses evaluations across many problems,
// fits them together, and looks again and again until every player is settled. [Smallest], [Likely] and their
// kin say beforehand what a run can find, and what it will cost.
//
// A decision is about a player's mean Shapley value in the population that the problems come from.
package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// onceRisk is the chance of a false decision that a single look aims at. The rest of the 5% is kept in hand,
// for the approximations in its intervals and for runs that ended because their intervals were narrow.
const onceRisk = 0.035

// onceTail is the part of that for one sign of one player, by Bonferroni's correction.
func onceTail(players int) float64 { return onceRisk / float64(2*players) }

// A Decision is what a run has shown about a player.
type Decision string

// The decisions, and what each says of its interval.
const (
	Helps      Decision = "helps"      // it lies above 0
	Hurts      Decision = "hurts"      // it lies below 0
	Negligible Decision = "negligible" // it holds 0, and lies inside the margin
	Open       Decision = "open"       // anything else
)

// HasSign reports whether the player helps or hurts.
func (d Decision) HasSign() bool { return d == Helps || d == Hurts }

// A Player has a mean, a decision, and the interval that the decision rests on. The interval holds the mean.
// With fewer than two problems its ends are NaN, and with none the mean is too.
type Player struct {
	Mean, Low, High float64
	Decision        Decision
}

// Once decides from one look at each problem's values, given as a column for each player. No player is negligible.
// The scale is the size that one value can have. If the values are bounded, the intervals are cut at ±1.
//
// It also serves a run that ended when its intervals were narrow enough.
func Once(columns [][]float64, scale float64, bounded bool) []Player {
	if len(columns) == 0 {
		return nil
	}
	level := newLevel(onceTail(len(columns)), len(columns[0]))
	players := make([]Player, len(columns))
	for i, e := range estimateColumns(columns, scale) {
		players[i] = e.sign(level)
		if bounded {
			players[i] = players[i].Cut()
		}
	}
	return players
}

// estimateColumns estimates the mean of each column.
func estimateColumns(columns [][]float64, scale float64) []estimate {
	tallies := make([]tally, len(columns))
	for i, column := range columns {
		t := &tallies[i]
		t.mean = stat.Mean(column, nil)
		for _, value := range column {
			t.add(value, (value-t.mean)/float64(len(column)))
		}
	}
	return estimates(tallies, len(columns[0]), scale)
}

// Cut narrows the interval to the ±1 that rewards from 0 to 1 allow.
func (p Player) Cut() Player {
	p.Low = max(p.Low, min(-1, p.Mean))
	p.High = min(p.High, max(1, p.Mean))
	return p
}

// holding widens the interval to hold another.
func (p Player) holding(low, high float64) Player {
	p.Low = min(p.Low, low)
	p.High = max(p.High, high)
	return p
}

// allows reports whether a value agrees with the decision.
func (d Decision) allows(value, margin float64) bool {
	switch d {
	case Helps:
		return value > 0
	case Hurts:
		return value < 0
	case Negligible:
		return math.Abs(value) < margin
	}
	return true
}
