// Package correlation measures how well the paper's metrics follow accuracy over a set of demos.
package correlation

import (
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Demo is one demo's metrics, and its accuracy.
type Demo struct {
	Name        string
	CoSP0       stats.Estimate // with the range that the undecided expressions allow
	CoSP1       float64
	PooledCoSP0 float64
	SSV         float64
	NoE         int
	Accuracy    stats.Estimate
}

// A Metric is a figure of a demo that might predict its accuracy.
type Metric struct {
	Key, Name string
	of        func(Demo) float64
}

// CoSP0 is the paper's own metric, and NoE the one that a partial correlation holds fixed.
var (
	CoSP0 = &Metric{"cosp0", "CoSP-0", func(d Demo) float64 { return d.CoSP0.Value }}
	NoE   = &Metric{"noe", "NoE", func(d Demo) float64 { return float64(d.NoE) }}
)

// Metrics are in the order of the paper's tables.
var Metrics = []*Metric{
	CoSP0,
	{"cosp1", "CoSP-1", func(d Demo) float64 { return d.CoSP1 }},
	{"ssv", "SSV", func(d Demo) float64 { return d.SSV }},
	NoE,
}

// A Coefficient is a correlation, or a mean or difference of them.
type Coefficient struct {
	stats.Estimate
	Undefined string // the reason, if it is
}

func accuracies(demos []Demo) []float64 {
	return lists.Map(demos, func(d Demo) float64 { return d.Accuracy.Value })
}

// Pearson is the metric's linear correlation with accuracy.
func (m *Metric) Pearson(demos []Demo) Coefficient {
	return m.explain(stats.Pearson(lists.Map(demos, m.of), accuracies(demos)))
}

// Spearman is its rank correlation with accuracy.
func (m *Metric) Spearman(demos []Demo) Coefficient {
	return m.explain(stats.Spearman(lists.Map(demos, m.of), accuracies(demos)))
}

// Partial is Pearson's with NoE held fixed, which shows what a metric knows beyond a demo's length.
func (m *Metric) Partial(demos []Demo) Coefficient {
	return m.explain(stats.Partial(lists.Map(demos, m.of), accuracies(demos), lists.Map(demos, NoE.of)))
}

// lead is CoSP-0's Pearson less this metric's. Its interval means nothing.
func (m *Metric) lead(demos []Demo) Coefficient {
	ours := CoSP0.Pearson(demos)
	if ours.Undefined != "" {
		return ours
	}
	theirs := m.Pearson(demos)
	theirs.Value = ours.Value - theirs.Value
	return theirs
}

func (m *Metric) explain(e stats.Estimate, err error) Coefficient {
	c := Coefficient{Estimate: e}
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
		c.Undefined = "accuracy is fixed by NoE"
	}
	return c
}
