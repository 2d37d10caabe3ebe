package schedule

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// A Rehearsal keeps the work of a plan, so that it can be surveyed.
type Rehearsal struct {
	works []Work
}

// Add keeps some work.
func (r *Rehearsal) Add(w Work) { r.works = append(r.works, w) }

// RoughSize estimates the number of evaluations from each work's first problem.
func (r *Rehearsal) RoughSize() int {
	size := 0
	for _, w := range r.works {
		size += w.Task(0).Size() * len(w.IDs)
	}
	return size
}

// Survey visits the requests of all the work. With a stride above 1, it looks at one problem of each run
// of so many, and visits its requests once for each problem of that run.
func (r *Rehearsal) Survey(
	ctx context.Context, cache *replies.Cache, stride int, visit func(replies.Visit) error,
) error {
	for _, w := range r.works {
		var err error
		if stride == 1 {
			err = w.Survey(ctx, cache, visit)
		} else {
			err = w.surveySome(ctx, cache, stride, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Survey runs the work against a backend that sends nothing. It visits each distinct request once, in a run's order.
func (w Work) Survey(ctx context.Context, cache *replies.Cache, visit func(replies.Visit) error) error {
	backend := cache.Survey(visit)
	opened := 0
	next := func() *problem {
		if opened == len(w.IDs) {
			return nil
		}
		opened++
		return w.problem(opened - 1)
	}
	for opened < len(w.IDs) {
		for _, j := range window(windowProblems, next) {
			if err := cmp.Or(surveyFailure(j.evaluate(ctx, backend)), context.Cause(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w Work) surveySome(ctx context.Context, cache *replies.Cache, stride int, visit func(replies.Visit) error) error {
	for start := 0; start < len(w.IDs); start += stride {
		length := min(stride, len(w.IDs)-start)
		middle := start + length/2
		one := Work{IDs: w.IDs[middle : middle+1], Task: func(int) Task { return w.Task(middle) }}
		err := one.Survey(ctx, cache, func(v replies.Visit) (err error) {
			for range length {
				err = cmp.Or(err, visit(v))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// surveyFailure drops the errors that a survey expects.
func surveyFailure(err error) error {
	if errors.Is(err, model.ErrMissing) || errors.Is(err, model.ErrUnanswerable) {
		return nil
	}
	return err
}
