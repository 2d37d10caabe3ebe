package plots

import (
	"fmt"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func accuracyBar(name string, accuracy float64, i salamander.Interval, chosen bool) bar {
	p, colour := accuracyPoint(0, name, accuracy, i), shade(0, 1)
	if colour.A = 150; chosen {
		colour = blue
	}
	return bar{name, p.tip, p.y, p.low, p.high, colour}
}

// answersTable is tidy: a row for each problem and prompt.
func answersTable(problems []salamander.ProblemAnswers, prompts ...string) *Table {
	t := &Table{Name: "answers", header: []string{"problem", "prompt", "gold", "answer", "correct"}, hidden: true}
	for _, p := range problems {
		for i, name := range prompts {
			t.add(p.ID, name, figure(p.Gold), figure(p.Answers[i]), map[bool]int{true: 1}[p.Correct[i]])
		}
	}
	return t
}

func refinementDocument(r *salamander.Refinement) document {
	check := &Table{Name: "check", title: "On the held-out problems. The change is paired.", header: []string{"prompt", "accuracy", "low", "high", "prompt tokens"}}
	check.add("original", share(r.Before.Accuracy), share(r.Before.Low), share(r.Before.High), number{r.Before.PromptTokens, "%.0f"}).
		add("edited", share(r.After.Accuracy), share(r.After.Low), share(r.After.High), number{r.After.PromptTokens, "%.0f"}).
		add("change", change(r.Gain.Value), change(r.Gain.Low), change(r.Gain.High), number{r.After.PromptTokens - r.Before.PromptTokens, "%+.0f"})
	edits := &Table{Name: "edits", title: "The best candidate's edits.", header: []string{"edit", "kind", "evidence"}}
	for i, e := range r.Edits {
		edits.add(i+1, e.Kind, e.Evidence)
	}
	candidates := &Table{Name: "candidates", title: "Each candidate's gain on the problems for choosing, which flatters the winner.",
		header: []string{"candidate", "problems", "gain", "low", "high", "fate"}}
	for _, c := range r.Candidates {
		candidates.add(c.Name, c.Problems, change(c.Gain.Value), change(c.Gain.Low), change(c.Gain.High), c.Fate)
	}
	d := document{title: "Refinement of " + demoName(r.Original), finding: r.Finding(), run: &r.Run, charts: []*Chart{diffChart(r), bars{
		accuracyBar("original", r.Before.Accuracy, r.Before.Interval, !r.Improved), accuracyBar("edited", r.After.Accuracy, r.After.Interval, r.Improved),
	}.chart("check", "Held-out accuracy with 95% intervals. Blue is the recommendation.", "Accuracy (%)")}}
	for i, a := range r.Attributions {
		c := valuesChart(a)
		c.Name += strings.TrimPrefix(fmt.Sprint(i+1), "1")
		d.charts = append(d.charts, c)
	}
	flags := append([]string{"refine", resultFile, "--original", "--goal", r.Goal}, designFlags(r.Design)...)
	if r.MaxLoss > 0 {
		flags = append(flags, "--max-loss", fmt.Sprint(r.MaxLoss))
	} else if r.Pool != "" {
		flags = append(flags, "--pool", r.Pool)
	}
	d.command = repeatCommand(r.Run, flags...)
	d.tables = []*Table{check, edits, candidates, selectionTable(r.Run, r.Design, r.Reward, r.HeldOut), answersTable(r.Problems, "original", "edited")}
	return d
}

func selectionTable(r salamander.Run, d salamander.Design, reward string, heldOut salamander.Sample) *Table {
	return (&Table{Name: "run"}).add("Model", modelFact(r.Endpoint)).
		add("Problems", fmt.Sprintf("%s to choose on, and %d others to check on, seed %d", sampleFact(r.Data), heldOut.Used, r.Seed)).
		add("Method", designFact(d)+", "+reward+" reward").add("Cost", costFact(r)).add("Status", r.Status)
}

func diffChart(r *salamander.Refinement) *Chart {
	m, at := new(markedText), 0
	for i, e := range r.Edits {
		m.Pieces = append(m.Pieces, piece{Text: Printable(r.Original.Text[at:e.Start])})
		old := r.Original.Text[e.Start:e.End]
		text := strings.TrimRight(old, " \n")
		if m.Pieces = append(m.Pieces, piece{Text: Printable(text), Number: i + 1, Tip: e.Evidence, Change: deleted, share: -0.7}); e.After != "" {
			m.Pieces = append(m.Pieces, piece{Text: " "}, piece{Text: Printable(e.After), Number: i + 1, Tip: e.Evidence, Change: inserted, share: 0.7})
		}
		at = e.End - (len(old) - len(text))
	}
	m.Pieces = append(m.Pieces, piece{Text: Printable(strings.TrimRight(r.Original.Text[at:], " \n"))})
	return &Chart{Name: "edits", Caption: "The best candidate: orange is deleted, and blue is new.", marked: m, still: m.still}
}

func choiceDocument(c *salamander.Choice) document {
	var accuracies bars
	methods := &Table{Name: "methods", title: "On the held-out problems. Differences from CoSP's choice are paired.",
		header: []string{"chosen by", "demo", "evaluations", "accuracy", "low", "high", "difference", "difference low", "difference high"}}
	for i, m := range c.Methods {
		accuracies = append(accuracies, accuracyBar(m.Name, m.Accuracy, m.Interval, i == 0))
		methods.add(m.Name, m.DemoName, m.Evaluations, share(m.Accuracy), share(m.Low), share(m.High), change(m.Difference), change(m.DifferenceInterval.Low), change(m.DifferenceInterval.High))
	}
	candidates := &Table{Name: "candidates", title: "Each shot on its own, on the problems for choosing.", header: []string{"shot", "CoSP-0", "CoSP-1", "SSV", "NoE", "accuracy", "low", "high"}}
	for _, d := range c.Candidates {
		candidates.add(d.Name, number{d.CoSP0, "%g"}, number{d.CoSP1, "%g"}, change(d.SSV), d.NoE, share(d.Accuracy), share(d.AccuracyInterval.Low), share(d.AccuracyInterval.High))
	}
	flags := []string{"choose", "--pool", c.Pool, "--shots", fmt.Sprint(len(c.Demo.Shots)), "--size", fmt.Sprint(len(c.Candidates)), "--lambda", fmt.Sprint(c.Lambda)}
	return document{
		title: "Choice of shots", finding: c.Finding(), run: &c.Run, command: repeatCommand(c.Run, append(flags, designFlags(c.Design)...)...),
		charts: []*Chart{accuracies.chart("methods", "Held-out accuracy of each way to choose, with 95% intervals.", "Accuracy (%)")},
		tables: []*Table{methods, candidates, selectionTable(c.Run, c.Design, c.Reward, c.HeldOut), answersTable(c.Problems, "cosp", "accuracy", "random")},
	}
}

func interactionParts(a *salamander.Attribution) (*Chart, *Table) {
	t := &Table{Name: "interactions", title: "Shapley interaction indices.", header: []string{"first", "second", "mean", "low", "high", "verdict"}, hidden: true}
	h := heatMap{axis: capital(a.Demo.Noun()), cells: make([][]heatCell, len(a.Expressions)-1)}
	for i, e := range a.Expressions[1:] {
		h.rows, h.columns = append(h.rows, expressionLabel(i+1, e.Text)), append(h.columns, fmt.Sprintf("(%d)", i+1))
		for range h.cells {
			h.cells[i] = append(h.cells[i], heatCell{value: math.NaN()})
		}
	}
	var decided []string
	for _, p := range a.Interactions {
		t.add(p.First+1, p.Second+1, signed(p.Mean), signed(p.Low), signed(p.High), p.Verdict)
		h.cells[p.Second-1][p.First] = heatCell{p.Mean, fmt.Sprintf("%d and %d: %v (%v to %v), %s", p.First+1, p.Second+1, signed(p.Mean), signed(p.Low), signed(p.High), p.Verdict)}
		h.largest = max(h.largest, math.Abs(p.Mean))
		if widest := float64(max(p.High, -p.Low)); widest > h.largest { // so that noise looks pale
			h.largest = widest
		}
		if p.Verdict != salamander.Undecided {
			decided = append(decided, fmt.Sprintf("%d and %d are %s", p.First+1, p.Second+1, p.Verdict))
		}
	}
	if t.hidden = decided == nil; h.largest == 0 {
		h.largest = 1
	}
	h.low, h.high = minus(fmt.Sprintf("%+.2g redundant", -h.largest)), fmt.Sprintf("%+.2g need each other", h.largest)
	caption := "What each pair gives together, beyond what each gives alone. No pair's interval is clear of 0."
	if decided != nil {
		caption = "What each pair gives together, beyond what each gives alone: " + strings.Join(decided, "; ") + "."
	}
	return h.chart("interactions", caption), t
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
