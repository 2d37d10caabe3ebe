package benchmark

import (
	"flag"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/planted"
)

var evenRollouts = flag.Int("even", 8, "rollouts of each prefix when the planted slips are resampled evenly")

// BenchmarkSlips traces the solutions with a planted slip on the real model, by search and evenly.
// The two ways share most rollouts.
func BenchmarkSlips(b *testing.B) {
	lab := recordingLab(b, "HuggingFaceTB/SmolLM2-1.7B-Instruct")
	lab.ShotsAs, lab.MaxTokens = "turns", 200
	b.Run("search", func(b *testing.B) { traceSlips(b, lab, salamander.TraceOptions{}) })
	b.Run("even", func(b *testing.B) {
		traceSlips(b, lab, salamander.TraceOptions{EveryStep: true, Rollouts: *evenRollouts})
	})
}

func traceSlips(b *testing.B, lab salamander.Lab, o salamander.TraceOptions) {
	demo := must(salamander.ParseDemo(planted.SlipsDemo, nil))
	traces := make([]*salamander.Trace, len(planted.Slips))
	var group errgroup.Group // the server has other work while a solution waits for the end of a round
	for k, slip := range planted.Slips {
		p := slip.Problem(k + 1)
		problem := salamander.Problem{ID: p.ID, Question: p.Question, Answer: p.Answer, Solution: p.Solution}
		o := o
		o.Problem, o.Text = problem.ID, slip.Text()
		group.Go(func() error {
			t, err := lab.Trace(b.Context(), demo, salamander.Problems{Name: "slips", Rows: []salamander.Problem{problem}}, &o)
			if err == nil {
				fmt.Printf("solution %d, slip in step %d, %d rollouts: %s\n", k+1, slip.Step, t.Evaluations, curve(t))
			}
			traces[k] = t
			return err
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}

	total := map[string]float64{"named": 0, "others-hurt": 0, "others-help": 0}
	for k, t := range traces {
		total["rollouts"] += float64(t.Evaluations)
		for i, step := range t.Steps {
			switch isPlanted := i+1 == planted.Slips[k].Step; {
			case isPlanted && step.Decision == salamander.Hurts:
				total["named"]++
			case step.Decision == salamander.Hurts:
				total["others-hurt"]++
			case step.Decision == salamander.Helps:
				total["others-help"]++
			}
		}
	}
	for unit, n := range total {
		b.ReportMetric(n, unit)
	}
}

// curve lists each prefix's right answers and rollouts, with a sign where a step helps or hurts.
func curve(t *salamander.Trace) string {
	signs := map[string]string{salamander.Helps: " ↑", salamander.Hurts: " ↓"}
	line := ""
	for i, p := range t.Prefixes {
		if i > 0 {
			line += signs[t.Steps[i-1].Decision] + " "
		}
		line += fmt.Sprintf("%d/%d", p.Right, p.Rollouts)
	}
	return line
}
