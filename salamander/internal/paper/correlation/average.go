package correlation

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Cell is the demos of one model, data set and shot count.
type Cell struct {
	Suite string // is equal for cells that share their demos
	Demos []result.DemoMetrics
}

// Average returns the metric's means over at least one cell.
func (m *Metric) Average(cells []Cell) result.MetricAverage {
	a := result.MetricAverage{Metric: m.Key}
	a.Pearson, a.Cells = meanCorrelation(cells, m.Pearson)
	a.Partial, _ = meanCorrelation(cells, m.Partial)
	if m != CoSP0 {
		a.Lead = mean(cells, m.lead, 2)
	}
	return a
}

type coefficientOf func([]result.DemoMetrics) result.Coefficient

func (f coefficientOf) definedIn(cells []Cell) []Cell {
	return lists.Filter(cells, func(c Cell) bool { return f(c.Demos).Undefined == "" })
}

// meanCorrelation keeps a correlation's own interval where it is the only one.
func meanCorrelation(cells []Cell, f coefficientOf) (c result.Coefficient, used int) {
	defined := f.definedIn(cells)
	if len(defined) == 1 {
		return f(defined[0].Demos), 1
	}
	return mean(cells, f, 1), len(defined)
}

// mean averages a coefficient that lies within ±limit. Cells share demos, so the interval is a jackknife over those.
func mean(cells []Cell, f coefficientOf, limit float64) result.Coefficient {
	defined := f.definedIn(cells)
	if len(defined) == 0 {
		return f(cells[len(cells)-1].Demos) // it gives a reason
	}
	e := stats.Average(lists.Map(defined, f.withoutEach)).Clip(-limit, limit)
	const enoughDemos = 7 // with fewer, the jackknife would claim more than they show
	if slices.ContainsFunc(defined, func(c Cell) bool { return len(c.Demos) < enoughDemos }) {
		e.Low, e.High = result.Float(-limit), result.Float(limit)
	}
	return result.Coefficient{Estimate: e}
}

// withoutEach returns a cell's coefficient, and what that would be without each of its demos.
func (f coefficientOf) withoutEach(cell Cell) stats.Statistic {
	s := stats.Statistic{Population: cell.Suite, Value: float64(f(cell.Demos).Value), Without: map[string]float64{}}
	for i, d := range cell.Demos {
		rest := f(slices.Delete(slices.Clone(cell.Demos), i, i+1))
		if rest.Undefined != "" { // that demo makes all of it
			rest.Value = 0
		}
		s.Without[d.Name] = float64(rest.Value)
	}
	return s
}
