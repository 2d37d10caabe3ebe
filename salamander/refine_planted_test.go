package salamander_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A contest gives other searches the demo, the problems and the requests that refine had.
type contest struct {
	tb       testing.TB
	lab      salamander.Lab
	demo     *salamander.Demo
	problems salamander.Problems
	options  salamander.RefineOptions
	requests int
}

func (c contest) check(search func(working []salamander.Problem) *salamander.Demo) *salamander.Refinement {
	return must(c.lab.RefineWith(c.tb.Context(), c.demo, c.problems, c.options, search))
}

func (c contest) atRandom() (r *salamander.Refinement, spent int) {
	r = must(c.lab.RefineAtRandom(c.tb.Context(), c.demo, c.problems, c.options, c.requests))
	return r, searched(r)
}

// leaveOneOut drops the shot whose absence gains most, again and again, until none gains or the requests are spent.
func (c contest) leaveOneOut() (r *salamander.Refinement, spent int) {
	r = c.check(func(working []salamander.Problem) *salamander.Demo {
		problems := salamander.Problems{Name: "working", Rows: working[:min(len(working), c.requests/(len(c.demo.Shots)+1))]}
		accuracy := func(d *salamander.Demo) float64 {
			spent += len(problems.Rows)
			return must(c.lab.Evaluate(c.tb.Context(), d, problems, &salamander.EvaluateOptions{Limit: len(problems.Rows)})).Accuracy
		}
		best, bestAccuracy := c.demo, accuracy(c.demo)
		for last := (*salamander.Demo)(nil); best != last && len(best.Shots) > 1 && spent+len(best.Shots)*len(problems.Rows) <= c.requests; {
			last = best
			for i := range last.Shots {
				shorter := must(salamander.NewDemo(slices.Delete(slices.Clone(last.Shots), i, i+1), nil))
				if a := accuracy(shorter); a > bestAccuracy {
					best, bestAccuracy = shorter, a
				}
			}
		}
		return best
	})
	return r, spent
}

// gepa rewrites the demo's text. The server has a url, a key and a model.
func (c contest) gepa(server map[string]any) (r *salamander.Refinement, spent int) {
	var picked struct {
		Text     string
		Requests int
	}
	r = c.check(func(working []salamander.Problem) *salamander.Demo {
		server["demo"], server["problems"], server["requests"] = strings.TrimSpace(c.demo.Text), working, c.requests
		testenv.RunPython(c.tb, testenv.Python(c.tb, nil, "gepa==0.1.4", "httpx"), "internal/benchmark/peers/gepa_optimiser.py", server, &picked)
		return must(salamander.ParseDemo(picked.Text+"\n\nQuestion: {question}\nAnswer:", nil))
	})
	return r, picked.Requests
}

// ownServer is read before TestMain clears the environment.
var ownServer = os.Getenv("SALAMANDER_URL")

// BenchmarkRefinePlanted sets refine --within beside other searches, on the real model and the planted demos that nothing was tuned on.
// It uses SALAMANDER_URL if that is set.
func BenchmarkRefinePlanted(b *testing.B) {
	for _, name := range []string{"coupon", "teams", "tickets"} {
		for _, method := range []string{"refine", "shots", "random", "leave-one-out", "gepa"} {
			b.Run(name+"/"+method, func(b *testing.B) {
				url, key := ownServer, "none"
				if url == "" {
					server := must(local.Start(b.Context(), &local.Options{Model: realModel}))
					defer server.Close()
					url, key = server.URL, server.APIKey
				}
				c := contest{tb: b, lab: salamander.Lab{URL: url, APIKey: key, Model: realModel, MaxTokens: 64}}
				var players salamander.DemoOptions
				if method == "shots" {
					players.Players = "shots"
				}
				c.demo = must(c.lab.LoadDemo(b.Context(), "planted:"+name, &players))
				c.problems = must(c.lab.LoadProblems(b.Context(), "planted:"+name))
				c.options = salamander.RefineOptions{Within: 0.2, Limit: 48, HeldOut: 30}
				r := must(c.lab.Refine(b.Context(), c.demo, c.problems, &c.options))
				c.requests = searched(r)
				spent := c.requests
				switch method {
				case "random":
					r, spent = c.atRandom()
				case "leave-one-out":
					r, spent = c.leaveOneOut()
				case "gepa":
					r, spent = c.gepa(map[string]any{"url": url, "key": key, "model": realModel})
				}
				b.Logf("%d requests to choose; accuracy %.2f to %.2f, %+.2f (%+.2f to %+.2f); %q", spent,
					r.Before.Accuracy, r.After.Accuracy, r.Gain.Value, r.Gain.Low, r.Gain.High, r.Candidate.Text)
			})
		}
	}
}
