package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Grading is the user's grader, if there is one.
type Grading struct {
	Grader reward.Grader
	Record result.Grader
	// Judge is the model that the grader asks, if any.
	Judge *Model
}

// GradeWith has the user's grader score the model's replies.
func (m *Model) GradeWith(g Grading) {
	m.grading, m.settings.Decoding.Grader = g, g.Record
	if g.Judge != nil {
		m.Cache.Judge = g.Judge.Cache
	}
	if p := m.Prompter; p != nil && g.Grader != nil {
		p.Grader = g.Grader
		p.Model.Logprobs, p.Model.Logits = false, false // no tokens stand for the answer
	}
}

// Grade scores a reply that the model did not give in this run.
func (m *Model) Grade(ctx context.Context, s reward.Submission) (reward.Verdict, error) {
	mark, err := reward.Or(m.Prompter.Grader, m.Prompter.Base.Grading).Grade(ctx, m.Cache, s)
	return mark.Verdict(), err
}

// withJudge turns an outlook of evaluations into one of requests, of which a judge has every second.
func (m *Model) withJudge(o Outlook) Outlook {
	if judge, isJudged := m.grading.Grader.(*reward.Judge); isJudged {
		o.Low, o.Likely, o.High, o.Most = 2*o.Low, 2*o.Likely, 2*o.High, 2*o.Most
		o.Dearest = judge.Dearest(o.Dearest)
	}
	return o
}

// GradeAll scores some replies. One that a judge failed on is left out of the run, and has a nil mark.
// A plan only counts the judge's requests.
func (r *Run) GradeAll(ctx context.Context, g Grading, all []reward.Submission) ([]*reward.Mark, error) {
	marks := make([]*reward.Mark, len(all))
	w := schedule.Work{Step: "Judging", IDs: lists.Map(all, func(s reward.Submission) string { return s.Problem.ID })}
	w.Task = func(k int) schedule.Task { return marking{g.Grader, all[k], &marks[k]} }
	m := g.Judge
	switch {
	case m != nil && r.Planning:
		m.expected.rehearsal.Add(w)
		return nil, nil
	case r.Planning:
		return nil, option.Bad("only --judge sends requests here, so there is nothing to plan")
	case m == nil:
		for k, id := range w.IDs {
			if err := cmp.Or(context.Cause(ctx), w.Task(k).Evaluate(ctx, nil, 0)); err != nil {
				return nil, fmt.Errorf("problem %s: %w", id, err)
			}
		}
		return marks, nil
	}
	scheduler := schedule.Scheduler{Cache: m.Cache, Limit: m.Limit, Timed: r.clock != nil, Progress: r.Progress}
	report, err := scheduler.Run(ctx, w)
	if err != nil {
		return nil, err
	}
	for k, fault := range report {
		if fault != nil {
			r.LeaveOut(w.IDs[k], fault)
		}
	}
	if leftOut := r.reportLeftOut(len(all) - len(r.failed)); leftOut.IsMany() {
		return nil, fmt.Errorf("%d of %d replies could not be judged. Problem %s: %w",
			len(r.failed), len(all), r.failed[0], r.cause)
	}
	return marks, nil
}

// A marking is the [schedule.Task] of one reply.
type marking struct {
	grader     reward.Grader
	submission reward.Submission
	mark       **reward.Mark
}

func (marking) Size() int                  { return 1 }
func (marking) Prefix(int) schedule.Prefix { return schedule.Prefix{} }
func (marking) Conclude()                  {}

func (t marking) Evaluate(ctx context.Context, backend model.Backend, _ int) error {
	// The judge is the only model here, so its requests need no routing.
	direct := model.Func(func(ctx context.Context, r model.Request) (model.Reply, error) {
		r.ToJudge = false
		return backend.Send(ctx, r)
	})
	mark, err := t.grader.Grade(ctx, direct, t.submission)
	if err == nil {
		*t.mark = &mark
	}
	return err
}
