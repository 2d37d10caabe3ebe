package reward

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Likelihood is the mean log-probability of the reference solution's tokens. The model generates nothing.
var Likelihood = &Reward{
	Name:        "likelihood",
	Evaluate:    likelihood,
	Supports:    func(a model.Abilities) bool { return a.Scores },
	Needs:       "a server that scores a given text: llama-server, vLLM or SGLang",
	ScoresText:  true,
	NeedsServer: true,
}

func likelihood(ctx context.Context, backend model.Backend, q Question) (Result, error) {
	reference := q.Problem.Worked()
	if !q.Model.Chat {
		reference = q.Gap + reference
	}
	reply, err := backend.Send(ctx, q.Request.Scoring("", reference))
	if err != nil {
		return Result{}, err
	}
	value, err := meanScore(reply.Tokens)
	return Result{Outcome: Outcome{Value: value}, Text: reply.Text}, err
}
