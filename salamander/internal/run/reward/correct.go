package reward

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Correct is the grader's score: 1 for a right answer and 0 for a wrong one.
var Correct = &Reward{
	Name:            "correct",
	Evaluate:        correct,
	Supports:        func(model.Abilities) bool { return true },
	Bounded:         true,
	IgnoresLogprobs: true,
}

func correct(ctx context.Context, backend model.Backend, q Question) (Result, error) {
	s, err := solve(ctx, backend, q)
	s.Value = s.Score()
	return s.Result, err
}
