package pooled

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
)

// An Outlook is what a run is likely to send, beyond what is stored.
type Outlook struct {
	Count replies.Count
}

// Plan goes through the stored replies as far as they reach, and forecasts the rest from them.
// The round that comes next shows how long the requests are.
func (r *Rules) Plan(ctx context.Context, s *study.Session) (Outlook, error) {
	replay := s.Replay()
	var stored replies.Sample
	replay.Cache.Ledger.Sample = &stored
	found, err := r.Run(ctx, replay)
	switch {
	case err == nil:
		return Outlook{replies.Count{Cached: found.Evaluations}}, nil
	case !errors.Is(err, model.ErrMissing):
		return Outlook{}, err
	}
	count, err := found.Unfinished.Count(ctx, s)
	count.Cached = found.Evaluations
	count.Stored.Merge(stored)

	next := count.Missing
	most := max(next, r.mostEvaluations()-found.Evaluations)
	low, likely, high := r.forecast(found, float64(next), float64(most), s.Warn)
	clamp := func(n float64) int { return min(most, max(next, int(n))) }
	count.Expect(clamp(low), clamp(likely), clamp(high))
	count.Limit(most, r.dearest(s))
	return Outlook{count}, err
}

// mostEvaluations is the number that a run cannot pass.
func (r *Rules) mostEvaluations() int {
	problems := len(r.Problems)
	if r.Share != nil {
		problems = len(r.Share)
	}
	return sequential.MostEvaluations(len(r.Demo.Players), problems)
}

// dearest is the request with the longest prompt.
func (r *Rules) dearest(s *study.Session) model.Request {
	request := s.Prompter.LongestRequest(r.Demo, r.Problems)
	if r.Reward.ScoresText {
		longest := slices.MaxFunc(r.Problems, func(a, b sample.Problem) int { return len(a.Worked()) - len(b.Worked()) })
		return request.Scoring("", r.Demo.Gap()+longest.Worked())
	}
	return request
}

// The whole cost lies within these factors of its forecast: from the run's own noise, and from the usual noise.
const (
	ownLow, ownHigh     = 0.3, 3.0
	usualLow, usualHigh = 0.4, 6.0
)

// UsualRange is that of a whole run, for which the usual noise forecasts so many evaluations.
func UsualRange(evaluations int) replies.Range {
	return replies.Range{Low: math.Floor(usualLow * float64(evaluations)), High: usualHigh * float64(evaluations)}
}

// MayNeed is the top of the range of a run's evaluations, before any reply.
func (r *Rules) MayNeed() int {
	most := float64(r.mostEvaluations())
	_, _, high := r.forecast(new(Found), 0, most, notice.Ignore)
	return int(min(most, high))
}

// forecast is the number of evaluations that a run which is under way, or has not begun, will add.
// It lies from next to most.
func (r *Rules) forecast(found *Found, next, most float64, warn notice.Warn) (low, likely, high float64) {
	const enoughToTell = 12 // problems
	problems := len(r.Problems) / r.shards()
	need, below, above := found.More, ownLow, ownHigh
	done := float64(found.Evaluations)
	switch {
	case found.Problems >= enoughToTell:
	case r.Reward.Bounded:
		need, below, above = sequential.Likely(len(r.Demo.Players), problems, r.Margin).Typical, usualLow, usualHigh
		need.Evaluations -= found.Evaluations
	default: // nothing says how much the reward varies
		return next, math.Sqrt(next * most), most
	}
	if need.Problems > 0 {
		warn("too-few-problems", "To settle every player within ±%g is likely to take about %d problems, and there are %d. "+
			"The run finds the larger effects, and stops once these problems have no more to tell.",
			r.Margin, need.Problems, problems)
	}
	likely = min(most, float64(need.Evaluations))
	return below*(done+likely) - done, likely, above*(done+likely) - done
}

func (r *Rules) shards() int {
	if r.Share == nil {
		return 1
	}
	return max(1, (len(r.Problems)+len(r.Share)/2)/len(r.Share))
}
