package attribution

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// Verdicts on a player, by whether its interval is above 0, below it, or neither.
const (
	Helpful   = "helpful"
	Harmful   = "harmful"
	Undecided = "undecided"
)

// A Summary is what the values on a sample of problems say of the population that it came from.
type Summary struct {
	Rows    []Row
	Players []Player
	// Sum is the sum of the players' means: the paper's SSV.
	Sum stats.Estimate
	// Accuracy is the whole demo's.
	Accuracy stats.Estimate
	// Empty and Full are the mean rewards of the whiteboard alone and of the whole demo.
	Empty, Full float64
	Evaluations int
	// Scale is the size that one problem's value could have.
	Scale float64

	bounded bool
	slack   Unfinished
}

// A Player is one player's mean Shapley value.
type Player struct {
	stats.Estimate
	Positives int // problems on which its value is above 0
}

// Verdict goes by the player's own interval, which allows for no other player.
func (p Player) Verdict() string { return p.Side(Helpful, Harmful, Undecided) }

// Summarise derives every figure from at least one row. bounded says that rewards lie from 0 to 1.
func Summarise(rows []Row, bounded bool) *Summary {
	s := &Summary{Rows: rows, Scale: Scale(rows, bounded), bounded: bounded, slack: MeanSlack(rows, bounded)}
	means := func(slacks []stats.Slack, columns ...[]float64) []stats.Estimate {
		estimates := stats.Means(columns, s.Scale)
		for i := range estimates {
			estimates[i] = estimates[i].With(slacks[i])
			if bounded {
				estimates[i] = estimates[i].Within(-1, 1)
			}
			estimates[i].Value = shapley.Clean(estimates[i].Value)
		}
		return estimates
	}
	columns := Columns(rows)
	for i, mean := range means(s.slack.Values, columns...) {
		positives := floats.Count(func(v float64) bool { return v > 0 }, columns[i])
		s.Players = append(s.Players, Player{Estimate: mean, Positives: positives})
	}
	sums := lists.Map(rows, func(r Row) float64 { return floats.Sum(r.Values) })
	s.Sum = means([]stats.Slack{s.slack.Sum}, sums)[0]

	right := 0
	for _, r := range rows {
		s.Empty += r.Empty
		s.Full += r.Full
		s.Evaluations += r.Evaluations
		if r.Correct {
			right++
		}
	}
	s.Empty /= float64(len(rows))
	s.Full /= float64(len(rows))
	s.Accuracy = stats.Proportion(right, len(rows)).With(s.slack.Accuracy).Within(0, 1)
	return s
}

// Columns returns each player's values, by problem.
func Columns(rows []Row) [][]float64 {
	columns := make([][]float64, len(rows[0].Values))
	for i := range columns {
		columns[i] = lists.Map(rows, func(r Row) float64 { return r.Values[i] })
	}
	return columns
}

// Scale is the size that one problem's value could have: the reward's range, or else the largest seen.
func Scale(rows []Row, bounded bool) float64 {
	if bounded {
		return 1
	}
	largest := 0.0
	for _, r := range rows {
		largest = max(largest, floats.Norm(r.Values, math.Inf(1)))
	}
	return cmp.Or(largest, 1)
}

// Varied reports whether any problem's reward differed between coalitions.
func Varied(rows []Row) bool { return slices.ContainsFunc(rows, func(r Row) bool { return r.Varied }) }

// Gap estimates how far one player's mean lies above another's.
func (s *Summary) Gap(higher, lower int) stats.Estimate {
	differences := lists.Map(s.Rows, func(r Row) float64 { return r.Values[higher] - r.Values[lower] })
	return stats.Mean(differences, s.Scale).With(s.slack.Values[higher].Plus(s.slack.Values[lower].Times(-1)))
}

// ProblemsNeeded estimates how many problems bring every player's interval within ±precision, since an interval
// narrows as the root of their number. It is no more than the number of rows, exactly if they do.
func (s *Summary) ProblemsNeeded(precision float64) int {
	have := len(s.Rows)
	widest := s.widestInterval()
	switch {
	case widest <= precision:
		return have
	case math.IsNaN(widest):
		return have + 1
	}
	needed := math.Ceil(float64(have) * widest * widest / precision / precision)
	return max(have+1, int(min(1e9, needed)))
}

// widestInterval is half the width of the widest.
func (s *Summary) widestInterval() float64 {
	widest := 0.0
	for _, p := range s.Players {
		widest = max(widest, (p.High-p.Low)/2)
	}
	return widest
}
