// Package attribute finds the Shapley values of a demo's players, in one of two ways. An estimator gives each problem
// values of its own. With a margin, evaluations are pooled over many problems until every player is settled,
// and advice comes from measuring what each part's removal does to the whole prompt.
package attribute

import (
	"cmp"
	"context"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// StandIn is the default for absent expressions in attribute and refine --within.
const StandIn = prompt.Result

// Rules say how a demo is attributed.
type Rules struct {
	Demo   *prompt.Demo
	Name   string // the demo's
	Reward *reward.Reward
	Seed   int64
	Lambda float64

	// A player within ±Margin is negligible. If that is 0, the Estimator is used.
	Margin    float64
	Estimator estimator.Estimator
	// ByGroup has the Estimator draw once for each group of problems, so that they share their prompts.
	ByGroup bool

	// Share, if not nil, has the ids of a shard's problems, in a study with a margin. The others keep their places,
	// so that the shard asks for just what the whole run will.
	Share map[string]bool

	ofWhole bool // the game is one of a study of the whole prompt
}

// Size readies the rules for their demo, with the estimator that some options ask for unless there is a margin.
// It reports a demo that has too few players or too many.
func (r *Rules) Size(o estimator.Options) (err error) {
	switch n := len(r.Demo.Players); {
	case r.Margin == 0:
		r.Estimator, err = estimator.New(n, o)
	case n == 0:
		err = result.ErrNoPlayers
	case n > sequential.MaxPlayers:
		err = option.Bad("the prompt has %d %ss, and the limit is %d; mark the ones to study like [[this]]",
			n, prompt.Noun(r.Demo.Kind), sequential.MaxPlayers)
	}
	return err
}

// checkMargin catches points that were meant as a share.
func checkMargin(margin float64, r *reward.Reward) error {
	if r.Bounded && margin >= 1 {
		return option.Bad("--within is %g, and values lie from -1 to 1; write 0.05 for five points", margin)
	}
	return nil
}

// play attributes the demo on a sample, whose problems are distinct if there is a margin. The result has the figures
// and the Data alone, until addDetail adds the questions, the replies and the interactions.
// It is nil if nothing was finished, and else may come with an error.
func (r *Rules) play(
	ctx context.Context, m *run.Model, step string, s sample.Sample,
) (a *result.Attribution, addDetail func(), err error) {
	if r.Margin > 0 {
		game, err := r.newPooled(s.Problems, 1, false)
		if err != nil {
			return nil, nil, err
		}
		return game.play(ctx, m, s.Record)
	}
	found, err := r.Round(step, s.Problems).Run(ctx, m)
	games := found.Answered
	if games == nil {
		return nil, nil, err
	}
	a = r.Summarise(Rows(games))
	a.Data = sample.Cover(s.Record, Groups(a.Problems))
	return a, func() {
		a.Interactions = interactions(a, games)
		r.addReplies(ctx, m, a.Problems, games)
	}, err
}

// A Study is the attribution of a user's demo.
type Study struct {
	// Rules have the Reward as it was asked for, which may be "auto" until the study runs.
	Rules
	// Outer, in a study of the whole prompt, is the Demo with its shots and rules as the players.
	Outer  *prompt.Demo
	Given  *result.Demo
	Sample sample.Sample
	// Budget is the one that was asked for, if any.
	Budget int
	// Custom, if not nil, makes the user's own reward from the built-in one.
	Custom func(*reward.Reward) *reward.Reward
}

// Widen makes it a study of the whole prompt, which may have a system prompt beside the demo.
func (s *Study) Widen(system string) {
	if s.Outer, s.Demo = s.Demo.Outer(system); s.Demo.Text != s.Given.Text {
		given := result.DemoOf(prompt.Named{Demo: s.Demo, Name: s.Given.Name})
		given.Header, given.Source = s.Given.Header, s.Given.Source
		s.Given = given
	}
}

// Size is [Rules.Size] for each of the study's games.
func (s *Study) Size(o estimator.Options) error {
	if s.Outer == nil {
		return s.Rules.Size(o)
	}
	for _, demo := range s.demos() {
		if err := (&Rules{Demo: demo, Margin: s.Margin}).Size(o); err != nil {
			return err
		}
	}
	return nil
}

// Take sets the sample to a window of the data. With a margin that is by default all of it, and a shard also gets
// a wider margin.
func (s *Study) Take(data sample.Data, w sample.Window, warn notice.Warn) (err error) {
	if s.Margin > 0 {
		w.Limit, w.Distinct = cmp.Or(w.Limit, len(data.Rows)), true
	}
	s.Sample, err = data.Take(w, warn, s.Demo)
	if err != nil || s.Margin == 0 || w.Shard == "" {
		return err
	}
	s.Share = map[string]bool{}
	for _, p := range s.Sample.Problems {
		s.Share[p.ID] = true
	}
	w.Shard = ""
	all, err := data.Take(w, notice.Ignore, s.Demo)
	s.Sample.Problems = all.Problems

	// A shard's intervals are √shards times as wide as the whole run's, so at that margin both would stop together.
	// It goes on a little longer, so that the whole seldom lacks a reply.
	const caution = 0.75
	shards := math.Round(float64(len(all.Problems)) / float64(len(s.Share)))
	if wider := stats.TwoFigures(caution * math.Sqrt(shards) * s.Margin); wider > s.Margin {
		warn("shard-margin", "A shard cannot tell when the whole run is settled, so this one stopped at ±%g. "+
			"The whole run sends any reply that it still lacks.", wider)
		s.Margin = wider
	}
	return err
}

// ChooseReward settles the reward, now that the model is known.
func (s *Study) ChooseReward(m *run.Model) (err error) {
	s.Reward, err = reward.Choose(s.Reward.Name, m.Prompter.Model, s.Sample.Problems, m.Warn)
	if err == nil && s.Custom != nil {
		s.Reward = s.Custom(s.Reward)
	}
	return err
}

// Run implements [run.Study].
func (s *Study) Run(ctx context.Context, m *run.Model) (*result.Attribution, error) {
	if err := s.ChooseReward(m); err != nil {
		return nil, err
	}
	play := s.decide
	if s.Margin == 0 {
		play = s.estimate
	}
	a, err := play(ctx, m)
	if a == nil {
		return nil, err
	}
	a.Demo, a.CustomReward, a.Budget = s.Given, s.Custom != nil, cmp.Or(a.Budget, s.Budget)
	if n := len(a.Lengths); n > 0 { // the whole prompt has answered more problems than the design drew for it
		whole := &a.Lengths[n-1]
		whole.Accuracy, whole.Interval, whole.Problems = float64(a.Accuracy), a.AccuracyInterval, len(a.Problems)
	}
	WarnOfSignal(a, m.Warn)
	covered := words.Count(a.Data.Used, "problem")
	if s.Margin > 0 {
		covered = words.Count(a.Evaluations, "evaluation")
	}
	a.Header, a.Run = m.Record("attribute", a.Data, covered, err)
	allowForLeftOut(a)
	if s.Margin == 0 {
		a.Next = Forecast(a)
	}
	return a, err
}

// estimate gives each problem values of its own.
func (s *Study) estimate(ctx context.Context, m *run.Model) (*result.Attribution, error) {
	a, addDetail, err := s.play(ctx, m, "Attributing", s.Sample)
	if a != nil {
		addDetail()
	}
	return a, err
}

// Estimator returns the options that a design has.
func Estimator(d result.Design) estimator.Options {
	return estimator.Options{Name: d.Estimator, Samples: d.Samples, Budget: d.Budget}
}
