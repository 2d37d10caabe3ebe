package reward

import (
	"context"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
)

// Custom returns a user's own reward, which score computes from the result of a built-in one.
func Custom(name string, base *Reward, score func(*sample.Problem, Result) (float64, error)) *Reward {
	evaluate := func(ctx context.Context, backend model.Backend, q Question) (Result, error) {
		r, err := base.Evaluate(ctx, backend, q)
		if err != nil {
			return r, err
		}
		r.Value, err = score(q.Problem, r)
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
