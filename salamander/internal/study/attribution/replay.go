package attribution

import (
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// Replays is how often an estimator is drawn anew on the same games.
const Replays = 30

// A Replay is how far one estimator, at one cost, misses the exact values.
type Replay struct {
	estimator.Estimator
	Evaluations float64 // a problem, on average
	// Error is the root mean square error of a value on one problem. Its interval is over the replays.
	Error stats.Estimate
	// MeanError is the same for the means over problems.
	MeanError float64
}

// TypicalSize is the root mean square of exact games' values, which is the error of guessing 0.
func TypicalSize(games []Game) float64 {
	meanSquare := 0.0
	for _, g := range games {
		for _, v := range g.exactValues() {
			meanSquare += v * v / float64(len(g.exactValues())*len(games))
		}
	}
	return math.Sqrt(meanSquare)
}

// exactValues are those of a game whose every coalition was evaluated, which has only one fit.
func (g Game) exactValues() []float64 { return g.Fits[0].Values }

// Converge estimates exact games again from the rewards that they hold: by paired at growing budgets,
// and then by Algorithm 1 at growing m, each until it is exact.
func (r *Rules) Converge(games []Game) ([]Replay, error) {
	n := len(r.Demo.Players)
	var sizes []estimator.Options
	for power := estimator.MinBudget; power <= 1<<n; power *= 2 {
		sizes = append(sizes, estimator.Options{Name: estimator.Paired, Budget: power})
		if between := power * 3 / 2; between <= 1<<n {
			sizes = append(sizes, estimator.Options{Name: estimator.Paired, Budget: between})
		}
	}
	for m := 1; ; m += (m + 1) / 2 {
		sizes = append(sizes, estimator.Options{Name: estimator.Salama, Samples: m})
		if shapley.SalamaIsExact(n, m) {
			break
		}
	}
	var replays []Replay
	for _, size := range sizes {
		e, err := estimator.New(n, size)
		if err != nil {
			return nil, err
		}
		replays = append(replays, r.replay(games, e))
	}
	return replays, nil
}

func (r *Rules) replay(games []Game, e estimator.Estimator) Replay {
	players := float64(len(r.Demo.Players))
	count := float64(len(games))
	evaluations := 0
	squares := make([]float64, Replays) // each replay's mean squared error
	squareOfMeans := 0.0
	for repeat := range squares {
		fits := make([][]shapley.Fit, len(games))
		for k, g := range games {
			design := e.Design(shapley.NewSeed(r.Seed+int64(repeat), g.Problem.ID))
			rewards := lists.Map(design.Coalitions(), func(c shapley.Coalition) float64 { return g.Rewards[c] })
			fits[k] = design.Fits(rewards)
			evaluations += len(rewards)
		}
		best := shapley.Best(fits)
		for i := range r.Demo.Players {
			missOfMean := 0.0
			for k, g := range games {
				miss := shapley.Clean(fits[k][best].Values[i] - g.exactValues()[i])
				squares[repeat] += miss * miss / count / players
				missOfMean += miss / count
			}
			squareOfMeans += missOfMean * missOfMean / players / Replays
		}
	}
	square := stats.Mean(squares, slices.Max(squares))
	root := stats.Estimate{
		Value: math.Sqrt(square.Value),
		Low:   math.Sqrt(max(0, square.Low)),
		High:  math.Sqrt(square.High),
	}
	return Replay{
		Estimator:   e,
		Evaluations: float64(evaluations) / count / Replays,
		Error:       root,
		MeanError:   math.Sqrt(squareOfMeans),
	}
}
