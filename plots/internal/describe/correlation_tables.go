package describe

import (
	"fmt"
	"math"
	"path"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Longer tables are left to `report --table`.
const shownRows = 36

// explainedCell says why a coefficient is undefined, if it is.
func explainedCell(c result.Coefficient) view.Estimate {
	return view.Estimate{Value: float64(c.Value), Low: float64(c.Low), High: float64(c.High), Text: c.String()}
}

// coefficientCell leaves that out, to keep a table narrow.
func coefficientCell(c result.Coefficient) view.Estimate {
	cell := explainedCell(c)
	if c.Undefined != "" {
		cell.Text = view.Undefined
	}
	return cell
}

func withoutInterval(value float64, text string) view.Estimate {
	return view.Estimate{Value: value, Low: math.NaN(), High: math.NaN(), Text: text}
}

func averageCells(a result.Average) []any {
	var cells []any
	for _, m := range a.Metrics {
		cells = append(cells, coefficientCell(m.Pearson))
	}
	return cells
}

func measuredCells(cell result.GridCell) []any {
	var cells []any
	for _, m := range cell.Metrics {
		cells = append(cells, coefficientCell(m.Pearson))
	}
	return cells
}

func publishedCells(correlations []float64) []any {
	var cells []any
	for _, r := range correlations {
		cells = append(cells, withoutInterval(r, fmt.Sprintf("%+.2f", r)))
	}
	return cells
}

// table1 follows the paper's, with its rows under ours.
func table1(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name:   "table1",
		Title:  "Table 1. Pearson's correlation with accuracy, with 95% intervals.",
		Header: append([]string{"shots", "data", "model"}, metricNames...),
	}
	paper := published(c.Published)
	for _, group := range c.ByData {
		shots := shotsLabel(group.Shots)
		for _, cell := range c.Cells {
			if cell.Data.Name == group.Data && cell.Shots == group.Shots {
				t.Add(row(shots, group.Data, path.Base(cell.Model), measuredCells(cell))...)
			}
		}
		for _, p := range paper.onData(group.Data, group.Shots) {
			t.Add(row(shots, group.Data, "paper: "+p.Model, publishedCells(p.Metrics[:]))...)
		}
	}
	if len(c.ByData) == 1 {
		return t // its rows are its averages
	}
	for _, a := range c.ByModel {
		t.Add(row("all", "average", path.Base(a.Model), averageCells(a))...)
	}
	for _, model := range paper.models() {
		t.Add(row("all", "average", "paper: "+model, publishedCells(paper.ofModel(model).means()))...)
	}
	return t
}

func table2(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name:   "table2",
		Title:  "Table 2. The mean over models. The paper's rows are computed from its Table 1.",
		Header: append([]string{"shots", "data", "source"}, metricNames...),
	}
	for _, a := range c.ByData {
		t.Add(row(shotsLabel(a.Shots), a.Data, "measured", averageCells(a))...)
		if means := published(c.Published).onData(a.Data, a.Shots).means(); means != nil {
			t.Add(row(shotsLabel(a.Shots), a.Data, "paper", publishedCells(means))...)
		}
	}
	return t
}

func overallTable(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name:   "overall",
		Title:  "The mean over all cells.",
		Header: []string{"metric", "cells", "Pearson", "with NoE fixed", "CoSP-0's lead"},
	}
	for i, m := range c.Overall.Metrics {
		lead := explainedCell(m.Lead)
		if i == 0 { // CoSP-0 itself
			lead = withoutInterval(math.NaN(), "")
		}
		t.Add(metricNames[i], m.Cells, explainedCell(m.Pearson), explainedCell(m.Partial), lead)
	}
	return t
}

func coefficientsTable(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name:   "correlations",
		Title:  "Every correlation.",
		Header: []string{"model", "data", "shots", "demos", "metric", "kind", "value", "low", "high", "undefined"},
	}
	twoDecimals := func(v float64) view.Number { return number(v, "%+.2f") }
	for _, cell := range c.Cells {
		place := row(path.Base(cell.Model), cell.Data.Name, cell.Shots, len(cell.Demos))
		for i, m := range cell.Metrics {
			add := func(kind string, r result.Coefficient) {
				t.Add(row(place, metricNames[i], kind, withInterval(twoDecimals, r.Value, r.Interval), r.Undefined)...)
			}
			add("Pearson", m.Pearson)
			add("Spearman", m.Spearman)
			add("NoE fixed", m.Partial)
		}
	}
	t.Hidden = len(t.Rows) > shownRows
	return t
}

func demosTable(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name:   "demos",
		Title:  "Each demo's metrics and accuracy.",
		Header: append([]string{"model", "data", "demo"}, demoMetricsHeader...),
	}
	for _, cell := range c.Cells {
		for _, d := range cell.Demos {
			t.Add(row(path.Base(cell.Model), cell.Data.Name, d.Name, demoMetricsCells(d))...)
		}
	}
	t.Hidden = len(t.Rows) > shownRows
	return t
}
