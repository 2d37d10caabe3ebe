package attribute

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// pooled is the [run.Search] of a study with a margin. Its design chooses each round's evaluations, and tests their
// rewards.
type pooled struct {
	*Rules
	problems []sample.Problem
	design   *sequential.Design
	report   sequential.Report

	round []sequential.Request      // the latest, by place
	whole map[string]reward.Verdict // on the problems that were put to the whole demo
}

// A part is one problem's rewards in a round.
type part struct {
	problem  int // its index
	outcomes []*reward.Outcome
	whole    *reward.Verdict // nil unless the whole demo was graded
}

// pool is [Rules.play] for a study with a margin.
func (r *Rules) pool(ctx context.Context, m *run.Model, from sample.Sample) (*result.Attribution, func(), error) {
	ids := sample.IDs(from.Problems)
	design, err := sequential.NewDesign(len(r.Demo.Players), ids, r.Margin, r.Seed, r.Reward.Bounded)
	if err := cmp.Or(checkMargin(r.Margin, r.Reward), err); err != nil {
		return nil, nil, err
	}
	s := &pooled{Rules: r, problems: from.Problems, design: design, whole: map[string]reward.Verdict{}}
	stopped := run.Rounds(ctx, m, s)
	switch {
	case m.Planning:
		return nil, nil, stopped
	case s.report.Ends == 0: // without the whiteboard and the whole demo on some problem, there are no means
		return nil, nil, cmp.Or(stopped, run.ErrNoneAnswered)
	}
	ctx = context.WithoutCancel(ctx) // the rest reads what is stored
	a, addDetail, err := s.byProblem(ctx, m)
	if err != nil {
		return nil, nil, cmp.Or(stopped, err)
	}
	a.Within, a.Next, a.Data = r.Margin, ifKnown(s.report.More), from.Record
	a.Data.Used, a.Evaluations, a.Responded = s.report.Problems, s.report.Evaluations, s.report.Responded
	a.Empty, a.Full = s.report.Empty, s.report.Full
	a.SSV, a.SSVInterval = float64(s.report.Gain.Value), s.report.Gain.Interval
	for i, effect := range s.report.Players { // where the run stopped depended on them, which only these allow for
		a.Expressions[i].Effect = effect
	}
	CountSigns(a)
	return a, func() {
		addDetail()
		s.addExamples(ctx, m, a)
		s.warnOfShots(m.Warn)
	}, stopped
}

// byProblem returns what is known of each problem: the whole demo's answer, and with few players its own values.
func (s *pooled) byProblem(ctx context.Context, m *run.Model) (*result.Attribution, func(), error) {
	visited := lists.Map(s.design.Visited(), func(index int) sample.Problem { return s.problems[index] })
	if len(s.Demo.Players) <= sequential.MaxEnumerated && !s.Reward.ScoresText { // a scored text gives no answer
		exact := *s.Rules
		exact.Margin = 0
		_ = exact.Size(estimator.Options{}) // so few are exact
		return exact.play(ctx, m.Replay(), "", sample.Sample{Problems: visited})
	}
	a, sheet := s.start(), accuracy.Sheet{Verdicts: s.whole}
	answered := sample.InDataOrder(lists.Filter(visited, sheet.Has))
	a.Problems = []result.ProblemValues{}
	for _, p := range answered {
		v := s.whole[p.ID]
		row := result.ProblemValues{ID: p.ID, Gold: p.Gold.Text, Answer: v.Answer, Correct: v.Correct}
		if v.Unfinished() {
			row.Unfinished = &result.Unfinished{Accuracy: result.Slack{Above: 1}}
		}
		a.Problems = append(a.Problems, row)
	}
	share := result.Undefined()
	if len(answered) > 0 {
		share = sheet.On(answered).Accuracy()
	}
	a.Accuracy, a.AccuracyInterval = share.Value, share.Interval
	return a, func() {}, nil
}

// Next implements [run.Search].
func (s *pooled) Next(*run.Model) (run.Round[part], bool) {
	round := run.Round[part]{Step: "Deciding", Continues: s.report.Problems > 0 || s.Share != nil}
	var requests []sequential.Request
	for _, request := range s.design.Round() {
		p := s.problems[request.Problem]
		if s.Share != nil && !s.Share[p.ID] {
			_ = s.design.Drop(request.Problem) // it is awaited
			continue
		}
		requests, round.Problems = append(requests, request), append(round.Problems, p)
	}
	s.round = requests
	round.Draw = func(k int, ask run.Ask) func() part { return s.draw(requests[k], ask) }
	if s.report.Stop == "" && s.Affords != nil && s.report.Problems > 0 && !s.Affords(round.Size()) {
		s.report = s.design.Look()
		return round, false
	}
	return round, s.report.Stop == ""
}

func (s *pooled) draw(request sequential.Request, ask run.Ask) func() part {
	p, everyone := part{problem: request.Problem}, shapley.Everyone(len(s.Demo.Players))
	for _, present := range request.Sets {
		outcome := ask(s.trial(present.Xor(everyone)))
		p.outcomes = append(p.outcomes, outcome)
		if present == everyone && !s.Reward.ScoresText {
			p.whole = &outcome.Verdict
		}
	}
	return func() part { return p }
}

// Add implements [run.Search]. It tells of players as they are found.
func (s *pooled) Add(m *run.Model, found run.Conclusions[part]) (err error) {
	for _, p := range found.Answered {
		s.design.MarkUnfinished(p.problem, lists.Map(p.outcomes, (*reward.Outcome).Unfinished))
		rewards := lists.Map(p.outcomes, func(o *reward.Outcome) float64 { return o.Value })
		err = errors.Join(err, s.design.Add(p.problem, rewards))
		if p.whole != nil {
			s.whole[s.problems[p.problem].ID] = *p.whole
		}
	}
	for _, f := range found.Failed {
		err = errors.Join(err, s.design.Drop(s.round[f.Place].Problem))
	}
	before := s.report.Players
	s.report = s.design.Look()
	for i, p := range s.report.Players {
		if isNew := before == nil || before[i].Decision != p.Decision; isNew && p.HasSign() && s.report.Stop == "" {
			text := words.Excerpt(s.Demo.Slice(s.Demo.Players[i]))
			m.Progress.Notice("Found: %s %d %s (%s)", prompt.Noun(s.Demo.Kind), i+1, p.Decision, text)
		}
	}
	return err
}

// Left implements [run.Search].
func (s *pooled) Left() notice.Progress {
	settled := lists.Filter(s.report.Players, func(e result.Effect) bool { return e.Decision != result.Open })
	left := notice.Progress{Players: len(s.Demo.Players), Settled: len(settled)}
	if s.report.More.Problems == 0 { // a forecast that needs other data says nothing of how long this run goes on
		left.Total = int64(s.report.More.Evaluations)
	}
	return left
}

// addExamples gives each player that helps or hurts its clearest pair of replies.
func (s *pooled) addExamples(ctx context.Context, m *run.Model, a *result.Attribution) {
	for i, c := range s.design.Contrasts() {
		if c == nil || !a.Expressions[i].HasSign() {
			continue
		}
		p := &s.problems[c.Problem]
		a.Expressions[i].Example = &result.Example{
			Problem:  p.ID,
			Question: prompt.Question(p.Question, p.Choices),
			Gold:     p.Gold.Text,
			With:     s.recall(ctx, m, c.With, p, c.RewardWith),
			Without:  s.recall(ctx, m, c.Without, p, c.RewardWithout),
		}
	}
}

// warnOfShots is for a study that found no expression to matter. On the planted demos, a shot often misled the model
// with or without its expression.
func (s *pooled) warnOfShots(warn notice.Warn) {
	anyFound := slices.ContainsFunc(s.report.Players, result.Effect.HasSign)
	if s.Demo.PlaysExpressions() && len(s.Demo.Shots) > 1 && !anyFound {
		warn("try-shots", "No expression was shown to help or hurt, but a whole shot still may, "+
			"since its question and its result stay in the prompt. Try --players shots.")
	}
}
