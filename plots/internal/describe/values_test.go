package describe

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// threeParts has one that helps, one that hurts, and one that is open although its value on the problem is the largest.
func threeParts() *result.Attribution {
	a := &result.Attribution{Demo: new(result.Demo), Problems: []result.ProblemValues{{Values: []float64{0.5, -0.5, 1}}}}
	helps := result.Effect{Mean: 0.5, Interval: result.Interval{Low: 0.4, High: 0.6}, Decision: result.Helps}
	hurts := result.Effect{Mean: -0.5, Interval: result.Interval{Low: -0.6, High: -0.4}, Decision: result.Hurts}
	open := result.Effect{Mean: 1, Interval: result.Interval{Low: -1, High: 1}, Decision: result.Open}
	for _, e := range [][2]result.Effect{{helps, hurts}, {hurts, helps}, {open, open}} {
		removal := &result.Removal{Effect: e[1]}
		a.Expressions = append(a.Expressions, result.ExpressionValue{Text: `\frac{1}{2} \times 4`, Effect: e[0], Removal: removal})
	}
	return a
}

func TestAHeatMapFadesWhatMayBeNoise(t *testing.T) {
	h := valuesHeatMap(threeParts()).Data.(view.HeatMap)
	if helps, open := h.Cells[0][0], h.Cells[2][0]; helps.Strength() != 0.5 || open.Strength() > 0.2 || open.Value != 1 {
		t.Errorf("got %+v", h.Cells)
	}
	if label := view.Label(h.Rows[0]); label != "(1) 1/2 × 4" {
		t.Errorf("the label is %q", label)
	}
}

func TestALegendNamesEachColour(t *testing.T) {
	blue, orange, grey := view.CSS(view.Blue), view.CSS(view.Orange), view.CSS(view.Faint(view.Grey))
	for _, c := range []struct {
		chart view.Chart
		want  []string
	}{
		{valuesBars(threeParts()), []string{"helps " + blue, "hurts " + orange, "negligible or open " + grey}},
		{removalBars(threeParts()), []string{"keep " + blue, "optional or open " + grey, "remove " + orange}},
	} {
		var got []string
		for _, bar := range c.chart.Data.(view.Bars).Legend() {
			got = append(got, fmt.Sprint(bar.Meaning, " ", view.CSS(bar.Colour)))
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s has the legend %q", c.chart.Name, got)
		}
	}
}
