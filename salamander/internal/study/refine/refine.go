// Package refine looks for a better demo, and tests it on problems that played no part in the search.
// A [Search] edits a demo as its values suggest, and a [Choice] picks shots from a pool.
package refine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Search is the study that looks for the best edit of one demo.
type Search struct {
	Given    *result.Demo
	Original *prompt.Demo // the Given one, parsed
	// MaxLoss, if not 0, asks for the shortest demo that loses no more accuracy, and not for the most accurate.
	MaxLoss float64
	// Pool has shots to swap in.
	Pool     []sample.Shot
	PoolName string
	// Design says how values are found. With a margin, the search proposes only what the decisions call for.
	Design result.Design
	Seed   int64

	// All is the problems that may be worked on, and those that may be held out.
	// Limit of them are taken: a third to work on, and the rest, or else the Design's number, for the check.
	All   sample.Split
	Limit int
	// Baseline, if not nil, finds the winner in the search's place, so that another method can be measured against it.
	Baseline func(context.Context, *Search) (*Candidate, error)

	// Working is for attributing and choosing. Nothing but the final check touches HeldOut.
	sample.Split
	valued   sample.Sample    // the start of Working, for an estimator
	problems []sample.Problem // for choosing

	model  *run.Model
	reward *reward.Reward
	free   bool // every reply is stored, so the caps do not matter

	sheets       map[*prompt.Demo]*accuracy.Sheet
	attributions []*result.Attribution
	tried        []*result.Tried // in the order in which they were proposed
}

func (s *Search) wantsShorter() bool { return s.MaxLoss > 0 }

func (s *Search) byDecisions() bool { return s.Design.Within > 0 }

// CheckDemo reports a demo that the search cannot refine. One that only shortens it chooses its own players.
func (s *Search) CheckDemo() error {
	if len(s.Original.Shots) == 0 && (s.wantsShorter() || len(s.Original.Players) == 0) {
		return errors.New("the demo has no shots to refine; to remove the instructions that hurt, " +
			"give --players rules with --goal accuracy")
	}
	if s.wantsShorter() {
		return attribute.Estimator(s.Design).Check()
	}
	_, err := s.rules(s.Original)
	return err
}

// CheckSize reports too few problems.
func (s *Search) CheckSize() error {
	if s.resize(s.Limit); sample.Groups(s.HeldOut.Problems).Count() < 2 {
		return option.Bad("refine needs problems to choose on, and two or more unrelated others to check on; " +
			"raise --limit or --held-out")
	}
	return nil
}

// Run implements [run.Study]. Under a cap it takes fewer problems, so that it can finish.
func (s *Search) Run(ctx context.Context, m *run.Model) (_ *result.Refinement, err error) {
	if s.reward, err = reward.Choose(s.Design.Reward, m.Prompter.Model, s.All.Working.Problems, m.Warn); err != nil {
		return nil, err
	}
	s.resize(s.Limit)
	s.model = m
	whole := *s
	if s.fitCaps() {
		if replay := whole; !m.Planning && replay.isStored(ctx) {
			*s, s.free = whole, true
		} else {
			m.Warn("scaled-down", "To finish within the caps, this takes %d problems to choose on and %d to check on.",
				s.Working.Used, s.HeldOut.Used)
		}
	}
	if m.Planning {
		return nil, s.rehearse(ctx)
	}
	return s.run(ctx)
}

// isStored runs the search on stored replies alone, and reports whether those are enough.
func (s *Search) isStored(ctx context.Context) bool {
	s.model = s.model.Replay()
	_, err := s.run(ctx)
	return err == nil
}

func (s *Search) run(ctx context.Context) (*result.Refinement, error) {
	winner, err := s.winner(ctx)
	if err != nil {
		return nil, s.model.NothingYet(err)
	}
	if winner.tried != nil {
		winner.tried.Fate = won
	}
	checked, columns, err := s.measure(ctx, "Final check", s.HeldOut.Problems, winner.Demo)
	if len(checked) == 0 {
		return nil, s.model.NothingYet(err)
	}
	before, after := columns[0], columns[1]
	r := &result.Refinement{
		Goal:         result.Accurate,
		MaxLoss:      s.MaxLoss,
		Edits:        append([]result.Edit{}, winner.Edits()...),
		Candidates:   lists.Map(s.tried, func(t *result.Tried) result.Tried { return *t }),
		Attributions: s.attributions,
		Design:       s.Design,
		Reward:       s.reward.Name,
		Pool:         s.PoolName,
		Original:     s.Given,
		Candidate:    result.DemoOf(prompt.Named{Demo: winner.Demo, Name: strings.TrimSpace(s.Given.Name + " refined")}),
		Problems:     accuracy.Answers(checked, before, after),
	}
	r.Candidate.Warnings = []result.Warning{} // it may well have no expression left
	if s.wantsShorter() {
		r.Goal = result.Shorter
	}
	r.Header, r.Run, r.HeldOut = s.model.RecordHeldOut("refine", s.Split, checked, err)
	if s.byDecisions() { // delete is not the default then
		r.Decoding.Absent = cmp.Or(r.Decoding.Absent, prompt.Delete)
	}
	for _, a := range r.Attributions {
		data := a.Data
		a.Header, a.Run = result.NewHeader("attribute"), r.Run
		a.Data = data
		if !s.byDecisions() {
			a.Next = attribute.Forecast(a)
		}
		attribute.WarnOfSignal(a, a.Warn)
	}
	recommend(r, before, after)
	return r, err
}

// recommend compares the verdicts before and after the winner's edits.
func recommend(r *result.Refinement, before, after accuracy.Column) {
	measured := func(c accuracy.Column) result.Measured {
		share := c.Accuracy()
		interval := r.LeftOut.Widen(share.Interval, 0, 1)
		return result.Measured{Accuracy: float64(share.Value), Interval: interval, PromptTokens: c.PromptTokens()}
	}
	r.Before, r.After, r.Gain = measured(before), measured(after), after.Less(before, 1)
	r.Gain.Interval = r.LeftOut.Widen(r.Gain.Interval, -1, 1)
	r.Improved, r.Recommended = float64(r.Gain.Low) > -r.MaxLoss, r.Original
	if r.Improved {
		r.Recommended = r.Candidate
	}
	r.Prompt = r.Recommended.Text
	if ruledOut := float64(r.Gain.High) < -r.MaxLoss; r.Improved || ruledOut {
		return
	}
	margin := max(0.01, math.Abs(float64(r.Gain.Value)+r.MaxLoss)) // under a point is not worth finding
	// Two more changes keep the estimate from 0 where none was seen.
	discord := float64(after.Changed(before)+2) / float64(len(after))
	related := accuracy.Differences([]accuracy.Column{after}, []accuracy.Column{before}).DesignEffect()
	tens := math.Ceil(accuracy.ProblemsToDetect(margin, discord*related) / 10)
	r.ProblemsNeeded = max(len(after)+1, 10*int(tens))
}
