package describe

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// metricNames are in the order of result.DemoMetrics.Values, and of the paper's tables.
var metricNames = []string{"CoSP-0", "CoSP-1", "SSV", "NoE"}

var demoMetricsHeader = slices.Concat(metricNames, []string{"accuracy", "low", "high"})

func demoMetricsCells(d result.DemoMetrics) []any {
	accuracy := withInterval(share, d.Accuracy, d.AccuracyInterval)
	return row(count(d.CoSP0), count(d.CoSP1), change(d.SSV), d.NoE, accuracy)
}
