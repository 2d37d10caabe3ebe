//go:build peers

package salamander_test

import (
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var record = flag.Bool("record", false, "write the tapes of vLLM and SGLang anew")

func taped(t *testing.T, url, path string) string {
	if !*record {
		path = ""
	}
	return testenv.Record(t, url, path)
}

// conformAcrossARestart kills the server during a run. The same command must then pay only for what is missing.
func conformAcrossARestart(t *testing.T, lab salamander.Lab, stop func(), start func() salamander.Lab) {
	lab.Concurrency, lab.MaxTokens, lab.Retries = 1, 8, -1
	demo, problems, o := testDemo(), testProblems(1), &options{Reward: "correct"}
	killing := lab
	killing.Progress = func(p salamander.Progress) {
		if p.Done >= 2 {
			stop()
		}
	}
	if a, err := byProblem(t.Context(), killing, demo, problems, o); err == nil {
		t.Fatalf("with no server: %+v", a.Run)
	}
	again := start()
	lab.URL, lab.APIKey = again.URL, again.APIKey
	a := must(byProblem(t.Context(), lab, demo, problems, o))
	if u := a.Usage; a.Status != result.Complete || u.CacheHits < 2 || u.Requests == 0 || u.CacheHits+u.Requests != 8 {
		t.Errorf("after the restart: %+v, %v", a.Run, a.Warnings)
	}
}

// Only vLLM's V2 runner scores from the prefix cache. On a CPU it needs Triton's interpreter.
func serveVLLMV2(tb testing.TB) (url string, stop func()) {
	v2 := testenv.VLLM.With("VLLM_USE_V2_MODEL_RUNNER=1", "TRITON_INTERPRET=1", "CUDA_VISIBLE_DEVICES=")
	return v2.Serve(tb, "--enable-scale-out", "--max-num-seqs", "4", "--max-num-batched-tokens", "1024")
}

func TestPeerVLLMWithScaleOut(t *testing.T) {
	url, _ := serveVLLMV2(t)
	checkOnlyLoopback(t)
	conformAsVLLM(t, taped(t, url, vllmTape))
}

func TestPeerVLLM(t *testing.T) {
	url, stop := testenv.VLLM.Serve(t)
	checkOnlyLoopback(t)
	lab := easyLab(t, url)
	conform(t, lab, "vllm")
	conformAcrossARestart(t, lab, stop, func() salamander.Lab {
		lab.URL, stop = testenv.VLLM.Serve(t)
		return lab
	})

	t.Run("loops are ended", func(t *testing.T) {
		looping := lab
		looping.API, looping.MaxTokens = "completions", 400
		song := strings.Repeat("la di da ", 30)
		demo := must(salamander.ParseDemo("Question: Sing.\nAnswer: 1 + 1 = 2 "+song+song, nil))
		looping.ExtraBody = map[string]any{"ignore_eos": true, "stop": nil}
		e := must(looping.Evaluate(t.Context(), demo, salamander.Problems{Rows: []salamander.Problem{{Question: "Sing. " + song + song, Answer: "7"}}}, nil))
		if e.Usage.Looping == 0 || e.Usage.CompletionTokens > 400*e.Usage.Requests-100 {
			t.Errorf("%+v, %v", e.Usage, e.Warnings)
		}
	})

	first := attributeEasy(t, lab, "likelihood")
	stop()
	lab.URL, stop = testenv.VLLM.Serve(t, "--dtype", "bfloat16")
	if a := attributeEasy(t, lab, "likelihood"); a.Usage.CacheHits > 0 {
		t.Errorf("another precision gives %+v, %v", a.Run, a.Warnings)
	}
	stop()

	// Other weights at the same path, in the same build, are another model.
	lab.URL, stop = testenv.VLLM.Replaced("HuggingFaceTB/SmolLM-135M-Instruct").Serve(t)
	if a := attributeEasy(t, lab, "likelihood"); a.Usage.CacheHits > 0 || a.Full == first.Full {
		t.Errorf("other weights give %+v", a.Run)
	}
	stop()

	// Two engines on stand-ins of their own agree, which checks the stand-ins too.
	lab.URL, _ = testenv.SGLang.Serve(t)
	if a := attributeEasy(t, lab, "likelihood"); a.Usage.CacheHits > 0 || !(math.Abs(a.Full-first.Full) < 1e-3) {
		t.Errorf("vLLM gives %v, and SGLang %v with %+v", first.Full, a.Full, a.Usage)
	}
}

func TestPeerSGLang(t *testing.T) {
	url, stop := testenv.SGLang.Serve(t)
	checkOnlyLoopback(t)
	conformAsSGLang(t, taped(t, url, sglangTape))
	conformAcrossARestart(t, easyLab(t, url), stop, func() salamander.Lab {
		url, _ := testenv.SGLang.Serve(t)
		return easyLab(t, url)
	})
}

func TestPeerLlamaServer(t *testing.T) {
	start := func() (salamander.Lab, func()) {
		url, stop := testenv.Serve(t, testenv.SmallModel, "--ctx-size", fmt.Sprint(testenv.Context), "--parallel", "1")
		return easyLab(t, url), stop
	}
	lab, stop := start()
	conform(t, lab, "llama.cpp")
	conformAcrossARestart(t, lab, stop, func() salamander.Lab {
		lab, _ := start()
		return lab
	})
}

func TestPeerLlamaServerOfSeveralModels(t *testing.T) {
	lab := easyLab(t, testenv.ServeFolder(t, testenv.SmallModel, "--ctx-size", fmt.Sprint(testenv.Context), "--parallel", "1"))
	conform(t, lab, "llama.cpp")
	if d := must(lab.Doctor(t.Context())); d.Context != testenv.Context || d.MaxConcurrency != 1 {
		t.Errorf("doctor: %+v", d)
	}
}

func TestPeerOllamaConforms(t *testing.T) {
	start := func() (salamander.Lab, func()) {
		url, model, stop := testenv.ServeOllama(t, testenv.SmallModel)
		lab := easyLab(t, url)
		lab.Model = model
		return lab, stop
	}
	lab, stop := start()
	conform(t, lab, "ollama")
	conformAcrossARestart(t, lab, stop, func() salamander.Lab {
		lab, _ := start()
		return lab
	})
}

func TestPeerVLLMRunsABatch(t *testing.T) {
	lab := salamander.Lab{Model: testenv.SmallModel, Home: t.TempDir(), MaxTokens: 32, Offline: true}
	demo, problems := easyStudy()
	in, out := filepath.Join(t.TempDir(), "in.jsonl"), filepath.Join(t.TempDir(), "out.jsonl")
	must(lab.WriteBatch(in, 0, func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, demo, problems, nil)
	}))

	flags := testenv.VLLM.ModelFlags()
	command := testenv.VLLM.Command(t, slices.Concat([]string{"vllm", "run-batch", "-i", in, "-o", out, "--model"}, flags)...)
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = testenv.Checkpoints(t)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	must(lab.ReadBatch(t.Context(), out))
	offline := attributeEasy(t, lab, "confidence")

	// A live server then goes on from the batch's replies.
	lab.Offline = false
	lab.URL, _ = testenv.VLLM.Serve(t)
	if live := attributeEasy(t, lab, "confidence"); offline.Full == 0 || live.Full != offline.Full || live.Usage.Requests > 0 {
		t.Errorf("the batch gives %v, and the server %v with %+v", offline.Full, live.Full, live.Usage)
	}
}

// checkOnlyLoopback fails if a framework's process, such as PyTorch's rendezvous, can be reached from outside.
func checkOnlyLoopback(t *testing.T) {
	found := 0
	for line := range strings.Lines(string(must(exec.Command("ss", "-Hltnp").Output()))) {
		if name := strings.ToLower(line); strings.Contains(name, "vllm") || strings.Contains(name, "sglang") || strings.Contains(name, "python") {
			found++
			if address := strings.Fields(line)[3]; !strings.HasPrefix(address, "127.0.0.1:") && !strings.HasPrefix(address, "[::1]:") {
				t.Errorf("this is not loopback: %s", line)
			}
		}
	}
	if found == 0 {
		t.Error("no server was found listening")
	}
}

// BenchmarkPrefixScoring counts the prompt tokens that a real server computes for a likelihood attribution.
func BenchmarkPrefixScoring(b *testing.B) {
	servers := map[string]func(testing.TB) (string, func()){
		"sglang": func(tb testing.TB) (string, func()) { return testenv.SGLang.Serve(tb) },
		"vllm":   serveVLLMV2,
	}
	for name, serve := range servers {
		b.Run(name, func(b *testing.B) {
			url, _ := serve(b)
			lab := salamander.Lab{URL: url, Home: b.TempDir()}
			demo, problems := must(lab.LoadDemo(b.Context(), "starter:demos:3,8,13,18", nil)), must(lab.LoadProblems(b.Context(), "starter:level2"))
			o := &options{Reward: "likelihood", Limit: 2}
			if name == "vllm" { // Triton's interpreter takes many seconds a request
				o.Limit, o.Budget = 1, 24
			}
			after := must(byProblem(b.Context(), lab, demo, problems, o))
			before := must(byProblem(b.Context(), throughEcho(lab), demo, problems, o))
			computed := func(a *salamander.Attribution) float64 {
				return float64(a.Usage.PromptTokens - a.Usage.CachedPromptTokens)
			}
			worst := 0.0
			for i, e := range after.Expressions {
				worst = max(worst, math.Abs(e.Mean-before.Expressions[i].Mean))
			}
			b.Logf("%d shots, %d players, %d evaluations", len(demo.Shots), len(after.Expressions), after.Evaluations)
			b.ReportMetric(computed(before), "echo-tokens")
			b.ReportMetric(computed(after), "prefix-tokens")
			b.ReportMetric(computed(before)/computed(after), "echo/prefix")
			b.ReportMetric(worst, "largest-difference")
		})
	}
}
