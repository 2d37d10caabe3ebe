package describe

import (
	"fmt"
	"image/color"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A theorem is one of the paper's, with its simulation.
type theorem struct {
	name, title string
	axes        view.XY
	rows        []result.Simulated // those of one λ stand together
}

func theorems(t *result.Theorems) view.Document {
	first := theorem{
		name:  "theorem1",
		title: "Theorem 1: the covariance of performance and CoSP.",
		axes:  view.XY{XLabel: "Problems", YLabel: "Covariance", LogX: true},
		rows:  t.Covariances,
	}
	second := theorem{
		name:  "theorem2",
		title: "Theorem 2: what one more expression adds to CoSP.",
		axes:  view.XY{XLabel: "Chance p of a positive mean", YLabel: "Change in CoSP"},
		rows:  t.Steps,
	}
	run := &view.Table{Name: "run"}
	run.Add("Model", "none: these are simulated numbers")
	run.Add("Size", fmt.Sprintf("%d demos for each figure, seed %d", t.Demos, t.Seed))
	run.Add("Time", fmt.Sprintf("%.1f s", t.Seconds))

	d := view.Document{Title: "The theorems by simulation"}
	d.Finding = t.Finding()
	d.Summary = view.Summary{
		Scope: fmt.Sprintf("No model and no problems: the paper's two theorems about CoSP, on %d simulated demos a figure.",
			t.Demos),
		Lines: []view.Line{{Label: claimLabel, Text: "Theorem 1 says that CoSP and performance rise together. " +
			"Theorem 2 says that one more expression raises CoSP-0 and lowers CoSP-1, " +
			"where p is the chance that its mean value is above 0."}},
		Certainty: "Simulated figures have 95% intervals. They test the mathematics, and say nothing of a real prompt.",
	}
	d.Next = &view.Next{Text: "Nothing more needs to be run. To test CoSP on a real model, use correlate."}
	d.Charts = []view.Chart{first.chart(), second.chart()}
	d.Tables = []*view.Table{first.table(), second.table(), run}
	return d
}

func (t theorem) table() *view.Table {
	table := &view.Table{
		Name:   t.name,
		Title:  t.title,
		Header: []string{"metric", t.axes.XLabel, "simulated", "low", "high", "derived", "paper"},
	}
	for _, r := range t.rows {
		simulated := withInterval(change, r.Value, r.Interval)
		table.Add(row(cospName(r.Lambda), count(r.X), simulated, change(r.Derived), change(r.Paper))...)
	}
	return table
}

func (t theorem) chart() view.Chart {
	xy := t.axes
	for i, rows := range byLambda(t.rows) {
		xy.Series = append(xy.Series, theoremSeries(rows, view.SeriesColour(i))...)
	}
	return view.Chart{Name: t.name, Caption: t.title + " Points are simulated, with 95% intervals.", Data: xy}
}

func byLambda(rows []result.Simulated) [][]result.Simulated {
	var groups [][]result.Simulated
	for i, r := range rows {
		if i == 0 || r.Lambda != rows[i-1].Lambda {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], r)
	}
	return groups
}

// theoremSeries sets the simulation of one λ beside our formula and the paper's.
func theoremSeries(rows []result.Simulated, colour color.NRGBA) []view.Series {
	metric := cospName(rows[0].Lambda)
	simulated := view.Series{Name: metric, Colour: colour, Stroke: view.Dots}
	derived := view.Series{Name: metric + ", derived", Colour: colour, Stroke: view.Dotted}
	paper := view.Series{Name: metric + ", paper", Colour: colour, Stroke: view.Dashed}
	add := func(s *view.Series, p view.Point) {
		p.Tip = fmt.Sprintf("%s at %g: %+.3f", s.Name, p.X, p.Y)
		s.Add(p)
	}
	for _, r := range rows {
		add(&simulated, view.Point{X: r.X, Y: float64(r.Value), Low: float64(r.Low), High: float64(r.High)})
		add(&derived, view.Point{X: r.X, Y: r.Derived})
		add(&paper, view.Point{X: r.X, Y: r.Paper})
	}
	return []view.Series{simulated, derived, paper}
}
