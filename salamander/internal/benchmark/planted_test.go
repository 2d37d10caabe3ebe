package benchmark

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/planted"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// BenchmarkAdvicePlanted runs the plain attribute on the six demos that have a needed fact and a wrong one.
func BenchmarkAdvicePlanted(b *testing.B) {
	lab := cappedLab(b)
	for _, c := range planted.Cases[1:] {
		name := strings.TrimPrefix(c.Name, "planted:")
		b.Run(name, func(b *testing.B) { recordAdvice(b, lab, name, c.Name, c.Name, c.Fresh(40)) })
	}
}

// BenchmarkAdviceNatural runs it on the six-shot prompt and all of MultiArith. The fresh problems are from SVAMP.
func BenchmarkAdviceNatural(b *testing.B) {
	recordAdvice(b, cappedLab(b), "natural", sixShots, "multiarith", spread(b, "svamp", 200))
}

// An adviceRecord is what is kept of a run. It has no text of the demo or of the problems.
type adviceRecord struct {
	Demo          string          `json:"demo"`
	Data          string          `json:"data"`
	Model         string          `json:"model"`
	Evaluations   int             `json:"evaluations"`
	Accuracy      result.Estimate `json:"accuracy"`
	FreshProblems int             `json:"fresh_problems"`
	FreshAccuracy result.Estimate `json:"fresh_accuracy"`
	Lengths       []result.Length `json:"lengths"`
	Parts         []checkedPart   `json:"parts"`
}

// A checkedPart has the removal's effect on fresh problems too, with a 95% interval, if the run measured its removal.
type checkedPart struct {
	Kind    string           `json:"kind"`
	Shot    int              `json:"shot"`
	Value   result.Effect    `json:"value"`
	Removal *result.Effect   `json:"removal,omitempty"`
	Advice  string           `json:"advice,omitempty"`
	Fresh   *result.Estimate `json:"fresh,omitempty"`
	Check   string           `json:"check,omitempty"`
}

// check says how advice stands to the removal's effect on fresh problems.
func check(advice string, fresh result.Estimate) string {
	const margin = salamander.DefaultWithin
	switch {
	case advice == result.Remove && fresh.Below(), advice == result.Keep && fresh.Above(),
		advice == result.Optional && (fresh.Low > margin || fresh.High < -margin):
		return "wrong"
	case advice == result.Remove && fresh.Above(), advice == result.Keep && fresh.Below(),
		advice == result.Optional && -margin < fresh.Low && fresh.High < margin:
		return "confirmed"
	case advice != result.Remove && advice != result.Keep && math.Abs(float64(fresh.Value)) > margin:
		return "missed"
	case advice == result.Open:
		return ""
	}
	return "undecided"
}

func TestAdviceIsCheckedByItsSignOrItsMargin(t *testing.T) {
	for _, c := range []struct {
		advice    string
		low, high result.Float
		want      string
	}{
		{result.Remove, 0.1, 0.3, "confirmed"}, {result.Remove, -0.1, 0.3, "undecided"}, {result.Remove, -0.3, -0.1, "wrong"},
		{result.Keep, -0.3, -0.1, "confirmed"}, {result.Keep, 0.1, 0.3, "wrong"},
		{result.Optional, -0.05, 0.05, "confirmed"}, {result.Optional, -0.05, 0.15, "undecided"},
		{result.Optional, 0.05, 0.25, "missed"}, {result.Optional, 0.15, 0.25, "wrong"},
		{result.Open, 0.1, 0.3, "missed"}, {result.Open, -0.1, 0.1, ""},
	} {
		if got := check(c.advice, result.Interval{Low: c.low, High: c.high}.Around(float64(c.low+c.high)/2)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// recordAdvice runs attribute with its defaults, measures each removal again on fresh problems,
// and writes both to testdata/advice.
func recordAdvice(b *testing.B, lab salamander.Lab, name, source, data string, fresh []dataset.Problem) {
	lab.Progress = printProgress(name)
	demo := must(lab.LoadDemo(b.Context(), source, nil))
	a := must(lab.Attribute(b.Context(), demo, must(lab.LoadProblems(b.Context(), data)), nil))
	fmt.Printf("%s: %s\n", name, a.Finding())

	outer, inner := must(result.PromptOf(demo)).Outer("")
	trials := []run.Trial{accuracy.Trial(outer)}
	for i, e := range a.Expressions {
		if e.Removal != nil {
			trials = append(trials, without(outer, inner, i))
		}
	}
	columns := verdicts(b, lab, fresh, trials...)
	whole, lacking := columns[0], columns[1:]

	r := adviceRecord{
		Demo: source, Data: data, Model: a.Endpoint.Identity, Evaluations: a.Evaluations,
		Accuracy: a.AccuracyInterval.Around(float64(a.Accuracy)), Lengths: a.Lengths,
		FreshProblems: len(whole), FreshAccuracy: whole.Accuracy(),
	}
	checks := map[string]float64{"confirmed": 0, "undecided": 0, "missed": 0, "wrong": 0}
	for _, e := range a.Expressions {
		part := checkedPart{Kind: e.Kind, Shot: e.Shot, Value: e.Effect, Advice: e.Advice}
		if e.Removal != nil {
			part.Removal, part.Fresh, lacking = &e.Removal.Effect, new(lacking[0].Less(whole, 1)), lacking[1:]
			if part.Check = check(e.Advice, *part.Fresh); part.Check != "" {
				checks[part.Check]++
			}
		}
		r.Parts = append(r.Parts, part)
	}
	for unit, n := range checks {
		b.ReportMetric(n, unit)
	}
	keep(b, "advice", name, r)
}

// without is the whole prompt less one part. An attribution lists the outer demo's players, and then the inner one's.
func without(outer, inner *prompt.Demo, part int) run.Trial {
	if n := len(outer.Players); part >= n {
		return accuracy.Trial(inner, part-n)
	}
	return accuracy.Trial(outer, part)
}
