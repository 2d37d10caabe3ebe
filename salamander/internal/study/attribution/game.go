// Package attribution plays a demo's game on each problem, and sums up the players' Shapley values.
package attribution

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Rules are what the games of an attribution share.
type Rules struct {
	Demo      *prompt.Demo
	Reward    *reward.Reward
	Estimator estimator.Estimator
	Seed      int64
}

// A Game is one problem, once its coalitions are evaluated.
type Game struct {
	Problem *sample.Problem
	// Rewards has one for each coalition of the problem's design.
	Rewards []float64
	Fits    []shapley.Fit
	// Empty and Full are the rewards of the whiteboard alone and of the whole demo.
	Empty, Full float64
	// Verdict is on the reply to the whole demo.
	Verdict reward.Verdict
	// Unfinished is nil unless some reply was.
	Unfinished *Unfinished
}

// Study returns the study that plays the game on each problem.
func (r *Rules) Study(step string, problems []sample.Problem) study.Study[Game] {
	return study.Study[Game]{Step: step, Problems: problems, Draw: r.draw}
}

func (r *Rules) design(p *sample.Problem) shapley.Design {
	return r.Estimator.Design(shapley.NewSeed(r.Seed, p.ID))
}

func (r *Rules) trial(c shapley.Coalition) game.Trial {
	return game.Trial{Demo: r.Demo, Absent: game.Outside(len(r.Demo.Players), c.Has), Reward: r.Reward}
}

func (r *Rules) draw(p *sample.Problem, ask study.Ask) func() Game {
	design := r.design(p)
	coalitions := design.Coalitions()
	outcomes := make([]*reward.Outcome, len(coalitions))
	var empty, full *reward.Outcome
	for i, c := range coalitions {
		outcomes[i] = ask(r.trial(c))
		switch c {
		case 0:
			empty = outcomes[i]
		case shapley.Full(len(r.Demo.Players)):
			full = outcomes[i]
		}
	}
	graded := full
	if r.Reward.ScoresText { // accuracy still needs one reply
		graded = ask(game.Trial{Demo: r.Demo, Reward: reward.Correct, KeepLogprobs: true})
	}
	return func() Game {
		rewards := lists.Map(outcomes, func(o *reward.Outcome) float64 { return o.Value })
		return Game{
			Problem: p,
			Rewards: rewards,
			Fits:    design.Fits(rewards),
			Empty:   empty.Value,
			Full:    full.Value,
			Verdict: graded.Verdict,

			Unfinished: r.unfinished(coalitions, outcomes, graded),
		}
	}
}

// A Row is the Shapley values on one problem. It holds no text of the problem. Its JSON is part of the stored format.
type Row struct {
	ID          string    `json:"id"`
	Values      []float64 `json:"values"`
	Empty       float64   `json:"empty"`
	Full        float64   `json:"full"`
	Varied      bool      `json:"varied"` // its reward differed between coalitions
	Gold        string    `json:"gold"`
	Answer      string    `json:"answer"`
	Correct     bool      `json:"correct"`
	Evaluations int       `json:"evaluations"`

	Unfinished *Unfinished `json:"unfinished,omitempty"`
}

// Rows returns the games' values, in the data's order. All are from the kind of fit that suits the games best.
func Rows(games []Game) []Row {
	best := shapley.Best(lists.Map(games, func(g Game) []shapley.Fit { return g.Fits }))
	inDataOrder := slices.SortedFunc(slices.Values(games), func(a, b Game) int { return a.Problem.Row - b.Problem.Row })
	return lists.Map(inDataOrder, func(g Game) Row {
		return Row{
			ID:          g.Problem.ID,
			Values:      g.Fits[best].Values,
			Empty:       g.Empty,
			Full:        g.Full,
			Varied:      shapley.Clean(slices.Max(g.Rewards)-slices.Min(g.Rewards)) != 0,
			Gold:        g.Problem.Gold.Text,
			Answer:      g.Verdict.Answer,
			Correct:     g.Verdict.Correct,
			Evaluations: len(g.Rewards),
			Unfinished:  g.Unfinished,
		}
	})
}
