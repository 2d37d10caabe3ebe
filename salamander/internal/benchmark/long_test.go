package benchmark

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// longReply is a mock's reply of 8,000 tokens in vLLM's shape. Its words are drawn from the starter set's solutions,
// with no order, so it packs worse than prose does.
func longReply(b *testing.B) []byte {
	var words []string
	for _, p := range must(salamander.Lab{}.LoadProblems(b.Context(), "starter:level3")).Rows {
		words = append(words, strings.Fields(p.Solution)...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var tokens []map[string]any
	add := func(word string) {
		var bytes []int
		for _, c := range []byte(word) {
			bytes = append(bytes, int(c))
		}
		value := float64(float32(-random.ExpFloat64() / 4))
		top := map[string]any{"token": word, "logprob": value, "bytes": bytes}
		tokens = append(tokens, map[string]any{"token": word, "logprob": value, "bytes": bytes, "top_logprobs": []any{top}})
		text.WriteString(word)
	}
	add("<think>")
	for range 7990 {
		add(" " + words[random.IntN(len(words))])
	}
	for _, word := range []string{"</think>", "The", " answer", " is", " 7", "."} {
		add(word)
	}
	choice := map[string]any{"message": map[string]any{"content": text.String()}, "logprobs": map[string]any{"content": tokens}}
	return must(json.Marshal(map[string]any{"choices": []any{choice}, "usage": map[string]int{"prompt_tokens": 300, "completion_tokens": len(tokens)}}))
}

// The same replies are stored twice: by a run, and whole, as a batch's are.
func BenchmarkMockLongReplies(b *testing.B) {
	const problems = 10
	demo := must(salamander.Lab{}.LoadDemo(b.Context(), "starter:demos:36", nil))
	attribute := func(lab salamander.Lab) (seconds float64) {
		start := time.Now()
		must(lab.Attribute(b.Context(), demo, loadProblems(problems), &salamander.AttributeOptions{Estimator: "auto", Reward: "auto"}))
		return time.Since(start).Seconds()
	}
	if url, home, ok := strings.Cut(os.Getenv(jobVariable), " "); ok {
		attribute(salamander.Lab{URL: url, Home: home, Concurrency: 256})
		return
	}
	reply := longReply(b)
	url := mock(b, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		time.Sleep(time.Second) // so that they pile up, and then all come at once
		w.Write(reply)
		return true
	}})
	compact, whole := salamander.Lab{URL: url, Home: b.TempDir()}, salamander.Lab{URL: url, Home: b.TempDir()}
	_, megabytes, _ := alone(b, "MockLongReplies", url+" "+compact.Home)

	must(whole.Doctor(b.Context()))
	path := filepath.Join(b.TempDir(), "batch.jsonl")
	must(whole.WriteBatch(path, 0, func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Attribute(b.Context(), demo, loadProblems(problems), &salamander.AttributeOptions{Estimator: "auto", Reward: "auto"})
	}))
	answers := must(os.Create(path + ".out"))
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		var request struct {
			ID string `json:"custom_id"`
		}
		json.Unmarshal([]byte(line), &request)
		fmt.Fprintf(answers, `{"custom_id":%q,"response":{"status_code":200,"body":%s}}`+"\n", request.ID, reply)
	}
	answers.Close()
	must(whole.ReadBatch(b.Context(), answers.Name()))

	compact.Offline, whole.Offline = true, true
	size := func(lab salamander.Lab) float64 { return float64(must(lab.Cache(b.Context())).Models[0].Bytes) }
	b.ReportMetric(megabytes, "peak-MB")
	b.ReportMetric(size(compact)/(64*problems)/1000, "kB/reply")
	b.ReportMetric(size(whole)/size(compact), "whole/compact-disk")
	b.ReportMetric(attribute(whole)/attribute(compact), "whole/compact-rerun")
}

// Three runs of one study start together on one cache.
func BenchmarkMockRunsAtOnce(b *testing.B) {
	const runs, problems = 3, 20
	if url, home, ok := strings.Cut(os.Getenv(jobVariable), " "); ok {
		lab := salamander.Lab{URL: url, Home: home}
		must(lab.Attribute(b.Context(), must(lab.LoadDemo(b.Context(), "starter:demos:36", nil)), loadProblems(problems), &salamander.AttributeOptions{Estimator: "auto", Reward: "auto"}))
		return
	}
	requests := func(runs int) float64 {
		server := salamandertest.NewServer(salamandertest.Model{Problems: everyProblem, Noisy: true, Base: 0.6, Latency: func(int) time.Duration { return 200 * time.Millisecond }})
		defer server.Close()
		job := server.URL + " " + b.TempDir()
		var group sync.WaitGroup
		for range runs {
			group.Go(func() { alone(b, "MockRunsAtOnce", job) })
		}
		group.Wait()
		return float64(server.Requests())
	}
	b.ReportMetric(requests(runs)/requests(1), "three/one-requests")
}
