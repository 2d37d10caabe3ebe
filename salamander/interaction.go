package salamander

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// An Interaction is the mean Shapley interaction index of two expressions: what they give together, beyond what each gives alone.
type Interaction struct {
	First  int     `json:"first"` // from 0
	Second int     `json:"second"`
	Mean   float64 `json:"mean"`
	Interval
	Verdict string `json:"verdict"` // Complementary, Redundant or Undecided
}

// Verdicts on a pair.
const (
	Complementary = "complementary" // they need each other
	Redundant     = "redundant"     // either stands in for the other
)

// addInteractions needs games in which every coalition was evaluated.
func (a *Attribution) addInteractions(games []game) {
	n := len(a.Expressions)
	if n < 2 || n > shapley.MaxExactPlayers || slices.ContainsFunc(games, func(g game) bool { return len(g.rewards) != 1<<n }) {
		return
	}
	columns := make([][]float64, n*(n-1)/2)
	for _, g := range games {
		for pair, index := range shapley.Interactions(n, g.rewards) {
			columns[pair] = append(columns[pair], index)
		}
	}
	estimates := stats.Means(columns, a.scale())
	for i := range n {
		for j := i + 1; j < n; j++ {
			e := estimates[len(a.Interactions)]
			a.Interactions = append(a.Interactions, Interaction{i, j, shapley.Clean(e.Value), interval(e), interval(e).side(Complementary, Redundant)})
		}
	}
}
