package trace

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
)

// An Outlook is what a run is likely to send, beyond what is stored.
type Outlook struct {
	Count replies.Count
}

// Plan goes through the stored replies as far as they reach, and forecasts the rest.
func (r *Rules) Plan(ctx context.Context, s *study.Session) (Outlook, error) {
	replay := s.Replay()
	var stored replies.Sample
	replay.Cache.Ledger.Sample = &stored
	found, err := r.Run(ctx, replay)
	if err := r.CheckSteps(found, s.Warn); err != nil {
		return Outlook{}, err
	}
	if !errors.Is(err, model.ErrMissing) {
		return Outlook{Count: replies.Count{Cached: replay.Tally.Graded}}, err
	}
	// The work that comes next shows how long the requests are.
	var count replies.Count
	if err := found.unfinished.Survey(ctx, s.Cache, count.Add); err != nil {
		return Outlook{}, err
	}
	count.Cached = replay.Tally.Graded
	count.Stored.Merge(stored)

	next := count.Missing
	likely, most := found.left()
	low, high := found.leftRange()
	longest := 0 // of a prefix, in tokens
	for _, solution := range found.Solutions {
		longest = max(longest, len(solution.Text))
	}
	if !found.searching {
		// A solution has no more steps than tokens.
		longest = max(longest, s.Prompter.Base.MostCompletionTokens(), s.Prompter.Base.Ceiling)
		unsolved := len(r.Problems) - found.Solved
		fewest, usual, greatest := r.guess(s, found, unsolved)
		low, likely, high = low+next+fewest, likely+next+usual, high+next+greatest
		most += next + unsolved*found.Goal.Bound(longest)
		count.Continue()
	}
	clamp := func(n int) int { return min(most, max(next, n)) }
	count.Expect(clamp(low), clamp(likely), clamp(high))
	count.Limit(most, r.dearest(s, longest))
	return Outlook{count}, nil
}

// dearest is the rollout with the longest prompt, given the most tokens in a prefix.
func (r *Rules) dearest(s *study.Session, prefix int) model.Request {
	request := s.Prompter.LongestRequest(r.Demo, r.Problems)
	request.Given = strings.Repeat(" ", prefix)
	request.NoLogprobs = true
	return request
}

// left is the number of rollouts that the solutions in hand are likely to need yet, and the most that they can.
func (f *Found) left() (likely, most int) {
	for _, s := range f.Solutions {
		if !s.Finished && !s.failed {
			spent := s.Rollouts()
			room := max(0, f.Goal.Bound(len(s.Steps))-spent)
			// A search that has outrun its forecast is a hard one, and seldom about to end.
			likely += min(room, max(f.Goal.Likely(len(s.Steps))-spent, spent/3))
			most += room
		}
	}
	return likely, most
}

// A search takes from and to so many times its forecast.
const easiest, hardest = 0.4, 6.0

// leftRange is the range of [Found.left].
func (f *Found) leftRange() (low, high int) {
	for _, s := range f.Solutions {
		if !s.Finished && !s.failed {
			spent := s.Rollouts()
			fewest, greatest := f.costRange(len(s.Steps))
			low += max(0, fewest-spent)
			high += max(0, min(f.Goal.Bound(len(s.Steps)), max(greatest, 3*spent))-spent)
		}
	}
	return low, high
}

// costRange is that of the rollouts of a solution with so many steps.
func (f *Found) costRange(steps int) (low, high int) {
	likely, most := float64(f.Goal.Likely(steps)), f.Goal.Bound(steps)
	if f.Goal.Even {
		return most, most
	}
	return int(easiest * likely), min(most, int(hardest*likely))
}

// guess is the number of rollouts that solutions which are not yet written will take.
func (r *Rules) guess(s *study.Session, found *Found, unsolved int) (low, likely, high int) {
	const tokensInStep = 25
	steps := func(tokens float64) int { return max(1, int(tokens/tokensInStep)) }
	length := s.GuessLength()
	longest := min(length.Range.High, float64(max(s.Prompter.Base.MostCompletionTokens(), s.Prompter.Base.Ceiling)))
	low, _ = found.costRange(steps(length.Range.Low))
	likely = found.Goal.Likely(steps(length.Completion))
	_, high = found.costRange(steps(longest))
	if r.OnlyWrong { // the model may get all right, or none
		return 0, int(math.Ceil(float64(unsolved)/2)) * likely, unsolved * high
	}
	return unsolved * low, unsolved * likely, unsolved * high
}
