package result

import (
	"cmp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// PartsOf lists a demo's players, with no figures yet. It is for the studies, as [PromptOf] is.
func PartsOf(d *prompt.Demo) []ExpressionValue {
	parts := make([]ExpressionValue, len(d.Players))
	for i, kind := range d.PlayerKinds() {
		p := d.Players[i]
		parts[i] = ExpressionValue{Text: d.Slice(p), Kind: kind, Shot: d.ShotOf(p), Start: p.Start, End: p.End}
	}
	return parts
}

// IsWhole reports a study of the whole prompt, which lists shots or rules before the demo's expressions.
func (a *Attribution) IsWhole() bool {
	return a.Demo.Players == prompt.Expressions && len(a.Expressions) > 0 &&
		slices.Contains([]string{"shot", "rule"}, a.Expressions[0].Kind)
}

// IsExpression reports whether the part is a calculation that was found, not marked.
func (e ExpressionValue) IsExpression() bool { return e.Kind == prompt.Noun(prompt.Expressions) }

// Noun is the word for any one of the parts.
func (a *Attribution) Noun() string {
	if a.IsWhole() {
		return "part"
	}
	return a.Demo.Noun()
}

// NounOf is the everyday word for a kind of part.
func NounOf(kind string) string {
	return cmp.Or(map[string]string{"shot": "example", "expression": "calculation", "player": "part"}[kind], kind)
}

// Number is a part's, from 1. A study of the whole prompt numbers each kind by itself.
func (a *Attribution) Number(i int) int {
	if !a.IsWhole() {
		return i + 1
	}
	return count(a.Expressions[:i+1], func(e ExpressionValue) bool { return e.Kind == a.Expressions[i].Kind })
}

// Name lists some parts by their indices, as in "examples 1, 3 and rule 2". It only counts many of one kind.
func (a *Attribution) Name(parts ...int) string {
	const mostListed = 12
	var nouns []string
	numbers := map[string][]int{}
	for _, i := range slices.Sorted(slices.Values(parts)) {
		noun := a.Demo.Noun()
		if a.IsWhole() {
			noun = NounOf(a.Expressions[i].Kind)
		}
		if numbers[noun] == nil {
			nouns = append(nouns, noun)
		}
		numbers[noun] = append(numbers[noun], a.Number(i)-1)
	}
	return words.List(lists.Map(nouns, func(noun string) string {
		if len(numbers[noun]) > mostListed {
			return words.Count(len(numbers[noun]), noun)
		}
		return words.Numbered(noun, numbers[noun])
	}))
}

// partsFit checks that the parts are in reading order, which starts again with a whole prompt's expressions.
func (a *Attribution) partsFit() bool {
	done := map[bool]int{}
	for _, e := range a.Expressions {
		inner := a.IsWhole() && e.IsExpression()
		if e.Start < done[inner] || e.End < e.Start || e.End > len(a.Demo.Text) ||
			a.Demo.Text[e.Start:e.End] != e.Text {
			return false
		}
		done[inner] = e.End
	}
	return true
}
