package attribute

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// unfinished takes the outcomes of the coalitions, and the one that gives the accuracy.
func (r *Rules) unfinished(
	coalitions []shapley.Coalition, outcomes []*reward.Outcome, graded *reward.Outcome,
) *result.Unfinished {
	if !graded.Unfinished() && !slices.ContainsFunc(outcomes, (*reward.Outcome).Unfinished) {
		return nil
	}
	n := len(r.Demo.Players)
	u := &result.Unfinished{Accuracy: result.Slack{Above: stats.OneIf(graded.Unfinished())}}
	unknowns := shapley.NewUnknowns(n)
	for i, c := range coalitions {
		unknowns.Add(c.Has, outcomes[i].Unfinished(), 1)
		switch c {
		case 0:
			u.Sum.Below = stats.OneIf(outcomes[i].Unfinished())
		case shapley.Full(n):
			u.Sum.Above = stats.OneIf(outcomes[i].Unfinished())
		}
	}
	u.Values = unknowns.Slack()
	return u
}

// MeanSlack is that of the means over an attribution's problems, in the reward's own units.
func MeanSlack(a *result.Attribution) result.Unfinished {
	rows, bounded := a.Problems, isBounded(a)
	mean := result.Unfinished{Values: make([]result.Slack, len(a.Expressions))}
	share, scale := 1/float64(len(rows)), Scale(a)
	ofReward := func(s result.Slack) result.Slack { return s.Scaled(bounded, scale).Times(share) }
	for _, r := range rows {
		u := r.Unfinished
		if u == nil {
			continue
		}
		for i := range min(len(u.Values), len(mean.Values)) {
			mean.Values[i] = mean.Values[i].Plus(ofReward(u.Values[i]))
		}
		mean.Sum = mean.Sum.Plus(ofReward(u.Sum))
		mean.Accuracy = mean.Accuracy.Plus(u.Accuracy.Times(share))
	}
	return mean
}
