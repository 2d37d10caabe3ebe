// Package live draws a view's charts as ECharts options, and holds the script that shows them in a browser.
package live

import (
	_ "embed"
	"encoding/base64"
	"fmt"

	"github.com/go-echarts/go-echarts/v2/components"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

//go:embed charts.js
var script string

//go:embed layout.js
var layout string

// Script returns the code that makes a page's charts live, given ECharts as gzip.
func Script(packedECharts []byte) string {
	return fmt.Sprintf("%s\n%s\nsalamanderStart(%q);\n", layout, script, base64.StdEncoding.EncodeToString(packedECharts))
}

// Chart returns the live chart of some data. It is nil for marked text, which is plain HTML.
func Chart(data view.Data) components.Charter {
	switch data := data.(type) {
	case view.Bars:
		return barChart(data)
	case view.XY:
		return xyChart(data)
	case view.Radar:
		return radarChart(data)
	case view.HeatMap:
		return heatMap(data)
	}
	return nil
}

// Spec returns what the script needs to draw a chart in the element with an id, or nil if there is no chart.
// The chart came from [Chart] with the same data, and may have been restyled since.
//
// It stands in for go-echarts' own renderer, which would run user text such as </script> or __f__ as code.
func Spec(id string, chart components.Charter, data view.Data) map[string]any {
	options, ok := chart.(interface{ JSON() map[string]any })
	if !ok {
		return nil
	}
	chart.Validate()
	var replies *view.Replies
	if h, ok := data.(view.HeatMap); ok {
		replies = h.Replies
	}
	var parts []int
	if b, ok := data.(view.Bars); ok {
		for _, bar := range b.Bars {
			parts = append(parts, bar.Part)
		}
	}
	return map[string]any{"id": id, "height": height(data), "option": options.JSON(), "cells": replies, "parts": parts}
}

// height is in pixels. The script adds that of the rows, which depends on the width.
func height(data view.Data) int {
	switch data := data.(type) {
	case view.Bars:
		if data.Legend() != nil {
			return 92
		}
		return 70
	case view.HeatMap:
		return 115
	case view.Radar:
		return 360
	}
	return 330
}
