package describe

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

func plan(p *salamander.Plan) view.Document {
	t := &view.Table{Name: "plan"}
	t.Add("Plan", strings.Join(strings.Fields(p.Study+" "+p.Estimator+" "+p.Reward), ", "))
	t.Add("Model", modelFact(p.Endpoint))
	if len(p.Parts) == 0 {
		t.Add("Problems", sampleFact(p.Data))
	}
	for _, part := range p.Parts {
		t.Add("Demos", partFact(part))
	}
	if p.Saved > 0 {
		t.Add("Saved", fmt.Sprintf("%d evaluations, which need no requests", p.Saved))
	}
	t.Add("Requests", requestsFact(p))
	t.Add("Tokens", fmt.Sprintf("about %s (at most %d)", plannedTokens(p), p.MaxCompletionTokens))
	if isPriced(p) {
		likely, most := money(float64(p.Cost)), money(float64(p.MaxCost))
		t.Add("Cost", fmt.Sprintf("about %s, or %s if every reply hits the cap", likely, most))
	}
	if p.DetectableGain > 0 {
		gain := fmt.Sprintf("a gain of %.1f points or more", 100*p.DetectableGain)
		t.Add("Detects", gain+", four times in five, if a quarter of the verdicts change")
	}
	if p.SmallestEffect > 0 {
		t.Add("Decides", smallestFact(p))
	}
	d := oneTable("Plan", t)
	if len(p.Forecasts) > 0 {
		d.Tables = append(d.Tables, forecastsTable(p))
	}
	return d
}

func requestsFact(p *salamander.Plan) string {
	if p.Study == "trace" && p.Missing > 0 {
		fact := fmt.Sprintf("%d cached, and about %s to send", p.Cached, roughly(p.Missing))
		if p.MostRequests > 0 {
			fact += fmt.Sprintf(" (at most %d)", p.MostRequests)
		}
		return fact
	}
	if p.MostRequests == 0 {
		return fmt.Sprintf("%d, of which %d cached and %d to send", p.Requests, p.Cached, p.Missing)
	}
	return fmt.Sprintf("%d cached, and about %s to send, to settle every player within ±%g (at most %d)",
		p.Cached, roughly(p.Missing), p.Within, p.MostRequests)
}

func smallestFact(p *salamander.Plan) string {
	switch effect := p.SmallestEffect; {
	case effect >= 1:
		return "no effect of any size; take more problems"
	case effect == p.Within:
		return fmt.Sprintf("effects above %g; smaller ones may be called negligible", effect)
	}
	return fmt.Sprintf("effects of about %.2f or more, four times in five; smaller ones mostly stay open",
		p.SmallestEffect)
}

func forecastsTable(p *salamander.Plan) *view.Table {
	t := &view.Table{
		Name: "forecasts",
		Title: "The cost of attribute --within from the start, at a usual amount of noise. " +
			"Small effects are dear: half the size takes four times as much.",
		Header: []string{"within", "evaluations", "cost", "data"},
	}
	for _, f := range p.Forecasts {
		cost, data := "-", "enough"
		if isPriced(p) && p.Missing > 0 {
			cost = money(float64(p.Cost) * float64(f.Evaluations) / float64(p.Missing))
		}
		if f.Problems > 0 {
			data = fmt.Sprintf("needs about %s problems", roughly(f.Problems))
		}
		t.Add(count(f.Within), view.Numeral(roughly(f.Evaluations)), cost, data)
	}
	return t
}

func partFact(part salamander.PlanPart) string {
	name := part.Data
	if part.Shots > 0 {
		name = shotsLabel(part.Shots) + " " + name
	}
	return fmt.Sprintf("%d on %s, with %d problems to work on and %d for accuracy",
		part.Demos, name, part.Problems, part.HeldOut)
}

func plannedTokens(p *salamander.Plan) string {
	return tokensFact(p.PromptTokens, p.CompletionTokens, p.ReasoningTokens)
}

func isPriced(p *salamander.Plan) bool { return !math.IsNaN(float64(p.Cost)) }

func batch(b *salamander.Batch) view.Document {
	d := plan(b.Plan)
	d.Title = "Batch"
	d.Finding = "No request is missing, so no file was written. Run the study with --offline."
	if b.Requests > 0 {
		d.Finding = fmt.Sprintf("Wrote %d requests to %s. ", b.Requests, strings.Join(b.Files, ", ")) +
			"Give their replies to `salamander batch read`, then run the study with --offline."
	}
	return d
}

// CostLine says in one line what a plan has left to pay for.
func CostLine(p *salamander.Plan) string {
	if p.Missing == 0 {
		return "Nothing to send: every evaluation is saved or cached."
	}
	line := "To send: "
	if slices.ContainsFunc(p.Warnings, func(w salamander.Warning) bool { return w.Code == "upper-bound" }) {
		line += "at most "
	}
	if p.Within > 0 {
		line += "likely "
	}
	line += fmt.Sprintf("%d requests, with about %s tokens", p.Missing, plannedTokens(p))
	if isPriced(p) {
		line += ", for about " + money(float64(p.Cost))
	}
	return line + fmt.Sprintf(". Saved or cached: %d.", p.Saved+p.Cached)
}
