package attribute

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Summarise derives every figure from the values on at least one problem. The result has no header or run yet.
func (r *Rules) Summarise(rows []result.ProblemValues) *result.Attribution {
	a := r.start()
	a.Estimator, a.Samples, a.Budget = r.Estimator.Name, r.Estimator.Samples, r.Estimator.Budget
	a.Problems = rows
	for i, column := range Columns(rows) {
		a.Expressions[i].Positives = new(floats.Count(func(v float64) bool { return v > 0 }, column))
	}
	groups, n := Groups(rows), float64(len(rows))
	for _, row := range rows {
		a.Empty += row.Empty
		a.Full += row.Full
		a.Evaluations += row.Evaluations
	}
	a.Empty, a.Full = a.Empty/n, a.Full/n

	slack := MeanSlack(a)
	sums := lists.Map(rows, func(row result.ProblemValues) float64 { return floats.Sum(row.Values) })
	sum := stats.Sample{Values: sums, Groups: groups}.Mean(Scale(a)).With(slack.Sum).Clip(-Limit(a), Limit(a))
	a.SSV, a.SSVInterval = shapley.Clean(float64(sum.Value)), sum.Interval
	scores := stats.Sample{Values: lists.Map(rows, result.ProblemValues.Score), Groups: groups}
	accuracy := scores.Proportion().With(slack.Accuracy).Clip(0, 1)
	a.Accuracy, a.AccuracyInterval = accuracy.Value, accuracy.Interval
	Decide(a)
	return a
}

// start returns an attribution that has no figures.
func (r *Rules) start() *result.Attribution {
	return &result.Attribution{
		Method:      result.Method{Reward: r.Reward.Name, Within: r.Margin},
		Expressions: result.PartsOf(r.Demo),
		Lambda:      r.Lambda,
		Demo:        result.DemoOf(prompt.Named{Demo: r.Demo, Name: r.Name}),
	}
}

// Decide derives each player's effect, and CoSP, from one look at the problems' values.
func Decide(a *result.Attribution) {
	effects := sequential.FixedSample(Columns(a.Problems), Groups(a.Problems), MeanSlack(a).Values, Scale(a), Limit(a))
	for i, e := range effects {
		a.Expressions[i].Effect = e
	}
	a.Responded = len(lists.Filter(a.Problems, func(r result.ProblemValues) bool { return r.Varied }))
	CountSigns(a)
}

// allowForLeftOut widens the intervals by the problems that the run left out, and withdraws what no longer holds.
func allowForLeftOut(a *result.Attribution) {
	l, scale := a.LeftOut, Scale(a)
	a.AccuracyInterval = l.Widen(a.AccuracyInterval, 0, 1)
	a.SSVInterval = l.Widen(a.SSVInterval, -scale, scale)
	for i, e := range a.Expressions {
		a.Expressions[i].Effect = e.Widened(l.Widen(e.Interval, -scale, scale), a.Within)
		if r := e.Removal; r != nil {
			r.Effect = r.Widened(l.Widen(r.Interval, -1, 1), a.Within)
			a.Expressions[i].Advice = r.Advice()
		}
	}
	for i, point := range a.Lengths {
		a.Lengths[i].Interval = l.Widen(point.Interval, 0, 1)
	}
	for i, pair := range a.Interactions {
		a.Interactions[i].Effect = pair.Widened(l.Widen(pair.Interval, -2*scale, 2*scale), 0)
	}
	CountSigns(a)
}

// Columns returns each player's values, by problem.
func Columns(rows []result.ProblemValues) [][]float64 {
	columns := make([][]float64, len(rows[0].Values))
	for i := range columns {
		columns[i] = lists.Map(rows, func(r result.ProblemValues) float64 { return r.Values[i] })
	}
	return columns
}

// Groups numbers the groups of the rows' problems.
func Groups(rows []result.ProblemValues) stats.Groups {
	return stats.GroupsOf(lists.Map(rows, func(r result.ProblemValues) string { return r.Group }))
}

// Halves is how well the players' values on half of the groups agree with those on the other half.
func Halves(rows []result.ProblemValues) result.Agreement {
	return Groups(rows).Halves("values", Columns(rows)).Agreement
}

func isBounded(a *result.Attribution) bool { return reward.Named(a.Reward).Bounded }

// Limit is the size that no value can pass. It is infinite unless rewards lie from 0 to 1.
func Limit(a *result.Attribution) float64 {
	if isBounded(a) {
		return 1
	}
	return math.Inf(1)
}

// Scale is the size that one problem's value could have: the reward's range, or else the largest seen.
func Scale(a *result.Attribution) float64 {
	if isBounded(a) {
		return 1
	}
	if !a.HasValues() {
		return float64(max(-a.SSVInterval.Low, a.SSVInterval.High))
	}
	largest := 0.0
	for _, r := range a.Problems {
		largest = max(largest, floats.Norm(r.Values, math.Inf(1)))
	}
	return cmp.Or(largest, 1)
}
