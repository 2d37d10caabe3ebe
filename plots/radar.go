package plots

import (
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A radar puts each category of a chart on a spoke. The spokes start at 0, so that small gaps look small.
type radar xyChart

const rings = 4

func (r radar) chart(name, caption string) *Chart {
	caption += fmt.Sprintf(" The rings are %g points apart, from 0.", r.top()/rings)
	return &Chart{Name: name, Caption: caption, ECharts: r.live(), pixels: 360, still: r.still}
}

func (r radar) top() float64 {
	top := 1.0
	for _, s := range r.series {
		for _, p := range s.points {
			top = max(top, p.y)
		}
	}
	return 5 * rings * math.Ceil(top/5/rings)
}

func (r radar) live() *charts.Radar {
	var spokes []*opts.Indicator
	for _, name := range r.categories {
		spokes = append(spokes, &opts.Indicator{Name: name, Max: float32(r.top())})
	}
	chart := charts.NewRadar()
	chart.SetGlobalOptions(charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true)}), charts.WithRadarComponentOpts(opts.RadarComponent{
		Indicator: spokes, SplitNumber: rings, Center: []string{"50%", "55%"}, SplitArea: &opts.SplitArea{Show: opts.Bool(false)},
	}))
	for _, s := range r.series {
		var values []float64
		tip := s.name + ":"
		for i, p := range s.points {
			values, tip = append(values, p.y), fmt.Sprintf("%s %s %.1f%%;", tip, r.categories[i], p.y)
		}
		chart.AddSeries(s.name, []opts.RadarData{{Name: tip, Value: values}},
			charts.WithItemStyleOpts(opts.ItemStyle{Color: css(s.colour)}), charts.WithLineStyleOpts(s.liveLine()))
	}
	return chart
}

func (r radar) still(width vg.Length) (vg.Length, func(draw.Canvas)) {
	above, legend := seriesLegend(r.series, width)
	radius := min(width/2-50, 70)
	return above + 2*radius + 30, func(c draw.Canvas) {
		centre := vg.Point{X: width / 2, Y: radius + 14}
		at := func(spoke int, share float64) vg.Point {
			sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / float64(len(r.categories)))
			return centre.Add(vg.Point{X: vg.Length(-sin), Y: vg.Length(cos)}.Scale(radius * vg.Length(share)))
		}
		outline := func(share func(spoke int) float64) (path []vg.Point) {
			for spoke := range r.categories {
				path = append(path, at(spoke, share(spoke)))
			}
			return append(path, path[0])
		}
		web := draw.LineStyle{Color: onWhite(faint(grey)), Width: 0.4}
		for ring := 1.0; ring <= rings; ring++ {
			c.StrokeLines(web, outline(func(int) float64 { return ring / rings }))
			c.FillText(textStyle(fontSize-2), at(0, ring/rings).Add(vg.Point{X: 2, Y: -4}), fmt.Sprint(r.top()*ring/rings))
		}
		for spoke, name := range r.categories {
			style, end := textStyle(fontSize-0.5), at(spoke, 1)
			style.XAlign, style.YAlign = text.XAlignment(((end.X-centre.X)/radius-1)/2), text.YAlignment(((end.Y-centre.Y)/radius-1)/2)
			c.StrokeLines(web, []vg.Point{centre, end})
			c.FillText(style, at(spoke, 1.06), name)
		}
		for i, s := range r.series {
			path := outline(func(spoke int) float64 { return s.points[spoke].y / r.top() })
			c.StrokeLines(s.line(), path)
			for _, corner := range path {
				if s.stroke < dashed {
					c.DrawGlyphNoClip(s.glyph(i), corner)
				}
			}
		}
		legend(c)
	}
}
