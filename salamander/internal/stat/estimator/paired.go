package estimator

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// Paired samples coalitions together with their complements.
const Paired = "paired"

//nolint:unparam // every estimator has this signature
func paired(players int, o Options) (Estimator, error) {
	budget := cmp.Or(o.Budget, DefaultBudget)
	return Estimator{Budget: budget, Design: shapley.Paired(players, float64(budget))}, nil
}
