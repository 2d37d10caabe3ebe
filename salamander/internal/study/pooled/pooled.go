// Package pooled plays a demo's game across many problems, round by round, until every player is settled.
// Package sequential chooses each round's evaluations and judges their rewards. This one has them made.
package pooled

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Rules say what is to be decided.
type Rules struct {
	Demo   *prompt.Demo
	Reward *reward.Reward
	Margin float64 // a player within ± this is negligible
	Seed   int64
	// Problems are distinct, and in shuffled order.
	Problems []sample.Problem
	// Share, if not nil, has the ids of a shard's problems. The others keep their places, so that the shard
	// asks for just what the whole run will.
	Share map[string]bool
	// Affords, if not nil, is asked before each round but the first. If it refuses, the run ends without an error.
	Affords func(requests int) bool
}

// Found is what a run has shown.
type Found struct {
	sequential.Report
	// Visited has the problems that count, and Whole the verdicts on those that were put to the whole demo.
	Visited []sample.Problem
	Whole   map[string]reward.Verdict
	// Unfinished is the round in which the run stopped early, if it did.
	Unfinished study.Study[Part]

	Rules  *Rules
	design *sequential.Design
}

// A Part is one problem's rewards in a round.
type Part struct {
	index    int
	outcomes []reward.Outcome
	whole    *reward.Verdict // nil unless the whole demo was graded
}

// CheckPlayers reports a demo that has too few or too many.
func CheckPlayers(d *prompt.Demo) error {
	switch n := len(d.Players); {
	case n == 0:
		return estimator.ErrNoPlayers
	case n > sequential.MaxPlayers:
		return option.Bad("the demo has %d %ss, and the limit is %d; mark the ones to study like [[this]]",
			n, prompt.Noun(d.Kind), sequential.MaxPlayers)
	}
	return nil
}

// StandIn is the default for absent expressions. docs/performance.md has the measurements behind it.
const StandIn = prompt.Result

// Take sets the problems to a window of the data, by default all of it. A shard also gets a wider margin.
func (r *Rules) Take(data sample.Data, w sample.Window, warn notice.Warn) (sample.Record, error) {
	w.Limit = cmp.Or(w.Limit, len(data.Rows))
	w.Distinct = true
	own, err := data.Take(w, warn, r.Demo)
	r.Problems = own.Problems
	if err != nil || w.Shard == "" {
		return own.Record, err
	}
	w.Shard = ""
	all, err := data.Take(w, notice.Ignore, r.Demo)
	r.Problems = all.Problems
	r.Share = map[string]bool{}
	for _, p := range own.Problems {
		r.Share[p.ID] = true
	}
	// A shard's intervals are √shards times as wide as the whole run's, so at that margin both would stop together.
	// It goes on a little longer, so that the whole seldom lacks a reply.
	const caution = 0.75
	if wider := stats.TwoFigures(caution * math.Sqrt(float64(r.shards())) * r.Margin); wider > r.Margin {
		warn("shard-margin", "A shard cannot tell when the whole run is settled, so this one stopped at ±%g. "+
			"The whole run sends any reply that it still lacks.", wider)
		r.Margin = wider
	}
	return own.Record, err
}

// Run evaluates rounds until the design ends. What was finished comes with any error.
func (r *Rules) Run(ctx context.Context, s *study.Session) (*Found, error) {
	design, err := sequential.NewDesign(len(r.Demo.Players), sample.IDs(r.Problems), r.Margin, r.Seed, r.Reward.Bounded)
	if err != nil {
		return nil, err
	}
	f := &Found{Whole: map[string]reward.Verdict{}, Rules: r, design: design}
	meter := newMeter(r, s)
	var stopped error
	for f.Stop == "" && stopped == nil {
		round := f.nextRound()
		round.Frame = meter.frame
		if r.Affords == nil || f.Problems == 0 || r.Affords(round.Size()) {
			stopped = f.play(ctx, s, round)
		}
		f.Report = design.Look()
		meter.looked(f.Report)
	}
	f.Visited = lists.Map(design.Visited(), func(index int) sample.Problem { return r.Problems[index] })
	if stopped == nil && len(f.Visited) == 0 {
		stopped = study.ErrNoneAnswered
	}
	return f, stopped
}

func (r *Rules) trial(set sequential.Set) game.Trial {
	return game.Trial{Demo: r.Demo, Absent: game.Outside(len(r.Demo.Players), set.Has), Reward: r.Reward}
}

// nextRound returns the study of what the design awaits.
func (f *Found) nextRound() study.Study[Part] {
	r := f.Rules
	round := study.Study[Part]{Step: "Deciding", Continues: f.Problems > 0 || r.Share != nil}
	requests := map[string]sequential.Request{}
	for _, request := range f.design.Round() {
		p := r.Problems[request.Problem]
		if r.Share != nil && !r.Share[p.ID] {
			_ = f.design.Drop(request.Problem) // it is awaited
			continue
		}
		requests[p.ID] = request
		round.Problems = append(round.Problems, p)
	}
	round.Draw = func(p *sample.Problem, ask study.Ask) func() Part { return r.draw(requests[p.ID], ask) }
	return round
}

func (r *Rules) draw(request sequential.Request, ask study.Ask) func() Part {
	var whole *reward.Verdict
	outcomes := lists.Map(request.Sets, func(set sequential.Set) *reward.Outcome {
		outcome := ask(r.trial(set))
		if set.Size() == len(r.Demo.Players) && !r.Reward.ScoresText {
			whole = &outcome.Verdict
		}
		return outcome
	})
	return func() Part {
		return Part{request.Problem, lists.Map(outcomes, func(o *reward.Outcome) reward.Outcome { return *o }), whole}
	}
}

// play runs a round, and hands the design what was finished.
func (f *Found) play(ctx context.Context, s *study.Session, round study.Study[Part]) error {
	if len(round.Problems) == 0 { // it drew only what is known already
		return nil
	}
	found, stopped := round.Run(ctx, s)
	if stopped != nil {
		f.Unfinished = round
	}
	var err error
	for _, part := range found.Conclusions {
		rewards := lists.Map(part.outcomes, func(o reward.Outcome) float64 { return o.Value })
		f.design.MarkUnfinished(part.index, lists.Map(part.outcomes, reward.Outcome.Unfinished))
		err = errors.Join(err, f.design.Add(part.index, rewards))
		if part.whole != nil {
			f.Whole[f.Rules.Problems[part.index].ID] = *part.whole
		}
	}
	for _, id := range found.Failed {
		index := slices.IndexFunc(f.Rules.Problems, func(p sample.Problem) bool { return p.ID == id })
		err = errors.Join(err, f.design.Drop(index))
		delete(f.Whole, id)
	}
	return cmp.Or(stopped, err)
}

// IsEnumerated reports whether each problem had all its coalitions evaluated, and so has values of its own.
func (f *Found) IsEnumerated() bool { return len(f.Rules.Demo.Players) <= sequential.MaxEnumerated }

// A Contrast is two replies to a problem, one with a player and one without it.
type Contrast struct {
	Problem       *sample.Problem
	With, Without attribution.Reply
}

// Contrasts returns the clearest for each player that helps or hurts, and nil for the others.
func (f *Found) Contrasts(ctx context.Context, s *study.Session) []*Contrast {
	contrasts := make([]*Contrast, len(f.Players))
	for i, c := range f.design.Contrasts() {
		if c == nil || !f.Players[i].Decision.HasSign() {
			continue
		}
		p := &f.Rules.Problems[c.Problem]
		contrasts[i] = &Contrast{
			Problem: p,
			With:    attribution.Recall(ctx, s, f.Rules.trial(c.With), p, c.RewardWith),
			Without: attribution.Recall(ctx, s, f.Rules.trial(c.Without), p, c.RewardWithout),
		}
	}
	return contrasts
}

// WarnOfSignal warns if nothing that was tried made any difference, since "negligible" then says little.
func (f *Found) WarnOfSignal(warn notice.Warn) {
	if f.Responded == 0 {
		attribution.WarnOfNoSignal(f.Rules.Reward, f.Accuracy().Value, warn)
	}
	// On the planted demos, a shot often misled the model with or without its expression.
	demo := f.Rules.Demo
	hasSign := func(p sequential.Player) bool { return p.Decision.HasSign() }
	if f.Stop != "" && demo.PlaysExpressions() && len(demo.Shots) > 1 && !slices.ContainsFunc(f.Players, hasSign) {
		warn("try-shots", "No expression was shown to help or hurt, but a whole shot still may, "+
			"since its question and its result stay in the prompt. Try --players shots.")
	}
}

// Accuracy is the whole demo's. It is undefined for a reward that has nothing generated.
func (f *Found) Accuracy() stats.Estimate {
	if len(f.Whole) == 0 {
		return stats.Undefined
	}
	return accuracy.Column(slices.Collect(maps.Values(f.Whole))).Accuracy()
}
