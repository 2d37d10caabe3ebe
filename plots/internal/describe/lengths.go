package describe

import (
	"math"
	"strings"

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

// lengthLines set the shortest prompts beside the whole one.
func lengthLines(lengths []result.Length) []view.Line {
	if len(lengths) < 3 {
		return nil
	}
	var points []string
	for _, l := range []result.Length{lengths[0], lengths[1], lengths[len(lengths)-1]} {
		points = append(points, percent(l.Accuracy, l.Interval)+" with "+partsKept(l))
	}
	return []view.Line{{Label: "Accuracy", Text: strings.Join(points, "; ") + "."}}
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
