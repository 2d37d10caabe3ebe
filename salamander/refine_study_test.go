package salamander_test

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func toolsPython(tb testing.TB) string {
	tb.Setenv("LITELLM_LOCAL_MODEL_COST_MAP", "true") // or DSPy downloads a price list
	return testenv.Python(tb, nil, "dspy==3.5.1", "lm-eval[api]==0.4.13", "pandas")
}

// studyDemos were fixed before any was run.
func studyDemos(tb testing.TB) map[string]*salamander.Demo {
	load := func(rows string) *salamander.Demo { return must(salamander.Lab{}.LoadDemo(tb.Context(), rows, nil)) }
	wrong := must(salamander.ParseDemo(strings.Replace(load("starter:demos:14").Text, "30 / 5 = 6", "30 + 5 = 6", 1), nil))
	wrong.Name = "wrong"
	return map[string]*salamander.Demo{"sound": load("starter:demos:12"), "wrong": wrong, "long": load("starter:demos:3,8,13,18")}
}

// searched counts the evaluations that went into choosing, stored or not.
func searched(r *salamander.Refinement) (evaluations int) {
	original := 0
	for _, a := range r.Attributions {
		evaluations += a.Evaluations
	}
	for _, c := range r.Candidates {
		evaluations, original = evaluations+c.Problems, max(original, c.Problems)
	}
	return evaluations + original
}

func refineWithDSPy(tb testing.TB, lab salamander.Lab, server map[string]any, demo *salamander.Demo, problems salamander.Problems, o salamander.RefineOptions, requests int) (r *salamander.Refinement, spent int) {
	return must(lab.RefineWith(tb.Context(), demo, problems, o, func(working []salamander.Problem) *salamander.Demo {
		var picked struct {
			Shots    []salamander.Shot
			Requests int
		}
		server["shots"], server["problems"], server["requests"] = demo.Shots, working, requests
		testenv.RunPython(tb, toolsPython(tb), "internal/benchmark/peers/dspy_optimiser.py", server, &picked)
		if spent = picked.Requests; len(picked.Shots) == 0 {
			return must(salamander.ParseDemo("Question: {question}\nAnswer:", nil))
		}
		return must(salamander.NewDemo(picked.Shots, &salamander.DemoOptions{Players: "shots"}))
	})), spent
}

// BenchmarkRefine sets refine beside random edits and DSPy, on the real local model and MultiArith. Each demo takes over an hour on two cores.
func BenchmarkRefine(b *testing.B) {
	lab := salamander.Lab{URL: "local", Model: realModel}
	for name, demo := range studyDemos(b) {
		o := salamander.RefineOptions{Limit: 144, HeldOut: 300, Budget: 8}
		if name == "long" {
			o.Goal = result.Shorter
		}
		for _, method := range []string{"refine", "random", "dspy"} {
			b.Run(name+"/"+method, func(b *testing.B) {
				server := must(local.Start(b.Context(), &local.Options{Model: realModel}))
				defer server.Close()
				problems := must(lab.LoadProblems(b.Context(), "multiarith"))
				r := must(lab.Refine(b.Context(), demo, problems, &o))
				spent := searched(r)
				switch method {
				case "random":
					r = must(lab.RefineAtRandom(b.Context(), demo, problems, o, spent))
					spent = searched(r)
				case "dspy":
					r, spent = refineWithDSPy(b, lab, map[string]any{"url": server.URL, "key": server.APIKey, "model": server.Model}, demo, problems, o, spent)
				}
				b.Logf("%s\n%d requests to choose %d shots; %+v", r.Finding(), spent, len(r.Candidate.Shots), r.Candidates)
				b.ReportMetric(100*float64(r.Gain.Value), "points")
				b.ReportMetric(r.After.PromptTokens/r.Before.PromptTokens, "tokens/before")
			})
		}
	}
}
