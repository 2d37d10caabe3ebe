package endpoint

import (
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestASwappedModelIsRefused(t *testing.T) {
	c := mock(t, Config{}, routes{chatRoute: says(200, `{"model":"new","choices":[{"text":"5"}]}`)})
	_, err := c.Send(t.Context(), Profile{ReplyModel: "old"}, question)
	if err == nil || !strings.Contains(err.Error(), "--cache-tag") {
		t.Errorf("got %v", err)
	}
}

func warnings(p Profile) (codes []string) {
	p.Warn(model.Request{}, func(code, _ string, _ ...any) { codes = append(codes, code) })
	return codes
}

func TestWarnings(t *testing.T) {
	p := Profile{
		Server:     Server{Kind: Other, Model: "asked"},
		API:        Completions,
		ReplyModel: "said",
		Refused:    []string{"max_tokens", "temperature", "logprobs", "top_logprobs", "stop"},
	}
	if got := warnings(p); !slices.Equal(got, []string{"refused-setting"}) || p.AnswersAs() != "said" {
		t.Errorf("a hosted API gives %v", got)
	}
	p.Kind = Ollama
	if got := warnings(p); !slices.Equal(got, []string{"refused-setting", "chat-template"}) {
		t.Errorf("Ollama gives %v", got)
	}
}

func TestLogitsAreNoLogprobs(t *testing.T) {
	got := Profile{API: Chat, Logprobs: true, Logits: true}.Abilities()
	if got != (model.Abilities{Chat: true, Logits: true}) {
		t.Errorf("got %+v", got)
	}
}
