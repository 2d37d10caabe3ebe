package plots_test

import (
	"math"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func wantText(t *testing.T, r salamander.Result, wanted []string, unwanted ...string) {
	t.Helper()
	text := must(plots.Plain(r, false))
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("want no %q in\n%s", word, text)
		}
	}
}

func estimate(value, low, high float64) result.Estimate {
	interval := result.Interval{Low: result.Float(low), High: result.Float(high)}
	return result.Estimate{Value: result.Float(value), Interval: interval}
}

func TestAComparisonNamesBothModelAndPrompt(t *testing.T) {
	a := attribution(t, demoOf(2), 2)
	a.Demo.Name = "old"
	b, demo := *a, *a.Demo
	demo.Name = "new"
	b.Demo, b.Endpoint.Model, b.Decoding.Temperature = &demo, "big", 0.5
	c := must(salamander.Compare(a, &b))
	wantText(t, c, []string{"from mock with old to big with new", "model (mock, then big); temperature (0, then 0.5)"})
	if gap := c.Accuracy.Difference; gap.Low != -1 || gap.High != 1 {
		t.Errorf("two problems give %+v", gap)
	}
}

func TestARefinementHandsOverOnlyWhatItMay(t *testing.T) {
	original, shorter := must(salamander.ParseDemo(demoOf(3), nil)), must(salamander.ParseDemo(demoOf(1), nil))
	nan := math.NaN()
	r := &salamander.Refinement{
		Goal: result.Shorter, MaxLoss: 0.05, Improved: true, Gain: estimate(0, -0.02, 0.02),
		Original: original, Candidate: shorter, Recommended: shorter,
		Candidates: []result.Tried{{Name: "drop step 2", Gain: estimate(nan, nan, nan), Fate: "not needed"}},
	}
	wantText(t, r, []string{"a loss of 5 points of accuracy is ruled out", "The new prompt:\n" + demoOf(1), "not needed"},
		"undefined")

	r.Improved, r.Recommended, r.Gain, r.ProblemsNeeded = false, original, estimate(0, -0.2, 0.2), 600
	wantText(t, r, []string{"Keep the original", "not recommended on this evidence", "data of 900 problems"}, "The new prompt")

	r.Gain, r.ProblemsNeeded = estimate(-0.3, -0.4, -0.2), 0
	wantText(t, r, []string{"costs more than the 5 points", "ruled out"}, "The new prompt", "The edited prompt")

	r.Improved = true
	r.Recommended = must(salamander.ParseDemo(demoOf(1), &salamander.DemoOptions{Players: "steps,system", System: "Hush"}))
	wantText(t, r, []string{"as chat messages", `"role": "system"`, "--out refined.json"})
}

func TestOnlyAPageHasAGlossary(t *testing.T) {
	metrics := must(plots.Only(attribution(t, demoOf(2), 2), "metrics"))
	wantText(t, metrics, []string{"SSV"}, "SSV is", "How sure")
	outputs := must(plots.Outputs(attribution(t, demoOf(2), 2)))
	if folded := outputs[len(outputs)-1].HTML; !strings.Contains(folded, "<details>") || !strings.Contains(folded, "<i>SSV</i> is") {
		t.Error(folded)
	}
}

func TestATraceThatWasCutShortGivesItsCommand(t *testing.T) {
	r := &salamander.Trace{Within: 0.4, Traces: []result.Solution{{Problem: "3", Answer: "72", Gold: "36"}}}
	r.Status = result.Capped
	r.Data = result.Sample{Name: "starter", Limit: 4, Used: 4}
	r.Endpoint.URL = "local"
	wantText(t, r, []string{"Finish the search", "salamander trace --within=0.4", "--limit=4"})
}
