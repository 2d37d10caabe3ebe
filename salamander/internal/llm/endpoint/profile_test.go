package endpoint

import (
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

// warnings returns each warning as its code, a colon and its message.
func warnings(p Profile) (found []string) {
	p.Warn(model.Request{}, func(code, format string, _ ...any) { found = append(found, code+": "+format) })
	return found
}

func isOfTemperature(warning string) bool {
	return strings.HasPrefix(warning, "refused-setting: ") && strings.Contains(warning, "temperature 0")
}

func isOfTemplate(warning string) bool {
	return strings.HasPrefix(warning, "refused-setting: ") && strings.Contains(warning, "chat template")
}

func TestWarnings(t *testing.T) {
	p := Profile{
		Server:     Server{Kind: Other, Model: "asked"},
		API:        Completions,
		ReplyModel: "said",
		Refused:    []string{"max_tokens", "temperature", "logprobs", "top_logprobs", "stop"},
	}
	if got := warnings(p); len(got) != 1 || !isOfTemperature(got[0]) || p.AnswersAs() != "said" {
		t.Errorf("a hosted API gives %v", got)
	}
	p.Kind = Ollama
	if got := warnings(p); len(got) != 2 || !isOfTemperature(got[0]) || !isOfTemplate(got[1]) {
		t.Errorf("Ollama gives %v", got)
	}
}

func TestLogitsAreNoLogprobs(t *testing.T) {
	got := Profile{API: Chat, Logprobs: true, Logits: true}.Abilities()
	if got != (model.Abilities{Chat: true, Logits: true}) {
		t.Errorf("got %+v", got)
	}
}
