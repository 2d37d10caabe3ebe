package reward

import (
	"context"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Confidence is exp(mean log p) of a right answer's tokens, which is their typical probability, and 0 for a wrong
// answer. It is the paper's Eq. 2 with the sign that the paper intends: any right answer scores above a wrong one.
var Confidence = &Reward{
	Name:     "confidence",
	Evaluate: confidence,
	Supports: func(a model.Abilities) bool { return a.Logprobs },
	Needs:    "log-probabilities and the built-in grader",
	Bounded:  true,
}

func confidence(ctx context.Context, backend model.Backend, q Question) (Result, error) {
	r, err := ofAnswerScore(ctx, backend, q)
	if r.Correct {
		r.Value = math.Exp(r.Value)
	}
	return r, err
}
