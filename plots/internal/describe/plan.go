package describe

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func plan(p *result.Plan) view.Document {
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
	t.Add("Requests", fmt.Sprintf("%d cached, and %s to send", p.Cached, plannedRequests(p))+requestsBound(p))
	if p.Missing > 0 {
		t.Add("Tokens", plannedTokens(p))
		if isPriced(p) {
			t.Add("Cost", plannedCost(p)+costBound(p))
		}
		if p.Range.Seconds.High > 0 {
			t.Add("Time", plannedTime(p)+", going by the last run")
		}
	}
	if p.DetectableGain > 0 {
		gain := fmt.Sprintf("a gain of %.1f points or more", 100*p.DetectableGain)
		t.Add("Detects", gain+", four times in five, if a quarter of the verdicts change")
	}
	if p.ProblemsNeeded > 0 {
		t.Add("Rules out", fmt.Sprintf("only a loss of %.1f points or more in a shorter prompt; "+
			"%.3g points would take about %d held-out problems", 100*p.DetectableGain, 100*p.MaxLoss, p.ProblemsNeeded))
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

func span(r result.Range, write func(float64) string) string {
	low, high := write(r.Low), write(r.High)
	if low == high {
		return low
	}
	return low + " to " + high
}

// outwards rounds a range of counts to two figures, and leaves an end that is the exact count.
func outwards(r result.Range, exact ...int) result.Range {
	round := func(n float64, by func(float64) float64) float64 {
		if slices.Contains(exact, int(n)) {
			return n
		}
		return twoFigures(n, by)
	}
	return result.Range{Low: round(r.Low, math.Floor), High: round(r.High, math.Ceil)}
}

func wholeNumber(n float64) string { return fmt.Sprintf("%.0f", n) }

func plannedRequests(p *result.Plan) string {
	r := outwards(p.Range.Requests, p.Missing)
	r.High = min(r.High, float64(p.MostRequests))
	return span(r, wholeNumber)
}

func requestsBound(p *result.Plan) string {
	if float64(p.MostRequests) <= p.Range.Requests.High {
		return ""
	}
	return fmt.Sprintf(" (at most %d)", p.MostRequests)
}

func plannedTokens(p *result.Plan) string {
	prompt := span(outwards(p.Range.PromptTokens), wholeNumber) + " prompt"
	if p.CachedPromptTokens > 0 {
		prompt += fmt.Sprintf(" (about %.0f%% cached)", 100*float64(p.CachedPromptTokens)/float64(p.PromptTokens))
	}
	return prompt + " and " + span(outwards(p.Range.CompletionTokens), wholeNumber) + " completion"
}

func plannedCost(p *result.Plan) string { return span(p.Range.Cost, money) }

func costBound(p *result.Plan) string {
	const loose = 20 // times the top of the range
	most := float64(p.MaxCost)
	switch {
	case p.Capless:
		return " (no bound, since replies can outgrow the token cap)"
	case p.Range.Cost.High == 0:
		return ""
	}
	unit := math.Pow(10, min(-2, math.Floor(math.Log10(most))-1))
	bound := " (at most " + money(math.Ceil(most/unit)*unit)
	if p.MaxCompletionTokens > 0 && most > loose*p.Range.Cost.High {
		bound += "; only --max-tokens makes that bound tight"
	}
	return bound + ")"
}

func plannedTime(p *result.Plan) string {
	return span(p.Range.Seconds, func(seconds float64) string {
		switch {
		case seconds >= 2*60*60:
			return fmt.Sprintf("%.0f h", seconds/60/60)
		case seconds >= 2*60:
			return fmt.Sprintf("%.0f min", seconds/60)
		}
		return fmt.Sprintf("%.0f s", math.Ceil(seconds))
	})
}

func smallestFact(p *result.Plan) string {
	switch effect := p.SmallestEffect; {
	case effect >= 1:
		return "no effect of any size; take more problems"
	case effect == p.Within:
		return fmt.Sprintf("effects above %g; smaller ones may be called negligible", effect)
	}
	return fmt.Sprintf("effects of about %.2f or more, four times in five; smaller ones mostly stay open",
		p.SmallestEffect)
}

func forecastsTable(p *result.Plan) *view.Table {
	t := &view.Table{
		Name: "forecasts",
		Title: "The cost of attribute --within from the start. " +
			"Half the margin takes four times the requests.",
		Header: []string{"within", "evaluations", "data"},
	}
	for i, f := range p.Forecasts[:min(len(p.Forecasts), len(p.Range.Forecasts))] {
		evaluations, data := span(outwards(p.Range.Forecasts[i]), wholeNumber), "enough"
		if f.Problems > 0 {
			data = fmt.Sprintf("needs about %s problems", roughly(f.Problems))
		}
		t.Add(count(f.Within), view.Numeral(evaluations), data)
	}
	return t
}

func partFact(part result.PlanPart) string {
	name := part.Data
	if part.Shots > 0 {
		name = shotsLabel(part.Shots) + " " + name
	}
	return fmt.Sprintf("%d on %s, with %d problems to work on and %d for accuracy",
		part.Demos, name, part.Problems, part.HeldOut)
}

func isPriced(p *result.Plan) bool { return !p.Cost.IsNaN() }

func batch(b *result.Batch) view.Document {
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
func CostLine(p *result.Plan) string {
	if p.Missing == 0 {
		return "Nothing to send: every evaluation is saved or cached."
	}
	line := "To send: " + plannedRequests(p) + " requests"
	if isPriced(p) {
		line += ", for " + plannedCost(p)
	}
	if p.Range.Seconds.High > 0 {
		line += ", in " + plannedTime(p)
	}
	return line + fmt.Sprintf(". Saved or cached: %d.", p.Saved+p.Cached)
}
