package attribute

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// CoSP is the paper's metric CoSP-λ: the number of positive values, less λ times the number of the others.
func CoSP(positive, all int, lambda float64) float64 {
	return float64(positive) - lambda*float64(all-positive)
}

// CountSigns gives an attribution its CoSP. The ranges follow the decisions: a player without a sign may have either.
func CountSigns(a *result.Attribution) {
	players, n := a.Expressions, len(a.Expressions)
	if a.IsWhole() { // it may not have reached the expressions
		players, n = lists.Filter(players, result.ExpressionValue.IsExpression), len(a.Demo.Expressions)
	}
	positive := len(lists.Filter(players, func(e result.ExpressionValue) bool { return e.Mean > 0 }))
	onProblems, decided := 0, map[string]int{}
	for _, e := range players {
		decided[e.Decision]++
		if e.Positives != nil {
			onProblems += *e.Positives
		}
	}
	count := func(lambda float64) (value float64, span result.Interval, pooled result.Float) {
		span.Low = result.Float(CoSP(decided[result.Helps], n, lambda))
		span.High = result.Float(CoSP(n-decided[result.Hurts], n, lambda))
		pooled = result.NaN()
		if a.HasValues() {
			pooled = result.Float(CoSP(onProblems, n*len(a.Problems), lambda))
		}
		return CoSP(positive, n, lambda), span, pooled
	}
	a.NoE = n
	a.CoSP0, a.CoSP0Range, a.PooledCoSP0 = count(0)
	a.CoSP1, a.CoSP1Range, a.PooledCoSP1 = count(1)
	a.CoSP, a.CoSPRange, a.PooledCoSP = count(a.Lambda)
}
