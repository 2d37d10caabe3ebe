package salamander_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// thinkingTemplate writes a chat template that opens the thinking itself if it is asked to think, as Qwen3's does.
func thinkingTemplate(t *testing.T) string {
	const template = `{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}` +
		`{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}` +
		`{% if reasoning_effort is defined and reasoning_effort == 'high' %}{{ '<think>\n' }}{% endif %}{% endif %}`
	path := filepath.Join(t.TempDir(), "template.jinja")
	if err := os.WriteFile(path, []byte(template), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// A tap passes requests on to a server, and keeps the prompts that were sent as tokens.
type tap struct {
	URL    string
	server string
	mu     sync.Mutex
	ids    [][]int
}

func newTap(t *testing.T, server string) *tap {
	p := &tap{server: server}
	onward := httputil.NewSingleHostReverseProxy(must(url.Parse(server)))
	onward.Transport = &http.Transport{DisableKeepAlives: true} // llama-server closes connections without notice
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		var sent struct {
			Prompt []int
			Seed   int
		}
		if r.URL.Path == "/v1/completions" && json.Unmarshal(body, &sent) == nil && sent.Seed != 0 {
			p.mu.Lock()
			p.ids = append(p.ids, sent.Prompt)
			p.mu.Unlock()
		}
		onward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	p.URL = proxy.URL
	return p
}

// prompts has the server spell what it was sent since the last call, shortest first.
func (p *tap) prompts(model string) []string {
	var texts []string
	for _, ids := range p.ids {
		body := must(json.Marshal(map[string]any{"model": model, "tokens": ids, "skip_special_tokens": false}))
		response, err := http.Post(p.server+"/detokenize", "application/json", bytes.NewReader(body))
		if err != nil {
			panic(err)
		}
		var spelled struct{ Prompt, Text, Content string }
		json.NewDecoder(response.Body).Decode(&spelled)
		response.Body.Close()
		texts = append(texts, spelled.Prompt+spelled.Text+spelled.Content)
	}
	p.ids = nil
	slices.Sort(texts)
	return texts
}

// conformInContinuing checks that a server with the thinkingTemplate goes on from just the prompt that the model saw.
func conformInContinuing(t *testing.T, server string) {
	p := newTap(t, server)
	lab := salamander.Lab{URL: p.URL, Home: t.TempDir(), MaxTokens: 2, Retries: -1, System: "Be exact."}
	problems := salamander.Problems{Rows: []salamander.Problem{{ID: "a", Question: "What is 2 + 3 + 1?", Answer: "6"}}}
	const turns = "<|im_start|>system\nBe exact.<|im_end|>\n<|im_start|>user\nWhat is 2 + 3 + 1?<|im_end|>\n<|im_start|>assistant\n"
	const thought, rest = "First, 2 + 3 = 5. Then é × 1.\n", "</think>\n\nSo 5 + 1 = 6.\n"
	thinking := []string{"<think>\n", "<think>\nFirst, 2 + 3 = 5.", "<think>\n" + thought, "<think>\n" + thought + rest}
	for seed, c := range []struct {
		reasoning, text string
		want            []string
	}{
		{"", thought, []string{"", "First, 2 + 3 = 5.", thought}},
		{"", "<think>\n" + thought + rest, thinking},
		{"", thought + rest, thinking},
		{"high", "<think>\n" + thought + rest, thinking},
		{"high", thought + rest, thinking},
	} {
		lab.Reasoning = c.reasoning
		o := &salamander.TraceOptions{Problem: "a", Text: c.text + "The answer is 6.", EveryStep: true, Rollouts: 1, Seed: int64(seed)}
		r, err := lab.Trace(t.Context(), nil, problems, o)
		if err != nil || r.Status != result.Complete {
			t.Fatalf("%q with reasoning %q: %v", c.text, c.reasoning, err)
		}
		var want []string
		for _, prefix := range c.want {
			want = append(want, turns+prefix)
		}
		if got := p.prompts(r.Endpoint.Model); !slices.Equal(got, want) {
			t.Errorf("with reasoning %q, the prompts are\n%q, not\n%q", c.reasoning, got, want)
		}
	}
	conformInRepeating(t, server)
}

// With almost no temperature, a model that is given the start of its own solution must write the rest of it again.
func conformInRepeating(t *testing.T, server string) {
	const question = "Ann has 2 figs, buys 3 and eats 1. How many figs has she?"
	demo := must(salamander.ParseDemo("Question: "+question+"\nAnswer: She buys 3, so 2 + 3 = 5. She eats 1, so 5 - 1 = 4.\nThe answer is 4.", nil))
	problems := salamander.Problems{Rows: []salamander.Problem{{ID: "a", Question: strings.Replace(question, "Ann", "Eve", 1), Answer: "4"}}}
	for _, api := range []string{"chat", "completions"} {
		lab := salamander.Lab{URL: server, API: api, Home: t.TempDir(), MaxTokens: 64, Retries: -1, Temperature: 0.001, Concurrency: 1}
		r, err := lab.Trace(t.Context(), demo, problems, &salamander.TraceOptions{Problem: "a", EveryStep: true, Rollouts: 1})
		if err != nil || len(r.Steps) < 2 || !r.Correct {
			t.Fatalf("%s: %v, %+v", api, err, r)
		}
		for i, prefix := range r.Prefixes {
			end := 0
			if i > 0 {
				end = r.Steps[i-1].End
			}
			if got := prefix.Continuations[0].Text; strings.TrimSpace(got) != strings.TrimSpace(r.Text[end:]) || prefix.Right != 1 {
				t.Errorf("%s: after %q came %q, not %q", api, r.Text[:end], got, r.Text[end:])
			}
		}
	}
}

func TestRealLlamaServerContinues(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a real server and model")
	}
	server, _ := testenv.Serve(t, realModel, "--ctx-size", "1024", "--parallel", "1", "--jinja", "--chat-template-file", thinkingTemplate(t))
	conformInContinuing(t, server)
}
