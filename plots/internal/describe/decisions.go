package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func everyIndex(players []result.ExpressionValue) []int {
	indices := make([]int, len(players))
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// notable lists all the players, or of very many, those that help or hurt and then the largest of the rest.
// It also returns a sentence on those that it leaves out.
func notable(players []result.ExpressionValue) (indices []int, leftOut string) {
	const most = 64
	indices = everyIndex(players)
	if len(players) <= most {
		return indices, ""
	}
	hasSign := func(i int) bool { return players[i].HasSign() || players[i].Worth().HasSign() }
	signed := slices.DeleteFunc(slices.Clone(indices), func(i int) bool { return !hasSign(i) })
	rest := slices.DeleteFunc(indices, hasSign)
	size := func(i int) float64 { return math.Abs(players[i].Mean) }
	slices.SortStableFunc(rest, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	indices = append(signed, rest[:max(0, most/4-len(signed))]...)
	slices.Sort(indices)
	return indices, fmt.Sprintf(` The other %d have no clear sign; the table "expressions" has them all.`,
		len(players)-len(indices))
}

const decisionsNote = "The chance that any decision here is false is at most 5%."

func decisionsTable(a *result.Attribution) *view.Table {
	indices, leftOut := notable(a.Expressions)
	t := &view.Table{Name: "decisions", Title: "Shapley values. " + decisionsNote + leftOut}
	t.Header = []string{"number", "mean", "low", "high", "decision", "expression"}
	if a.IsWhole() {
		t.Header[0], t.Header[5] = "part", "text"
	}
	for _, i := range indices {
		p, number := a.Expressions[i], any(i+1)
		if a.IsWhole() {
			number, p.Text = a.Name(i), view.Shorten(p.Text, longestQuote)
		}
		t.Add(row(number, withInterval(shapley, p.Mean, p.Interval), p.Decision, p.Text)...)
	}
	return t
}

// examples are those of the players with the largest means.
func examples(r *result.Attribution) []view.SideBySide {
	const most = 6
	indices := slices.DeleteFunc(everyIndex(r.Expressions), func(i int) bool { return r.Expressions[i].Example == nil })
	size := func(i int) float64 { return math.Abs(r.Expressions[i].Worth().Mean) }
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	var pairs []view.SideBySide
	for _, i := range indices[:min(most, len(indices))] {
		p := r.Expressions[i]
		example, finding := *p.Example, p.Decision+". On"
		if p.Removal != nil { // all the others are present
			example.With.Coalition, example.Without.Coalition, finding = nil, nil, "changes"
		}
		title := fmt.Sprintf("%s (%s) %s problem %s:", capital(r.Name(i)), view.OneLine(p.Text), finding, example.Problem)
		if r.IsWhole() && p.Removal == nil { // the expressions' own numbers
			first := i + 1 - r.Number(i)
			example.With.Coalition = from(first, example.With.Coalition)
			example.Without.Coalition = from(first, example.Without.Coalition)
		}
		pairs = append(pairs, sideBySide(title, r.Reward, example))
	}
	return pairs
}

// from keeps the parts from a first one on, and counts them from there.
func from(first int, parts []int) []int {
	kept := []int{}
	for _, i := range parts {
		if i >= first {
			kept = append(kept, i-first)
		}
	}
	return kept
}
