package attribute

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// interactions returns those of every pair, or none unless every coalition was evaluated.
func interactions(a *result.Attribution, games []Game) []result.Interaction {
	n := len(a.Expressions)
	isSampled := func(g Game) bool { return len(g.Rewards) != 1<<n }
	if n < 2 || n > shapley.MaxExactPlayers || slices.ContainsFunc(games, isSampled) {
		return nil
	}
	var pairs []result.Interaction
	var slacks []result.Slack
	for first, slack := range MeanSlack(a).Values {
		for second := first + 1; second < n; second++ {
			pairs = append(pairs, result.Interaction{First: first, Second: second})
			// An index adds up four means, each over half of the coalitions with or without either player.
			slacks = append(slacks, slack.Scaled(false, 2))
		}
	}
	columns := make([][]float64, len(pairs))
	for _, g := range games {
		for pair, index := range shapley.Interactions(n, g.Rewards) {
			columns[pair] = append(columns[pair], index)
		}
	}
	groups := sample.Groups(lists.Map(games, func(g Game) sample.Problem { return *g.Problem }))
	for pair, e := range sequential.FixedSample(columns, groups, slacks, Scale(a), 2*Limit(a)) {
		e.Decision = e.Side(result.Complementary, result.Redundant, result.Open)
		pairs[pair].Effect = e
	}
	return pairs
}
