package reward

import (
	"context"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Custom returns a user's own reward, whose grader sees the outcome of a built-in one and may give any number.
func Custom(name string, base *Reward, grader Grader) *Reward {
	evaluate := func(ctx context.Context, backend model.Backend, q Question) (Result, error) {
		r, err := base.Evaluate(ctx, backend, q)
		if err != nil {
			return r, err
		}
		mark, err := grader.Grade(ctx, backend, Submission{Problem: q.Problem, Text: r.Text, Base: r.Outcome})
		r.Value = mark.Score
		if err == nil && (math.IsNaN(r.Value) || math.IsInf(r.Value, 0)) {
			err = fmt.Errorf("it gave %v", r.Value)
		}
		if err != nil {
			return r, fmt.Errorf("the reward %s: %w", name, err)
		}
		return r, nil
	}
	return &Reward{Name: name, Evaluate: evaluate, IgnoresLogprobs: base.IgnoresLogprobs}
}
