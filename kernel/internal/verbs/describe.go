package verbs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A page is a result as plain text.
type page struct {
	strings.Builder
	colour bool
}

func describe(r salamander.Result, colour bool) string {
	p := &page{colour: colour}
	switch r := r.(type) {
	case *salamander.Attribution:
		p.attribution(r)
	case *salamander.Evaluation:
		p.evaluation(r)
	case *salamander.Demo:
		p.demo(r)
	case *demoRequest:
		p.request(r)
	case *salamander.Plan:
		p.plan(r)
	case *salamander.Grades:
		p.grades(r)
	case *salamander.Diagnosis:
		p.diagnosis(r)
	case *salamander.Cache:
		p.cache(r)
	}
	for i, w := range r.Head().Warnings {
		if i == 0 {
			p.line("")
		}
		p.line("Warning (%s): %s", w.Code, w.Message)
	}
	return p.String()
}

func (p *page) line(format string, args ...any) {
	p.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) table(rows ...[]any) {
	w := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(strings.Fields(printable(fmt.Sprint(cell))), " ")
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a Builder does not fail
}

// Backgrounds from white to blue and to orange, which colour-blind readers can tell apart.
var (
	positiveShades = []int{255, 195, 153, 117, 75}
	negativeShades = []int{255, 230, 223, 216, 208}
)

// marked writes a demo's text with each expression numbered, and shaded by its share of the largest value.
func (p *page) marked(d *salamander.Demo, share func(expression int) float64) {
	at := 0
	for i, e := range d.Expressions {
		p.WriteString(printable(d.Text[at:e.Start]))
		text := fmt.Sprintf("[%d: %s]", i+1, printable(e.Text))
		if p.colour {
			shades := positiveShades
			if share(i) < 0 {
				shades = negativeShades
			}
			text = fmt.Sprintf("\x1b[38;5;16;48;5;%dm%s\x1b[0m", shades[int(math.Ceil(4*min(1, math.Abs(share(i)))))], text)
		}
		p.WriteString(text)
		at = e.End
	}
	p.line("%s\n", strings.TrimRight(d.Text[at:], "\n"))
}

func (p *page) demo(d *salamander.Demo) {
	p.marked(d, func(int) float64 { return 0.5 })
	p.line("Shots: %d. Expressions: %d.", len(d.Shots), len(d.Expressions))
}

func (p *page) request(r *demoRequest) {
	p.demo(r.Demo)
	var body map[string]any
	_ = json.Unmarshal(r.Request, &body) // the library has just written it
	var indented bytes.Buffer
	encoder := json.NewEncoder(&indented)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(body)
	p.line("\nThe request with expressions %v:\n%s", r.Coalition, strings.TrimSpace(indented.String()))
}

func span(format string, i salamander.Interval, scale float64) string {
	if math.IsNaN(float64(i.Low)) {
		return "undefined"
	}
	return fmt.Sprintf(format+" to "+format, scale*float64(i.Low), scale*float64(i.High))
}

func (p *page) attribution(a *salamander.Attribution) {
	largest := 0.0
	rows := [][]any{{"#", "mean", "95% interval", "positives", "verdict", "expression"}}
	for i, e := range a.Expressions {
		largest = max(largest, math.Abs(e.Mean))
		rows = append(rows, []any{i + 1, fmt.Sprintf("%+.4f", e.Mean), span("%+.4f", e.Interval, 1), fmt.Sprintf("%d/%d", e.Positives, len(a.Problems)), e.Verdict, e.Text})
	}
	p.marked(a.Demo, func(i int) float64 { return a.Expressions[i].Mean / cmp.Or(largest, 1) })
	p.table(rows...)
	p.line("\n%s\n", a.Finding())

	cosp := func(lambda, value float64, bounds salamander.Interval, pooled float64) []any {
		return []any{fmt.Sprintf("CoSP-%g", lambda), fmt.Sprintf("%g (the verdicts allow %s); pooled %g", value, span("%g", bounds, 1), pooled)}
	}
	rows = [][]any{cosp(0, a.CoSP0, a.CoSP0Range, a.PooledCoSP0), cosp(1, a.CoSP1, a.CoSP1Range, a.PooledCoSP1)}
	if a.Lambda != 0 && a.Lambda != 1 {
		rows = append(rows, cosp(a.Lambda, a.CoSP, a.CoSPRange, a.PooledCoSP))
	}
	estimator := a.Estimator
	if a.Samples > 0 {
		estimator += fmt.Sprintf(" (m = %d)", a.Samples)
	}
	p.table(append(append(rows,
		[]any{"SSV", fmt.Sprintf("%+.4f (%s)", a.SSV, span("%+.4f", a.SSVInterval, 1))},
		[]any{"NoE", a.NoE},
		[]any{"Accuracy", fmt.Sprintf("%.0f%% (%s)", 100*a.Accuracy, span("%.0f%%", a.AccuracyInterval, 100))},
		[]any{"Reward", fmt.Sprintf("%s: %.4f with the whole demo, %.4f with its whiteboard", a.Reward, a.Full, a.Empty)},
		[]any{"Estimator", fmt.Sprintf("%s, %d evaluations", estimator, a.Evaluations)},
	), runRows(a.Run)...)...)
}

func modelRow(e salamander.Endpoint) []any {
	return []any{"Model", fmt.Sprintf("%s on %s (%s, %s)", cmp.Or(e.Model, "the default"), e.URL, e.Server, e.API)}
}

func runRows(r salamander.Run) [][]any {
	return [][]any{
		modelRow(r.Endpoint),
		{"Problems", fmt.Sprintf("%d of %d in %s, seed %d", r.Data.Used, r.Data.Total, r.Data.Name, r.Seed)},
		{"Cost", fmt.Sprintf("%d requests and %d cache hits; %d prompt and %d completion tokens; %.1f s",
			r.Usage.Requests, r.Usage.CacheHits, r.Usage.PromptTokens, r.Usage.CompletionTokens, r.Seconds)},
		{"Status", r.Status},
	}
}

func (p *page) conditions(conditions []salamander.Condition) {
	rows := [][]any{{"prompt", "accuracy", "95% interval", "against the " + conditions[0].Name}}
	for i, c := range conditions {
		row := []any{c.Name, fmt.Sprintf("%.1f%%", 100*c.Accuracy), span("%.1f%%", c.Interval, 100), "-"}
		if i > 0 {
			row[3] = fmt.Sprintf("%+.1f points (%s)", 100*c.Difference, span("%+.1f", c.DifferenceInterval, 100))
		}
		rows = append(rows, row)
	}
	p.table(rows...)
}

func (p *page) evaluation(e *salamander.Evaluation) {
	p.conditions(e.Conditions)
	p.line("\n%s\n", e.Finding())
	p.table(runRows(e.Run)...)
}

func (p *page) plan(plan *salamander.Plan) {
	p.table(
		[]any{"Plan", strings.Join(strings.Fields(fmt.Sprint(plan.Study, " ", plan.Estimator, " ", plan.Reward)), ", ")},
		modelRow(plan.Endpoint),
		[]any{"Problems", fmt.Sprintf("%d of %d in %s", plan.Data.Used, plan.Data.Total, plan.Data.Name)},
		[]any{"Requests", fmt.Sprintf("%d, of which %d cached and %d to send", plan.Requests, plan.Cached, plan.Missing)},
		[]any{"Tokens", fmt.Sprintf("about %d prompt and %d completion (at most %d)", plan.PromptTokens, plan.CompletionTokens, plan.MaxCompletionTokens)},
	)
}

func (p *page) grades(g *salamander.Grades) {
	rows := [][]any{{"row", "answer", "gold", "correct"}}
	for i, v := range g.Rows {
		rows = append(rows, []any{i + 1, cmp.Or(v.Answer, "none"), v.Gold, yesNo(v.Correct)})
	}
	p.table(rows...)
	p.line("\nAccuracy: %.1f%% of %d", 100*g.Accuracy, len(g.Rows))
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func (p *page) diagnosis(d *salamander.Diagnosis) {
	rows := [][]any{{"SalaMAnder", d.Version}, {"Home", d.Home}, {"URL", d.Endpoint.URL}}
	if d.Ready {
		rows = append(rows, [][]any{
			{"Server", d.Endpoint.Server + " " + d.Endpoint.Version}, {"Model", d.Endpoint.Model}, {"Stored as", d.Endpoint.Identity},
			{"APIs", strings.Join(d.APIs, ", ")}, {"Log-probabilities", yesNo(d.Logprobs)}, {"Rewards", strings.Join(d.Rewards, ", ")},
			{"Thinks", yesNo(d.Thinks)}, {"Refuses", cmp.Or(strings.Join(d.Refused, ", "), "nothing")}, {"Concurrency", d.Concurrency},
		}...)
	}
	if d.Context > 0 {
		rows = append(rows, []any{"Context", fmt.Sprint(d.Context, " tokens")})
	}
	p.table(rows...)
}

func (p *page) cache(c *salamander.Cache) {
	p.line("%d replies in %s", c.Replies, c.Path)
	if len(c.Models) == 0 {
		return
	}
	rows := [][]any{{"replies", "MB", "model"}}
	for _, m := range c.Models {
		rows = append(rows, []any{m.Replies, fmt.Sprintf("%.1f", float64(m.Bytes)/1e6), m.Identity})
	}
	p.table(rows...)
}
