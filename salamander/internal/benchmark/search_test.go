package benchmark

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// longPrompts were fixed before any was run.
var longPrompts = [][2]string{
	{"natural", sixShots}, {"gsm8k", "gsm8k:train:7,8,9,10"}, {"starter", "starter:demos:3,8,13,18"},
}

// wordProblems are MultiArith and SVAMP together.
func wordProblems(b *testing.B, lab salamander.Lab) salamander.Problems {
	both := salamander.Problems{Name: "multiarith and svamp"}
	for _, name := range []string{"multiarith", "svamp"} {
		for _, row := range must(lab.LoadProblems(b.Context(), name)).Rows {
			row.ID = name + ":" + row.ID
			both.Rows = append(both.Rows, row)
		}
	}
	return both
}

// BenchmarkRefineReal runs the plain refine on each of the long prompts, and writes its frontier to testdata/search.
func BenchmarkRefineReal(b *testing.B) {
	lab := cappedLab(b)
	for _, p := range longPrompts {
		b.Run(p[0], func(b *testing.B) {
			lab.Progress = printProgress(p[0])
			r := must(lab.Refine(b.Context(), must(lab.LoadDemo(b.Context(), p[1], nil)), wordProblems(b, lab), nil))
			fmt.Printf("%s: %s\n", p[0], r.Finding())
			b.ReportMetric(100*float64(r.Gain.Low), "points-at-least")
			b.ReportMetric(r.After.PromptTokens/r.Before.PromptTokens, "tokens/before")
			picked := r.Frontier[slices.IndexFunc(r.Frontier, func(p result.Point) bool { return p.Prompt == r.Candidate.Text })]
			keep(b, "search", p[0], map[string]any{
				"demo": p[1], "model": r.Endpoint.Identity, "search": r.Search, "pick": picked.Name, "improved": r.Improved,
				"finding": r.Finding(), "frontier": lists.Map(r.Frontier, func(p result.Point) result.Point {
					p.Prompt, p.Demo = "", nil // outside data is kept by its row ids
					return p
				}),
			})
		})
	}
}

// BenchmarkChooseReal chooses two shots of 40, by the search and by CoSP, and tests both against random ones.
func BenchmarkChooseReal(b *testing.B) {
	lab := cappedLab(b)
	lab.Progress = printProgress("pool")
	pool, problems := must(lab.LoadProblems(b.Context(), "gsm8k:train")), must(lab.LoadProblems(b.Context(), "multiarith"))
	c := must(lab.Choose(b.Context(), pool, problems, &salamander.ChooseOptions{Size: 40, CoSP: true, Reward: "correct", Budget: 4}))
	fmt.Println(c.Finding())
	columns := map[string]accuracy.Column{}
	for i, m := range c.Methods {
		columns[m.Name] = lists.Map(c.Problems, func(p result.ProblemAnswers) accuracy.Cell {
			v := reward.Verdict{Correct: p.Correct[i], Truncated: p.Unfinished != nil && p.Unfinished[i]}
			return accuracy.Cell{Verdict: v, ID: p.ID, Group: cmp.Or(p.Group, p.ID)}
		})
	}
	const pairs = 3
	keep(b, "search", "pool", map[string]any{
		"search_less_random": columns[result.BySearch].Less(columns[result.AtRandom], pairs),
		"search_less_cosp":   columns[result.BySearch].Less(columns[result.ByCoSP], pairs),

		"model": c.Endpoint.Identity, "held_out": len(c.Problems), "finding": c.Finding(), "methods": c.Methods,
	})
}
