package refine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Fates of a candidate. One that is rejected has the reason instead.
const (
	notNeeded = "not needed"
	dropped   = "dropped"
	lost      = "lost"
	won       = "won"
)

// winner returns the best candidate, which may still be worse than the original.
func (s *Search) winner(ctx context.Context) (*Candidate, error) {
	switch {
	case s.Baseline != nil:
		return s.Baseline(ctx, s)
	case s.wantsShorter():
		return s.shortest(ctx)
	}
	return s.mostAccurate(ctx)
}

func (s *Search) mostAccurate(ctx context.Context) (*Candidate, error) {
	v, err := s.values(ctx, s.Original)
	if err != nil {
		return nil, err
	}
	if s.byDecisions() {
		return s.race(ctx, s.proposeByDecisions(v))
	}
	candidates, err := s.propose(ctx, v)
	if err != nil {
		return nil, err
	}
	return s.race(ctx, candidates)
}

// values are what a demo's players are worth.
type values struct{ *result.Attribution }

// lowestFirst lists the players by their means.
func (v values) lowestFirst() []int {
	all := v.Expressions
	return lists.Order(len(all), func(i, j int) int { return cmp.Compare(all[i].Mean, all[j].Mean) })
}

func (v values) evidence(player int) string {
	p := v.Expressions[player]
	interval := ""
	if !p.Low.IsNaN() { // one problem gives none
		interval = fmt.Sprintf(" (%+.3f to %+.3f)", p.Low, p.High)
	}
	return fmt.Sprintf("The %s's value is %+.3f%s on %s: %s.",
		v.Demo.Noun(), p.Mean, interval, words.Count(v.Data.Used, "problem"), p.Decision)
}
