package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestThinkingIsOpenedOnce(t *testing.T) {
	const given = "<think>\nHm.\n</think>\n\nIt is"
	for ending, want := range map[string]string{
		"assistant\n":          given,
		"assistant\n<think>":   "\nHm.\n</think>\n\nIt is",
		"assistant\n<think>\n": "Hm.\n</think>\n\nIt is",
	} {
		var sent []any
		c := mock(t, Config{}, routes{
			"/detokenize": says(200, fmt.Sprintf(`{"prompt":%q}`, ending)),
			"/tokenize": func(w http.ResponseWriter, _ *http.Request, body object) {
				sent = append(sent, body["prompt"])
				fmt.Fprint(w, `{"tokens":[1]}`)
			},
		})
		if _, err := c.tokenise(t.Context(), Profile{}, question.Scoring(given, " 5")); err != nil || sent[1] != want {
			t.Errorf("after %q: %q, %v", ending, sent, err)
		}
	}
}

func TestScoringFallsBackOnEcho(t *testing.T) {
	fromPrefix := func(value string) string {
		return `{"meta_info":{"input_token_logprobs":[[null,1],[` + value + `,8],[-3,9]]}}`
	}
	server := routes{
		"/v1/models":      says(200, `{"data":[{"id":"m","owned_by":"sglang"}]}`),
		chatRoute:         says(200, five),
		"/v1/completions": echoes,
		"/tokenize":       says(200, `{"tokens":[8,9]}`),
		"/generate":       says(200, fromPrefix("-2.01")),
	}
	c := mock(t, Config{}, server)
	p := probe(t, c)
	request := model.Request{Messages: question.Messages, Target: "a b"}
	if got := scores(t, c, p, request); p.Scoring != ByPrefix || !slices.Equal(got, []float64{-2.01, -3}) {
		t.Errorf("by %s: %v", p.Scoring, got)
	}
	server["/generate"] = says(200, fromPrefix("5.8e12"))
	if p := probe(t, c); p.Scoring != ByEcho {
		t.Errorf("a route that disagrees with echo gives %s", p.Scoring)
	}
	delete(server, "/generate")
	if got := scores(t, c, p, request); !slices.Equal(got, []float64{-2, -3}) {
		t.Errorf("once the route has gone: %v", got)
	}
}
