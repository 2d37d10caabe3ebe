package attribute

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// demos are those of the study's games: the one of shots and rules first, if it has one.
func (s *Study) demos() []*prompt.Demo {
	return lists.Filter([]*prompt.Demo{s.Outer, s.Demo}, func(d *prompt.Demo) bool { return d != nil && d.Players != nil })
}

// games starts those of a study with a margin. They share the 5% equally.
// Advice is about accuracy, so a reward that is something else gives none.
func (s *Study) games() (games []*pooled, err error) {
	demos := s.demos()
	for _, demo := range demos {
		rules := s.Rules
		rules.Demo, rules.ofWhole = demo, s.Outer != nil
		if option.WithoutAuto(rules.Reward.Name) == "" && s.Custom == nil { // the model is not known yet
			rules.Reward = reward.Correct
		}
		g, err := rules.newPooled(s.Sample.Problems, 1/float64(len(demos)), rules.Reward.Bounded && s.Custom == nil)
		if err != nil {
			return nil, err
		}
		games = append(games, g)
	}
	if len(games) > 1 {
		games[0].step, games[1].step = "Deciding on examples and rules", "Deciding on calculations"
	}
	return games, nil
}

// decide plays the games of a study with a margin. A run that stops in the first lists no expressions.
func (s *Study) decide(ctx context.Context, m *run.Model) (*result.Attribution, error) {
	games, err := s.games()
	if err != nil {
		return nil, err
	}
	first := games[0]
	a, addDetail, err := first.play(ctx, m, s.Sample.Record)
	if a != nil {
		addDetail()
		if first.removals != nil && slices.ContainsFunc(first.parts, isLarger) {
			a.Lengths = first.lengths()
		}
	}
	if s.Outer == nil {
		return a, err
	}
	var inner *result.Attribution
	if len(games) > 1 && err == nil {
		games[1].table = first.table.ofWhole()
		shared, _ := games[1].table.counts()
		if inner, addDetail, err = games[1].play(ctx, m, s.Sample.Record); inner != nil {
			addDetail()
			inner.Evaluations -= shared
		}
	}
	if a != nil {
		a = join(a, inner)
	}
	return a, err
}

// join lists the shots and rules before the expressions, whose game gives the paper's metrics. That may be nil.
func join(outer, inner *result.Attribution) *result.Attribution {
	if inner == nil {
		outer.Empty, outer.SSV, outer.SSVInterval = outer.Full, 0, result.Undefined().Interval
		return outer
	}
	n := len(outer.Expressions)
	shift := func(r *result.Reply) {
		r.Coalition = append(lists.Indices(n), lists.Map(r.Coalition, func(i int) int { return n + i })...)
	}
	for _, e := range inner.Expressions {
		if x := e.Example; x != nil {
			shift(&x.With)
			shift(&x.Without)
		}
	}
	a := inner
	a.Expressions, a.Lengths = append(outer.Expressions, inner.Expressions...), outer.Lengths
	a.Evaluations += outer.Evaluations
	a.Responded = max(a.Responded, outer.Responded)
	if outer.Data.Used > a.Data.Used {
		a.Data = outer.Data
	}
	a.Next = ifKnown(plus(*cmp.Or(a.Next, new(result.Forecast)), *cmp.Or(outer.Next, new(result.Forecast))))
	return a
}
