package describe

import (
	"fmt"
	"image/color"
	"math"
	"path"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// cellLabel leaves out the model where there is only one.
func cellLabel(c *result.Correlation, cell result.GridCell) string {
	label := shotsLabel(cell.Shots) + " " + path.Base(cell.Data.Name)
	if len(c.Models) > 1 {
		label += ", " + path.Base(cell.Model)
	}
	return label
}

func averagesBars(c *result.Correlation) view.Chart {
	var bars []view.Bar
	for i, m := range c.Overall.Metrics {
		bars = append(bars, coefficientBar(metricNames[i], m.Pearson, 1))
		if m.Metric != "noe" {
			bars = append(bars, coefficientBar("with NoE fixed", m.Partial, paleOpacity))
		}
		if paper := c.LikeForLike(definedCells(c, i)...); paper != nil {
			tip := publishedTip(metricNames[i], paper[i])
			bars = append(bars, barWithoutInterval("in the paper", tip, paper[i], view.Faint(view.Grey)))
		}
	}
	caption := "Each metric's mean correlation with accuracy, with 95% intervals. It is grey unless its sign is shown."
	if len(c.Published) > 0 {
		caption += " The paper's figures are for the same data and number of shots."
	}
	return view.Chart{Name: "correlations", Caption: caption, Data: view.Bars{Axis: "Pearson's r", Bars: bars}}
}

// definedCells are those in a metric's mean.
func definedCells(c *result.Correlation, metric int) []result.GridCell {
	isUndefined := func(cell result.GridCell) bool { return cell.Metrics[metric].Pearson.Undefined != "" }
	return slices.DeleteFunc(slices.Clone(c.Cells), isUndefined)
}

func publishedTip(subject string, r float64) string {
	return fmt.Sprintf("%s in the paper: %+.2f", subject, r)
}

func barWithoutInterval(label, tip string, value float64, colour color.NRGBA) view.Bar {
	return view.Bar{Label: label, Tip: tip, Value: value, Low: math.NaN(), High: math.NaN(), Colour: colour}
}

func coefficientBar(label string, r result.Coefficient, opacity float64) view.Bar {
	tip := label + ": " + r.String()
	if r.Undefined != "" {
		return barWithoutInterval(label+" (undefined)", tip, 0, view.Grey)
	}
	colour, meaning := view.Faint(view.Grey), "sign not shown, or the paper's"
	if r.Above() {
		colour, meaning = view.Shade(1, opacity), "above 0"
	} else if r.Below() {
		colour, meaning = view.Shade(-1, opacity), "below 0"
	}
	return view.Bar{
		Label:   label,
		Tip:     tip,
		Value:   float64(r.Value),
		Low:     float64(r.Low),
		High:    float64(r.High),
		Colour:  colour,
		Meaning: meaning,
	}
}

// gridHeatMap has a row for each cell of the grid, and under it the paper's, if it has one.
func gridHeatMap(c *result.Correlation) view.Chart {
	h := view.HeatMap{Columns: metricNames, Largest: 1, Key: view.Key{Low: "−1", High: "+1"}, Numbered: true}
	addRow := func(label string, cells []view.HeatCell) {
		h.Rows = append(h.Rows, label)
		h.Cells = append(h.Cells, cells)
	}
	for _, cell := range c.Cells {
		label := cellLabel(c, cell)
		var measured, paper []view.HeatCell
		for i, m := range cell.Metrics {
			tip := fmt.Sprintf("%s, %s: %v", label, metricNames[i], m.Pearson)
			hasSign := m.Pearson.Above() || m.Pearson.Below()
			measured = append(measured, view.HeatCell{Value: float64(m.Pearson.Value), Tip: tip, MayBeNoise: !hasSign})
		}
		addRow(label, measured)
		for i, r := range c.LikeForLike(cell) {
			paper = append(paper, view.HeatCell{Value: r, Tip: publishedTip(label+", "+metricNames[i], r)})
		}
		if paper != nil {
			addRow("in the paper", paper)
		}
	}
	caption := "Correlation with accuracy in each cell, faded unless its sign is shown. A blank is undefined."
	if len(c.Published) > 0 {
		caption += " The paper's figure is for the same model, or else the mean of its three."
	}
	return view.Chart{Name: "heatmap", Caption: caption, Data: h}
}

// seriesNames gives each cell its name in a legend. Where the cells outnumber the marks, they share one by data set
// or by model.
func seriesNames(c *result.Correlation) (names []string) {
	for _, name := range []func(result.GridCell) string{
		func(cell result.GridCell) string { return cellLabel(c, cell) },
		func(cell result.GridCell) string { return path.Base(cell.Data.Name) + ", " + path.Base(cell.Model) },
		func(cell result.GridCell) string { return path.Base(cell.Model) },
	} {
		names = nil
		for _, cell := range c.Cells {
			names = append(names, name(cell))
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) <= view.DistinctSeries {
			break
		}
	}
	return names
}

// metricScatter has a dot for each demo of each cell. The metric is an index of metricNames.
func metricScatter(c *result.Correlation, metric int) view.Chart {
	name := metricNames[metric]
	xy := view.XY{XLabel: name, YLabel: accuracyAxis, WholeX: name != "SSV"}
	names := seriesNames(c)
	for i, cell := range c.Cells {
		at := slices.IndexFunc(xy.Series, func(s view.Series) bool { return s.Name == names[i] })
		if at < 0 {
			at = len(xy.Series)
			xy.Series = append(xy.Series, view.Series{Name: names[i], Colour: view.SeriesColour(at), Stroke: view.Dots})
		}
		for _, d := range cell.Demos {
			p := accuracyPoint(d.Values()[metric], d.Name+", "+cellLabel(c, cell), d.Accuracy, d.AccuracyInterval)
			if len(c.Cells) > 1 { // so many intervals would hide the points
				p.Low, p.High = 0, 0
			}
			xy.Series[at].Add(p)
		}
	}
	overall := c.Overall.Metrics[metric]
	return view.Chart{
		Name:    "scatter-" + overall.Metric,
		Caption: fmt.Sprintf("Each demo's accuracy against its %s. The mean correlation is %v.", name, overall.Pearson),
		Data:    xy,
	}
}
