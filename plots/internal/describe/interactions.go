package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// decidedPairs says which pairs are complementary or redundant.
func decidedPairs(a *result.Attribution) []string {
	var phrases []string
	for _, p := range a.Interactions {
		if p.HasSign() {
			phrases = append(phrases, fmt.Sprintf("%d and %d are %s", p.First+1, p.Second+1, p.Decision))
		}
	}
	return phrases
}

func interactionsTable(a *result.Attribution) *view.Table {
	t := &view.Table{
		Name:   "interactions",
		Title:  "Shapley interaction indices. " + decisionsNote,
		Header: []string{"first", "second", "mean", "low", "high", "decision"},
		Hidden: true,
	}
	for _, p := range a.Interactions {
		t.Add(row(p.First+1, p.Second+1, withInterval(shapley, p.Mean, p.Interval), p.Decision)...)
	}
	return t
}

// interactionsHeatMap is a triangle. The first expression needs no row, and the last no column.
func interactionsHeatMap(a *result.Attribution) view.Chart {
	h := view.HeatMap{Axis: capital(a.Demo.Noun())}
	size := len(a.Expressions) - 1
	for i := range size {
		h.Rows = append(h.Rows, expressionLabel(i+1, a.Expressions[i+1].Text))
		h.Columns = append(h.Columns, fmt.Sprintf("(%d)", i+1))
		h.Cells = append(h.Cells, slices.Repeat([]view.HeatCell{{Value: math.NaN()}}, size))
	}
	for _, p := range a.Interactions {
		tip := fmt.Sprintf("%d and %d: %s, %s", p.First+1, p.Second+1, shapleyRange(p.Mean, p.Interval), p.Decision)
		h.Cells[p.Second-1][p.First] = view.HeatCell{Value: p.Mean, Tip: tip, MayBeNoise: !p.HasSign()}
		h.Largest = max(h.Largest, math.Abs(p.Mean))
	}
	h.Largest = cmp.Or(h.Largest, 1)
	h.Key = signedKey(h.Largest, "redundant", "need each other")

	caption := "What each pair gives together, beyond what each gives alone"
	if decided := decidedPairs(a); len(decided) > 0 {
		caption += ": " + strings.Join(decided, "; ") + "."
	} else {
		caption += ". No pair is shown to interact."
	}
	return view.Chart{Name: "interactions", Caption: caption, Data: h}
}
