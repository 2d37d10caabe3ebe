package salamander

import (
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// expectPrecision narrows a plan of all the problems to those that a precision is likely to take.
func (s *session) expectPrecision(ctx context.Context, p played, precision float64) error {
	found, err := p.study.Run(ctx, s.studies.Replay())
	if err != nil && !errors.Is(err, model.ErrMissing) {
		return err
	}
	all := float64(p.data.Used)
	low, likely, high := float64(schedule.FirstCheck), all, all
	switch games := found.Conclusions; {
	case err == nil:
		low, likely, high = 0, 0, 0
	case len(games) >= schedule.FirstCheck:
		likely = float64(attribution.Summarise(attribution.Rows(games), p.rules.Reward.Bounded).ProblemsNeeded(precision))
		low, high = likely/4, 2*likely
	case p.rules.Reward.Bounded:
		// An interval allows for the deviation of a problem's value, and for a rare value that has not been seen.
		needed := func(deviation float64) float64 {
			return max(schedule.FirstCheck, 4*deviation*deviation/precision/precision, 3/precision)
		}
		likely, high = needed(0.25), 2.5*needed(0.5)
	}
	s.narrow = func(c *replies.Count) {
		missing := func(problems float64) int {
			return min(c.Missing, max(0, int(min(1, problems/all)*float64(c.Cached+c.Missing))-c.Cached))
		}
		const uneven = 0.8 // some problems take fewer requests than the mean
		c.Expect(missing(uneven*low), missing(likely), missing(high))
	}
	return nil
}
