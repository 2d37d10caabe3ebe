package estimator

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// Exact evaluates every coalition.
const Exact = "exact"

func exact(players int, o Options) (Estimator, error) {
	cost := allCoalitions(players)
	if players > shapley.MaxExactPlayers {
		return Estimator{}, option.Bad("exact values of %d parts need %.3g evaluations a problem, "+
			"and the limit is %d parts; use --estimator auto", players, cost, shapley.MaxExactPlayers)
	}
	if o.Budget > 0 && cost > float64(o.Budget) {
		return Estimator{}, option.Bad("exact values of %d parts need %.0f evaluations a problem, "+
			"more than --budget %d", players, cost, o.Budget)
	}
	return Estimator{Design: func(shapley.Seed) shapley.Design { return shapley.Exact(players) }}, nil
}
