package attribution

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// An Interaction is the mean Shapley interaction index of two players.
type Interaction struct {
	First, Second int
	stats.Estimate
}

// Interactions returns that of every pair, or none unless every coalition was evaluated.
func (s *Summary) Interactions(games []Game) []Interaction {
	n := len(s.Players)
	isSampled := func(g Game) bool { return len(g.Rewards) != 1<<n }
	if n < 2 || n > shapley.MaxExactPlayers || slices.ContainsFunc(games, isSampled) {
		return nil
	}
	var pairs []Interaction
	for first := range n {
		for second := first + 1; second < n; second++ {
			pairs = append(pairs, Interaction{First: first, Second: second})
		}
	}
	columns := make([][]float64, len(pairs))
	for _, g := range games {
		for pair, index := range shapley.Interactions(n, g.Rewards) {
			columns[pair] = append(columns[pair], index)
		}
	}
	for pair, mean := range stats.Means(columns, s.Scale) {
		mean.Value = shapley.Clean(mean.Value)
		// An index adds up four means, each over half of the coalitions with or without either player.
		slack := s.slack.Values[pairs[pair].First].Scaled(false, 2)
		pairs[pair].Estimate = mean.With(slack)
	}
	return pairs
}
