//go:build peers

package salamander_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestPeerOllama(t *testing.T) {
	lab, _ := realLab(t, "ollama")
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:1", nil)), must(lab.LoadProblems(t.Context(), "starter:level1"))
	a := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 4}))
	if a.Endpoint.Server != "ollama" || !strings.HasPrefix(a.Endpoint.Identity, "ollama:") || a.Reward != "confidence" || a.Full == 0 {
		t.Errorf("got %+v", a)
	}
	if _, err := byProblem(t.Context(), lab, demo, problems, &options{Reward: "likelihood"}); err == nil || !strings.Contains(err.Error(), "llama-server") {
		t.Errorf("likelihood gives %v", err)
	}
	// Left alone, Ollama would drop the long shot without a word.
	long := must(salamander.ParseDemo(fmt.Sprintf("Q: %s?\nA: 1 + 1 = 2", strings.Repeat("1 ", 5000)), nil))
	lab.ShotsAs = "turns"
	if _, err := byProblem(t.Context(), lab, long, problems, nil); err == nil || !strings.Contains(err.Error(), "fewer shots") {
		t.Errorf("a prompt that is too long gives %v", err)
	}
}

// Without apt, the engine comes from conda-forge. Speculation makes it report false log-probabilities.
func TestPeerCondaLlamaWithSpeculation(t *testing.T) {
	_, server := realLab(t, "llama.cpp") // fetches the model
	server.Close()
	home, bin := t.TempDir(), t.TempDir()
	os.Symlink(filepath.Join(must(salamander.Lab{}.HomeDir()), "models"), filepath.Join(home, "models"))
	for _, name := range []string{"micromamba", "mamba", "conda", "cat", "rm"} {
		if path, err := exec.LookPath(name); err == nil {
			os.Symlink(path, filepath.Join(bin, name))
		}
	}
	t.Setenv("PATH", bin)
	must(local.Start(t.Context(), &local.Options{Home: home, Model: realModel})).Close()
	wrapper := fmt.Sprintf("#!/bin/sh\nexec %q \"$@\" --spec-type ngram-mod --spec-ngram-mod-n-match 4 --spec-ngram-mod-n-min 1\n",
		filepath.Join(home, "engines", "conda-llama.cpp", "bin", "llama-server"))
	os.WriteFile(filepath.Join(bin, "llama-server"), []byte(wrapper), 0o755)

	lab := salamander.Lab{Home: home, Model: realModel, MaxTokens: 60, Concurrency: 1}
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:6", nil)), must(lab.LoadProblems(t.Context(), "starter:level1"))
	a := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 3}))
	if a.Status != result.Complete || a.Full == 0 || a.Usage.Requests <= a.Evaluations {
		t.Errorf("no answer was scored again: %+v", a)
	}
	for _, p := range a.Problems {
		for _, r := range p.Replies {
			if r.Reward >= 1 {
				t.Errorf("a false log-probability was used: %+v", r)
			}
		}
	}
}

func TestPeerRouter(t *testing.T) {
	bin := testenv.Python(t, nil, "vllm-router==0.1.17")
	var workers []string
	var stopLast func()
	for range 2 {
		url, stop := testenv.Serve(t, realModel, "--threads", "1", "--parallel", "2", "--ctx-size", "4096", "--metrics")
		workers, stopLast = append(workers, url), stop
	}
	port := testenv.Port(t)
	testenv.Start(t, "", append([]string{filepath.Join(bin, "vllm-router"), "--host", "127.0.0.1", "--port", port, "--prometheus-host", "127.0.0.1",
		"--prometheus-port", testenv.Port(t), "--policy", "cache_aware", "--balance-abs-threshold", "2",
		"--health-check-interval-secs", "5", "--worker-urls"}, workers...)...)

	lab := salamander.Lab{URL: "http://127.0.0.1:" + port, Home: t.TempDir(), MaxTokens: 60}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	if err := lab.Wait(ctx); err != nil {
		t.Fatal(err)
	}
	if d := must(lab.Doctor(t.Context())); d.MaxConcurrency < 4 {
		t.Errorf("only %d of the four slots would be used", d.MaxConcurrency)
	}
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:6", nil)), must(lab.LoadProblems(t.Context(), "starter:level1"))
	a := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 5}))
	if a.Status != result.Complete || a.Reward != "confidence" || a.Full == 0 {
		t.Errorf("got %+v", a)
	}
	for _, url := range workers {
		if made := tokensMade(t, url); made < a.Usage.CompletionTokens/8 {
			t.Errorf("%s made %d of %d tokens", url, made, a.Usage.CompletionTokens)
		}
	}
	lab.Progress = func(p salamander.Progress) {
		if p.Done > p.Cached {
			stopLast()
		}
	}
	if more := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 7})); more.Status != result.Complete || more.Usage.CacheHits < 20 {
		t.Errorf("with one server gone: %+v", more.Run)
	}
	must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 7})) // a new run finds the model too
}

func tokensMade(t *testing.T, url string) (tokens int) {
	response, err := http.Get(url + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	_, count, _ := strings.Cut(string(must(io.ReadAll(response.Body))), "\nllamacpp:tokens_predicted_total ")
	must(fmt.Sscan(count, &tokens))
	return tokens
}
