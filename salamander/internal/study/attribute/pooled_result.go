package attribute

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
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

// play is [Rules.play] for a game with a margin.
func (s *pooled) play(ctx context.Context, m *run.Model, data result.Sample) (*result.Attribution, func(), error) {
	stopped := run.Rounds(ctx, m, s)
	switch {
	case m.Planning:
		return nil, nil, stopped
	case s.report.Ends == 0 && !s.hopeless: // the means need the whiteboard and the whole demo on some problem
		return nil, nil, cmp.Or(stopped, run.ErrNoneAnswered)
	case s.hopeless, s.removals != nil && !s.table.anyRight && s.report.Stop == sequential.Settled:
		k := slices.IndexFunc(s.table.outcomes, func(o map[shapley.Set]reward.Outcome) bool { return o != nil })
		absent := slices.Min(slices.Collect(maps.Keys(s.table.outcomes[k]))) // the whole prompt comes first
		return nil, nil, m.NothingRight(ctx, s.trial(absent), &s.problems[k])
	}
	ctx = context.WithoutCancel(ctx) // the rest reads what is stored
	a, addDetail, err := s.byProblem(ctx, m)
	if err != nil {
		return nil, nil, cmp.Or(stopped, err)
	}
	var used []sample.Problem
	for k, outcomes := range s.table.outcomes {
		if outcomes != nil {
			used = append(used, s.problems[k])
		}
	}
	a.Within, a.Next, a.Data = s.Margin, ifKnown(s.need()), sample.Cover(data, sample.Groups(used))
	a.Evaluations, a.Responded = s.table.counts()
	a.Empty, a.Full = s.report.Empty, s.report.Full
	a.SSV, a.SSVInterval = float64(s.report.Gain.Value), s.report.Gain.Interval
	for i, effect := range s.report.Players { // where the run stopped depended on them, which only these allow for
		a.Expressions[i].Effect = effect
	}
	s.addRemovals(a)
	CountSigns(a)
	return a, func() {
		addDetail()
		s.addExamples(ctx, m, a)
	}, stopped
}

// byProblem returns what is known of each problem: the whole demo's answer, and with few players its own values.
func (s *pooled) byProblem(ctx context.Context, m *run.Model) (*result.Attribution, func(), error) {
	if len(s.parts) <= sequential.MaxEnumerated && !s.Reward.ScoresText && !s.ofWhole { // a scored text gives no answer
		exact := *s.Rules
		exact.Margin = 0
		_ = exact.Size(estimator.Options{}) // so few are exact
		visited := lists.Map(s.design.Visited(), func(index int) sample.Problem { return s.problems[index] })
		return exact.play(ctx, m.Replay(), "", sample.Sample{Problems: visited})
	}
	a, sheet := s.start(), accuracy.Sheet{Verdicts: map[string]reward.Verdict{}}
	for k, outcomes := range s.table.outcomes {
		if whole, known := outcomes[""]; known && !s.Reward.ScoresText {
			sheet.Verdicts[s.problems[k].ID] = whole.Verdict
		}
	}
	answered := sample.InDataOrder(lists.Filter(s.problems, sheet.Has))
	a.Problems = []result.ProblemValues{}
	for _, p := range answered {
		v := sheet.Verdicts[p.ID]
		row := result.ProblemValues{
			ID: p.ID, Group: p.Group, Gold: p.Gold.Text, Answer: v.Answer, Correct: v.Correct, Credit: v.Credit,
		}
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

// addExamples gives a player the replies to a case that its removal changes, or else those that best show its sign.
func (s *pooled) addExamples(ctx context.Context, m *run.Model, a *result.Attribution) {
	for i, c := range s.design.Contrasts() {
		if e := a.Expressions[i]; e.Removal != nil {
			c = s.changedCase(i, e.Removal)
		} else if !e.HasSign() {
			c = nil
		}
		if c == nil {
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
