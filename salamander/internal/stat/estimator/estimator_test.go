package estimator

import (
	"errors"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

func TestChoose(t *testing.T) {
	type size struct {
		name            string
		samples, budget int
	}
	for _, c := range []struct {
		players int
		options Options
		want    size
	}{
		{6, Options{}, size{name: Exact}},
		{7, Options{}, size{name: Paired, budget: DefaultBudget}},
		{7, Options{Name: "auto", Budget: 128}, size{name: Exact}},
		{7, Options{Budget: 127}, size{name: Paired, budget: 127}},
		{7, Options{Samples: 2}, size{name: Salama, samples: 2}},
		{7, Options{Name: Salama}, size{name: Salama, samples: 1}},
		{7, Options{Name: Salama, Budget: int(shapley.SalamaCost(7, 3)) + 1}, size{name: Salama, samples: 3}},
	} {
		e, err := New(c.players, c.options)
		if got := (size{e.Name, e.Samples, e.Budget}); err != nil || got != c.want {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []Options{
		{Name: "best"}, {Budget: MinBudget - 1}, {Samples: -1}, {Name: Exact, Budget: 127},
		{Name: Paired, Samples: 1}, {Samples: 1, Budget: 64},
	} {
		if _, err := New(7, o); !errors.Is(err, option.Err) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
}

// An attribution reads the whiteboard's and the whole demo's rewards from these two coalitions.
func TestEveryEstimatorDrawsTheEmptyAndTheFullCoalition(t *testing.T) {
	for _, name := range Names() {
		for players := 1; players < 10; players++ {
			e, err := New(players, Options{Name: name})
			if err != nil {
				t.Fatal(err)
			}
			drawn := e.Design(shapley.NewSeed(0, "1")).Coalitions()
			if !slices.IsSorted(drawn) || drawn[0] != 0 || drawn[len(drawn)-1] != shapley.Full(players) {
				t.Errorf("%s draws %v of %d players", name, drawn, players)
			}
		}
	}
}
