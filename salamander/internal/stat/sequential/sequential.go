// Package sequential says which players help, hurt or do not matter, with at most a 5% chance that any decision
// of a run is false. It does no I/O.
//
// [FixedSample] decides from each problem's own Shapley values. A [Design] chooses evaluations across many problems,
// fits them together, and looks again and again until every player is settled. [Smallest] and its variants give the
// minimum detectable effect of a run beforehand, and [Likely] its cost.
//
// A [Series] makes the same tests of one paired difference in accuracy.
//
// A decision is about a mean in the population that the problems come from.
// Related problems count as one. The 5% is a familywise error rate.
// It rests on approximate t intervals, and so is checked by simulation.
//
// A design is group sequential, with alpha spending over its looks (interim analyses). Each look makes two tests:
//
//   - Direction, whether a player helps or hurts, is a two-sided t test with Bonferroni's correction.
//   - Equivalence, whether it is negligible, is two one-sided tests (TOST) in Holm's step-down procedure.
//
// An alpha is a chance of error over all the looks. A tail is the nominal one-sided significance level of one test
// at one look. A player is settled while it is not open.
package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// fixedAlpha is the chance of a false decision that a single look aims at. The rest of the 5% is kept in hand,
// for the approximations in its intervals.
const fixedAlpha = 0.035

// unboundedAlpha takes its place where rewards have no bound. The scale then comes from the sample too,
// and 20 problems or fewer often miss a rare large value.
const unboundedAlpha = 0.015

// fixedTail is the part of that for one direction of one player, by Bonferroni's correction.
func fixedTail(players int) float64 { return fixedAlpha / float64(2*players) }

// FixedSample decides from one look at each problem's values, given as a column for each effect, with the slack that
// unknown outcomes leave its mean. It tests only directions, so no effect is negligible. The scale is how large
// one value can be, and the intervals are clipped at ±limit.
// The groups may be nil.
func FixedSample(
	columns [][]float64, groups stats.Groups, slacks []result.Slack, scale, limit float64,
) []result.Effect {
	if len(columns) == 0 {
		return nil
	}
	tail := fixedTail(len(columns))
	if math.IsInf(limit, 1) {
		tail *= unboundedAlpha / fixedAlpha
	}
	c := newCritical(tail, stats.Sample{Values: columns[0], Groups: groups}.Size())
	effects := make([]result.Effect, len(columns))
	for i, e := range estimateColumns(groups.PoolEach(columns), scale) {
		e.slack = slacks[i]
		effects[i] = clipped(e.direction(c), limit)
	}
	return effects
}

// estimateColumns estimates the mean of each column.
func estimateColumns(columns [][]float64, scale float64) []estimate {
	sums := make([]moments, len(columns))
	for i, column := range columns {
		m := &sums[i]
		m.mean = stat.Mean(column, nil)
		for _, value := range column {
			m.add(value, (value-m.mean)/float64(len(column)))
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
