//go:build peers

package benchmark

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/planted"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// sharingPrompts share all their shots, some of them, or none. The last is the first again.
func sharingPrompts() (prompts []string) {
	for _, c := range planted.Cases[:2] {
		demo := must(prompt.Build("", c.Pairs(), prompt.DefaultLayout, prompt.Shots))
		for k, p := range c.Problems()[:6] {
			prompts = append(prompts, demo.Prompt(func(shot int) bool { return shot != k }, p.Question))
		}
	}
	return append(prompts, prompts[0])
}

// sendAtOnce returns the replies in the order of the requests.
func sendAtOnce(t *testing.T, url, api string, requests []model.Request) []model.Reply {
	client := must(endpoint.New(endpoint.Config{URL: url}))
	defer client.Close()
	profile := must(client.Probe(t.Context(), must(client.Discover(t.Context(), "")), api, model.Request{}))
	replies := make([]model.Reply, len(requests))
	var group sync.WaitGroup
	for i, r := range requests {
		group.Go(func() {
			var err error
			if replies[i], err = client.Send(t.Context(), profile, r); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	return replies
}

func logprobs(r model.Reply) []float64 {
	return lists.Map(r.Tokens, func(t answer.Token) float64 { return t.Score })
}

func recordingPython() string {
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(must(os.UserHomeDir()), ".cache")
	}
	return filepath.Join(cache, "salamander-recording", "bin")
}

func TestPeerRecordingServerIsExact(t *testing.T) {
	// The cache holds 540 tokens, so that rows wait, lose their slots and start again.
	url, _ := testenv.ServeRecording(t, smallModel, "--dtype", "float32", "--cache", "0.025")
	const maxTokens = 24
	prompts := sharingPrompts()
	var want []struct {
		Text     string
		Logprobs []float64
	}
	job := map[string]any{"model": smallModel, "prompts": prompts, "max_tokens": maxTokens}
	testenv.RunPython(t, recordingPython(), "peers/generate.py", job, &want)

	var requests []model.Request
	for i, p := range prompts {
		requests = append(requests, model.Request{Prompt: p, MaxTokens: maxTokens},
			model.Request{Prompt: p, MaxTokens: maxTokens, Stop: "\nThe ans"}, model.Request{Prompt: p, Target: want[i].Text})
	}
	replies, cached := sendAtOnce(t, url, endpoint.Completions, requests), 0
	for i, w := range want {
		whole, stopped, scored := replies[3*i], replies[3*i+1], replies[3*i+2]
		before, _, _ := strings.Cut(w.Text, "\nThe ans")
		if whole.Text != w.Text || stopped.Text != before {
			t.Fatalf("prompt %d: got %q, and %q with a stop; want %q", i, whole.Text, stopped.Text, w.Text)
		}
		values := w.Logprobs[whole.Usage.Prompt-1:]
		if !floats.EqualApprox(logprobs(whole), values, 1e-3) || len(scored.Tokens) < len(values)-1 ||
			!floats.EqualApprox(logprobs(scored), values[:len(scored.Tokens)], 1e-3) {
			t.Errorf("prompt %d: generated with %v, and scored %v; want %v", i, logprobs(whole), logprobs(scored), values)
		}
		cached += whole.Usage.CachedPrompt + stopped.Usage.CachedPrompt
	}
	if cached == 0 {
		t.Error("no prefix was shared")
	}

	// A long reply is partly guessed.
	long := model.Request{Prompt: "Day 1: she has 11 figs.\nDay 2: she has 12 figs.\nDay 3: she has 13 figs.\n", MaxTokens: 180}
	job["prompts"], job["max_tokens"] = []string{long.Prompt}, long.MaxTokens
	testenv.RunPython(t, recordingPython(), "peers/generate.py", job, &want)
	if got := sendAtOnce(t, url, endpoint.Completions, []model.Request{long})[0]; got.Text != want[0].Text || got.Usage.Completion < 150 {
		t.Errorf("got %q, want %q", got.Text, want[0].Text)
	}

	var gaps []float64
	testenv.RunPython(t, recordingPython(), "peers/check_attention.py", map[string]any{"dir": testenv.RecordingDir()}, &gaps)
	if slices.Max(gaps) > 1e-5 {
		t.Errorf("the attention for GPUs is off by %v", gaps)
	}
}

func TestPeerRecordingServer(t *testing.T) {
	url, _ := testenv.ServeRecording(t, smallModel, "--cache", "1")

	// llama-server's weights are rounded to 8 bits, so the replies may part where two tokens are nearly tied.
	t.Run("replies are llama-server's", func(t *testing.T) {
		requests := lists.Map(sharingPrompts(), func(p string) model.Request {
			return model.Request{Messages: []prompt.Turn{{Role: prompt.User, Content: p}}, MaxTokens: 24}
		})
		llama, _ := testenv.Serve(t, smallModel)
		ours, theirs := sendAtOnce(t, url, endpoint.Chat, requests), sendAtOnce(t, llama, endpoint.Chat, requests)
		same, tokens, gap := 0, 0, 0.0
		for i, r := range ours {
			if r.Usage.Prompt != theirs[i].Usage.Prompt {
				t.Errorf("prompt %d has %d tokens, not %d", i, r.Usage.Prompt, theirs[i].Usage.Prompt)
			}
			for k := 0; k < min(len(r.Tokens), len(theirs[i].Tokens)) && r.Tokens[k].Text == theirs[i].Tokens[k].Text; k++ {
				tokens, gap = tokens+1, gap+math.Abs(r.Tokens[k].Score-theirs[i].Tokens[k].Score)
			}
			if r.Text == theirs[i].Text {
				same++
			}
		}
		t.Logf("%d of %d replies are the same; log-probabilities differ by %.3f", same, len(ours), gap/float64(tokens))
		if 2*same < len(ours) || gap > 0.05*float64(tokens) {
			t.Fail()
		}
	})

	t.Run("a seed fixes a sample", func(t *testing.T) {
		requests := lists.Map([]int64{1, 1, 2}, func(seed int64) model.Request {
			return model.Request{Prompt: "Once upon a time", MaxTokens: 12, Temperature: 1, Seed: seed}
		})
		if r := sendAtOnce(t, url, endpoint.Completions, requests); r[0].Text != r[1].Text || r[0].Text == r[2].Text {
			t.Errorf("%q and %q with one seed, and %q with another", r[0].Text, r[1].Text, r[2].Text)
		}
	})

	lab := salamander.Lab{URL: url, Home: t.TempDir(), MaxTokens: 48}
	demo := must(salamander.ParseDemo("Question: What is 2 + 2?\nAnswer: 2 + 2 = 4. The answer is 4.\n\n"+
		"Question: What is 3 + 5?\nAnswer: 3 + 5 = 8. The answer is 8.", nil))
	problems := salamander.Problems{Name: "sums"}
	for n := range 8 {
		problems.Rows = append(problems.Rows, salamander.Problem{
			ID: fmt.Sprint(n), Question: fmt.Sprintf("What is %d + 1?", n+1), Answer: fmt.Sprint(n + 2),
			Solution: fmt.Sprintf("%d + 1 = %d.", n+1, n+2),
		})
	}
	t.Run("attribute", func(t *testing.T) {
		a := must(lab.Attribute(t.Context(), demo, problems, nil))
		if len(a.Expressions) != 4 || a.Expressions[0].Removal == nil || !(a.Accuracy > 0) ||
			2*a.Usage.CachedPromptTokens < a.Usage.PromptTokens {
			t.Errorf("%s\n%+v", a.Finding(), a.Usage)
		}
	})
	t.Run("likelihood", func(t *testing.T) {
		a := must(lab.Attribute(t.Context(), demo, problems, &salamander.AttributeOptions{Reward: "likelihood", Budget: 4}))
		if a.Full <= a.Empty {
			t.Errorf("a sum is no likelier after the demo's: %v against %v", a.Full, a.Empty)
		}
	})
	t.Run("trace", func(t *testing.T) {
		o := salamander.TraceOptions{Problem: "1", Text: "We add one. 2 + 1 = 3. The answer is 3.", EveryStep: true, Rollouts: 4}
		trace := must(lab.Trace(t.Context(), demo, problems, &o))
		if !slices.ContainsFunc(trace.Prefixes, func(p result.Prefix) bool { return p.Rollouts == 4 && p.Right > 0 }) {
			t.Errorf("no continuation was right: %s", curve(trace))
		}
	})
	t.Run("what it cannot do is refused", func(t *testing.T) {
		lab := lab
		lab.ExtraBody = map[string]any{"top_k": 5}
		if _, err := lab.Evaluate(t.Context(), demo, problems, nil); err == nil || !strings.Contains(err.Error(), "top_k") {
			t.Errorf("got %v", err)
		}
	})
}
