package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestHostedReasoningModel(t *testing.T) {
	c := mock(t, Config{URL: "/openai/deployments/thinker?api-version=1", APIKey: "k"}, routes{
		"/openai/deployments/thinker/chat/completions": func(w http.ResponseWriter, r *http.Request, body object) {
			if r.Header.Get("Api-Key") != "k" || r.URL.RawQuery != "api-version=1" {
				t.Errorf("Azure got %v at %s", r.Header, r.URL)
			}
			for _, name := range []string{"max_tokens", "temperature", "stop", "logprobs", "top_logprobs"} {
				if _, ok := body[name]; ok {
					message := "Unsupported parameter: '" + name + "' is not supported with this model."
					says(400, `{"error":{"message":"`+message+`"}}`)(w, r, body)
					return
				}
			}
			fmt.Fprint(w, `{"choices":[{"message":{"content":"5"}}],
				"usage":{"completion_tokens_details":{"reasoning_tokens":64}}}`)
		}})
	p := probe(t, c)
	if !p.Thinks || p.Logprobs || p.Model != "thinker" ||
		bodyOf(t, p, question)["max_completion_tokens"] != 9.0 || !slices.Contains(p.Refused, "temperature") {
		t.Errorf("got %+v", p)
	}
	if _, err := c.Probe(t.Context(), p.Server, Chat, model.Request{Temperature: 0.5}); err == nil {
		t.Error("the user's own temperature was dropped")
	}
}
