package live

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

func barChart(b view.Bars) *charts.Bar {
	chart, top := charts.NewBar(), "8"
	if b.Legend() != nil {
		top = "30"
	}
	chart.SetGlobalOptions(rowAxis(b.Labels()), charts.WithXAxisOpts(valueAxis(b)), rowMargins(top), showLegend(false))
	if len(b.Bars) > view.ManyRows {
		top := valueAxis(b)
		top.Name, top.Position = "", "top"
		chart.ExtendXAxis(top)
	}

	var data []opts.BarData
	var intervals []opts.MarkLineNameCoordItem
	for row, bar := range b.Bars {
		style := &opts.ItemStyle{Color: view.CSS(bar.Colour)}
		data = append(data, opts.BarData{Name: bar.Tip, Value: bar.Value, ItemStyle: style})
		if bar.HasInterval() {
			intervals = append(intervals, interval(bar.Tip, []any{bar.Low, row}, []any{bar.High, row}))
		}
	}
	chart.AddSeries("", data, charts.WithMarkLineNameCoordItemOpts(intervals...), intervalStyle(4, ""))
	if b.Expected != "" {
		shade := opts.MarkAreaStyle{ItemStyle: &opts.ItemStyle{Color: view.CSS(view.ExpectedShade)}}
		side := []opts.MarkAreaData{{XAxis: 0, MarkAreaStyle: shade}, {XAxis: b.Range().Max}}
		chart.SetSeriesOptions(charts.WithMarkAreaData(side))
	}
	addLegend(chart, b.Legend())
	return chart
}

// addLegend names the colours. ECharts lists only series, so each gets an empty one, of a type that takes no room.
func addLegend(chart *charts.Bar, legend []view.Bar) {
	if legend == nil {
		return
	}
	for _, bar := range legend {
		chart.MultiSeries = append(chart.MultiSeries, charts.SingleSeries{
			Type: "scatter", Name: view.Label(bar.Meaning), Data: []any{},
			ItemStyle: &opts.ItemStyle{Color: view.CSS(bar.Colour)},
		})
	}
	chart.SetGlobalOptions(charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Icon: "rect"}))
}

func valueAxis(b view.Bars) opts.XAxis {
	r := b.Range()
	return opts.XAxis{
		Type:         "value",
		Name:         b.Axis,
		NameLocation: "middle",
		NameGap:      nameGap,
		Min:          r.Min,
		Max:          r.Max,
		// Other ends may fall between ticks, and crowd them.
		AxisLabel: &opts.AxisLabel{
			ShowMinLabel: opts.Bool(r.Min == 0),
			ShowMaxLabel: opts.Bool(r.Max == 0 || r.Max == 100),
		},
	}
}
