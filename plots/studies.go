package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func expressionLabel(i int, text string) string { return fmt.Sprintf("(%d) %s", i+1, text) }

func signed[T ~float64](v T) number { return number{float64(v), "%+.4f"} }

func valueTip(e salamander.ExpressionValue) string {
	return fmt.Sprintf("%s: %v (%v to %v), %s", oneLine(e.Text), signed(e.Mean), signed(e.Low), signed(e.High), e.Verdict)
}

// signColour is pale for what is undecided.
func signColour(value float64, verdict string) color.NRGBA {
	if verdict == salamander.Undecided {
		return shade(math.Copysign(1, value), 0.42)
	}
	return shade(math.Copysign(1, value), 1)
}

func attributionDocument(a *salamander.Attribution) document {
	expressions := &Table{Name: "expressions", header: []string{"number", "mean", "low", "high", "positives", "verdict", "expression"}}
	for i, e := range a.Expressions {
		expressions.add(i+1, signed(e.Mean), signed(e.Low), signed(e.High), e.Positives, e.Verdict, e.Text)
	}
	values := &Table{Name: "values", header: []string{"problem", "number", "expression", "value"}, hidden: true}
	for _, p := range a.Problems {
		for i, v := range p.Values {
			values.add(p.ID, i+1, a.Expressions[i].Text, signed(v))
		}
	}
	method, flags := fmt.Sprintf("%s reward, %s estimator", a.Reward, a.Estimator), []string{"attribute", resultFile, "--reward", a.Reward, "--estimator", a.Estimator}
	if a.Samples > 0 {
		method, flags = fmt.Sprintf("%s (m = %d)", method, a.Samples), append(flags, "--samples", fmt.Sprint(a.Samples))
	} else if a.Estimator == "paired" {
		method, flags = fmt.Sprintf("%s (budget %d)", method, a.Budget), append(flags, "--budget", fmt.Sprint(a.Budget))
	}
	if a.Precision != 0 {
		flags = append(flags, "--precision", fmt.Sprint(a.Precision))
	}
	if a.Lambda != 0 {
		flags = append(flags, "--lambda", fmt.Sprint(a.Lambda))
	}
	d := document{
		title: "Attribution of " + demoName(a.Demo), finding: a.Finding(), run: &a.Run,
		charts: []*Chart{textChart(a.Demo, a.Expressions), valuesChart(a), valuesHeatMap(a)},
		tables: []*Table{expressions, metricsTable(a), runTable(a.Run, fmt.Sprintf("%s, %d evaluations", method, a.Evaluations)), values},
	}
	if !a.CustomReward { // which no command has
		d.command = repeatCommand(a.Run, flags...)
	}
	if len(a.Interactions) > 0 {
		chart, table := interactionParts(a)
		d.charts, d.tables = append(d.charts, chart), slices.Insert(d.tables, 1, table)
	}
	return d
}

func valuesChart(a *salamander.Attribution) *Chart {
	var means bars
	for i, e := range a.Expressions {
		means = append(means, bar{expressionLabel(i, e.Text), valueTip(e), e.Mean, float64(e.Low), float64(e.High), signColour(e.Mean, e.Verdict)})
	}
	return means.chart("values", "Mean Shapley values with 95% intervals. Pale bars are undecided.", "Mean Shapley value ("+a.Reward+")")
}

func demoName(d *salamander.Demo) string {
	if d.Name == "" {
		return "a demo"
	}
	return d.Name
}

func metricsTable(a *salamander.Attribution) *Table {
	t := &Table{Name: "metrics", header: []string{"metric", "value", "low", "high", "note"}}
	add := func(name, format string, value float64, i salamander.Interval, note string) {
		t.add(name, number{value, format}, number{float64(i.Low), format}, number{float64(i.High), format}, note)
	}
	cosp := func(lambda, value float64, i salamander.Interval, pooled float64) {
		add(fmt.Sprintf("CoSP-%g", lambda), "%.6g", value, i, fmt.Sprintf("range that the verdicts allow; pooled %.6g", pooled))
	}
	cosp(0, a.CoSP0, a.CoSP0Range, a.PooledCoSP0)
	cosp(1, a.CoSP1, a.CoSP1Range, a.PooledCoSP1)
	if a.Lambda != 0 && a.Lambda != 1 {
		cosp(a.Lambda, a.CoSP, a.CoSPRange, a.PooledCoSP)
	}
	add("SSV", "%+.4f", a.SSV, a.SSVInterval, fmt.Sprintf("mean reward %.4f with the demo, %.4f with its whiteboard", a.Full, a.Empty))
	add("Accuracy", "%.2f", a.Accuracy, a.AccuracyInterval, "with the whole demo")
	return t.add("NoE", a.NoE, "", "", a.Demo.Noun()+"s")
}

func costFact(r salamander.Run) string {
	u := r.Usage
	cost := fmt.Sprintf("%d requests and %d cache hits; %d prompt and %s tokens; %.1f s",
		u.Requests, u.CacheHits, u.PromptTokens, completionTokens(u.CompletionTokens, u.ReasoningTokens), r.Seconds)
	if r.Price != (salamander.Price{}) {
		cost += "; " + money(float64(u.Cost))
	}
	return cost
}

func runTable(r salamander.Run, method string) *Table {
	return (&Table{Name: "run"}).
		add("Model", modelFact(r.Endpoint)).
		add("Problems", fmt.Sprintf("%s, seed %d", sampleFact(r.Data), r.Seed)).
		add("Method", method).
		add("Cost", costFact(r)).
		add("Status", r.Status)
}

func evaluationDocument(e *salamander.Evaluation) document {
	var accuracies bars
	var names []string
	t := &Table{Name: "accuracy", header: []string{"prompt", "accuracy", "low", "high", "difference", "difference low", "difference high"}}
	for i, c := range e.Conditions {
		accuracies, names = append(accuracies, accuracyBar(c.Name, c.Accuracy, c.Interval, i == 0)), append(names, c.Name)
		t.add(c.Name, share(c.Accuracy), share(c.Low), share(c.High), change(c.Difference), change(c.DifferenceInterval.Low), change(c.DifferenceInterval.High))
	}
	return document{
		title: "Evaluation of " + demoName(e.Demo), finding: e.Finding(), run: &e.Run, command: repeatCommand(e.Run, "evaluate", resultFile),
		charts: []*Chart{accuracies.chart("accuracy", "Accuracy with 95% intervals.", "Accuracy (%)")},
		tables: []*Table{t, runTable(e.Run, fmt.Sprintf("%d evaluations; differences from the demo are paired", e.Evaluations)), answersTable(e.Problems, names...)},
	}
}

// resultFile stands for the demo in a command, since the result holds its exact text and players.
const resultFile = "result.json"

// repeatCommand adds a run's settings to a verb and its own arguments.
func repeatCommand(r salamander.Run, verb ...string) string {
	words := append([]string{"salamander"}, verb...)
	add := func(flag string, value any) {
		if text := fmt.Sprint(value); text != "" && text != "0" && text != "NaN" {
			words = append(words, "--"+flag+"="+text)
		}
	}
	add("data", r.Data.Name)
	add("limit", r.Data.Limit)
	add("skip", r.Data.Skip)
	add("shard", r.Data.Shard)
	add("seed", r.Seed)
	if r.Endpoint.URL == "batch" {
		words = append(words, "--offline")
	} else {
		add("url", r.Endpoint.URL)
	}
	if name, _, _ := strings.Cut(r.Endpoint.Identity, "@sha256:"); r.Endpoint.URL == "local" {
		add("model", name)
	} else {
		add("model", r.Endpoint.Model)
	}
	add("api", r.Endpoint.API)
	add("cache-tag", r.Endpoint.CacheTag)
	add("system", r.Decoding.System)
	add("shots-as", r.Decoding.ShotsAs)
	add("temperature", r.Decoding.Temperature)
	add("max-tokens", r.Decoding.MaxTokens)
	add("reasoning", r.Decoding.Reasoning)
	if len(r.Decoding.ExtraBody) > 0 {
		add("extra-body", compactJSON(r.Decoding.ExtraBody))
	}
	return shellquote.Join(words...)
}
