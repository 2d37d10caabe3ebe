package endpoint

import (
	"fmt"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestEachServersFinishReasonsAreRead(t *testing.T) {
	for sent, want := range map[string]string{
		"stop": model.Stopped, "STOP": model.Stopped, "eos": model.Stopped, "eos_token": model.Stopped,
		"end_turn": model.Stopped, "stop_sequence": model.Stopped, "COMPLETE": model.Stopped,

		"length": model.TooLong, "max_tokens": model.TooLong, "MAX_TOKENS": model.TooLong,
		"model_length": model.TooLong, "model_context_window_exceeded": model.TooLong,

		"content_filter": filtered, "content_filter: RECITATION": filtered + ": RECITATION",
		"SAFETY": filtered + ": SAFETY", "sensitive": filtered + ": sensitive",
		"Refusal": refused, "repetition": model.Looping,

		"insufficient_system_resource": "insufficient_system_resource", "aborted": "aborted",
		"tool_calls": "tool_calls", "": "",
	} {
		got, err := Decode(fmt.Appendf(nil, `{"choices":[{"message":{"content":"5"},"finish_reason":%q}]}`, sent))
		if err != nil || got.Finish != want {
			t.Errorf("%q gives %q, %v; want %q", sent, got.Finish, err, want)
		}
	}
}

func TestAFailureThatAGatewayCallsAStopIsNotOne(t *testing.T) {
	for native, want := range map[string]string{
		"end_turn": model.Stopped, "network_error": "network_error", "error": "error", "aborted": "aborted",
	} {
		got, err := Decode(fmt.Appendf(nil, `{"choices":[{"message":{"content":"5"},"finish_reason":"stop",
			"provider_specific_fields":{"native_finish_reason":%q}}]}`, native))
		if err != nil || got.Finish != want {
			t.Errorf("%q gives %q, %v; want %q", native, got.Finish, err, want)
		}
	}
}

func TestAFilteredReplyNeedsNoMessage(t *testing.T) {
	got, err := Decode([]byte(`{"choices":[{"finish_reason":"PROHIBITED_CONTENT"}]}`))
	if err != nil || got.Finish != filtered+": PROHIBITED_CONTENT" {
		t.Errorf("got %+v, %v", got, err)
	}
}
