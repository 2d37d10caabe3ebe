package plots

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A document is what there is to show of a result, in any medium.
type document struct {
	title       string
	finding     string
	charts      []*Chart
	tables      []*Table
	comparisons []comparison
	warnings    []salamander.Warning
	run         *salamander.Run
	command     string // repeats the run
}

var errNotOurs = errors.New("there is nothing to show: the value is nil, or was not made by SalaMAnder")

func describe(r salamander.Result) (d document, err error) {
	if v := reflect.ValueOf(r); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return d, errNotOurs
	}
	if c, ok := r.(interface{ Check() error }); ok {
		if err := c.Check(); err != nil {
			return d, err
		}
	}
	switch r := r.(type) {
	case *salamander.Attribution:
		d = attributionDocument(r)
	case *salamander.Evaluation:
		d = evaluationDocument(r)
	case *salamander.Suite:
		d = suiteDocument(r)
	case *salamander.Correlation:
		d = correlationDocument(r)
	case *salamander.Ranking:
		d = rankingDocument(r)
	case *salamander.Perturbation:
		d = perturbationDocument(r)
	case *salamander.Convergence:
		d = convergenceDocument(r)
	case *salamander.Theorems:
		d = theoremsDocument(r)
	case *salamander.Comparison:
		d = comparisonDocument(r)
	case *salamander.Refinement:
		d = refinementDocument(r)
	case *salamander.Choice:
		d = choiceDocument(r)
	case *salamander.Exported:
		d = document{title: "Export", finding: "Wrote " + cmp.Or(strings.Join(r.Files, " and "), "no file")}
		if r.Data != "" {
			d.finding += ", with the problems of " + r.Data
		}
	case *excerpt:
		return r.document, nil
	case *salamander.Demo:
		d = document{title: "Demo " + r.Name, charts: []*Chart{textChart(r, nil)}, finding: fmt.Sprintf("Shots: %d. %ss: %d.", len(r.Shots), capital(strings.Replace(r.Noun(), "shot", "player", 1)), len(r.Expressions))}
	case *salamander.Plan:
		d = planDocument(r)
	case *salamander.Grades:
		d = gradesDocument(r)
	case *salamander.Diagnosis:
		d = diagnosisDocument(r)
	case *salamander.Cache:
		d = cacheDocument(r)
	case *salamander.Batch:
		d = batchDocument(r)
	case *salamander.Transfer:
		d = transferDocument(r)
	case *Cell:
		if r.of == nil {
			return d, errNotOurs
		}
		d = document{title: "Replies", comparisons: []comparison{r.comparison()}}
	default:
		return d, errNotOurs
	}
	d.warnings = r.Head().Warnings
	return d, nil
}

func modelFact(e salamander.Endpoint) string {
	return fmt.Sprintf("%s on %s (%s, %s)", cmp.Or(e.Model, "the default"), e.URL, e.Server, e.API)
}

// money keeps two figures of a small sum.
func money(dollars float64) string {
	decimals := 2
	if dollars > 0 {
		decimals = max(2, 1-int(math.Floor(math.Log10(dollars))))
	}
	return fmt.Sprintf("$%.*f", decimals, dollars)
}

func completionTokens(all, reasoning int) string {
	if reasoning > 0 {
		return fmt.Sprintf("%d completion (%d reasoning)", all, reasoning)
	}
	return fmt.Sprint(all, " completion")
}

func sampleFact(s salamander.Sample) string {
	fact := fmt.Sprintf("%d of %d in %s", s.Used, s.Total, s.Name)
	if s.Shard != "" {
		fact += ", shard " + s.Shard
	}
	return fact
}

func planDocument(p *salamander.Plan) document {
	t := (&Table{Name: "plan"}).
		add("Plan", strings.Join(strings.Fields(p.Study+" "+p.Estimator+" "+p.Reward), ", ")).
		add("Model", modelFact(p.Endpoint))
	if len(p.Parts) == 0 {
		t.add("Problems", sampleFact(p.Data))
	}
	for _, part := range p.Parts {
		name := part.Data
		if part.Shots > 0 {
			name = shotsLabel(part.Shots) + " " + name
		}
		t.add("Demos", fmt.Sprintf("%s: %d, with %d problems to work on and %d for accuracy", name, part.Demos, part.Problems, part.HeldOut))
	}
	if p.Saved > 0 {
		t.add("Saved", fmt.Sprintf("%d evaluations, which need no requests", p.Saved))
	}
	t.add("Requests", fmt.Sprintf("%d, of which %d cached and %d to send", p.Requests, p.Cached, p.Missing)).
		add("Tokens", fmt.Sprintf("about %d prompt and %s (at most %d)", p.PromptTokens, completionTokens(p.CompletionTokens, p.ReasoningTokens), p.MaxCompletionTokens))
	if !math.IsNaN(float64(p.Cost)) {
		t.add("Cost", fmt.Sprintf("about %s, or %s if every reply hits the cap", money(float64(p.Cost)), money(float64(p.MaxCost))))
	}
	if p.DetectableGain > 0 {
		t.add("Detects", fmt.Sprintf("a gain of %.1f points or more, four times in five, if a quarter of the verdicts change", 100*p.DetectableGain))
	}
	return document{title: "Plan", tables: []*Table{t}}
}

func batchDocument(b *salamander.Batch) document {
	d := planDocument(b.Plan)
	if d.title, d.finding = "Batch", "No request is missing, so no file was written. Run the study with --offline."; b.Requests > 0 {
		d.finding = fmt.Sprintf("Wrote %d requests to %s. Give their replies to `salamander batch read`, then run the study with --offline.",
			b.Requests, strings.Join(b.Files, ", "))
	}
	return d
}

func transferDocument(t *salamander.Transfer) document {
	return document{title: "Transfer", tables: []*Table{(&Table{Name: "transfer"}).add("Files", cmp.Or(strings.Join(t.Files, ", "), "none")).
		add("Replies", fmt.Sprintf("%d copied, %d stored already, %d failed", t.Added, t.Known, t.Failed))}}
}

func gradesDocument(g *salamander.Grades) document {
	t := &Table{Name: "grades", header: []string{"row", "answer", "gold", "correct"}}
	for i, v := range g.Rows {
		t.add(i+1, cmp.Or(v.Answer, "none"), v.Gold, yesNo(v.Correct))
	}
	return document{title: "Grades", finding: fmt.Sprintf("Accuracy: %.1f%% of %d.", 100*g.Accuracy, len(g.Rows)), tables: []*Table{t}}
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func diagnosisDocument(d *salamander.Diagnosis) document {
	t := (&Table{Name: "doctor"}).add("SalaMAnder", d.Version).add("Home", d.Home).add("URL", d.Endpoint.URL)
	if d.Ready {
		t.add("Server", d.Endpoint.Server+" "+d.Endpoint.Version).add("Model", d.Endpoint.Model).add("Stored as", d.Endpoint.Identity).
			add("APIs", strings.Join(d.APIs, ", ")).add("Log-probabilities", yesNo(d.Logprobs)).add("Rewards", strings.Join(d.Rewards, ", ")).
			add("Thinks", yesNo(d.Thinks)).add("Refuses", cmp.Or(strings.Join(d.Refused, ", "), "nothing")).add("Concurrency", concurrencyFact(d))
	}
	if d.Context > 0 {
		t.add("Context", fmt.Sprint(d.Context, " tokens"))
	}
	return document{title: "Doctor", tables: []*Table{t}}
}

func concurrencyFact(d *salamander.Diagnosis) string {
	if d.MaxConcurrency > d.Concurrency {
		return fmt.Sprintf("from %d, and up to %d while that is faster", d.Concurrency, d.MaxConcurrency)
	}
	return fmt.Sprint(d.Concurrency)
}

func cacheDocument(c *salamander.Cache) document {
	t := &Table{Name: "cache", header: []string{"replies", "MB", "model"}}
	for _, m := range c.Models {
		t.add(m.Replies, number{float64(m.Bytes) / 1e6, "%.1f"}, m.Identity)
	}
	return document{title: "Cache", finding: fmt.Sprintf("%d replies in %s", c.Replies, c.Path), tables: []*Table{t}}
}

func compactJSON(v any) string {
	var out bytes.Buffer
	_ = json.NewEncoder(&out).Encode(v) // it was read from JSON, or has been sent as such
	return strings.TrimSpace(out.String())
}
