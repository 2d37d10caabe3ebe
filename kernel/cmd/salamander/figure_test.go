package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// figureFaults lists the charts' texts that are cut, reach outside their chart, lie on another, or are too small.
const figureFaults = `() => [...document.querySelectorAll(".salamander-live svg")].flatMap((svg) => {
	const frame = svg.getBoundingClientRect();
	const texts = [...svg.querySelectorAll("text")].filter((e) => e.textContent.trim()).map((e) => [e.textContent, e.getBoundingClientRect()]);
	const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
	return texts.flatMap(([text, box], i) => [
		/…|\.\.\.$/.test(text) && "cut",
		(box.left < frame.left - 1 || box.right > Math.min(frame.right, innerWidth) + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1) && "outside",
		texts.slice(0, i).some(([, other]) => overlap(box, other)) && "overlapping",
		Math.max(box.height, box.width) < 11 && "small",
	].filter(Boolean).map((fault) => fault + ": " + text));
})`

// checkFigures opens some of a result's charts on a desk and then on a phone. Each must hold every wanted text whole.
func checkFigures(t *testing.T, b *rod.Browser, r salamander.Result, charts []string, want []string) *page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := plots.WriteReport(path, must(plots.Only(r, charts...))); err != nil {
		t.Fatal(err)
	}
	p := open(t, b, "file://"+path)
	p.await(fmt.Sprint(liveCharts, " == ", len(charts)))
	unspaced := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, width := range []int{1200, 390} {
		p.MustSetViewport(width, 2600, 1, false)
		p.await(`[...document.querySelectorAll(".salamander-live svg")].every((e) => Math.abs(e.clientWidth - e.closest("figure").clientWidth) < 2)`)
		if faults := p.MustEval(figureFaults).Arr(); len(faults) > 0 {
			t.Errorf("at %d px: %v", width, faults)
		}
		for i, svg := range p.MustElements(".salamander-live svg") {
			shown := unspaced(svg.MustProperty("textContent").Str())
			for _, text := range want {
				if !strings.Contains(shown, unspaced(text)) {
					t.Errorf("at %d px, chart %d lacks %q", width, i+1, text)
				}
			}
		}
		if *screenshots != "" {
			p.MustScreenshot(filepath.Join(*screenshots, fmt.Sprintf("figure-%s-%d.png", filepath.Base(t.Name()), width)))
		}
	}
	return p
}

// openOutputs shows a result's one chart on a phone, as a notebook would.
func openOutputs(t *testing.T, b *rod.Browser, r salamander.Result) *page {
	html := `<!DOCTYPE html><meta charset="utf-8">`
	for _, o := range must(plots.Outputs(r)) {
		html += o.HTML
	}
	path := filepath.Join(t.TempDir(), "outputs.html")
	os.WriteFile(path, []byte(html), 0o644)
	p := open(t, b, "about:blank")
	p.show("file://"+path, screen{390, 2600})
	p.await(liveCharts + " == 1")
	return p
}

// longDemo has a step for each expression, and annotates them as GSM8K does.
func longDemo(expressions int, players string) *salamander.Demo {
	text := "Question: How many crates does the depot ship?\nAnswer:"
	for i := range expressions {
		sum := fmt.Sprintf("%d*12%s", 101+i, strings.Repeat("+250-250", i%3))
		text += fmt.Sprintf(" On day %d the depot ships %s = <<%[2]s=%d>>%[3]d crates to the shops in town.\n", i+1, sum, 12*(101+i))
	}
	return must(salamander.ParseDemo(text+"The answer is 9.", &salamander.DemoOptions{Players: players}))
}

func TestFiguresInABrowser(t *testing.T) {
	freshHome(t)
	ctx := t.Context()
	if err := plots.InstallLibrary(ctx); err != nil {
		t.Fatal(err)
	}
	data := must(salamander.Lab{}.LoadProblems(ctx, "starter:level1"))
	values := map[string]float64{"101*12": 0.2, "103*12": -0.15, "120*12": 0.1}
	serve := func(name string, noisy bool) salamander.Lab {
		server := salamandertest.NewServer(salamandertest.Model{Name: name, Problems: data.Rows, Base: 0.5, Values: values, Noisy: noisy})
		t.Cleanup(server.Close)
		return salamander.Lab{URL: server.URL}
	}
	lab, b := serve("exact", false), newBrowser(t)

	for _, players := range []string{"expressions", "steps"} {
		t.Run("25 "+players, func(t *testing.T) {
			a := must(lab.Attribute(ctx, longDemo(25, players), data, &salamander.AttributeOptions{Limit: 2, Budget: 50, Reward: "auto"}))
			var labels []string
			for i, e := range a.Expressions {
				labels = append(labels, fmt.Sprintf("(%d) %s", i+1, e.Text))
			}
			checkFigures(t, b, a, []string{"values", "heatmap"}, labels)
			p := openOutputs(t, b, must(plots.Only(a, "heatmap")))

			// On a phone a row's cells are under its label, and a click must still find their replies.
			at := p.MustEval(`() => {
				const texts = [...document.querySelectorAll("div:has(> .salamander-replies) text")];
				const next = texts.find((e) => e.textContent.startsWith("(4) "));
				next.scrollIntoView({block: "center"});
				return next.getBoundingClientRect().toJSON();
			}`)
			p.Mouse.MustMoveTo(at.Get("left").Num()+20, at.Get("top").Num()-22).MustClick(proto.InputMouseButtonLeft)
			p.await(`document.querySelector(".salamander-replies").textContent.match(/ 3: .*With [^:]*103\*12/s)`)
		})
	}

	t.Run("72 expressions", func(t *testing.T) {
		// To decide so many would take a minute, so a small result is given them. All have a sign, so none is left out.
		d := must(lab.Decide(ctx, longDemo(1, ""), data, &salamander.DecideOptions{Within: 0.3, Reward: "confidence"}))
		helpful := d.Expressions[0]
		d.Demo, d.Expressions, d.Problems, helpful.Removal, helpful.Advice = longDemo(72, ""), nil, nil, nil, ""
		var labels []string
		for i, e := range d.Demo.Expressions {
			helpful.Text, helpful.Start, helpful.End, helpful.Decision = e.Text, e.Start, e.End, salamander.Helps
			d.Expressions = append(d.Expressions, helpful)
			labels = append(labels, fmt.Sprintf("(%d) %s", i+1, e.Text))
		}
		checkFigures(t, b, d, []string{"values"}, labels)
	})
	noisy := serve("noisy", true)
	smoke := &salamander.ExperimentOptions{Scale: salamander.Smoke}
	t.Run("one cell", func(t *testing.T) {
		c := must(noisy.Correlate(ctx, salamander.Grid{Data: []salamander.Problems{data}}, smoke))
		checkFigures(t, b, c, []string{"scatter-ssv"}, []string{"1-shot starter:level1"})
	})
	t.Run("nine cells", func(t *testing.T) {
		grid := salamander.Grid{Shots: []int{1, 2, 4}, Size: 1, Pool: must(lab.LoadProblems(ctx, "starter:demos"))}
		var names []string
		for _, name := range []string{"gsm8k", "multiarith", "svamp"} {
			grid.Data = append(grid.Data, salamander.Problems{Name: name, Rows: data.Rows})
			names = append(names, "1-shot "+name, "2-shot "+name, "4-shot "+name)
		}
		p := checkFigures(t, b, must(noisy.Correlate(ctx, grid, smoke)), []string{"heatmap", "scatter-noe"}, names)
		if !p.holds(`["CoSP-0", "CoSP-1", "SSV", "NoE"].every((name) => document.querySelector(".salamander-live svg").textContent.includes(name))`) {
			t.Error("a column of the heat map has no name on a phone")
		}
	})
	t.Run("rank", func(t *testing.T) {
		demos := []*salamander.Demo{longDemo(1, ""), longDemo(2, ""), longDemo(3, "")}
		var names []string
		for i, d := range demos {
			d.Name = fmt.Sprint("prompts/autumn/", strings.Repeat("second-thoughts/", 2*i), "demo.txt")
			names = append(names, d.Name)
		}
		checkFigures(t, b, must(noisy.Rank(ctx, demos, data, smoke)), []string{"accuracy"}, names)
	})
	t.Run("perturb", func(t *testing.T) {
		p := must(noisy.Perturb(ctx, longDemo(3, ""), data, smoke))
		checkFigures(t, b, p, []string{"alterations", "radar"}, []string{"highest altered", "unaltered", "placeholder", "wrong-result"})
	})
}
