package attribute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// firstRound is the most requests that a study spends before some prompt has got something right.
const firstRound = 300

// pooled is the [run.Search] of one game with a margin. Its design chooses the evaluations for the values.
//
// If it advises, the order is: the design's first look, which has the empty prompt and short ones; the removals of
// the larger parts; the rest of the design; and the removals of the calculations and steps whose values have a sign.
type pooled struct {
	*Rules
	step     string
	problems []sample.Problem
	parts    []result.ExpressionValue // without figures
	table    *table

	design *sequential.Design
	report sequential.Report
	alpha  float64 // the share of the 5% that all the removals have

	// removals is nil unless the game advises. Then it has a series for each player whose removal is asked for.
	removals []*sequential.Series
	hopeless bool // the first round got nothing right

	round    []lot
	conclude func(m *run.Model, cut bool) error // takes the round from the table
}

// newPooled starts a game that has a share of the 5%. If it advises, part of that goes to the removals.
func (r *Rules) newPooled(problems []sample.Problem, share float64, advises bool) (*pooled, error) {
	design, err := sequential.NewDesign(len(r.Demo.Players), sample.IDs(problems), r.Margin, r.Seed, r.Reward.Bounded)
	if err := cmp.Or(checkMargin(r.Margin, r.Reward), err); err != nil {
		return nil, err
	}
	s := &pooled{
		Rules: r, step: "Deciding", problems: problems, parts: result.PartsOf(r.Demo), table: newTable(len(problems)),
		design: design,
	}
	for k, p := range problems {
		s.table.out[k] = r.Share != nil && !r.Share[p.ID]
	}
	if advises {
		s.alpha = share / 2
		if !slices.ContainsFunc(s.parts, isLarger) { // few of these are ever asked for
			s.alpha = share / 5
		}
		s.removals = make([]*sequential.Series, len(s.parts))
		s.askRemovals(func(i int) bool { return isLarger(s.parts[i]) })
	}
	design.ShareAlpha(share - s.alpha)
	design.Group(sample.Groups(problems))
	return s, nil
}

// Next implements [run.Search].
func (s *pooled) Next(*run.Model) (run.Round[lot], bool) {
	wanted := s.choose()
	evaluations, _ := s.table.counts()
	round := run.Round[lot]{Step: s.step, Continues: evaluations > 0 || s.Share != nil, InBlocks: s.report.Ends > 0}
	lots := lists.Filter(lists.Map(wanted, s.table.lacking), func(l lot) bool { return l.absent != nil })
	uses := map[shapley.Set]int{}
	for _, l := range lots {
		round.Problems = append(round.Problems, s.problems[l.problem])
		for _, absent := range l.absent {
			uses[absent]++
		}
	}
	round.Draw = func(k int, ask run.Ask) func() lot {
		l := lots[k]
		l.outcomes = lists.Map(l.absent, func(absent shapley.Set) *reward.Outcome {
			t := s.trial(absent)
			t.InBlock = uses[absent] > 1
			return ask(t)
		})
		return func() lot { return l }
	}
	s.round = lots
	return round, s.conclude != nil
}

// choose returns what the next round is to know, and sets its conclusion, which is nil if the game is over.
func (s *pooled) choose() []lot {
	s.conclude = nil
	if s.removals != nil && !s.table.anyRight {
		return s.opening()
	}
	if s.report.Stop != "" && s.report.Stop != sequential.Cut && s.Share == nil { // a shard's signs are not the run's
		s.askRemovals(func(i int) bool { return s.report.Players[i].HasSign() })
	}
	switch {
	case s.report.Players != nil && slices.ContainsFunc(s.removals, isUnderWay):
		s.conclude = s.lookAtRemovals
		return s.removalLots()
	case s.report.Stop == "":
		s.conclude = s.lookAtValues
		return s.valueLots()
	}
	return nil
}

// opening goes on with the design while that fits the first round.
func (s *pooled) opening() []lot {
	spent, _ := s.table.counts()
	lots, fit := s.valueLots(), 0
	for size := spent; fit < len(lots) && (size == 0 || size+len(lots[fit].absent) <= firstRound); fit++ {
		size += len(lots[fit].absent)
	}
	if s.report.Stop != "" || fit == 0 && lots != nil {
		s.hopeless = spent > 0
		return nil
	}
	s.conclude = s.lookAtValues
	return lots[:fit]
}

// valueLots are what the design awaits.
func (s *pooled) valueLots() (lots []lot) {
	everyone := shapley.Everyone(len(s.parts))
	for _, request := range s.design.Round() {
		if s.table.out[request.Problem] {
			_ = s.design.Drop(request.Problem) // it is awaited
			continue
		}
		lots = append(lots, lot{problem: request.Problem, absent: lists.Map(request.Sets, everyone.Xor)})
	}
	return lots
}

// Add implements [run.Search].
func (s *pooled) Add(m *run.Model, found run.Conclusions[lot]) error {
	for _, l := range found.Answered {
		s.table.add(l)
	}
	for _, f := range found.Failed {
		s.table.drop(s.round[f.Place].problem)
	}
	return s.conclude(m, len(found.Answered)+len(found.Failed) < len(s.round))
}

// lookAtValues gives the design what it awaits, and tells of players as they are found.
func (s *pooled) lookAtValues(m *run.Model, cut bool) (err error) {
	for _, l := range s.valueLots() {
		if outcomes, known := s.table.get(l); known {
			s.design.MarkUnfinished(l.problem, lists.Map(outcomes, reward.Outcome.Unfinished))
			rewards := lists.Map(outcomes, func(o reward.Outcome) float64 { return o.Value })
			err = errors.Join(err, s.design.Add(l.problem, rewards))
		}
	}
	if !cut && s.design.Round() != nil { // the opening took only the start of the round
		return err
	}
	before := s.report.Players
	s.report = s.design.Look()
	for i, p := range s.report.Players {
		isNew := before == nil || before[i].Decision != p.Decision
		if isNew && p.HasSign() && s.report.Stop == "" && (s.removals == nil || s.removals[i] == nil) {
			s.announce(m, "%s "+p.Decision, i)
		}
	}
	return err
}

// announce puts a player's name into a finding.
func (s *pooled) announce(m *run.Model, finding string, player int) {
	a := s.start()
	if s.ofWhole {
		a.Demo.Players = prompt.Expressions
	}
	m.Progress.Notice("Found: %s (%s)", fmt.Sprintf(finding, a.Name(player)), words.Excerpt(s.parts[player].Text))
}

// Left implements [run.Search].
func (s *pooled) Left() notice.Progress {
	left := notice.Progress{Players: len(s.parts)}
	for i, e := range s.report.Players {
		if e.Decision != result.Open && (s.removals == nil || s.removals[i] == nil || s.removals[i].Likely() == 0) {
			left.Settled++
		}
	}
	// A forecast that needs other data says nothing of how long this run goes on.
	if need := s.need(); need.Problems == 0 && s.report.Players != nil {
		left.Total = int64(need.Evaluations)
	}
	return left
}
