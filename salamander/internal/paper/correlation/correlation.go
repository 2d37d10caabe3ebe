// Package correlation measures how well the paper's metrics follow accuracy over a set of demos.
package correlation

import (
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Metric is a figure of a demo that might predict its accuracy.
type Metric struct {
	Key, Name string
	of        func(result.DemoMetrics) float64
}

// CoSP0 is the paper's own metric, and NoE the one that a partial correlation holds fixed.
var (
	CoSP0 = &Metric{"cosp0", "CoSP-0", func(d result.DemoMetrics) float64 { return d.CoSP0 }}
	NoE   = &Metric{"noe", "NoE", func(d result.DemoMetrics) float64 { return float64(d.NoE) }}
)

// Metrics are in the order of the paper's tables.
var Metrics = []*Metric{
	CoSP0,
	{"cosp1", "CoSP-1", func(d result.DemoMetrics) float64 { return d.CoSP1 }},
	{"ssv", "SSV", func(d result.DemoMetrics) float64 { return d.SSV }},
	NoE,
}

func accuracies(demos []result.DemoMetrics) []float64 {
	return lists.Map(demos, func(d result.DemoMetrics) float64 { return d.Accuracy })
}

// Pearson is the metric's linear correlation with accuracy.
func (m *Metric) Pearson(demos []result.DemoMetrics) result.Coefficient {
	return m.explain(stats.Pearson(lists.Map(demos, m.of), accuracies(demos)))
}

// Spearman is its rank correlation with accuracy.
func (m *Metric) Spearman(demos []result.DemoMetrics) result.Coefficient {
	return m.explain(stats.Spearman(lists.Map(demos, m.of), accuracies(demos)))
}

// Partial is Pearson's with NoE held fixed, which shows what a metric knows beyond a demo's length.
func (m *Metric) Partial(demos []result.DemoMetrics) result.Coefficient {
	return m.explain(stats.Partial(lists.Map(demos, m.of), accuracies(demos), lists.Map(demos, NoE.of)))
}

// Correlate returns all three.
func (m *Metric) Correlate(demos []result.DemoMetrics) result.MetricCorrelation {
	return result.MetricCorrelation{
		Metric: m.Key, Pearson: m.Pearson(demos), Spearman: m.Spearman(demos), Partial: m.Partial(demos),
	}
}

// lead is CoSP-0's Pearson less this metric's. Its interval means nothing.
func (m *Metric) lead(demos []result.DemoMetrics) result.Coefficient {
	ours := CoSP0.Pearson(demos)
	if ours.Undefined != "" {
		return ours
	}
	theirs := m.Pearson(demos)
	theirs.Value = ours.Value - theirs.Value
	return theirs
}

func (m *Metric) explain(e result.Estimate, err error) result.Coefficient {
	c := result.Coefficient{Estimate: e}
	switch {
	case errors.Is(err, stats.ErrFew):
		c.Undefined = "too few demos"
	case errors.Is(err, stats.ErrConstantX):
		c.Undefined = m.Name + " is constant"
	case errors.Is(err, stats.ErrConstantY):
		c.Undefined = "accuracy is constant"
	case errors.Is(err, stats.ErrFixedX) && m == NoE:
		c.Undefined = "it is what is held fixed"
	case errors.Is(err, stats.ErrFixedX):
		c.Undefined = m.Name + " is fixed by NoE"
	case errors.Is(err, stats.ErrFixedY):
		c.Undefined = result.FixedByNoE
	}
	return c
}
