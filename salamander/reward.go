package salamander

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
)

func checkReward(name string) error {
	return oneOf("--reward", name, auto, answer.Confidence, answer.Logprob, answer.Logit, answer.Correct, answer.Likelihood)
}

func supportedRewards(p endpoint.Profile) []string {
	rewards := []string{answer.Correct}
	if p.Logits {
		rewards = append(rewards, answer.Logit)
	} else if p.Logprobs {
		rewards = append(rewards, answer.Confidence, answer.Logprob)
	}
	if p.Scoring != "" {
		rewards = append(rewards, answer.Likelihood)
	}
	return rewards
}

func (s *session) chooseReward(name string) (string, error) {
	supported := supportedRewards(s.profile)
	switch {
	case name == "" && slices.Contains(supported, answer.Confidence):
		return answer.Confidence, nil
	case name == "":
		s.warn("no-logprobs", "The endpoint gives no log-probabilities, so the reward is correct: 1 or 0.")
		return answer.Correct, nil
	case name == answer.Logprob:
		s.warn("logprob-sign", "With logprob, a right answer scores below a wrong one's 0, so helpful expressions come out negative. confidence has the intended sign.")
	}
	if s.assumed || slices.Contains(supported, name) {
		return name, nil
	}
	need := map[string]string{
		answer.Logit:      "raw logits, which vLLM gives with --logprobs-mode raw_logits",
		answer.Likelihood: "a server that scores a given text: llama-server, vLLM, or SGLang with --api completions",
	}[name]
	return "", fmt.Errorf("%w: --reward %s needs %s; this endpoint supports %s", errors.ErrUnsupported, name, cmp.Or(need, "log-probabilities"), strings.Join(supported, ", "))
}
