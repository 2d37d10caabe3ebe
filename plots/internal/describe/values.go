package describe

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// paleOpacity is for a bar that says less than its neighbours.
const paleOpacity = 0.42

// decisionColour is blue or orange by a player's sign, and grey unless that sign is decided.
func decisionColour(p result.ExpressionValue) color.NRGBA {
	if !p.HasSign() {
		return view.Faint(view.Grey)
	}
	return view.Shade(math.Copysign(1, p.Mean), 1)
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
	return fmt.Sprintf("%s: %s, %s", view.OneLine(p.Text), shapleyRange(p.Mean, p.Interval), p.Decision)
}

// largestSigned is the size of the largest mean that helps or hurts.
func largestSigned(players []result.ExpressionValue) float64 {
	largest := 0.0
	for _, p := range players {
		if p.HasSign() {
			largest = max(largest, math.Abs(p.Mean))
		}
	}
	return largest
}

// shareOf is 0 unless a player's sign is decided, since it may be noise. A decided one is never too pale to tell.
func shareOf(p result.ExpressionValue, largest float64) float64 {
	const palest = 0.25
	if !p.HasSign() || largest == 0 {
		return 0
	}
	return math.Copysign(max(palest, math.Abs(p.Mean)/largest), p.Mean)
}

// valuesText colours the players that help or hurt by their means.
func valuesText(d *result.Demo, players []result.ExpressionValue) view.Chart {
	largest := largestSigned(players)
	text := markExpressions(d, func(i int) (float64, string) { return shareOf(players[i], largest), valueTip(players[i]) })
	for i, span := range text.Spans {
		text.Spans[i].Open = span.IsMarked() && players[span.Number-1].Decision == result.Open
	}
	text.Legend = []view.Span{
		{Text: "helps", Share: 1},
		{Text: "hurts", Share: -1},
		{Text: "negligible"},
		{Text: "still open", Open: true},
	}
	if largest == 0 {
		return view.Chart{Name: "text", Data: text}
	}
	key := valuesKey(largest)
	text.Key = &key
	caption := fmt.Sprintf("Blue helps and orange hurts. The strongest colour is a mean value of ±%.2g.", largest)
	return view.Chart{Name: "text", Caption: caption, Data: text}
}

func valuesBars(reward string, players []result.ExpressionValue) view.Chart {
	means := view.Bars{Axis: "Mean Shapley value (" + reward + ")"}
	indices, leftOut := notable(players)
	for _, i := range indices {
		p := players[i]
		bar := estimateBar("", p.Estimate(), decisionColour(p))
		bar.Label = expressionLabel(i, p.Text)
		bar.Tip = valueTip(p)
		means.Bars = append(means.Bars, bar)
	}
	caption := "Mean Shapley values, with the intervals behind the decisions. Grey bars are negligible or open."
	return view.Chart{Name: "values", Caption: caption + leftOut, Data: means}
}

func valuesHeatMap(a *result.Attribution) view.Chart {
	noun := a.Demo.Noun()
	h := view.HeatMap{Axis: "Problem", Cells: make([][]view.HeatCell, len(a.Expressions)), Replies: allReplies(a)}
	for i, e := range a.Expressions {
		h.Rows = append(h.Rows, expressionLabel(i, e.Text))
	}
	for _, p := range a.Problems {
		h.Columns = append(h.Columns, p.ID)
		for i, v := range p.Values {
			tip := fmt.Sprintf("Problem %s, %s %d: %+.3f", p.ID, noun, i+1, v)
			h.Cells[i] = append(h.Cells[i], view.HeatCell{Value: v, Tip: tip})
			h.Largest = max(h.Largest, math.Abs(v))
		}
	}
	h.Largest = cmp.Or(h.Largest, 1)
	h.Key = valuesKey(h.Largest)
	return view.Chart{Name: "heatmap", Caption: "Each " + noun + "'s value on each problem.", Data: h}
}
