package plots

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

var metricNames = []string{"CoSP-0", "CoSP-1", "SSV", "NoE"}

func suiteDocument(s *salamander.Suite) document {
	t := &Table{Name: "suite", header: []string{"demo", "shots", "parts", "NoE"}}
	for _, d := range s.Demos {
		t.add(d.Name, len(d.Parts), strings.ReplaceAll(strings.Trim(fmt.Sprint(d.Parts), "[]"), " ", "+"), len(d.Expressions))
	}
	return document{title: "Suite", finding: fmt.Sprintf("%d demos from %s, with seed %d. Any verb takes a demo's name.", len(s.Demos), s.Pool, s.Seed), tables: []*Table{t}}
}

func correlationDocument(c *salamander.Correlation) document {
	d := document{title: "Validity of the metrics", finding: c.Finding(), run: &c.Run, command: gridCommand(c)}
	d.charts = []*Chart{averagesChart(c), gridHeatMap(c)}
	for metric := range metricNames {
		d.charts = append(d.charts, scatterChart(c, metric))
	}
	d.tables = []*Table{table1(c), table2(c), overallTable(c), coefficientsTable(c), demosTable(c), gridRunTable(c)}
	return d
}

func shotsLabel(shots int) string {
	if shots == 0 {
		return "mixed"
	}
	return fmt.Sprint(shots, "-shot")
}

// cellLabel leaves out the model where there is only one.
func cellLabel(c *salamander.Correlation, cell salamander.GridCell) string {
	label := shotsLabel(cell.Shots) + " " + path.Base(cell.Data.Name)
	if len(c.Models) > 1 {
		label += ", " + path.Base(cell.Model)
	}
	return label
}

func short(c salamander.Coefficient) string {
	if c.Undefined != "" {
		return "undefined"
	}
	return c.String()
}

// published is the mean of the paper's cells that match, or nil if there are none.
func published(c *salamander.Correlation, match func(salamander.PublishedCell) bool) []float64 {
	cells := slices.DeleteFunc(slices.Clone(c.Published), func(p salamander.PublishedCell) bool { return !match(p) })
	if len(cells) == 0 {
		return nil
	}
	means := make([]float64, len(metricNames))
	for _, p := range cells {
		for i, r := range p.Metrics {
			means[i] += r / float64(len(cells))
		}
	}
	return means
}

// counterpart is the paper's cell for the same model, or else the mean of its three.
func counterpart(c *salamander.Correlation, cell salamander.GridCell) []float64 {
	sameData := func(p salamander.PublishedCell) bool { return p.Data == cell.Data.Name && p.Shots == cell.Shots }
	if own := published(c, func(p salamander.PublishedCell) bool {
		return sameData(p) && strings.Contains(strings.ToLower(cell.Model), strings.ToLower(p.Model))
	}); own != nil {
		return own
	}
	return published(c, sameData)
}

func (t *Table) addPublished(values []float64, first ...any) {
	for _, r := range values {
		first = append(first, fmt.Sprintf("%+.2f", r))
	}
	if values != nil {
		t.add(first...)
	}
}

func (t *Table) addAverage(a salamander.Average, first ...any) {
	for _, m := range a.Metrics {
		first = append(first, short(m.Pearson))
	}
	t.add(first...)
}

func table1(c *salamander.Correlation) *Table {
	t := &Table{Name: "table1", title: "Table 1. Pearson's correlation with accuracy, with 95% intervals.", header: slices.Concat([]string{"shots", "data", "model"}, metricNames)}
	for _, group := range c.ByData {
		for _, cell := range c.Cells {
			if cell.Data.Name != group.Data || cell.Shots != group.Shots {
				continue
			}
			row := []any{shotsLabel(cell.Shots), cell.Data.Name, path.Base(cell.Model)}
			for _, m := range cell.Metrics {
				row = append(row, short(m.Pearson))
			}
			t.add(row...)
		}
		for _, p := range c.Published {
			if p.Data == group.Data && p.Shots == group.Shots {
				t.addPublished(p.Metrics[:], shotsLabel(p.Shots), p.Data, "paper: "+p.Model)
			}
		}
	}
	if len(c.ByData) == 1 {
		return t // its rows are its averages
	}
	for _, a := range c.ByModel {
		t.addAverage(a, "all", "average", path.Base(a.Model))
	}
	for i, first := range c.Published {
		sameModel := func(p salamander.PublishedCell) bool { return p.Model == first.Model }
		if slices.IndexFunc(c.Published, sameModel) == i {
			t.addPublished(published(c, sameModel), "all", "average", "paper: "+first.Model)
		}
	}
	return t
}

func table2(c *salamander.Correlation) *Table {
	t := &Table{Name: "table2", title: "Table 2. The mean over models. The paper's rows are computed from its Table 1.", header: slices.Concat([]string{"shots", "data", "source"}, metricNames)}
	for _, a := range c.ByData {
		t.addAverage(a, shotsLabel(a.Shots), a.Data, "measured")
		t.addPublished(published(c, func(p salamander.PublishedCell) bool { return p.Data == a.Data && p.Shots == a.Shots }), shotsLabel(a.Shots), a.Data, "paper")
	}
	return t
}

func overallTable(c *salamander.Correlation) *Table {
	t := &Table{Name: "overall", title: "The mean over all cells.", header: []string{"metric", "cells", "Pearson", "with NoE fixed", "CoSP-0's lead"}}
	for i, m := range c.Overall.Metrics {
		lead := m.Lead.String()
		if i == 0 {
			lead = ""
		}
		t.add(metricNames[i], m.Cells, m.Pearson.String(), m.Partial.String(), lead)
	}
	return t
}

// Longer tables are left to `report --table`.
const shownRows = 36

func coefficientsTable(c *salamander.Correlation) *Table {
	t := &Table{Name: "correlations", title: "Every correlation.", header: []string{"model", "data", "shots", "demos", "metric", "kind", "value", "low", "high", "undefined"}}
	for _, cell := range c.Cells {
		for i, m := range cell.Metrics {
			for kind, r := range []salamander.Coefficient{m.Pearson, m.Spearman, m.Partial} {
				t.add(path.Base(cell.Model), cell.Data.Name, cell.Shots, len(cell.Demos), metricNames[i], []string{"Pearson", "Spearman", "NoE fixed"}[kind],
					number{float64(r.Value), "%+.2f"}, number{float64(r.Low), "%+.2f"}, number{float64(r.High), "%+.2f"}, r.Undefined)
			}
		}
	}
	t.hidden = len(t.rows) > shownRows
	return t
}

func demosTable(c *salamander.Correlation) *Table {
	t := &Table{Name: "demos", title: "Each demo's metrics and accuracy.", header: []string{"model", "data", "demo", "CoSP-0", "CoSP-1", "SSV", "NoE", "accuracy", "low", "high"}}
	for _, cell := range c.Cells {
		for _, d := range cell.Demos {
			t.add(path.Base(cell.Model), cell.Data.Name, d.Name, number{d.CoSP0, "%g"}, number{d.CoSP1, "%g"}, number{d.SSV, "%+.3f"}, d.NoE,
				share(d.Accuracy), share(d.AccuracyInterval.Low), share(d.AccuracyInterval.High))
		}
	}
	t.hidden = len(t.rows) > shownRows
	return t
}

func gridRunTable(c *salamander.Correlation) *Table {
	t := &Table{Name: "run"}
	for _, m := range c.Models {
		t.add("Model", fmt.Sprintf("%s: %d of %d demos, %s reward", modelFact(m.Endpoint), m.Demos, m.Planned, m.Reward)).add("Recorded", recordedFact(m.Recorded))
	}
	var seen []string
	for _, cell := range c.Cells {
		if !slices.Contains(seen, cell.Data.Name) {
			seen = append(seen, cell.Data.Name)
			t.add("Problems", splitFact(c.Design, cell.Data, cell.HeldOut, c.Seed))
		}
	}
	return t.add("Method", designFact(c.Design)).add("This run", costFact(c.Run)).add("Status", c.Status)
}

func gridCommand(c *salamander.Correlation) string {
	var data, shots, demos []string
	size := 0
	for _, cell := range c.Cells {
		data, shots, size = append(data, cell.Data.Name), append(shots, fmt.Sprint(cell.Shots)), max(size, cell.Planned)
	}
	run := c.Run
	run.Data.Name, run.Endpoint, run.Decoding = strings.Join(slices.Compact(slices.Sorted(slices.Values(data))), ","), c.Models[0].Endpoint, c.Models[0].Decoding
	flags := designFlags(c.Design)
	if first := c.Cells[0]; first.Pool == "" {
		for _, d := range first.Demos {
			demos = append(demos, d.Name)
		}
	} else if flags = append(flags, "--shots", strings.Join(slices.Compact(slices.Sorted(slices.Values(shots))), ","), "--size", fmt.Sprint(size)); c.Pool != "" {
		flags = append(flags, "--pool", c.Pool)
	}
	return repeatCommand(run, slices.Concat([]string{"correlate"}, demos, flags)...)
}

func averagesChart(c *salamander.Correlation) *Chart {
	var b bars
	add := func(label string, r salamander.Coefficient, strength float64) {
		if r.Undefined == "" {
			b = append(b, bar{label, label + ": " + r.String(), float64(r.Value), float64(r.Low), float64(r.High), shade(1, strength)})
		} else {
			b = append(b, bar{label + " (undefined)", label + ": " + r.String(), 0, math.NaN(), math.NaN(), grey})
		}
	}
	paper := published(c, func(salamander.PublishedCell) bool { return true })
	for i, m := range c.Overall.Metrics {
		if add(metricNames[i], m.Pearson, 1); m.Metric != "noe" {
			add("with NoE fixed", m.Partial, 0.42)
		}
		if paper != nil {
			b = append(b, bar{"in the paper", fmt.Sprintf("%s in the paper: %+.2f", metricNames[i], paper[i]), paper[i], math.NaN(), math.NaN(), faint(grey)})
		}
	}
	return b.chart("correlations", "Each metric's mean correlation with accuracy, with 95% intervals.", "Pearson's r")
}

func gridHeatMap(c *salamander.Correlation) *Chart {
	h := heatMap{columns: metricNames, largest: 1, low: "−1", high: "+1", numbered: true}
	for _, cell := range c.Cells {
		label, row := cellLabel(c, cell), []heatCell{}
		for i, m := range cell.Metrics {
			row = append(row, heatCell{float64(m.Pearson.Value), fmt.Sprintf("%s, %s: %v", label, metricNames[i], m.Pearson)})
		}
		h.rows, h.cells = append(h.rows, label), append(h.cells, row)
		if paper := counterpart(c, cell); paper != nil {
			row = nil
			for i, r := range paper {
				row = append(row, heatCell{r, fmt.Sprintf("%s, %s in the paper: %+.2f", label, metricNames[i], r)})
			}
			h.rows, h.cells = append(h.rows, "in the paper"), append(h.cells, row)
		}
	}
	caption := "Correlation with accuracy in each cell. A blank is undefined."
	if len(c.Published) > 0 {
		caption += " The paper's figure is for the same model, or else the mean of its three."
	}
	return h.chart("heatmap", caption)
}

func scatterChart(c *salamander.Correlation, metric int) *Chart {
	chart := xyChart{x: metricNames[metric], y: "Accuracy (%)", whole: metricNames[metric] != "SSV"}
	for i, cell := range c.Cells {
		s := series{colour: palette[i%len(palette)]}
		if len(c.Cells) > 1 && len(c.Cells) <= len(palette) {
			s.name = cellLabel(c, cell)
		}
		for _, d := range cell.Demos {
			p := accuracyPoint(d.Values()[metric], d.Name+", "+cellLabel(c, cell), d.Accuracy, d.AccuracyInterval)
			if len(c.Cells) > 1 { // they would hide the points
				p.low, p.high = 0, 0
			}
			s.points = append(s.points, p)
		}
		chart.series = append(chart.series, s)
	}
	m := c.Overall.Metrics[metric]
	return chart.chart("scatter-"+m.Metric, fmt.Sprintf("Each demo's accuracy against its %s. The mean correlation is %v.", metricNames[metric], m.Pearson))
}
