package salamander_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// These mocks follow what hosted APIs document. None was met for real.

func hostedLab(t *testing.T, answer func(body map[string]any) (status int, reply string)) salamander.Lab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body map[string]any
		if json.NewDecoder(r.Body).Decode(&body) != nil || body["messages"] == nil {
			http.NotFound(w, r)
			return
		}
		status, reply := answer(body)
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	return salamander.Lab{URL: server.URL, Model: "hosted", Home: t.TempDir(), Retries: -1}
}

func TestOpenRouterIsKeptToProvidersWithLogprobs(t *testing.T) {
	lab := hostedLab(t, func(body map[string]any) (int, string) {
		routing, _ := body["provider"].(map[string]any)
		if routing["sort"] != "price" {
			t.Errorf("the user's routing became %v", routing)
		}
		if routing["require_parameters"] != true && fmt.Sprint(routing["only"]) != "[Whole]" {
			return 200, `{"provider":"Cheap","choices":[{"message":{"content":"5"}}]}`
		}
		return 200, `{"provider":"Whole","choices":[{"message":{"content":"5"},"logprobs":{"content":[{"token":"5","logprob":-0.5}]}}]}`
	})
	lab.ExtraBody = map[string]any{"provider": map[string]any{"sort": "price"}}
	if a := attributeEasy(t, lab, "logprob"); a.Full != -0.5 {
		t.Errorf("got %v", a.Full)
	}
	lab.CacheTag = "again"
	if a := attributeEasy(t, lab, "correct"); a.Usage.Providers["Whole"] != 2 {
		t.Errorf("a reward that needs none went to %v", a.Usage.Providers)
	}
}

func TestARefusedStopIsNoSignOfThinking(t *testing.T) {
	lab := hostedLab(t, func(body map[string]any) (int, string) {
		if body["stop"] != nil {
			return 400, `{"error":{"message":"Unsupported parameter: 'stop' is not supported with this model."}}`
		}
		return 200, `{"choices":[{"message":{"content":"The answer is 5.\nQuestion: And then?\nAnswer: The answer is 6."}}]}`
	})
	if a := attributeEasy(t, lab, "correct"); a.Decoding.MaxTokens != 512 || a.Full != 1 {
		t.Errorf("got %v with %+v", a.Full, a.Decoding)
	}
	lab.Reasoning = "low"
	if a := attributeEasy(t, lab, "correct"); a.Decoding.MaxTokens != 8192 {
		t.Errorf("asked to reason: %+v", a.Decoding)
	}
}

func TestCacheWritesAreDearer(t *testing.T) {
	lab := hostedLab(t, func(map[string]any) (int, string) {
		return 200, `{"choices":[{"message":{"content":"5"}}],
			"usage":{"prompt_tokens":100,"completion_tokens":1,"prompt_tokens_details":{"cached_tokens":10,"cache_write_tokens":80}}}`
	})
	lab.Price = salamander.Price{Prompt: 1e6, CachedPrompt: 1e5}
	if a := attributeEasy(t, lab, "correct"); !near(float64(a.Usage.Cost), 2*(10+1+80*1.25)) {
		t.Errorf("got %+v", a.Usage)
	}
}

// longReply has a token for each word. The one after "is" has a log-probability of its own.
func longReply(thinking, text, spelled string) string {
	var tokens []map[string]any
	for i, word := range strings.SplitAfter(spelled, " ") {
		tokens = append(tokens, map[string]any{"token": word, "logprob": -1 - float64(i)/7919})
		if i > 0 && tokens[i-1]["token"] == "is " {
			tokens[i]["logprob"] = -0.25
		}
	}
	choice := map[string]any{"message": map[string]any{"reasoning": thinking, "content": text}, "logprobs": map[string]any{"content": tokens}}
	return string(must(json.Marshal(map[string]any{"choices": []any{choice}})))
}

func TestLongRepliesKeepTheirAnswersScore(t *testing.T) {
	long := strings.Repeat("maybe 5 or not ", 1000)
	const answer = "The answer is 5 figs. "
	var after string
	for i := range 100 {
		after += fmt.Sprintf("Bye%c ", 'a'+i%26)
	}
	for name, reply := range map[string]string{
		"no thinking":         longReply("", long+answer, long+answer),
		"an early answer":     longReply("", long+answer+after, long+answer+after),
		"thinking apart":      longReply(long, answer, "<think>"+long+"</think> "+answer),
		"thinking within":     longReply("", "<think>"+long+"</think>"+answer, "<think>"+long+"</think>"+answer),
		"garbled characters":  longReply(long, "As 5 × 1 makes 5, we stop here. "+answer, "<think>"+long+"</think>As 5 ?? 1 makes 5, we stop here. "+answer),
		"tokens past the end": longReply("", long+answer, long+answer+"\nQuestion: "),
	} {
		lab := hostedLab(t, func(map[string]any) (int, string) { return 200, reply })
		attributeEasy(t, lab, "correct")
		a := attributeEasy(t, lab, "logprob")
		if size := must(lab.Cache(t.Context())).Models[0].Bytes; a.Full != -0.25 || a.Usage.Requests > 0 || size > 4000 {
			t.Errorf("%s: %v from %d bytes, with %+v", name, a.Full, size, a.Usage)
		}
	}
}

func TestRepliesEndAtATasksStopStringsThoughTheServerGoesOn(t *testing.T) {
	const task = "doc_to_text: 'Q: {{question}}'\ngeneration_kwargs: {until: [A1, A2, A3, A4, END]}\n" +
		"fewshot_config: {sampler: first_n, samples: [{question: 'Two?', answer: 'So 1 + 1 = 2.'}]}"
	path := filepath.Join(t.TempDir(), "task.yaml")
	if err := os.WriteFile(path, []byte(task), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, most := range []int{0, 4} {
		lab := hostedLab(t, func(body map[string]any) (int, string) {
			if stops, _ := body["stop"].([]any); len(stops) > most {
				return 400, `{"error":{"message":"Invalid 'stop': array too long."}}`
			}
			return 200, `{"choices":[{"message":{"content":"The answer is 5. END The answer is 6."},"finish_reason":"stop",
				"logprobs":{"content":[{"token":"The answer is ","logprob":-1},{"token":"5","logprob":-0.5},
				{"token":". END The answer is ","logprob":-1},{"token":"6","logprob":-2},{"token":".","logprob":-1}]}}]}`
		})
		problems := salamander.Problems{Rows: []salamander.Problem{{ID: "a", Question: "Five?", Answer: "5"}}}
		demo := must(lab.LoadDemo(t.Context(), path, nil))
		for _, lab.Offline = range []bool{false, true} {
			a, err := byProblem(t.Context(), lab, demo, problems, &salamander.AttributeOptions{Reward: "logprob"})
			if err != nil || a.Full != -0.5 {
				t.Errorf("with %d stop strings: got %+v, %v", most, a, err)
			}
		}
	}
}

func TestOnlyAPromptsSharedStartIsCached(t *testing.T) {
	var mu sync.Mutex
	cached := map[string]int{}
	lab := hostedLab(t, func(body map[string]any) (int, string) {
		mu.Lock()
		defer mu.Unlock()
		if parts, ok := body["messages"].([]any)[0].(map[string]any)["content"].([]any); ok {
			cached[parts[0].(map[string]any)["text"].(string)]++
		}
		return 200, `{"choices":[{"message":{"content":"The answer is 5."},"finish_reason":"stop"}]}`
	})
	lab.Model = "gpt-5.6"
	text := strings.Repeat("Be exact. ", 300) + "\n\n" + demoText
	options := &salamander.EvaluateOptions{}
	if _, err := lab.Evaluate(t.Context(), must(salamander.ParseDemo(text, nil)), testProblems(3), options); err != nil {
		t.Fatal(err)
	}
	if cached[text+"\n\n"] != 3 {
		t.Errorf("these were cached: %v", cached)
	}
}
