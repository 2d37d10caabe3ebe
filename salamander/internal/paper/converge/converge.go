// Package converge shows how the estimators approach the exact Shapley values as their budget grows.
package converge

import (
	"context"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// repeats is how often an estimator is drawn anew on the same games.
const repeats = 30

// A Study evaluates every coalition, and replays the estimators on those rewards. Its estimator is the exact one.
type Study struct{ *attribute.Study }

// Run implements [run.Study].
func (r Study) Run(ctx context.Context, m *run.Model) (*result.Convergence, error) {
	if err := r.ChooseReward(m); err != nil {
		return nil, err
	}
	found, stopped := r.Round("Attributing", r.Sample.Problems).Run(ctx, m)
	games := found.Answered
	if games == nil {
		return nil, stopped
	}
	steps, err := r.steps(games)
	if err != nil {
		return nil, err
	}
	c := &result.Convergence{Demo: r.Given, Reward: r.Reward.Name, Repeats: repeats, Steps: steps}
	c.Size = typicalSize(games)
	rows := attribute.Rows(games)
	c.Halves = []result.Agreement{attribute.Halves(rows)}
	if c.Size == 0 {
		m.Warn("no-signal",
			"Every exact value is 0, so there is nothing to converge on. Try --reward likelihood, or other problems.")
	}
	data := sample.Cover(r.Sample.Record, attribute.Groups(rows))
	c.Header, c.Run = m.Record("converge", data, words.Count(data.Used, "problem"), stopped)
	return c, stopped
}

// Outline implements [run.Study].
func (r Study) Outline(p *result.Plan) {
	r.Study.Outline(p)
	p.Study = "converge"
}

// typicalSize is the root mean square of exact games' values, which is the error of guessing 0.
// Such a game has only one fit.
func typicalSize(games []attribute.Game) float64 {
	meanSquare := 0.0
	for _, g := range games {
		for _, v := range g.Fits[0].Values {
			meanSquare += v * v / float64(len(g.Fits[0].Values)*len(games))
		}
	}
	return math.Sqrt(meanSquare)
}

// steps estimates exact games again from the rewards that they hold: by paired at growing budgets,
// and then by Algorithm 1 at growing m, each until it is exact.
func (r Study) steps(games []attribute.Game) ([]result.ConvergenceStep, error) {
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
	var replays []result.ConvergenceStep
	for _, size := range sizes {
		e, err := estimator.New(n, size)
		if err != nil {
			return nil, err
		}
		replays = append(replays, r.replay(games, e))
	}
	return replays, nil
}

func (r Study) replay(games []attribute.Game, e estimator.Estimator) result.ConvergenceStep {
	players := float64(len(r.Demo.Players))
	count := float64(len(games))
	evaluations := 0
	squares := make([]float64, repeats) // each replay's mean squared error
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
				miss := shapley.Clean(fits[k][best].Values[i] - g.Fits[0].Values[i])
				squares[repeat] += miss * miss / count / players
				missOfMean += miss / count
			}
			squareOfMeans += missOfMean * missOfMean / players / repeats
		}
	}
	square := stats.Mean(squares, slices.Max(squares))
	root := func(square result.Float) float64 { return math.Sqrt(max(0, float64(square))) }
	return result.ConvergenceStep{
		Estimator:   e.Name,
		Samples:     e.Samples,
		Budget:      e.Budget,
		Evaluations: float64(evaluations) / count / repeats,
		Error:       root(square.Value),
		Interval:    result.Interval{Low: result.Float(root(square.Low)), High: result.Float(root(square.High))},
		MeanError:   math.Sqrt(squareOfMeans),
	}
}
