package plots_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestExperimentsShowAndSave(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	if *gallery != "" {
		dir = *gallery
	}
	data := must(salamander.Lab{}.LoadProblems(ctx, "starter:level1"))
	strength := func(prompt string, _ salamander.Problem) float64 {
		return math.Min(0.9, 0.2+0.07*float64(strings.Count(prompt, "=")))
	}
	server := salamandertest.NewServer(salamandertest.Model{Problems: data.Rows, Noisy: true, Strength: strength})
	defer server.Close()
	lab := salamander.Lab{URL: server.URL, Home: t.TempDir()}
	pool := must(lab.LoadProblems(ctx, "starter:demos"))
	demo := must(salamander.Lab{}.LoadDemo(ctx, "paper:demos:1", nil))
	standIn := func(name string) salamander.Problems { return salamander.Problems{Name: name, Rows: data.Rows} }
	grid := func(g salamander.Grid, scale string) *salamander.Correlation {
		g.Pool = pool
		return must(lab.Correlate(ctx, g, &salamander.ExperimentOptions{Scale: scale}))
	}
	attribute := func(reward string) salamander.Result {
		return must(lab.Attribute(ctx, demo, data, &salamander.AttributeOptions{Limit: 8, Estimator: "auto", Reward: reward}))
	}
	miscalculated := must(salamander.ParseDemo(strings.Replace(demo.Text, "=66>>66 cut", "=67>>67 cut", 1), nil))
	inSteps := must(lab.LoadDemo(ctx, "starter:demos:12,3", &salamander.DemoOptions{Players: "steps"}))
	oneCell := salamander.Grid{Data: []salamander.Problems{standIn("multiarith")}}
	fourCells := salamander.Grid{Data: []salamander.Problems{standIn("svamp"), standIn("aqua")}, Shots: []int{1, 4}}
	oneDemo := salamander.Grid{Data: []salamander.Problems{data}, Size: 1}
	comparison := must(salamander.Compare(attribute("confidence"), attribute("logprob")))
	refinement := must(lab.Refine(ctx, miscalculated, data, &salamander.RefineOptions{Limit: 90}))
	for name, c := range map[string]struct {
		result salamander.Result
		want   string
	}{
		// Table 2's published cell is 0.02, which is not the mean of Table 1.
		"cell":     {grid(oneCell, salamander.Laptop), "multiarith paper +0.71 +0.56 +0.42 +0.19"},
		"grid":     {grid(fourCells, salamander.Smoke), "4-shot aqua paper: LLaMA-2-13B-chat +0.80 +0.77 -0.10 -0.11"},
		"one":      {grid(oneDemo, salamander.Smoke), "undefined (too few demos)"},
		"rank":     {must(lab.Rank(ctx, nil, data, nil)), "20 of 250 in starter:level1 for values, and 200 others"},
		"perturb":  {must(lab.Perturb(ctx, demo, data, nil)), "mean of deletions"},
		"contrast": {must(lab.Perturb(ctx, demo, data, &salamander.ExperimentOptions{NoDeletions: true})), "--no-deletions"},
		"converge": {must(lab.Converge(ctx, demo, data, &salamander.ConvergeOptions{Limit: 4})), "budget 64 64.0 0.000"},
		"refine":   {refinement, "takes its place"},
		"choose":   {must(lab.Choose(ctx, pool, data, &salamander.ChooseOptions{Size: 4})), "The search's choice: starter:demos:"},
		"steps":    {must(lab.Attribute(ctx, inSteps, data, nil)), "NoE 4 steps"},
		"theorems": {must(salamander.SimulateTheorems(nil)), "CoSP-1 0.9"},
		"compare":  {comparison, "The first is “confidence”, and the second “logprob”"},
	} {
		path := filepath.Join(dir, name)
		if err := salamander.WriteResult(path+".json", c.result); err != nil {
			t.Fatal(err)
		}
		read := must(salamander.ReadResult(path + ".json"))
		text := must(plots.Plain(read, false))
		words := strings.Join(strings.Fields(text), " ")
		if text != must(plots.Plain(c.result, false)) || !strings.Contains(words, c.want) || strings.Contains(text, "NaN") {
			t.Errorf("%s lacks %q, or changes when it is read back:\n%s", name, c.want, text)
		}
		switch c.result.(type) {
		case *salamander.Correlation, *salamander.Ranking, *salamander.Perturbation, *salamander.Convergence:
			for _, label := range []string{"Model mock, on ", "The paper: ", "Two halves: ", "To decide: ", "How sure: ", "Next: "} {
				if !strings.Contains(words, label) {
					t.Errorf("%s does not open with %q:\n%s", name, label, text)
				}
			}
		}
		if err := plots.WriteReport(path+".html", read); err != nil {
			t.Fatal(err)
		}
		// html/template writes this in place of a value that is no JSON, such as NaN.
		html := string(must(os.ReadFile(path + ".html")))
		if strings.Contains(html, "json: ") || strings.Count(html, "<figure") != len(must(plots.Charts(read))) {
			t.Errorf("%s has a broken chart", name)
		}
		for _, chart := range must(plots.Charts(read)) {
			if err := chart.Save(path+"-"+chart.Name+".png", nil); err != nil {
				t.Error(err)
			}
		}
		for _, table := range must(plots.Tables(read)) {
			if err := table.Save(path + "-" + table.Name + ".tex"); err != nil {
				t.Error(err)
			}
		}
	}
}

func storedResult[R salamander.Result](name string) R {
	return must(salamander.ReadResult("../kernel/internal/verbs/testdata/format1/results/" + name + ".json")).(R)
}

func TestTablesOfCorrelationsHoldNumbers(t *testing.T) {
	c := storedResult[*salamander.Correlation]("correlate")
	r := result.Coefficient{Estimate: result.Interval{Low: -0.5, High: 0.25}.Around(-0.123456789)}
	undefined := result.Coefficient{Estimate: result.Undefined(), Undefined: "accuracy is constant"}
	undefined.Low, undefined.High = undefined.Value, undefined.Value
	c.Cells[0].Metrics[0].Pearson, c.Cells[0].Metrics[1].Pearson = r, undefined
	c.ByData[0].Metrics[0].Pearson, c.ByData[0].Metrics[1].Pearson = r, undefined
	c.Published = []result.PublishedCell{{Model: "theirs", Data: c.Data.Name, Shots: 1, Metrics: [4]float64{-0.001, 0.5, 0, 1}}}
	for _, table := range must(plots.Tables(c))[:2] {
		path := filepath.Join(t.TempDir(), "t.csv")
		if err := table.Save(path); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).ReadAll()) {
			got = append(got, strings.Join(slices.Concat(row[3:5], row[7:11]), "|"))
		}
		want := []string{"CoSP-0|CoSP-1|CoSP-0 low|CoSP-0 high|CoSP-1 low|CoSP-1 high", "-0.123456789||-0.5|0.25||", "-0.001|0.5||||"}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q", table.Name, got)
		}
	}
}

func TestTheNextRunIsTheOneThatWouldDecide(t *testing.T) {
	shown := func(r salamander.Result, want ...string) {
		t.Helper()
		text := must(plots.Plain(must(plots.Only(r, "finding")), false))
		for _, phrase := range want {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
				t.Errorf("%q is not in:\n%s", phrase, text)
			}
		}
	}
	r := storedResult[*salamander.Ranking]("rank") // 2 demos, on 2 and 4 of 250 problems
	r.Demos[0].PooledCoSP0++
	r.Needed = result.Needed{Effect: 0.05, HeldOut: 191}
	shown(r, "About 200 held-out problems", "about 390 more evaluations", "--held-out 200")
	r.Needed.HeldOut = 900
	shown(r, "About 900 held-out problems", "only 248 in all, which may not decide it", "--held-out 248")
	r.Needed = result.Needed{Effect: 0.05, Decided: true}
	shown(r, "This run is large enough", "needs no larger run")
	r.Demos[0].PooledCoSP0, r.Pairs[0].Verdict = r.Demos[1].PooledCoSP0, result.Tied
	shown(r, "no order to test", "higher --limit")

	p := storedResult[*salamander.Perturbation]("perturb")
	p.Needed = result.Needed{Effect: 0.05, HeldOut: 100}
	p.Halves = []result.Agreement{{Of: "values", Count: 3, Problems: 20, Correlation: -0.2, P: 0.7}}
	shown(p, "correlate at -0.20: they agree no more than chance allows", "may owe their places to chance", "--held-out 100", "--no-deletions", "--limit=8")

	c := storedResult[*salamander.Correlation]("correlate")
	c.Cells[0].Needed = result.Needed{Effect: 0.38, Demos: 30, FewestDemos: 20}
	shown(c, "About 30 demos", "the paper's overall +0.38", "--size 30")
	c.Cells[0].Needed = result.Needed{Effect: 0.38, FewestDemos: 53, Unknown: "it is noisy"}
	shown(c, "how large a run it would take, since it is noisy", "would 53 demos be enough", "--held-out 50")
}
