package experiment

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
)

// regrades reports whether saved parts are checked against the cache. A plan needs only their sizes.
func (e *Experiment) regrades() bool { return e.model.CacheOnly || e.model.Cache.Source != nil }

// asksLonger reports whether a reply that was cut off at the cap can be asked for again with a larger one.
func (e *Experiment) asksLonger() bool {
	_, can := e.model.Prompter.Base.Longer()
	return can && !e.model.CacheOnly
}

// regradeSheet takes a sheet's verdicts from their replies, where the cache has those, and saves any correction.
// It drops the verdicts on replies that are to be asked for again.
func (e *Experiment) regradeSheet(ctx context.Context, s *savedSheet, problems []sample.Problem) error {
	if s.part.Path == "" { // this run graded them
		return nil
	}
	stored := e.model.Cache.Stored()
	corrected := false
	for _, p := range lists.Filter(problems, s.Has) {
		saved := s.Verdicts[p.ID]
		if saved.Unfinished() && e.asksLonger() {
			delete(s.Verdicts, p.ID)
			continue
		}
		if !e.regrades() {
			continue
		}
		switch now, err := e.model.Prompter.Evaluate(ctx, stored, s.Trial(&p), &p); {
		case errors.Is(err, model.ErrMissing):
		case errors.Is(err, model.ErrUnanswerable):
			delete(s.Verdicts, p.ID)
		case err != nil:
			return err
		case now.Verdict != saved:
			s.Verdicts[p.ID] = now.Verdict
			corrected = true
		}
	}
	if !corrected {
		return context.Cause(ctx)
	}
	return e.own.folder.Write(s.key, s.part)
}

// regradeValues computes a part's values again if the cache has all their replies, and saves any correction.
// The values of all problems come from one kind of fit, so a part is not corrected piecemeal.
func (e *Experiment) regradeValues(ctx context.Context, p *archive.Part, r *attribute.Rules, s sample.Sample) error {
	answered := lists.Filter(s.Problems, func(q sample.Problem) bool { return !slices.Contains(p.Failed, q.ID) })
	if p.Path == "" || !e.regrades() || len(answered) == 0 {
		return nil
	}
	replay := e.model.Replay()
	// One problem is enough to pass over a part that came without its replies.
	if some, err := r.Round("", answered[:1]).CanRun(ctx, replay); !some || err != nil {
		return err
	}
	found, err := r.Round("", answered).Run(ctx, replay)
	if errors.Is(err, model.ErrMissing) {
		return nil
	}
	if err != nil {
		return err
	}
	rows := attribute.Rows(found.Answered)
	if reflect.DeepEqual(rows, p.Values) && found.Tally == p.Tally {
		return nil
	}
	p.Values, p.Tally = rows, found.Tally
	p.Failed = append(p.Failed, found.FailedIDs()...)
	return e.own.folder.Write(valuesKey(r, s, r.Reward.Name)(framing), p)
}
