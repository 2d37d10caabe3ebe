package experiment

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/published"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Correlation is the paper's §4.2: how well each metric follows accuracy, over a grid of models and columns.
type Correlation struct {
	*Experiment
	Columns []*Column
	// Size, Pool and Given are as they were asked for.
	Size  int
	Pool  string
	Given []*result.Demo
}

// Run implements [run.Study]. It adds every other model that has results of the same design in the archive.
func (s Correlation) Run(ctx context.Context, m *run.Model) (*result.Correlation, error) {
	if err := s.ask(m); err != nil {
		return nil, err
	}
	var rows []row
	var stopped error
	if s.own != nil {
		var own row
		own, stopped = s.row(ctx, *s.own, s.Columns)
		m.Tally.Add(own.savedTally)
		if own.Demos > 0 {
			rows = append(rows, own)
		}
	}
	if m.Planning {
		return nil, stopped
	}
	rows, err := s.addOtherRows(ctx, rows, s.Columns)
	switch {
	case err != nil:
		return nil, errors.Join(stopped, err)
	case len(rows) == 0 && stopped != nil:
		return nil, m.NothingYet(stopped)
	case len(rows) == 0:
		return nil, fmt.Errorf("neither %s nor the cache holds a finished demo of this grid; run it without --offline", s.Dir)
	}
	for _, r := range rows {
		if r.Demos < r.Planned {
			m.Warn("incomplete", "%s has %d of its %d demos so far. The same command, with that model served, adds the rest.",
				r.Name, r.Demos, r.Planned)
			m.Partial = m.Partial || m.CacheOnly
		}
	}
	c := &result.Correlation{Design: s.Design, Size: s.Size, Pool: s.Pool, Given: s.Given}
	c.Header, c.Run = m.Record("correlate", s.Columns[0].Working.Record, "the demos that were finished", stopped)
	s.tabulate(c, rows)
	return c, stopped
}

// Outline implements [run.Study].
func (s Correlation) Outline(p *result.Plan) { s.outline(p, "correlate", s.Columns...) }

// tabulate fills in the paper's tables.
func (s Correlation) tabulate(c *result.Correlation, rows []row) {
	var cells []cell
	for _, r := range rows {
		c.Models = append(c.Models, r.GridModel)
		c.ByModel = append(c.ByModel, result.Average{Model: r.Name, Metrics: averages(r.cells)})
		for _, one := range r.cells {
			one.Model = r.Name
			cells = append(cells, one)
		}
	}
	c.Overall.Metrics = averages(cells)
	for _, column := range s.Columns {
		if same := lists.Filter(cells, func(one cell) bool { return one.column == column }); same != nil {
			c.ByData = append(c.ByData, result.Average{Data: column.Working.Name, Shots: column.Shots, Metrics: averages(same)})
			c.Published = append(c.Published, column.published()...)
		}
	}
	for _, one := range cells {
		claim := published.MeanCoSP0()
		if theirs := c.LikeForLike(one.GridCell); theirs != nil {
			claim = theirs[0]
		}
		switch {
		case c.LeftOut.IsMany():
			one.Needed = result.Needed{Effect: claim, Unknown: manyLeftOut}
		case c.Usage.NeedsRoom():
			one.Needed = result.Needed{Effect: claim, Unknown: cutOff}
		default:
			one.Needed = neededForCell(one.GridCell, one.accuracies, one.evaluations, s.Design.SameProblems, claim)
		}
		c.Cells = append(c.Cells, one.GridCell)
	}
}

func averages(cells []cell) []result.MetricAverage {
	demos := lists.Map(cells, func(c cell) correlation.Cell {
		return correlation.Cell{Suite: fmt.Sprint(c.Pool, c.Shots), Demos: c.Demos}
	})
	return lists.Map(correlation.Metrics, func(m *correlation.Metric) result.MetricAverage { return m.Average(demos) })
}

// published returns the column's cells of the paper's Table 1, which has none for a user's own demos.
func (c *Column) published() (cells []result.PublishedCell) {
	data := c.Working.Name
	for _, p := range published.Table1() {
		if c.Pool != "" && p.Shots == c.Shots && strings.EqualFold(p.Data, suite.Family(data)) {
			cells = append(cells, result.PublishedCell{Model: p.Model, Data: data, Shots: p.Shots, Metrics: p.Metrics})
		}
	}
	return cells
}
