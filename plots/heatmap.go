package plots

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A heatMap has a row for each expression and a column for each problem.
type heatMap struct {
	*salamander.Attribution
	largest float64
}

func heatMapChart(a *salamander.Attribution) *Chart {
	h := heatMap{Attribution: a}
	for _, p := range a.Problems {
		for _, v := range p.Values {
			h.largest = max(h.largest, math.Abs(v))
		}
	}
	h.largest = cmp.Or(h.largest, 1)
	return &Chart{
		Name: "heatmap", Caption: "Each expression's value on each problem.",
		ECharts: h.live(), pixels: 115 + 26*len(a.Expressions), cells: newCellDetails(a), still: h.still,
	}
}

func (h heatMap) labels() (labels []string) {
	for i, e := range h.Expressions {
		labels = append(labels, expressionLabel(i, e.Text))
	}
	return labels
}

func (h heatMap) ends() (low, high string) {
	return minus(fmt.Sprintf("%+.2g hurts", -h.largest)), fmt.Sprintf("%+.2g helps", h.largest)
}

func (h heatMap) live() *charts.HeatMap {
	var ids []string
	var data []opts.HeatMapData
	for k, p := range h.Problems {
		ids = append(ids, shorten(p.ID, 12))
		for i, v := range p.Values {
			data = append(data, opts.HeatMapData{Name: fmt.Sprintf("Problem %s, expression %d: %+.3f", p.ID, i+1, v), Value: []any{k, i, v}})
		}
	}
	low, high := h.ends()
	colours := []string{css(shade(-1, 1)), css(shade(-0.5, 1)), css(shade(0, 1)), css(shade(0.5, 1)), css(shade(1, 1))}
	chart := charts.NewHeatMap()
	chart.SetGlobalOptions(
		charts.WithYAxisOpts(rowAxis(h.labels())),
		charts.WithXAxisOpts(opts.XAxis{Type: "category", Data: ids, Name: "Problem", NameLocation: "middle", NameGap: 26}),
		charts.WithGridOpts(opts.Grid{Left: "12", Right: "20", Top: "44", Bottom: "28", ContainLabel: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithVisualMapOpts(opts.VisualMap{
			Type: "continuous", Min: float32(-h.largest), Max: float32(h.largest), Text: []string{high, low},
			Orient: "horizontal", Right: "14", Top: "0", InRange: &opts.VisualMapInRange{Color: colours},
		}),
	)
	return chart.AddSeries("value", data)
}

// DataRange implements plot.DataRanger.
func (h heatMap) DataRange() (left, right, bottom, top float64) {
	return -0.5, float64(len(h.Problems)) - 0.5, 0.5 - float64(len(h.Expressions)), 0.5
}

// Plot implements plot.Plotter.
func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	gap := min(0.25, (x(1)-x(0))/20)
	for k, problem := range h.Problems {
		for i, v := range problem.Values {
			column, row := float64(k), float64(-i)
			fill(c, onWhite(shade(v/h.largest, 1)), x(column-0.5)+gap, y(row-0.5)+0.25, x(column+0.5)-gap, y(row+0.5)-0.25)
		}
	}
}

func (h heatMap) still(width vg.Length) (vg.Length, func(draw.Canvas)) {
	small := textStyle(fontSize - 0.5)
	var widest vg.Length
	for _, problem := range h.Problems {
		widest = max(widest, small.Width(shorten(problem.ID, 8))+5)
	}
	var ticks plot.ConstantTicks
	for k, step := 0, int(math.Ceil(float64(widest)*float64(len(h.Problems))/float64(0.55*width))); k < len(h.Problems); k += step {
		ticks = append(ticks, plot.Tick{Value: float64(k), Label: shorten(h.Problems[k].ID, 8)})
	}
	p := newPlot()
	p.Add(h)
	p.X.Label.Text, p.X.Width, p.X.Tick.Marker, p.Y.Tick.Marker = "Problem", 0, ticks, rowTicks(h.labels(), width)
	const legendHeight = 15
	return vg.Length(32 + legendHeight + 12*len(h.Expressions)), func(c draw.Canvas) {
		p.Draw(draw.Crop(c, 2, -4, 2, -legendHeight))
		low, high := h.ends()
		drawLegend(c, vg.Point{X: c.Max.X - 4, Y: c.Max.Y - 11}, low, high, 1)
	}
}

// drawLegend draws a colour ramp between two labels, ending at a point.
func drawLegend(c draw.Canvas, end vg.Point, low, high string, strongest float64) {
	const steps, step = 5, 4.5
	style := textStyle(fontSize - 1)
	x := end.X - style.Width(high)
	c.FillText(style, vg.Point{X: x, Y: end.Y}, high)
	x -= 3
	for i := steps; i >= -steps; i-- {
		fill(c, onWhite(shade(float64(i)/steps, strongest)), x-step, end.Y+0.5, x, end.Y+7)
		x -= step
	}
	c.FillText(style, vg.Point{X: x - 3 - style.Width(low), Y: end.Y}, low)
}
