package reward

import "github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"

// Logit is the mean raw logit of a right answer's tokens, and 0 for a wrong answer.
var Logit = &Reward{
	Name:        "logit",
	Evaluate:    ofAnswerScore,
	Supports:    func(a model.Abilities) bool { return a.Logits },
	Needs:       "the built-in grader and raw logits, which vLLM gives with --logprobs-mode raw_logits",
	NeedsServer: true,
}
