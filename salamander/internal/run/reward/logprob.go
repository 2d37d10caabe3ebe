package reward

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Logprob is the mean log-probability of a right answer's tokens, and 0 for a wrong answer: the paper's Eq. 2 as
// printed.
var Logprob = &Reward{
	Name:     "logprob",
	Evaluate: ofAnswerScore,
	Supports: func(a model.Abilities) bool { return a.Logprobs },
	Needs:    "log-probabilities and the built-in grader",
	Inverted: true,
}
