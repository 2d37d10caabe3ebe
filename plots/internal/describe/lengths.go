package describe

import (
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// partsKept is such as "2 parts", or "about 12 parts" where several sizes share a point.
func partsKept(l result.Length) string {
	parts := math.Round(l.Parts)
	if math.Abs(parts-l.Parts) > 1e-9 {
		return "about " + counted(int(parts), "part")
	}
	return counted(int(parts), "part")
}

// lengthWords set the shortest prompts beside the whole one.
func lengthWords(a *result.Attribution) string {
	if len(a.Problems) == 0 {
		return ""
	}
	text := "Accuracy is " + percent(a.Accuracy, a.AccuracyInterval) + " with the whole prompt"
	if l := a.Lengths; len(l) >= 3 {
		text += fmt.Sprintf(", %s with %s, and %s with %s",
			percent(l[1].Accuracy, l[1].Interval), partsKept(l[1]), percent(l[0].Accuracy, l[0].Interval), partsKept(l[0]))
	}
	return text + "."
}

func lengthsChart(lengths []result.Length) view.Chart {
	curve := view.Series{Colour: view.Blue, Stroke: view.JoinedDots}
	chart := view.XY{XLabel: "Prompt tokens", YLabel: accuracyAxis}
	for _, l := range lengths {
		x := l.PromptTokens
		if lengths[len(lengths)-1].PromptTokens == 0 { // the server reports none
			x, chart.XLabel = l.Parts, "Parts kept"
		}
		curve.Add(accuracyPoint(x, partsKept(l), l.Accuracy, l.Interval))
	}
	chart.Series = []view.Series{curve}
	caption := "Accuracy against length, on average over which parts are kept, with 95% intervals."
	return view.Chart{Name: "lengths", Caption: caption, Data: chart}
}

// lengthsTable is for export.
func lengthsTable(lengths []result.Length) *view.Table {
	t := &view.Table{Name: "lengths", Hidden: true}
	t.Header = []string{"parts", "prompt tokens", "accuracy", "low", "high", "problems"}
	for _, l := range lengths {
		t.Add(row(number(l.Parts, "%.3g"), number(l.PromptTokens, "%.0f"), withInterval(share, l.Accuracy, l.Interval),
			l.Problems)...)
	}
	return t
}
