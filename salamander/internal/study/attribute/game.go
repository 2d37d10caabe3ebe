package attribute

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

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
	Unfinished *result.Unfinished
}

// Round plays the game on each problem.
func (r *Rules) Round(step string, problems []sample.Problem) run.Round[Game] {
	everyone := shapley.Everyone(len(r.Demo.Players))
	draw := func(k int, ask run.Ask) func() Game { return r.draw(&problems[k], everyone, ask) }
	return run.Round[Game]{Step: step, Problems: problems, Draw: draw, InBlocks: r.ByGroup}
}

// Together is one round for several demos, so that none waits for the slowest reply of the one before.
func Together(step string, problems []sample.Problem, all []*Rules) run.Round[[]Game] {
	draw := func(k int, ask run.Ask) func() []Game {
		games := lists.Map(all, func(r *Rules) func() Game { return r.Round(step, problems).Draw(k, ask) })
		return func() []Game { return lists.Map(games, func(conclude func() Game) Game { return conclude() }) }
	}
	return run.Round[[]Game]{Step: step, Problems: problems, Draw: draw, InBlocks: true}
}

func (r *Rules) design(p *sample.Problem) shapley.Design {
	if r.ByGroup { // few draws vary in size, which evens out if each demo has its own
		return r.Estimator.Design(shapley.NewSeed(r.Seed, p.Group+r.Demo.Text))
	}
	return r.Estimator.Design(shapley.NewSeed(r.Seed, p.ID))
}

func (r *Rules) trial(absent shapley.Set) run.Trial {
	return run.Trial{Demo: r.Demo, Absent: absent, Reward: r.Reward}
}

func (r *Rules) draw(p *sample.Problem, everyone shapley.Set, ask run.Ask) func() Game {
	design := r.design(p)
	coalitions := design.Coalitions()
	outcomes := make([]*reward.Outcome, len(coalitions))
	var empty, full *reward.Outcome
	for i, c := range coalitions {
		outcomes[i] = ask(r.trial(everyone.Xor(c.Set())))
		switch c {
		case 0:
			empty = outcomes[i]
		case shapley.Full(len(r.Demo.Players)):
			full = outcomes[i]
		}
	}
	graded := full
	if r.Reward.ScoresText { // accuracy still needs one reply
		graded = ask(run.Trial{Demo: r.Demo, Reward: reward.Correct, KeepLogprobs: true})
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

// Rows returns the games' values, in the data's order. All are from the kind of fit that suits the games best.
func Rows(games []Game) []result.ProblemValues {
	best := shapley.Best(lists.Map(games, func(g Game) []shapley.Fit { return g.Fits }))
	inDataOrder := slices.SortedFunc(slices.Values(games), func(a, b Game) int { return a.Problem.Row - b.Problem.Row })
	return lists.Map(inDataOrder, func(g Game) result.ProblemValues {
		return result.ProblemValues{
			ID:          g.Problem.ID,
			Group:       g.Problem.Group,
			Values:      g.Fits[best].Values,
			Empty:       g.Empty,
			Full:        g.Full,
			Varied:      shapley.Clean(slices.Max(g.Rewards)-slices.Min(g.Rewards)) != 0,
			Gold:        g.Problem.Gold.Text,
			Answer:      g.Verdict.Answer,
			Correct:     g.Verdict.Correct,
			Credit:      g.Verdict.Credit,
			Evaluations: len(g.Rewards),
			Unfinished:  g.Unfinished,
		}
	})
}
