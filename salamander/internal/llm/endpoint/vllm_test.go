package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestVLLM(t *testing.T) {
	server := routes{
		"/v1/models":      says(200, `{"data":[{"id":"alias","root":"/weights","owned_by":"vllm","max_model_len":900}]}`),
		"/version":        says(200, `{"version":"0.12"}`),
		chatRoute:         says(200, five),
		"/v1/completions": echoes,
		"/tokenize": func(w http.ResponseWriter, _ *http.Request, body object) {
			if body["messages"] != nil {
				fmt.Fprint(w, `{"tokens":[1,2,3]}`)
			} else if body["add_special_tokens"] == false {
				fmt.Fprint(w, `{"tokens":[8,9]}`)
			}
		},
	}
	c := mock(t, Config{}, server)
	p := probe(t, c)
	want := Server{Kind: VLLM, Version: "0.12", Model: "alias", Identity: "/weights", Context: 900, Build: VLLM}
	if p.Server != want || p.API != Chat {
		t.Errorf("got %+v", p)
	}
	got := scores(t, c, p, model.Request{Messages: question.Messages, Target: "a b"})
	if !slices.Equal(got, []float64{-3, -4}) {
		t.Errorf("scores %v", got)
	}
	if _, err := c.Discover(t.Context(), "other"); err == nil || !strings.Contains(err.Error(), "alias") {
		t.Errorf("a wrong name gives %v", err)
	}

	logits := strings.Repeat(`{"logprob":21.5},`, 4) + `{}`
	server[chatRoute] = says(200, strings.Replace(five, `{"token":"5","logprob":-0.5}`, logits, 1))
	if _, err := c.Send(t.Context(), p, question); err == nil || !probe(t, c).Logits {
		t.Errorf("logits passed as log-probabilities: %v", err)
	}
}
