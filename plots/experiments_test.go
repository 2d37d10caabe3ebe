package plots_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestExperimentsShowAndSave(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	if *gallery != "" {
		dir = *gallery
	}
	data := must(salamander.Lab{}.LoadProblems(ctx, "starter:level1"))
	server := salamandertest.NewServer(salamandertest.Model{Problems: data.Rows, Noisy: true, Strength: func(prompt string, _ salamander.Problem) float64 {
		return math.Min(0.9, 0.2+0.07*float64(strings.Count(prompt, "=")))
	}})
	defer server.Close()
	lab, demo := salamander.Lab{URL: server.URL, Home: t.TempDir()}, must(salamander.Lab{}.LoadDemo(ctx, "paper:demos:1", nil))
	standIn := func(name string) salamander.Problems { return salamander.Problems{Name: name, Rows: data.Rows} }
	grid := func(g salamander.Grid, scale string) *salamander.Correlation {
		g.Pool = must(lab.LoadProblems(ctx, "starter:demos"))
		return must(lab.Correlate(ctx, g, &salamander.ExperimentOptions{Scale: scale}))
	}
	attribute := func(reward string) salamander.Result {
		return must(lab.Attribute(ctx, demo, data, &salamander.AttributeOptions{Limit: 8, Reward: reward}))
	}
	for name, c := range map[string]struct {
		result salamander.Result
		want   string
	}{
		// Table 2's published cell is 0.02, which is not the mean of Table 1.
		"cell":     {grid(salamander.Grid{Data: []salamander.Problems{standIn("multiarith")}}, salamander.Laptop), "multiarith paper +0.71 +0.56 +0.42 +0.19"},
		"grid":     {grid(salamander.Grid{Data: []salamander.Problems{standIn("svamp"), standIn("aqua")}, Shots: []int{1, 4}}, salamander.Smoke), "4-shot aqua paper: LLaMA-2-13B-chat +0.80 +0.77 -0.10 -0.11"},
		"one":      {grid(salamander.Grid{Data: []salamander.Problems{data}, Size: 1}, salamander.Smoke), "undefined (too few demos)"},
		"rank":     {must(lab.Rank(ctx, nil, data, nil)), "20 of 250 in starter:level1 for values, and 200 others"},
		"perturb":  {must(lab.Perturb(ctx, demo, data, nil)), "mean of deletions"},
		"converge": {must(lab.Converge(ctx, demo, data, &salamander.ConvergeOptions{Limit: 4})), "budget 64 64.0 0.000"},
		"refine":   {must(lab.Refine(ctx, must(salamander.ParseDemo(strings.Replace(demo.Text, "=66>>66 cut", "=67>>67 cut", 1), nil)), data, &salamander.RefineOptions{Limit: 90})), "correct the arithmetic"},
		"choose":   {must(lab.Choose(ctx, must(lab.LoadProblems(ctx, "starter:demos")), data, &salamander.ChooseOptions{Size: 4})), "CoSP chose starter:demos:"},
		"steps":    {must(lab.Attribute(ctx, must(lab.LoadDemo(ctx, "starter:demos:12,3", &salamander.DemoOptions{Players: "steps"})), data, nil)), "NoE 4 steps"},
		"theorems": {must(salamander.SimulateTheorems(nil)), "CoSP-1 0.9"},
		"compare":  {must(salamander.Compare(attribute("confidence"), attribute("logprob"))), "of confidence low high logprob"},
	} {
		path := filepath.Join(dir, name)
		if err := salamander.WriteResult(path+".json", c.result); err != nil {
			t.Fatal(err)
		}
		read := must(salamander.ReadResult(path + ".json"))
		if text := must(plots.Plain(read, false)); text != must(plots.Plain(c.result, false)) || !strings.Contains(strings.Join(strings.Fields(text), " "), c.want) || strings.Contains(text, "NaN") {
			t.Errorf("%s lacks %q, or changes when it is read back:\n%s", name, c.want, text)
		}
		if err := plots.WriteReport(path+".html", read); err != nil {
			t.Fatal(err)
		}
		// html/template writes this in place of a value that is no JSON, such as NaN.
		if html := string(must(os.ReadFile(path + ".html"))); strings.Contains(html, "json: ") || strings.Count(html, "<figure") != len(must(plots.Charts(read))) {
			t.Errorf("%s has a broken chart", name)
		}
		for _, chart := range must(plots.Charts(read)) {
			if err := chart.Save(path+"-"+chart.Name+".png", nil); err != nil {
				t.Error(err)
			}
		}
		for _, table := range must(plots.Tables(read)) {
			if err := table.Save(filepath.Join(t.TempDir(), "t.tex")); err != nil {
				t.Error(err)
			}
		}
	}
}
