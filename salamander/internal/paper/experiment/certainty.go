package experiment

import (
	"maps"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// Needed is the size that would decide a claim of the paper. salamander.Needed explains the fields.
type Needed struct {
	Effect      float64
	Decided     bool
	HeldOut     int
	Demos       int
	FewestDemos int
	Evaluations int
	Unknown     string
}

// worthwhile is the difference in accuracy that a size is for, since the paper's text gives none.
const worthwhile = 0.05

// A series is one quantity, by the problem's id.
type series map[string]float64

// shared returns each series on the problems that all of them have.
func shared(all []series) [][]float64 {
	columns := make([][]float64, len(all))
	for _, id := range slices.Sorted(maps.Keys(all[0])) {
		lacks := func(s series) bool {
			_, has := s[id]
			return !has
		}
		if slices.ContainsFunc(all, lacks) {
			continue
		}
		for i, s := range all {
			columns[i] = append(columns[i], s[id])
		}
	}
	return columns
}

// valueSeries has a series for each player.
func valueSeries(rows []attribution.Row) []series {
	all := make([]series, len(rows[0].Values))
	for i := range all {
		all[i] = series{}
		for _, r := range rows {
			all[i][r.ID] = r.Values[i]
		}
	}
	return all
}

// differences is, by problem, the mean accuracy of some prompts less that of as many others.
func differences(more, less []accuracy.Column) []float64 {
	gaps := make([]float64, len(more[0]))
	for k := range gaps {
		for i := range more {
			gaps[k] += stats.OneIf(more[i][k].Correct) - stats.OneIf(less[i][k].Correct)
		}
		gaps[k] /= float64(len(more))
	}
	return gaps
}

// neededForGaps is the number of problems that decides each of some gaps, given as differences by problem.
// Each problem costs so many prompts.
func neededForGaps(gaps [][]float64, prompts int) Needed {
	n := Needed{Effect: worthwhile}
	have := len(gaps[0])
	open := lists.Filter(gaps, func(gap []float64) bool {
		e := stats.Mean(gap, 1)
		return !e.Above() && !(e.High < worthwhile)
	})
	switch {
	case len(open) == 0:
		n.Decided = true
	case have < stats.FewestToForecast:
		n.Unknown = "so few problems do not show how often the prompts disagree"
	default:
		sizes := lists.Map(open, func(gap []float64) int { return stats.UnitsToDecide(gap, worthwhile) })
		n.HeldOut = beyond(have, slices.Max(sizes))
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

// Needed is the number of demos that decides whether CoSP-0 follows their true accuracy at r, or not at all.
func (c Cell) Needed(r float64) Needed {
	n := Needed{Effect: r}
	found := correlation.CoSP0.Pearson(c.Points)
	n.Decided = found.Above() || found.Below()
	if r <= 0 {
		n.Unknown = "the paper itself finds no positive correlation here"
		return n
	}
	n.FewestDemos = stats.PairsToDecide(r)
	switch {
	case c.SameProblems:
		n.Decided = false
		n.Unknown = "accuracy is from the problems that gave the values"
	case n.Decided:
	case math.IsNaN(c.Accuracies.Correlation):
		n.Unknown = "it has too few demos or problems, or accuracies that do not vary"
	case !c.Accuracies.IsClear():
		n.Unknown = "the demos' accuracies may differ by noise alone"
	default:
		seen := r * math.Sqrt(c.Accuracies.Reliability()) // noise draws a correlation towards 0
		if n.Decided = found.High < seen; !n.Decided {
			have := len(c.Points)
			n.Demos = beyond(have, stats.PairsToDecide(seen))
			n.Evaluations = (n.Demos - have) * c.Evaluations / have
		}
	}
	return n
}
