package endpoint

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// finish says why the reply ended. A reason that is not known stays as it came.
func (c *rawChoice) finish() string {
	if c.Message != nil && c.Message.Refusal != "" {
		return refused
	}
	reason := readFinish(c.FinishReason)
	// LiteLLM calls any reason that it does not know a stop, and some failures too. It keeps the provider's beside it.
	if native := c.Gateway.Finish; reason == model.Stopped && native != "" {
		return readFinish(native)
	}
	return reason
}

func readFinish(reason string) string {
	switch strings.ToLower(reason) {
	case model.Stopped, "eos", "eos_token", "end_turn", "stop_sequence", "complete", "completed":
		return model.Stopped
	case model.TooLong, "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded":
		return model.TooLong
	case model.Looping:
		return model.Looping
	case refused:
		return refused
	case filtered:
		return filtered
	case "safety", "recitation", "blocklist", "prohibited_content", "spii", // Gemini
		"guardrail_intervened", // Bedrock
		"error_toxic",          // Cohere
		"sensitive":            // Zhipu
		return filtered + ": " + reason
	}
	return reason
}
