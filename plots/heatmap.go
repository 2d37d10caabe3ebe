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

// A heatMap colours a grid of values, from −largest to largest. A NaN is left blank.
type heatMap struct {
	rows, columns []string
	cells         [][]heatCell // by row
	axis          string       // names the columns
	largest       float64
	low, high     string // the legend's ends
	numbered      bool   // each cell shows its value
}

type heatCell struct {
	value float64
	tip   string
}

func valuesHeatMap(a *salamander.Attribution) *Chart {
	h := heatMap{axis: "Problem", cells: make([][]heatCell, len(a.Expressions))}
	for i, e := range a.Expressions {
		h.rows = append(h.rows, expressionLabel(i, e.Text))
	}
	for _, p := range a.Problems {
		h.columns = append(h.columns, p.ID)
		for i, v := range p.Values {
			h.largest, h.cells[i] = max(h.largest, math.Abs(v)), append(h.cells[i], heatCell{v, fmt.Sprintf("Problem %s, %s %d: %+.3f", p.ID, a.Demo.Noun(), i+1, v)})
		}
	}
	h.largest = cmp.Or(h.largest, 1)
	h.low, h.high = valueEnds(h.largest)
	c := h.chart("heatmap", "Each "+a.Demo.Noun()+"'s value on each problem.")
	c.cells = newCellDetails(a)
	return c
}

func valueEnds(largest float64) (low, high string) {
	return minus(fmt.Sprintf("%+.2g hurts", -largest)), fmt.Sprintf("%+.2g helps", largest)
}

func (h heatMap) chart(name, caption string) *Chart {
	return &Chart{Name: name, Caption: caption, ECharts: h.live(), pixels: 115 + 26*len(h.rows), still: h.still}
}

// strongest leaves numbers readable.
func (h heatMap) strongest() float64 {
	if h.numbered {
		return textShade
	}
	return 1
}

func (h heatMap) live() *charts.HeatMap {
	var columns, colours []string
	var data []opts.HeatMapData
	for k, name := range h.columns {
		columns = append(columns, shorten(name, 12))
		for i, row := range h.cells {
			if v := row[k].value; h.numbered && !math.IsNaN(v) {
				data = append(data, opts.HeatMapData{Name: row[k].tip, Value: []any{k, i, math.Round(100*v) / 100}})
			} else if !math.IsNaN(v) {
				data = append(data, opts.HeatMapData{Name: row[k].tip, Value: []any{k, i, v}})
			}
		}
	}
	for share := -1.0; share <= 1; share += 0.5 {
		colours = append(colours, css(shade(share, h.strongest())))
	}
	chart := charts.NewHeatMap()
	chart.SetGlobalOptions(
		charts.WithYAxisOpts(rowAxis(h.rows)),
		charts.WithXAxisOpts(opts.XAxis{Type: "category", Data: columns, Name: h.axis, NameLocation: "middle", NameGap: 26}),
		charts.WithGridOpts(opts.Grid{Left: "12", Right: "20", Top: "44", Bottom: "28", ContainLabel: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithVisualMapOpts(opts.VisualMap{
			Type: "continuous", Min: float32(-h.largest), Max: float32(h.largest), Text: []string{h.high, h.low},
			Orient: "horizontal", Right: "14", Top: "0", InRange: &opts.VisualMapInRange{Color: colours},
		}),
	)
	return chart.AddSeries("value", data, charts.WithLabelOpts(opts.Label{Show: opts.Bool(h.numbered)}))
}

// DataRange implements plot.DataRanger.
func (h heatMap) DataRange() (left, right, bottom, top float64) {
	return -0.5, float64(len(h.columns)) - 0.5, 0.5 - float64(len(h.rows)), 0.5
}

// Plot implements plot.Plotter.
func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	gap, centred := min(0.25, (x(1)-x(0))/20), textStyle(fontSize-1)
	centred.XAlign, centred.YAlign = draw.XCenter, draw.YCenter
	for i, cells := range h.cells {
		for k, cell := range cells {
			if math.IsNaN(cell.value) {
				continue
			}
			column, row := float64(k), float64(-i)
			fill(c, onWhite(shade(cell.value/h.largest, h.strongest())), x(column-0.5)+gap, y(row-0.5)+0.25, x(column+0.5)-gap, y(row+0.5)-0.25)
			if h.numbered {
				c.FillText(centred, vg.Point{X: x(column), Y: y(row)}, minus(fmt.Sprintf("%.2f", cell.value)))
			}
		}
	}
}

func (h heatMap) still(width vg.Length) (vg.Length, func(draw.Canvas)) {
	small := textStyle(fontSize - 0.5)
	var widest vg.Length
	for _, name := range h.columns {
		widest = max(widest, small.Width(shorten(name, 8))+5)
	}
	var ticks plot.ConstantTicks
	for k, step := 0, int(math.Ceil(float64(widest)*float64(len(h.columns))/float64(0.55*width))); k < len(h.columns); k += step {
		ticks = append(ticks, plot.Tick{Value: float64(k), Label: shorten(h.columns[k], 8)})
	}
	p := newPlot()
	p.Add(h)
	p.X.Label.Text, p.X.Width, p.X.Tick.Marker, p.Y.Tick.Marker = h.axis, 0, ticks, rowTicks(h.rows, width)
	if h.axis == "" {
		p.X.Tick.Length = 0
	}
	const legendHeight = 15
	return vg.Length(32 + legendHeight + 12*len(h.rows)), func(c draw.Canvas) {
		p.Draw(draw.Crop(c, 2, -4, 2, -legendHeight))
		drawLegend(c, vg.Point{X: c.Max.X - 4, Y: c.Max.Y - 11}, h.low, h.high, h.strongest())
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
