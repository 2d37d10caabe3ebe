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
	signed := slices.DeleteFunc(slices.Clone(indices), func(i int) bool { return !players[i].HasSign() })
	rest := slices.DeleteFunc(indices, func(i int) bool { return players[i].HasSign() })
	size := func(i int) float64 { return math.Abs(players[i].Mean) }
	slices.SortStableFunc(rest, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	indices = append(signed, rest[:max(0, most/4-len(signed))]...)
	slices.Sort(indices)
	return indices, fmt.Sprintf(` The other %d have no clear sign; the table "expressions" has them all.`,
		len(players)-len(indices))
}

const decisionsNote = "The chance that any decision here is false is at most 5%."

func decisionsTable(players []result.ExpressionValue) *view.Table {
	indices, leftOut := notable(players)
	t := &view.Table{Name: "decisions", Title: decisionsNote + leftOut}
	t.Header = []string{"number", "mean", "low", "high", "decision", "expression"}
	for _, i := range indices {
		p := players[i]
		t.Add(row(i+1, withInterval(shapley, p.Mean, p.Interval), p.Decision, p.Text)...)
	}
	return t
}

// examples are those of the players with the largest means.
func examples(r *result.Attribution) []view.SideBySide {
	const most = 6
	indices := slices.DeleteFunc(everyIndex(r.Expressions), func(i int) bool { return r.Expressions[i].Example == nil })
	size := func(i int) float64 { return math.Abs(r.Expressions[i].Mean) }
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	var pairs []view.SideBySide
	for _, i := range indices[:min(most, len(indices))] {
		p := r.Expressions[i]
		title := fmt.Sprintf("%s %d (%s) %s. On problem %s:",
			capital(r.Demo.Noun()), i+1, view.OneLine(p.Text), p.Decision, p.Example.Problem)
		pairs = append(pairs, sideBySide(title, r.Reward, *p.Example))
	}
	return pairs
}
