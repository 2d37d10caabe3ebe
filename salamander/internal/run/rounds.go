package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// A Search is a study whose every round depends on the replies to the earlier ones.
type Search[T any] interface {
	// Next returns the next round, or false if the search is over.
	Next(m *Model) (Round[T], bool)
	// Add takes what that round finished, which is not all of it if the run is stopping.
	Add(m *Model, found Conclusions[T]) error
	// Left is how far the search has got. Its Total is the evaluations that are likely to be left, or 0 if unknown.
	Left() notice.Progress
	// Outlook forecasts the rest of a search whose latest round lacks so many replies.
	Outlook(m *Model, missing int) Outlook
}

// An Outlook is the number of evaluations that a search has left.
type Outlook struct {
	Low, Likely, High int
	// Most cannot be passed, and no evaluation starts with a dearer request than Dearest.
	Most    int
	Dearest model.Request
	// Shared is the share of them whose prompt, up to the problem, an earlier one had.
	Shared float64
	// Continues says that they go on from parts of replies, though those of the latest round do not.
	Continues bool
}

// Rounds drives a search to its end. After an error, the search has what was finished.
// A plan takes the search as far as the stored replies reach, and counts its outlook from there.
// A round may go to one of the other models, but the search is handed only the first.
func Rounds[T any](ctx context.Context, m *Model, s Search[T], others ...*Model) error {
	models := append([]*Model{m}, others...)
	if !m.Planning {
		_, _, err := drive(ctx, models, s)
		return err
	}
	var stored replies.Sample
	last, cached, err := drive(ctx, lists.Map(models, func(m *Model) *Model {
		m.Guess(nil)
		replay := m.Replay()
		replay.Ledger.Sample = &stored
		return replay
	}), s)
	m = models[last.Model]
	each := m.Cache.PerEvaluation()
	cached *= each
	if !errors.Is(err, model.ErrMissing) {
		m.expected.forecast.Cached += cached
		return err
	}
	count, err := last.count(ctx, m) // the round that comes next shows how long the requests are
	count.Cached = cached
	count.Stored.Merge(stored)
	o := m.withJudge(s.Outlook(m, (count.Missing+each-1)/each))
	if o.Continues {
		count.Continue()
	}
	next, most := count.Missing, max(count.Missing, o.Most)
	clamp := func(n int) int { return min(most, max(next, n)) }
	count.Expect(clamp(o.Low), clamp(o.Likely), clamp(o.High))
	count.Share(o.Shared)
	count.Limit(most, o.Dearest)
	m.expected.forecast.Merge(count)
	return err
}

// drive returns the last round that it began, and the number of evaluations that it finished.
func drive[T any](ctx context.Context, models []*Model, s Search[T]) (last Round[T], evaluations int, err error) {
	m := models[0]
	var shown meter
	for round, more := s.Next(m); more; round, more = s.Next(m) {
		round.frame = shown.begin(round.Step, s.Left())
		found, stopped := round.Run(ctx, models[round.Model])
		last, evaluations = round, evaluations+found.Evaluations
		if err := cmp.Or(stopped, s.Add(m, found)); err != nil {
			return last, evaluations, err
		}
	}
	if end := shown.latest; end.Done > 0 {
		left := s.Left()
		end.Total, end.Left, end.CostLeft, end.Settled = end.Done, 0, 0, left.Settled
		m.Progress.Send(end)
	}
	return last, evaluations, nil
}

// A meter shows the rounds of a step as one, whose total is a forecast.
type meter struct {
	latest    notice.Progress
	firstPaid time.Time
}

// begin returns the function that turns a round's reports into the step's.
func (m *meter) begin(step string, left notice.Progress) func(notice.Progress) notice.Progress {
	if step != m.latest.Step {
		*m = meter{}
	}
	before := m.latest
	return func(round notice.Progress) notice.Progress {
		p := notice.Progress{
			Step:    step,
			Done:    before.Done + round.Done,
			Total:   before.Done + max(left.Total, round.Total),
			Cached:  before.Cached + round.Cached,
			Cost:    round.Cost,
			Settled: left.Settled,
			Players: left.Players,
		}
		paid := p.Done - p.Cached
		if paid > 0 && m.firstPaid.IsZero() {
			m.firstPaid = time.Now()
		}
		if left.Total > 0 && paid > 1 {
			rest := float64(p.Total - p.Done)
			p.Left = time.Duration(rest / float64(paid-1) * float64(time.Since(m.firstPaid)))
			p.CostLeft = rest / float64(paid) * p.Cost
		}
		m.latest = p
		return p
	}
}
