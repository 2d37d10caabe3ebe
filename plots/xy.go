package plots

import (
	"fmt"
	"image/color"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A point has an interval of y, unless its ends are equal or NaN.
type point struct {
	x, y, low, high float64
	tip             string
}

func (p point) hasInterval() bool { return p.low < p.high }

type stroke int

const (
	dots stroke = iota
	joined
	dashed // a reference, without dots
	dotted
)

// A series without a name is left out of the legend.
type series struct {
	name   string
	colour color.NRGBA
	stroke stroke
	points []point
}

// An xyChart is scatter plots and curves.
type xyChart struct {
	x, y       string
	categories []string // if any, x counts them from 0
	logX       bool
	whole      bool // x takes whole numbers only
	series     []series
}

func (c xyChart) chart(name, caption string) *Chart {
	return &Chart{Name: name, Caption: caption, ECharts: c.live(), pixels: 330, still: c.still}
}

// DataRange implements plot.DataRanger.
func (c xyChart) DataRange() (left, right, bottom, top float64) {
	left, right, bottom, top = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, s := range c.series {
		for _, p := range s.points {
			if left, right, bottom, top = min(left, p.x), max(right, p.x), min(bottom, p.y), max(top, p.y); p.hasInterval() {
				bottom, top = min(bottom, p.low), max(top, p.high)
			}
		}
	}
	bottom, top = roundRange(bottom, top)
	switch {
	case c.categories != nil:
		return -0.5, float64(len(c.categories)) - 0.5, bottom, top
	case c.logX:
		return left / 1.3, right * 1.3, bottom, top
	case c.whole:
		return left - 0.5, right + 0.5, bottom, top
	}
	left, right = roundRange(left-(right-left)/50, right+(right-left)/50)
	return left, right, bottom, top
}

// roundRange widens a range to round numbers.
func roundRange(low, high float64) (float64, float64) {
	if !(high-low > 1e-9) {
		low, high = low-1, high+1
	}
	step := roundUp((high - low) / 8)
	return math.Floor(low/step+1e-9) * step, math.Ceil(high/step-1e-9) * step
}

var glyphs = []struct {
	live  string
	still draw.GlyphDrawer
}{{"circle", draw.CircleGlyph{}}, {"rect", draw.BoxGlyph{}}, {"triangle", draw.PyramidGlyph{}}}

func (s series) line() draw.LineStyle {
	return draw.LineStyle{Color: s.colour, Width: 0.9, Dashes: map[stroke][]vg.Length{dashed: {3.5, 2}, dotted: {1, 1.5}}[s.stroke]}
}

func (s series) liveLine() opts.LineStyle {
	style := opts.LineStyle{Color: css(s.colour), Width: 2, Type: map[stroke]string{dashed: "dashed", dotted: "dotted"}[s.stroke]}
	if s.stroke == dots {
		style.Opacity = opts.Float(0)
	}
	return style
}

func (s series) glyph(index int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.colour, Radius: 2, Shape: glyphs[index%len(glyphs)].still}
}

// Plot implements plot.Plotter.
func (c xyChart) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		canvas.StrokeLine2(draw.LineStyle{Color: onWhite(shade(0, 1)), Width: 0.5}, canvas.Min.X, y(tick.Value), canvas.Max.X, y(tick.Value))
	}
	for i, s := range c.series {
		var dodge vg.Length // keeps the intervals of curves apart
		if s.stroke == joined && (c.categories != nil || c.whole) {
			dodge = vg.Length(3*i - 2)
		}
		var path []vg.Point
		for _, point := range s.points {
			at := vg.Point{X: x(point.x) + dodge, Y: y(point.y)}
			if path = append(path, at); point.hasInterval() {
				canvas.StrokeLine2(draw.LineStyle{Color: onWhite(faint(s.colour)), Width: 0.7}, at.X, y(point.low), at.X, y(point.high))
			}
		}
		if s.stroke != dots && len(path) > 1 {
			canvas.StrokeLines(s.line(), path)
		}
		for _, at := range path {
			if s.stroke < dashed {
				canvas.DrawGlyphNoClip(s.glyph(i), at)
			}
		}
	}
}

func faint(c color.NRGBA) color.NRGBA {
	c.A = 120
	return c
}

func (c xyChart) still(width vg.Length) (vg.Length, func(draw.Canvas)) {
	p := newPlot()
	p.Add(c)
	p.X.Label.Text, p.Y.Label.Text, p.Y.Tick.Marker = c.x, c.y, roundTicks(6)
	var ticks plot.ConstantTicks
	switch left, right, _, _ := c.DataRange(); {
	case c.categories != nil:
		for i, name := range c.categories {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
		p.X.Tick.Marker = ticks
	case c.logX:
		for v := 1.0; v < right; v *= 10 {
			ticks = append(ticks, plot.Tick{Value: v, Label: fmt.Sprint(v)})
		}
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ticks
	case c.whole:
		p.X.Tick.Marker = roundTicks(min(right-left, float64(2.5*width/vg.Inch)))
	default:
		p.X.Tick.Marker = roundTicks(1.7 * width / vg.Inch)
	}
	above, legend := seriesLegend(c.series, width)
	return above + min(0.62*width, 165), func(canvas draw.Canvas) {
		p.Draw(draw.Crop(canvas, 2, -8, 2, -above-2))
		legend(canvas)
	}
}

// seriesLegend lays the series' names out in rows at the top of a still.
func seriesLegend(all []series, width vg.Length) (height vg.Length, paint func(draw.Canvas)) {
	const sample, leading = 14, 10
	style, places := textStyle(fontSize-0.5), map[int]vg.Point{}
	x := width
	for i, s := range all {
		if s.name == "" {
			continue
		}
		w := sample + 10 + style.Width(shorten(s.name, 48))
		if x+w > width {
			x, height = 6, height+leading
		}
		places[i], x = vg.Point{X: x, Y: -height}, x+w
	}
	return height + 2, func(c draw.Canvas) {
		for i, s := range all {
			at, ok := places[i]
			if !ok {
				continue
			}
			if at.Y += c.Max.Y; s.stroke != dots {
				c.StrokeLine2(s.line(), at.X, at.Y+3.5, at.X+sample, at.Y+3.5)
			}
			if s.stroke < dashed {
				c.DrawGlyphNoClip(s.glyph(i), vg.Point{X: at.X + sample/2, Y: at.Y + 3.5})
			}
			c.FillText(style, vg.Point{X: at.X + sample + 3, Y: at.Y}, shorten(s.name, 48))
		}
	}
}

func (c xyChart) live() *charts.Line {
	left, right, bottom, top := c.DataRange()
	inner := &opts.AxisLabel{ShowMinLabel: opts.Bool(false), ShowMaxLabel: opts.Bool(false)}
	x := opts.XAxis{Type: "value", Name: c.x, NameLocation: "middle", NameGap: 26, Min: left, Max: right, AxisLabel: inner, AxisLine: &opts.AxisLine{OnZero: opts.Bool(false)}}
	if c.categories != nil {
		x = opts.XAxis{Type: "category", Data: c.categories, AxisLabel: &opts.AxisLabel{Interval: "0"}}
	} else if c.logX {
		x.Type, x.Min, x.Max, x.AxisLabel = "log", nil, nil, nil
	} else if c.whole {
		x.MinInterval = 1
	}
	chart := charts.NewLine()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(x),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Name: c.y, NameLocation: "middle", NameGap: 42, Min: tidy(bottom), Max: tidy(top), AxisLine: &opts.AxisLine{Show: opts.Bool(false)}}),
		charts.WithGridOpts(opts.Grid{Left: "64", Right: "20", Top: "36", Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Type: "scroll"}),
	)
	if c.categories != nil {
		chart.SetXAxis(c.categories)
	}
	for i, s := range c.series {
		var data []opts.LineData
		var intervals []opts.MarkLineNameCoordItem
		for _, p := range s.points {
			if data = append(data, opts.LineData{Name: p.tip, Value: []any{p.x, p.y}}); p.hasInterval() {
				intervals = append(intervals, opts.MarkLineNameCoordItem{Name: p.tip, Coordinate0: []any{p.x, p.low}, Coordinate1: []any{p.x, p.high}})
			}
		}
		symbol := glyphs[i%len(glyphs)].live
		if s.stroke >= dashed {
			symbol = "none"
		}
		chart.AddSeries(shorten(s.name, 60), data, charts.WithLineChartOpts(opts.LineChart{Symbol: symbol, SymbolSize: 8, ShowSymbol: opts.Bool(true)}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: css(s.colour)}), charts.WithLineStyleOpts(s.liveLine()),
			charts.WithMarkLineNameCoordItemOpts(intervals...), charts.WithMarkLineStyleOpts(opts.MarkLineStyle{
				Symbol: []string{"circle", "circle"}, SymbolSize: 3, Label: &opts.Label{Show: opts.Bool(false)}, LineStyle: &opts.LineStyle{Type: "solid", Width: 1.5, Color: css(faint(s.colour))},
			}))
	}
	return chart
}

// tidy drops the rounding error that an axis would print.
func tidy(v float64) float64 { return math.Round(v*1e9) / 1e9 }
