package reward

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A Grader scores replies. It is safe for concurrent use, and may see a reply more than once.
type Grader interface {
	// Grade sends any request of its own to the backend, so that it is stored, capped and planned like the others.
	Grade(ctx context.Context, backend model.Backend, s Submission) (Mark, error)
}

// A Submission is a reply to a problem.
type Submission struct {
	Problem *sample.Problem
	Text    string
	Ending  answer.Ending
}

// A Mark is a reply's score, and what was taken for its answer.
type Mark struct {
	Score  float64
	Answer answer.Answer
}
