package salamander_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func TestEachFileOfABatchFitsTheQueue(t *testing.T) {
	lab := salamander.Lab{Model: "hosted", Offline: true, Home: t.TempDir()}
	plan := must(lab.PlanEvaluate(t.Context(), testDemo(), testProblems(20), nil))
	path := filepath.Join(t.TempDir(), "requests.jsonl")
	const queue = 3000
	b := must(lab.WriteBatchWithin(t.Context(), plan, path, queue))
	if len(b.Files) < 4 || b.Requests != plan.Missing {
		t.Errorf("got %d requests in %v", b.Requests, b.Files)
	}
	for _, file := range b.Files {
		tokens := 0
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			var request struct {
				Body struct {
					Messages  []struct{ Content string }
					MaxTokens int `json:"max_tokens"`
				}
			}
			if err := json.Unmarshal([]byte(line), &request); err != nil {
				t.Fatal(err)
			}
			tokens += len(request.Body.Messages[0].Content)/3 + request.Body.MaxTokens
		}
		if tokens == 0 || tokens > queue {
			t.Errorf("%s holds %d tokens", file, tokens)
		}
	}
	for _, tokens := range []int{100, -1} {
		if _, err := lab.WriteBatchWithin(t.Context(), plan, path, tokens); err == nil ||
			!strings.Contains(err.Error(), "--file-tokens") {
			t.Errorf("a limit of %d gives %v", tokens, err)
		}
	}
}
