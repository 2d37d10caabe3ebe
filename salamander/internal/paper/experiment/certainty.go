package experiment

import (
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// worthwhile is the difference in accuracy that a size is for, since the paper's text gives none.
const worthwhile = 0.05

// A series is one quantity, by the problem's id.
type series map[string]float64

// shared returns each series on those of a sample's problems that all of them have, and the groups of those.
func shared(all []series, s sample.Sample) ([][]float64, stats.Groups) {
	problems := lists.Filter(s.Problems, func(p sample.Problem) bool {
		return !slices.ContainsFunc(all, func(one series) bool {
			_, has := one[p.ID]
			return !has
		})
	})
	slices.SortFunc(problems, func(a, b sample.Problem) int { return strings.Compare(a.ID, b.ID) })
	return lists.Map(all, func(one series) []float64 {
		return lists.Map(problems, func(p sample.Problem) float64 { return one[p.ID] })
	}), sample.Groups(problems)
}

// halvesOf is the split-half agreement of some players' values.
func halvesOf(values []series, s sample.Sample) result.Agreement {
	columns, groups := shared(values, s)
	return groups.Halves("values", columns).Agreement
}

// valueSeries has a series for each player.
func valueSeries(rows []result.ProblemValues) []series {
	all := make([]series, len(rows[0].Values))
	for i := range all {
		all[i] = series{}
		for _, r := range rows {
			all[i][r.ID] = r.Values[i]
		}
	}
	return all
}

// A gap is the mean accuracy of some prompts less that of as many others.
type gap struct{ more, less []accuracy.Column }

// Reasons why a run can neither decide nor tell what would.
const (
	manyLeftOut = "many problems could not be evaluated"
	cutOff      = "the replies that were cut off could go either way"
)

// neededForGap is the number of problems that decides a gap. Each problem costs so many prompts.
func neededForGap(g gap, prompts int, leftOut result.LeftOut) result.Needed {
	isOpen := func(e result.Estimate) bool { return !e.Above() && !(e.High < worthwhile) }
	d := accuracy.Differences(g.more, g.less)
	n := result.Needed{Effect: worthwhile}
	switch {
	case leftOut.IsMany():
		n.Unknown = manyLeftOut
	case !isOpen(accuracy.Gap(g.more, g.less, 1)):
		n.Decided = true
	case !isOpen(d.Mean(1)): // if the replies that were cut off are wrong
		n.Unknown = cutOff
	case d.Size() < stats.FewestToForecast:
		n.Unknown = "so few problems do not show how often the prompts disagree"
	default:
		have := len(d.Values)
		n.HeldOut = beyond(have, stats.UnitsToDecide(d.Groups.Pool(d.Values), worthwhile)*have/d.Groups.Count())
		n.Evaluations = prompts * (n.HeldOut - have)
	}
	return n
}

// beyond is the size to go on to. A run that is near the size that should decide, and has not, is one of the unlucky.
// At twice that size an interval is too short to hold both the effect and 0.
func beyond(have, size int) int {
	if 2*have < size {
		return size
	}
	return 2 * max(have, size)
}

// neededForCell is the number of demos that decides whether CoSP-0 follows their true accuracy at r, or not at all.
func neededForCell(
	c result.GridCell, accuracies stats.SplitHalf, evaluations int, sameProblems bool, r float64,
) result.Needed {
	n := result.Needed{Effect: r}
	found := c.Metrics[0].Pearson
	n.Decided = found.Above() || found.Below()
	if r <= 0 {
		n.Unknown = "the paper itself finds no positive correlation here"
		return n
	}
	n.FewestDemos = stats.PairsToDecide(r)
	switch {
	case sameProblems:
		n.Decided = false
		n.Unknown = "accuracy is from the problems that gave the values"
	case n.Decided:
	case accuracies.Correlation.IsNaN():
		n.Unknown = "it has too few demos or problems, or accuracies that do not vary"
	case !accuracies.Clear:
		n.Unknown = "the demos' accuracies may differ by noise alone"
	default:
		seen := r * math.Sqrt(accuracies.Reliability()) // noise draws a correlation towards 0
		if n.Decided = float64(found.High) < seen; !n.Decided {
			have := len(c.Demos)
			n.Demos = beyond(have, stats.PairsToDecide(seen))
			n.Evaluations = (n.Demos - have) * evaluations / have
		}
	}
	return n
}
