package plots

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func convergenceDocument(c *salamander.Convergence) document {
	t := &Table{Name: "errors", title: fmt.Sprintf("Root mean square errors over %d seeds: of a value on one problem, and of a mean value.", c.Repeats),
		header: []string{"estimator", "setting", "evaluations", "error", "low", "high", "error of means"}}
	chart := xyChart{x: "Evaluations a problem", y: "Error of a value", series: []series{{"paired", blue, joined, nil}, {"Algorithm 1", orange, joined, nil}}}
	for _, s := range c.Steps {
		setting, curve := fmt.Sprint("budget ", s.Budget), &chart.series[0]
		if s.Samples > 0 {
			setting, curve = fmt.Sprint("m = ", s.Samples), &chart.series[1]
		}
		t.add(s.Estimator, setting, number{s.Evaluations, "%.1f"}, share(s.Error), share(s.Low), share(s.High), share(s.MeanError))
		curve.points = append(curve.points, point{s.Evaluations, s.Error, float64(s.Low), float64(s.High), fmt.Sprintf("%s, %s: %.3f", s.Estimator, setting, s.Error)})
	}
	return document{
		title: "Convergence on " + demoName(c.Demo), finding: c.Finding(), run: &c.Run, command: repeatCommand(c.Run, "converge", resultFile, "--reward", c.Reward),
		charts: []*Chart{chart.chart("errors", "Each estimator's distance from the exact values as its budget grows, with 95% intervals.")},
		tables: []*Table{t, runTable(c.Run, c.Reward+" reward, every coalition")},
	}
}

func theoremsDocument(t *salamander.Theorems) document {
	theorem := func(name, title string, chart xyChart, rows []salamander.Simulated) (*Chart, *Table) {
		table := &Table{Name: name, title: title, header: []string{"metric", chart.x, "simulated", "low", "high", "derived", "paper"}}
		for i, row := range rows {
			metric := fmt.Sprintf("CoSP-%g", row.Lambda)
			if colour := palette[len(chart.series)/3%len(palette)]; i == 0 || row.Lambda != rows[i-1].Lambda {
				chart.series = append(chart.series, series{metric, colour, dots, nil}, series{metric + ", derived", colour, dotted, nil}, series{metric + ", paper", colour, dashed, nil})
			}
			table.add(metric, number{row.X, "%g"}, change(row.Value), change(row.Low), change(row.High), change(row.Derived), change(row.Paper))
			for j, p := range []point{{y: row.Value, low: float64(row.Low), high: float64(row.High)}, {y: row.Derived}, {y: row.Paper}} {
				s := &chart.series[len(chart.series)-3+j]
				p.x, p.tip = row.X, fmt.Sprintf("%s at %g: %+.3f", s.name, row.X, p.y)
				s.points = append(s.points, p)
			}
		}
		return chart.chart(name, title+" Points are simulated, with 95% intervals."), table
	}
	firstChart, firstTable := theorem("theorem1", "Theorem 1: the covariance of performance and CoSP.", xyChart{x: "Problems", y: "Covariance", logX: true}, t.Covariances)
	secondChart, secondTable := theorem("theorem2", "Theorem 2: what one more expression adds to CoSP.", xyChart{x: "Chance p of a positive mean", y: "Change in CoSP"}, t.Steps)
	run := (&Table{Name: "run"}).add("Model", "none: these are simulated numbers").add("Size", fmt.Sprintf("%d demos for each figure, seed %d", t.Demos, t.Seed)).add("Time", fmt.Sprintf("%.1f s", t.Seconds))
	return document{title: "The theorems by simulation", finding: t.Finding(), charts: []*Chart{firstChart, secondChart}, tables: []*Table{firstTable, secondTable, run}}
}
