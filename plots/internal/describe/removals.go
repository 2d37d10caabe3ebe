package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func hasRemoval(e result.ExpressionValue) bool { return e.Removal != nil }

// removalBars show the notable parts whose removal was measured. A bar is orange if its part hurts.
func removalBars(a *result.Attribution) view.Chart {
	bars := view.Bars{Axis: "Change in accuracy without it (points)"}
	parts, _ := notable(a.Expressions)
	for _, i := range parts {
		if e := a.Expressions[i]; e.Removal != nil {
			p := accuracyPoint(0, "", e.Removal.Mean, e.Removal.Interval)
			colour := effectColour(e.Worth())
			if !e.Removal.HasSign() {
				colour = effectColour(e.Removal.Effect)
			}
			bars.Bars = append(bars.Bars, view.Bar{
				Label: partLabel(a, i), Tip: valueTip(e), Value: p.Y, Low: p.Low, High: p.High, Colour: colour,
				Meaning: signMeaning(e.Removal.Effect, "remove", "keep", "optional or open"), Part: i + 1,
			})
		}
	}
	caption := "What happens when one part alone leaves the whole prompt."
	return view.Chart{Name: "removals", Caption: caption, Data: bars}
}

func removalsTable(a *result.Attribution) *view.Table {
	t := &view.Table{Name: "removals", Title: "The change in accuracy when one part alone is removed."}
	t.Header = []string{"part", "change", "low", "high", "problems", "fixes", "breaks", "advice", "text"}
	parts, _ := notable(a.Expressions)
	for _, i := range parts {
		if e, r := a.Expressions[i], a.Expressions[i].Removal; r != nil {
			t.Add(row(a.Name(i), withInterval(change, r.Mean, r.Interval), r.Problems, len(r.Fixes), len(r.Breaks),
				e.Advice, view.Shorten(e.Text, longestQuote))...)
		}
	}
	return t
}

// casesWords name the problems that a part's removal fixes and breaks, if that was measured.
func casesWords(a *result.Attribution, i int) string {
	r := a.Expressions[i].Removal
	if r == nil {
		return ""
	}
	list := func(ids []string) string {
		if len(ids) == 0 {
			return "no problem"
		}
		return counted(len(ids), "problem") + ": " + view.OneLine(strings.Join(ids, ", "))
	}
	return fmt.Sprintf("Removing %s fixes %s. It breaks %s.", a.Name(i), list(r.Fixes), list(r.Breaks))
}

// casesTable is for export.
func casesTable(a *result.Attribution) *view.Table {
	t := &view.Table{Name: "cases", Header: []string{"removed", "problem", "outcome"}, Hidden: true}
	for i, e := range a.Expressions {
		r := cmp.Or(e.Removal, new(result.Removal))
		for _, id := range r.Fixes {
			t.Add(a.Name(i), id, "fixed")
		}
		for _, id := range r.Breaks {
			t.Add(a.Name(i), id, "broken")
		}
	}
	return t
}
