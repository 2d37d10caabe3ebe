package still

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

func barFigure(b view.Bars, width vg.Length) (figure, error) {
	const axisHeight = 34
	rows := layOutRows(b.Labels(), width)
	thickness := min(9, 0.7*rows.slotHeight)
	p := newPlot()
	if len(b.Bars) > view.ManyRows { // to carry the eye down to the axis
		p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: onWhite(view.Shade(0, 1)), Width: 0.5}})
	}
	if b.Expected != "" {
		x, y := b.Range(), rows.extent()
		side := plotter.XYs{{Y: y.Min}, {Y: y.Max}, {X: x.Max, Y: y.Max}, {X: x.Max, Y: y.Min}}
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{side}, Color: onWhite(view.ExpectedShade)})
	}
	var spread intervals
	for row, bar := range b.Bars {
		// A BarChart has one colour, so each bar is its own.
		one, err := plotter.NewBarChart(plotter.Values{bar.Value}, thickness)
		if err != nil {
			return figure{}, err
		}
		one.Horizontal = true
		one.XMin = rows.y(row)
		one.Color = onWhite(bar.Colour)
		one.LineStyle.Width = 0
		p.Add(one)
		if bar.HasInterval() {
			spread.addHorizontal(bar.Low, bar.High, rows.y(row))
		}
	}

	errorBars, err := plotter.NewXErrorBars(&spread)
	if err != nil {
		return figure{}, err
	}
	errorBars.Width = 0.6
	errorBars.CapWidth = 4
	p.Add(errorBars)
	for row := range b.Bars { // the line at 0 keeps clear of labels
		p.Add(rule(plotter.XY{Y: rows.y(row) - 0.5}, plotter.XY{Y: rows.y(row) + 0.5}, view.Grey, 0.5))
	}

	p.X.Label.Text = b.Axis
	p.X.Tick.Marker = ticksPerInch(1.7, width)
	setRange(&p.X, b.Range())
	rows.label(p)
	body := figure{
		height: axisHeight + rows.height(),
		draw:   func(c draw.Canvas) { p.Draw(draw.Crop(c, 2, -4, 2, -2)) },
	}
	var legend []legendEntry
	for _, bar := range b.Legend() {
		legend = append(legend, legendEntry{bar.Meaning, []plot.Thumbnailer{&plotter.BarChart{Color: onWhite(bar.Colour)}}})
	}
	if legend == nil {
		return body, nil
	}
	return stack(seriesLegend(legend, width), body), nil
}
