package describe

import (
	"cmp"
	"fmt"
	"time"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// brief completes the one that a study's description began. Without one, it has the finding and the first table.
// It is nil for a result that is no study.
func brief(d view.Document, r result.Result) *view.Brief {
	finding := result.FindingOf(r)
	if finding.Headline == "" {
		return nil
	}
	b := cmp.Or(d.Brief, &view.Brief{Notes: notes(finding.Detail)})
	if tables := d.ShownTables(); d.Brief == nil && len(tables) > 0 && tables[0].Header != nil {
		b.Table = tables[0]
	}
	b.Headline = result.Finding{Caveat: finding.Caveat, Headline: cmp.Or(b.Headline, finding.Headline)}.String()
	b.Cost = d.Summary.Scope
	if runs := runsOf(r); len(runs) == 1 {
		b.Cost += " " + costWords(runs[0])
	}
	return b
}

// notes are the sentences that are not empty.
func notes(sentences ...string) (all []string) {
	for _, s := range sentences {
		if s != "" {
			all = append(all, s)
		}
	}
	return all
}

func costWords(r result.Run) string {
	u := r.Usage
	if u.Requests == 0 {
		return "All its replies were stored."
	}
	took := time.Duration(r.Seconds * float64(time.Second)).Round(time.Second)
	text := fmt.Sprintf("It took %s, %d tokens and %v", counted(u.Requests, "request"),
		u.PromptTokens+u.CompletionTokens, max(took, time.Second))
	if r.Price != (result.Price{}) {
		text += ", for " + money(float64(u.Cost))
	}
	if u.MaxCost > 0 {
		text += "; the bill may reach " + money(u.MaxCost)
	}
	return text + "."
}

// points is a change in accuracy with its interval, for a column whose name gives the unit.
func points(e result.Estimate) string {
	if e.Low.IsNaN() {
		return fmt.Sprintf("%+.1f", 100*e.Value)
	}
	return fmt.Sprintf("%+.1f (%+.1f to %+.1f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// conditionsBrief sets some prompts beside the first.
func conditionsBrief(names []string, conditions []result.Condition) *view.Brief {
	t := &view.Table{Header: []string{"accuracy", "change, in points", "prompt"}}
	for i, c := range conditions {
		change := ""
		if i > 0 {
			change = points(c.Change().Estimate)
		}
		t.Add(percent(c.Accuracy, c.Interval), change, names[i])
	}
	return &view.Brief{Table: t}
}
