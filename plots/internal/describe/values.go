package describe

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// paleOpacity is for a bar that says less than its neighbours.
const paleOpacity = 0.42

// effectColour is blue or orange by an effect's sign, and grey unless that sign is decided.
func effectColour(e result.Effect) color.NRGBA {
	if !e.HasSign() {
		return view.Faint(view.Grey)
	}
	return view.Shade(math.Copysign(1, e.Mean), 1)
}

// signMeaning names an effect's colour, in the words of a chart's legend.
func signMeaning(e result.Effect, positive, negative, neither string) string {
	switch {
	case !e.HasSign():
		return neither
	case e.Mean > 0:
		return positive
	}
	return negative
}

// signedKey says what the largest value of each sign means.
func signedKey(largest float64, negative, positive string) view.Key {
	return view.Key{
		Low:  view.Minus(fmt.Sprintf("%+.2g %s", -largest, negative)),
		High: fmt.Sprintf("%+.2g %s", largest, positive),
	}
}

func valuesKey(largest float64) view.Key { return signedKey(largest, "hurts", "helps") }

func valueTip(p result.ExpressionValue) string {
	tip := fmt.Sprintf("%s: %s, %s", view.OneLine(p.Text), shapleyRange(p.Mean, p.Interval), p.Decision)
	if p.Removal != nil {
		tip += fmt.Sprintf(". Without it: %s, %s", p.Removal.Estimate().Points(), p.Advice)
	}
	return tip
}

// largestSigned is the size of the largest worth that helps or hurts.
func largestSigned(players []result.ExpressionValue) float64 {
	largest := 0.0
	for _, p := range players {
		if worth := p.Worth(); worth.HasSign() {
			largest = max(largest, math.Abs(worth.Mean))
		}
	}
	return largest
}

// shareOf is 0 unless a player's sign is decided, since it may be noise. A decided one is never too pale to tell.
func shareOf(player result.ExpressionValue, largest float64) float64 {
	const palest = 0.25
	p := player.Worth()
	if !p.HasSign() || largest == 0 {
		return 0
	}
	return math.Copysign(max(palest, math.Abs(p.Mean)/largest), p.Mean)
}

// markedPrompts colour the parts. Expressions lie inside shots, so in a study of both they get a text of their own,
// if any has a sign.
func markedPrompts(a *result.Attribution) []view.Chart {
	all := everyIndex(a.Expressions)
	first := slices.IndexFunc(a.Expressions, result.ExpressionValue.IsExpression)
	if !a.IsWhole() || first < 0 {
		return []view.Chart{valuesText("text", a, all)}
	}
	charts := []view.Chart{valuesText("text", a, all[:first])}
	if largestSigned(a.Expressions[first:]) > 0 {
		charts = append(charts, valuesText("calculations", a, all[first:]))
	}
	return charts
}

// valuesText colours those of some consecutive parts that help or hurt.
func valuesText(name string, a *result.Attribution, parts []int) view.Chart {
	players := a.Expressions[parts[0]:][:len(parts)]
	largest := largestSigned(players)
	spans := make([]result.Expression, len(players))
	for i, p := range players {
		spans[i] = result.Expression{Text: p.Text, Start: p.Start, End: p.End}
	}
	text := markSpans(a.Demo.Text, spans, func(i int) view.Span {
		p := players[i]
		return view.Span{
			Number: a.Number(parts[i]), Share: shareOf(p, largest), Tip: valueTip(p), Open: p.Standing() == result.Open,
			Part: parts[i] + 1, Cases: casesWords(a, parts[i]),
		}
	})
	text.Legend = []view.Span{
		{Text: "helps", Share: 1},
		{Text: "hurts", Share: -1},
		{Text: "negligible"},
		{Text: "still open", Open: true},
	}
	if largest == 0 {
		return view.Chart{Name: name, Data: text}
	}
	key := valuesKey(largest)
	text.Key = &key
	caption := "The strongest colour is a worth of " + standing{a}.size(largest) + "."
	return view.Chart{Name: name, Caption: caption, Data: text}
}

// partLabel is a part's text after its number, and its kind where each is numbered by itself.
func partLabel(a *result.Attribution, i int) string {
	text := a.Expressions[i].Text
	if a.Expressions[i].Kind == "shot" {
		text = opening(a, i)
	}
	if a.IsWhole() {
		return fmt.Sprintf("(%s) %s", a.Name(i), text)
	}
	return expressionLabel(i, text)
}

func valuesBars(a *result.Attribution) view.Chart {
	means := view.Bars{Axis: "Mean Shapley value (" + a.Reward + ")"}
	indices, leftOut := notable(a.Expressions)
	for _, i := range indices {
		p := a.Expressions[i]
		bar := estimateBar("", p.Estimate(), effectColour(p.Effect))
		bar.Label, bar.Meaning = partLabel(a, i), signMeaning(p.Effect, "helps", "hurts", "negligible or open")
		bar.Tip, bar.Part = valueTip(p), i+1
		means.Bars = append(means.Bars, bar)
	}
	caption := "Mean Shapley values, with the intervals behind the decisions."
	return view.Chart{Name: "values", Caption: caption + leftOut, Data: means}
}

func valuesHeatMap(a *result.Attribution) view.Chart {
	noun := a.Demo.Noun()
	h := view.HeatMap{Axis: "Problem", Cells: make([][]view.HeatCell, len(a.Expressions)), Replies: allReplies(a)}
	for i := range a.Expressions {
		h.Rows = append(h.Rows, partLabel(a, i))
	}
	for _, p := range a.Problems {
		h.Columns = append(h.Columns, p.ID)
		for i, v := range p.Values {
			tip := fmt.Sprintf("Problem %s, %s %d: %+.3f", p.ID, noun, i+1, v)
			h.Cells[i] = append(h.Cells[i], view.HeatCell{Value: v, Tip: tip, MayBeNoise: !a.Expressions[i].HasSign()})
			h.Largest = max(h.Largest, math.Abs(v))
		}
	}
	h.Largest = cmp.Or(h.Largest, 1)
	h.Key = valuesKey(h.Largest)
	caption := "Each " + noun + "'s value on each problem. A row is faded unless it is shown to help or hurt."
	return view.Chart{Name: "heatmap", Caption: caption, Data: h}
}
