// Package estimator chooses how each problem's coalitions are drawn, and sizes that to a budget.
// Each estimator is one file. Package shapley has their mathematics.
package estimator

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// table has every estimator, by name. A changed formula gets a new name.
var table = map[string]func(players int, o Options) (Estimator, error){
	Exact:  exact,
	Paired: paired,
	Salama: salama,
}

// Budgets are mean numbers of evaluations a problem.
const (
	MinBudget     = 4
	DefaultBudget = 64
	maxBudget     = 1 << shapley.MaxExactPlayers
)

// Options are what a user asks for. A zero field was not given.
type Options struct {
	Name            string
	Samples, Budget int
}

// An Estimator is a sized way to draw each problem's coalitions.
type Estimator struct {
	Name string
	// Samples and Budget are 0 unless they decide the draws.
	Samples, Budget int
	Design          func(shapley.Seed) shapley.Design
}

// Names lists the estimators.
func Names() []string { return slices.Sorted(maps.Keys(table)) }

// New returns the estimator for so many players. By default it is exact if that fits the budget, and else paired.
func New(players int, o Options) (Estimator, error) {
	if err := cmp.Or(checkPlayers(players), o.Check()); err != nil {
		return Estimator{}, err
	}
	name := option.WithoutAuto(o.Name)
	switch {
	case name != "":
	case o.Samples > 0:
		name = Salama
	case allCoalitions(players) <= float64(cmp.Or(o.Budget, DefaultBudget)):
		name = Exact
	default:
		name = Paired
	}
	e, err := table[name](players, o)
	e.Name = name
	return e, err
}

// Check reports options that suit no demo.
func (o Options) Check() error {
	badName := option.OneOf("--estimator", o.Name, append([]string{option.Auto}, Names()...)...)
	if err := cmp.Or(badName, option.NotNegative("--samples", o.Samples)); err != nil {
		return err
	}
	anotherEstimator := option.WithoutAuto(o.Name) != "" && o.Name != Salama
	switch {
	case o.Budget != 0 && (o.Budget < MinBudget || o.Budget > maxBudget):
		return option.Bad("--budget is %d; it must be from %d to %d evaluations a problem", o.Budget, MinBudget, maxBudget)
	case o.Samples > 0 && (anotherEstimator || o.Budget > 0):
		return option.Bad("--samples sets the cost of salama, so it cannot go with --budget or another --estimator")
	}
	return nil
}

func checkPlayers(players int) error {
	switch {
	case players == 0:
		return result.ErrNoPlayers
	case players > shapley.MaxPlayers:
		return option.Bad("the prompt has %d parts, and the limit is %d; attribute takes more with --within, "+
			"or mark the ones to study like [[this]]", players, shapley.MaxPlayers)
	}
	return nil
}

// allCoalitions is 2ⁿ, as a float because it can pass 2⁶³.
func allCoalitions(players int) float64 { return math.Exp2(float64(players)) }
