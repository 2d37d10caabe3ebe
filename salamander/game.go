package salamander

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

// rules are what the games of an attribution share.
type rules struct {
	demo      *prompt.Demo
	reward    string
	estimator estimator
	seed      int64
}

// A game is one problem, once its coalitions are evaluated.
type game struct {
	*rules
	problem *problem
	rewards []float64
	fits    []shapley.Fit
	whole   outcome // with the full demo
}

func (r *rules) trial(c shapley.Coalition) trial {
	return trial{r.demo, c, r.reward, r.reward == answer.Correct}
}

func (g game) design() shapley.Design {
	return g.estimator.design(shapley.NewSeed(g.seed, g.problem.ID))
}

func (r *rules) draw(p problem) ([]trial, func([]outcome) game) {
	g := game{rules: r, problem: &p}
	design := g.design()
	coalitions := design.Coalitions()
	trials := make([]trial, len(coalitions), len(coalitions)+1)
	for i, c := range coalitions {
		trials[i] = r.trial(c)
	}
	if r.reward == answer.Likelihood { // accuracy still needs one reply
		trials = append(trials, trial{r.demo, coalitions[len(coalitions)-1], answer.Correct, false})
	}
	return trials, func(outcomes []outcome) game {
		g.rewards = make([]float64, len(coalitions))
		for i := range g.rewards {
			g.rewards[i] = outcomes[i].reward
		}
		g.fits, g.whole = design.Fits(g.rewards), outcomes[len(outcomes)-1]
		return g
	}
}

// size is the number of evaluations that the problems take.
func (r *rules) size(problems []problem) (evaluations int) {
	for _, p := range problems {
		trials, _ := r.draw(p)
		evaluations += len(trials)
	}
	return evaluations
}

func valuesOf(games []game) []ProblemValues {
	fits := make([][]shapley.Fit, len(games))
	for k, g := range games {
		fits[k] = g.fits
	}
	best, values := shapley.Best(fits), make([]ProblemValues, len(games))
	for k, g := range games {
		p := g.problem
		values[k] = ProblemValues{
			ID: p.ID, Values: g.fits[best].Values, Empty: g.rewards[0], Full: g.rewards[len(g.rewards)-1],
			Varied: shapley.Clean(slices.Max(g.rewards)-slices.Min(g.rewards)) != 0,
			Gold:   p.gold.Text, Answer: g.whole.answer, Correct: g.whole.correct, Evaluations: len(g.rewards),
			Question: prompt.Question(p.Question, p.Choices),
		}
	}
	return values
}
