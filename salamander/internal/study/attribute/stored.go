package attribute

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// Stored returns the verdicts of the rounds that an earlier run finished in the first game of a study with a margin.
// They are by the players that are absent, and then by the problem's id. Nothing is sent.
func (s *Study) Stored(ctx context.Context, m *run.Model) map[shapley.Set]map[string]reward.Verdict {
	games, err := s.games()
	if err != nil || games == nil {
		return nil
	}
	_ = run.Rounds(ctx, m.Replay(), wholeRounds{games[0]}) // it ends at the first reply that is not stored
	verdicts := map[shapley.Set]map[string]reward.Verdict{}
	for k, outcomes := range games[0].table.outcomes {
		for absent, o := range outcomes {
			if verdicts[absent] == nil {
				verdicts[absent] = map[string]reward.Verdict{}
			}
			verdicts[absent][s.Sample.Problems[k].ID] = o.Verdict
		}
	}
	return verdicts
}

// wholeRounds is a game that ignores a round that was not finished, since other studies may have stored its start.
type wholeRounds struct{ *pooled }

func (w wholeRounds) Add(m *run.Model, found run.Conclusions[lot]) error {
	if len(found.Answered)+len(found.Failed) < len(w.round) {
		return nil
	}
	return w.pooled.Add(m, found)
}
