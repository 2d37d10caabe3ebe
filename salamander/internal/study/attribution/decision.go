package attribution

import (
	"cmp"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// Decisions allow for all the players at once, as their verdicts do not.
func Decisions(rows []Row, bounded bool) []sequential.Player {
	players := sequential.Once(Columns(rows), Scale(rows, bounded), bounded)
	for i, slack := range MeanSlack(rows, bounded).Values {
		players[i] = players[i].With(slack, 0)
		if bounded {
			players[i] = players[i].Cut()
		}
	}
	return players
}

// Decisions is [Decisions] on the summary's rows.
func (s *Summary) Decisions() []sequential.Player { return Decisions(s.Rows, s.bounded) }

// Margins are those that forecasts are made for, where rewards lie from 0 to 1. The last is the cheapest.
var Margins = []float64{0.02, 0.05, 0.1, 0.2}

// GoingOn forecasts a pooled run of the same game on so many problems, at a margin that suits it:
// the narrowest that is of use and that those problems can settle. It is zero if the rows say too little.
func GoingOn(rows []Row, bounded bool, problems int) (margin float64, need sequential.Need) {
	columns, scale := Columns(rows), Scale(rows, bounded)
	margins := Margins[1:]
	if !bounded {
		margins = lists.Map(margins, func(m float64) float64 { return stats.TwoFigures(m * scale) })
	}
	evaluations := 0
	for _, r := range rows {
		evaluations += r.Evaluations
	}
	for _, margin = range margins {
		if len(rows) > 1 {
			need = sequential.LikelyAfter(columns, scale, float64(evaluations)/float64(len(rows)), problems, margin)
		} else if bounded {
			need = sequential.Likely(len(columns), problems, margin).Typical
		}
		if need.Problems == 0 {
			break
		}
	}
	return margin, need
}

// SmallestEffect is about the smallest that so many problems decide four times in five, where rewards lie from 0 to 1.
// It is +Inf if none is large enough.
func (r *Rules) SmallestEffect(problems int) float64 {
	players := len(r.Demo.Players)
	if m := r.Estimator.Samples; m > 0 {
		return sequential.SmallestBySalama(players, problems, m)
	}
	evaluations := cmp.Or(float64(r.Estimator.Budget), math.Exp2(float64(players)))
	return sequential.Smallest(players, problems, evaluations)
}
