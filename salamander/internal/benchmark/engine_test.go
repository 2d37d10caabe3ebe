package benchmark

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// BenchmarkEngineSettings times one attribution under stock settings of llama-server.
// They run in order and then in reverse, so that a drift in the machine's speed falls on all alike.
func BenchmarkEngineSettings(b *testing.B) {
	settings := []string{
		"--parallel 4 --ctx-size 16384",
		"--parallel 4 --ctx-size 16384 --flash-attn off",
		"--parallel 8 --ctx-size 32768",
		"--parallel 8 --ctx-size 32768 --flash-attn off",
		"--parallel 16 --ctx-size 65536",
		"--parallel 16 --ctx-size 16384 --kv-unified",
	}
	j := exactJob(b)
	j.problems.Rows = j.problems.Rows[:3]
	reversed := slices.Clone(settings)
	slices.Reverse(reversed)
	total := map[string]timing{}
	for _, setting := range slices.Concat(settings, reversed) {
		url, stop := testenv.Serve(b, j.model, strings.Fields(setting+" --cache-ram 1024")...)
		t := total[setting]
		t.add(j.attribute(b, salamander.Lab{URL: url}, 16))
		total[setting] = t
		stop()
	}
	for _, setting := range settings {
		t := total[setting]
		b.Logf("%s: %.2f times as fast; %v, %d prompt tokens computed, %d generated", setting,
			total[settings[0]].seconds/t.seconds, time.Duration(t.seconds)*time.Second, t.prompt-t.cached, t.made)
	}
}

// BenchmarkEngineBesideAProgram times the local model alone, and while another program takes a core.
func BenchmarkEngineBesideAProgram(b *testing.B) {
	server := must(local.Start(b.Context(), &local.Options{Model: localModel, Engine: "llama.cpp"}))
	defer server.Close()
	demo := must(salamander.Lab{}.LoadDemo(b.Context(), "starter:demos:12", nil))
	problems := must(salamander.Lab{}.LoadProblems(b.Context(), "starter")).Rows[:8]
	secondsAToken := func(rows []salamander.Problem) float64 {
		lab := salamander.Lab{URL: server.URL, APIKey: server.APIKey, Home: b.TempDir(), MaxTokens: 48}
		must(lab.Doctor(b.Context()))
		e := must(lab.Evaluate(b.Context(), demo, salamander.Problems{Rows: rows}, nil))
		b.Logf("%d requests and %d tokens in %.1f s on the %s", e.Usage.Requests, e.Usage.CompletionTokens, e.Seconds, server.Device)
		return e.Seconds / float64(e.Usage.CompletionTokens)
	}
	alone := secondsAToken(problems[:4])
	other := exec.CommandContext(b.Context(), "sh", "-c", "while :; do :; done")
	if err := other.Start(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(secondsAToken(problems[4:])/alone, "slowdown")
}
