package plots

import (
	"image/color"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A bar is a value with its interval, which may be NaN.
type bar struct {
	label, tip       string
	value, low, high float64
	colour           color.NRGBA
}

// bars are horizontal, so that long labels fit.
type bars []bar

func (b bars) chart(name, caption, axis string) *Chart {
	return &Chart{Name: name, Caption: caption, ECharts: b.live(axis), pixels: 70 + 28*len(b), still: func(width vg.Length) (vg.Length, func(draw.Canvas)) {
		p := newPlot()
		p.Add(b)
		p.X.Label.Text, p.X.Tick.Marker, p.Y.Tick.Marker = axis, roundTicks(1.7*width/vg.Inch), rowTicks(b.labels(), width)
		return vg.Length(34 + 13*len(b)), func(c draw.Canvas) { p.Draw(draw.Crop(c, 2, -4, 2, -2)) }
	}}
}

func (b bars) labels() (labels []string) {
	for _, bar := range b {
		labels = append(labels, bar.label)
	}
	return labels
}

// DataRange implements plot.DataRanger.
func (b bars) DataRange() (low, high, bottom, top float64) {
	for _, bar := range b {
		if low, high = min(low, bar.value), max(high, bar.value); !math.IsNaN(bar.low) {
			low, high = min(low, bar.low), max(high, bar.high)
		}
	}
	if low == high {
		low, high = -1, 1
	}
	step := roundUp((high - low) / 10)
	return math.Floor(low/step) * step, math.Ceil(high/step) * step, 0.5 - float64(len(b)), 0.5
}

// Plot implements plot.Plotter.
func (b bars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	line := draw.LineStyle{Color: color.Black, Width: 0.6}
	for i, bar := range b {
		mid := y(float64(-i))
		fill(c, onWhite(bar.colour), x(0), mid-4.5, x(bar.value), mid+4.5)
		if !math.IsNaN(bar.low) {
			c.StrokeLine2(line, x(bar.low), mid, x(bar.high), mid)
			c.StrokeLine2(line, x(bar.low), mid-2, x(bar.low), mid+2)
			c.StrokeLine2(line, x(bar.high), mid-2, x(bar.high), mid+2)
		}
	}
	c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5}, x(0), c.Min.Y, x(0), c.Max.Y)
}

func fill(c draw.Canvas, colour color.Color, x0, y0, x1, y1 vg.Length) {
	c.FillPolygon(colour, []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}})
}

func rowAxis(labels []string) opts.YAxis {
	short := make([]string, len(labels))
	for i, label := range labels {
		short[i] = shorten(label, 36)
	}
	return opts.YAxis{Type: "category", Data: short, Inverse: opts.Bool(true), AxisLabel: &opts.AxisLabel{Interval: "0"}}
}

func (b bars) live(axis string) *charts.Bar {
	low, high, _, _ := b.DataRange()
	chart := charts.NewBar()
	chart.SetGlobalOptions(
		charts.WithYAxisOpts(rowAxis(b.labels())),
		charts.WithXAxisOpts(opts.XAxis{Type: "value", Name: axis, NameLocation: "middle", NameGap: 26, Min: low, Max: high,
			AxisLabel: &opts.AxisLabel{ShowMinLabel: opts.Bool(low == 0), ShowMaxLabel: opts.Bool(high == 0 || high == 100)}}),
		charts.WithGridOpts(opts.Grid{Left: "12", Right: "20", Top: "8", Bottom: "28", ContainLabel: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
	)
	var data []opts.BarData
	var intervals []opts.MarkLineNameCoordItem
	for i, bar := range b {
		data = append(data, opts.BarData{Name: bar.tip, Value: bar.value, ItemStyle: &opts.ItemStyle{Color: css(bar.colour)}})
		if !math.IsNaN(bar.low) {
			intervals = append(intervals, opts.MarkLineNameCoordItem{Name: bar.tip, Coordinate0: []any{bar.low, i}, Coordinate1: []any{bar.high, i}})
		}
	}
	chart.AddSeries(axis, data, charts.WithMarkLineNameCoordItemOpts(intervals...), charts.WithMarkLineStyleOpts(opts.MarkLineStyle{
		Symbol: []string{"circle", "circle"}, SymbolSize: 4, Label: &opts.Label{Show: opts.Bool(false)}, LineStyle: &opts.LineStyle{Type: "solid", Width: 1.5},
	}))
	return chart
}
