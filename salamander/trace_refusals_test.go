package salamander_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestTraceRefusesAGatewayThatOnlyWrapsChat(t *testing.T) {
	var problemsSent atomic.Int64
	// The mock counts a chat template's tokens, as LiteLLM does for a model that has only chat.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var q solverRequest
		if json.NewDecoder(r.Body).Decode(&q) != nil {
			http.NotFound(w, r)
			return
		}
		if strings.Contains(q.Prompt, "twice") {
			problemsSent.Add(1)
		}
		json.NewEncoder(w).Encode(map[string]any{
			"choices": []any{map[string]any{"text": slipped, "finish_reason": "stop"}},
			"usage":   map[string]int{"prompt_tokens": len(q.Prompt) + 7, "completion_tokens": 30},
		})
	}))
	defer server.Close()
	lab := salamander.Lab{URL: server.URL, Model: "chat-only", API: "completions", Home: t.TempDir()}
	_, err := lab.Trace(t.Context(), nil, testProblems(1), nil)
	if !errors.Is(err, errors.ErrUnsupported) || problemsSent.Load() > 0 {
		t.Errorf("got %v after %d requests", err, problemsSent.Load())
	}
}

func TestTraceRefusesAServerThatDoesNotSample(t *testing.T) {
	// The chance is never really 0 or 1, but this server gives each prefix one reply for good.
	cached := func(w http.ResponseWriter, r *http.Request, _ int) bool {
		var q solverRequest
		json.NewDecoder(r.Body).Decode(&q)
		text := " The answer is 6."
		if strings.Contains(q.Prompt, "= 15") {
			text = " The answer is 15."
		}
		json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"text": text, "finish_reason": "stop"}}})
		return true
	}
	problems := salamander.Problems{Rows: []salamander.Problem{{ID: "a", Question: "What is twice 3?", Answer: "6"}}}
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Intercept: cached})
	lab.API = "completions"
	for _, o := range []traceOptions{
		{Problem: "a", Text: slipped},
		{Problem: "a", Text: "Now 7 * 2 = 15.\nThe answer is 15.", EveryStep: true, Rollouts: 8},
	} {
		got, err := lab.Trace(t.Context(), nil, problems, &o)
		if got != nil || err == nil || !strings.Contains(err.Error(), "same continuation") {
			t.Errorf("%+v gives a result (%v) and %v", o, got != nil, err)
		}
	}
}

func TestTraceRefusesATextThatItsTaskWouldHaveStopped(t *testing.T) {
	lab, _ := solverLab(t)
	path := filepath.Join(t.TempDir(), "task.yaml")
	const task = "doc_to_text: 'Q: {{question}}'\ngeneration_kwargs: {until: [Go on]}\n"
	if err := os.WriteFile(path, []byte(task), 0o600); err != nil {
		t.Fatal(err)
	}
	problems := testProblems(1)
	demo := must(lab.LoadDemo(t.Context(), path, nil))
	_, err := lab.Trace(t.Context(), demo, problems, &traceOptions{Problem: "1", Text: slipped})
	if err == nil || !strings.Contains(err.Error(), "stop string") {
		t.Errorf("got %v", err)
	}
}
