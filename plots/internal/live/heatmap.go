package live

import (
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

func heatMap(h view.HeatMap) *charts.HeatMap {
	chart := charts.NewHeatMap()
	chart.SetGlobalOptions(rowAxis(h.Rows), columnAxis(h), rowMargins("44"), showLegend(false), colourKey(h))

	var data []opts.HeatMapData
	for column := range h.Columns {
		for row, cells := range h.Cells {
			value := cells[column].Value
			if math.IsNaN(value) {
				continue
			}
			if h.Numbered { // ECharts prints every digit
				value = math.Round(100*value) / 100
			}
			cell := []any{column, row, value, cells[column].Strength()}
			data = append(data, opts.HeatMapData{Name: cells[column].Tip, Value: cell})
		}
	}
	return chart.AddSeries("value", data, charts.WithLabelOpts(opts.Label{Show: opts.Bool(h.Numbered)}))
}

func columnAxis(h view.HeatMap) charts.GlobalOpts {
	var names []string
	for _, name := range h.Columns {
		names = append(names, view.Shorten(name, 12))
	}
	return charts.WithXAxisOpts(opts.XAxis{
		Type:         "category",
		Data:         names,
		Name:         h.Axis,
		NameLocation: "middle",
		NameGap:      nameGap,
	})
}

func colourKey(h view.HeatMap) charts.GlobalOpts {
	var colours []string
	for _, share := range []float64{-1, -0.5, 0, 0.5, 1} {
		colours = append(colours, view.CSS(view.Shade(share, h.Opacity())))
	}
	return charts.WithVisualMapOpts(opts.VisualMap{
		Type:      "continuous",
		Dimension: "3", // a cell's strength
		Min:       float32(-h.Largest),
		Max:       float32(h.Largest),
		Text:      []string{h.Key.High, h.Key.Low},
		Orient:    "horizontal",
		Right:     "14",
		Top:       "0",
		InRange:   &opts.VisualMapInRange{Color: colours},
	})
}
