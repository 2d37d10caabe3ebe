// Package sequential says which players help, hurt or do not matter, with at most a 5% chance that any decision
// of a run is false. It does no I/O.
//
// [FixedSample] decides from each problem's own Shapley values. A [Design] chooses evaluations across many problems,
// fits them together, and looks again and again until every player is settled. [Smallest], [Likely] and their
// kin say beforehand what a run can find, and what it will cost.
//
// A decision is about a player's mean Shapley value in the population that the problems come from.
package sequential

import (
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// fixedAlpha is the chance of a false decision that a single look aims at. The rest of the 5% is kept in hand,
// for the approximations in its intervals.
const fixedAlpha = 0.035

// fixedTail is the part of that for one sign of one player, by Bonferroni's correction.
func fixedTail(players int) float64 { return fixedAlpha / float64(2*players) }

// FixedSample decides from one look at each problem's values, given as a column for each effect, with the slack that
// unknown outcomes leave its mean. No effect is negligible. The scale is the size that one value can have,
// and the intervals are cut at ±limit.
func FixedSample(columns [][]float64, slacks []result.Slack, scale, limit float64) []result.Effect {
	if len(columns) == 0 {
		return nil
	}
	level := newLevel(fixedTail(len(columns)), len(columns[0]))
	effects := make([]result.Effect, len(columns))
	for i, e := range estimateColumns(columns, scale) {
		e.slack = slacks[i]
		effects[i] = clipped(e.direction(level), limit)
	}
	return effects
}

// estimateColumns estimates the mean of each column.
func estimateColumns(columns [][]float64, scale float64) []estimate {
	sums := make([]moments, len(columns))
	for i, column := range columns {
		t := &sums[i]
		t.mean = stat.Mean(column, nil)
		for _, value := range column {
			t.add(value, (value-t.mean)/float64(len(column)))
		}
	}
	return estimates(sums, len(columns[0]), scale)
}

// clipped cuts an effect's interval at ±limit.
func clipped(e result.Effect, limit float64) result.Effect {
	e.Interval = e.Estimate().Clip(-limit, limit).Interval
	return e
}

// holding widens an effect's interval to hold another.
func holding(e result.Effect, other result.Interval) result.Effect {
	e.Low, e.High = min(e.Low, other.Low), max(e.High, other.High)
	return e
}

func width(e result.Effect) float64 { return float64(e.High - e.Low) }
