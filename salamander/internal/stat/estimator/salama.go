package estimator

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// Salama is the paper's Algorithm 1, whose m is [Options.Samples].
const Salama = "salama"

func salama(players int, o Options) (Estimator, error) {
	m := max(1, o.Samples)
	if o.Budget > 0 {
		m = mostSamples(players, float64(o.Budget))
	}
	cost := shapley.SalamaCost(players, m)
	if o.Budget > 0 && cost > float64(o.Budget) {
		return Estimator{}, option.Bad("salama needs about %.0f evaluations a problem for %d players, "+
			"and --budget is %d; raise it, or use --estimator paired", cost, players, o.Budget)
	}
	if cost > maxBudget {
		return Estimator{}, option.Bad("--samples %d needs %.3g evaluations a problem, and the limit is %d",
			m, cost, maxBudget)
	}
	design := func(seed shapley.Seed) shapley.Design { return shapley.Salama(players, m, seed) }
	return Estimator{Samples: m, Design: design}, nil
}

// mostSamples returns the largest m that a budget allows and that still adds coalitions, and at least 1.
func mostSamples(players int, budget float64) int {
	for m := 1; ; m++ {
		next := shapley.SalamaCost(players, m+1)
		if next > budget || next <= shapley.SalamaCost(players, m) {
			return m
		}
	}
}
