package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Column is the demos of one data set and shot count, in the grid of the paper's §4.2.
type Column struct {
	Shots int    // 0 if the demos differ
	Pool  string // empty for a user's own demos
	Demos []prompt.Named
	sample.Split
	// SameProblems takes accuracy from the problems that gave the values.
	SameProblems bool
}

// A Row is one model's results in a grid.
type Row struct {
	*Model
	Name              string
	Cells             []Cell
	Finished, Planned int // demos, over all columns
}

// A Cell is the finished demos of one model and column.
type Cell struct {
	*Column
	Points []correlation.Demo
	// SpreadP is the p-value of Cochran's Q for "all demos are equally accurate".
	SpreadP float64
	// Values and Accuracies are how well the players' values, and the demos' accuracies, agree between halves.
	Values, Accuracies stats.Agreement
	Evaluations        int // behind the points
}

// OwnRows runs the grid on the experiment's model, and returns its row if that has a finished demo.
// After an error it still has what the archive has.
func (e *Experiment) OwnRows(ctx context.Context, columns []*Column) ([]Row, error) {
	row, err := e.row(ctx, *e.Own, columns)
	e.Session.Tally.Add(row.unasked)
	if row.Finished == 0 {
		return nil, err
	}
	return []Row{row}, err
}

func (e *Experiment) row(ctx context.Context, m Model, columns []*Column) (row Row, err error) {
	row.Model = &m
	for _, column := range columns {
		row.Planned += len(column.Demos)
	}
	started := 0
	for _, column := range columns {
		cell := Cell{Column: column}
		var values, verdicts []series
		before := m.Recorded.Evaluations
		for _, demo := range column.Demos {
			started++
			step := fmt.Sprintf("Demo %d of %d", started, row.Planned)
			point, right, failure := e.measure(ctx, &m, demo, column, step)
			switch {
			case errors.Is(failure, model.ErrMissing): // offline, a missing demo is passed over
			case failure != nil:
				err = cmp.Or(err, failure)
				m.asked = false
			case point != nil:
				cell.Points = append(cell.Points, point.Point())
				values = append(values, valueSeries(point.Rows)...)
				verdicts = append(verdicts, right)
			}
		}
		if len(cell.Points) > 0 {
			accuracies := shared(verdicts)
			cell.SpreadP = spread(accuracies)
			cell.Values = stats.Halves(shared(values))
			cell.Accuracies = stats.Halves(accuracies)
			cell.Evaluations = m.Recorded.Evaluations - before
			row.Cells = append(row.Cells, cell)
			row.Finished += len(cell.Points)
		}
	}
	row.Name = cmp.Or(m.Endpoint.Model, "model")
	if m.Endpoint.CacheTag != "" {
		row.Name += " #" + m.Endpoint.CacheTag
	}
	return row, err
}

// measure returns a demo's metrics, and a 1 for each problem that it got right. They are nil unless all are to be had.
func (e *Experiment) measure(
	ctx context.Context, m *Model, demo prompt.Named, c *Column, step string,
) (*Metrics, series, error) {
	before := *m
	values, err := e.values(ctx, m, demo, c.Working, step+", values")
	if err != nil {
		return nil, nil, err
	}
	right := series{}
	if c.SameProblems {
		if values == nil {
			return nil, nil, nil
		}
		for _, r := range values.Rows {
			right[r.ID] = stats.OneIf(r.Correct)
		}
		return &Metrics{values, values.Accuracy}, right, nil
	}
	whole := variantOf(demo)
	t, err := e.answers(ctx, m, []*variant{whole}, c.HeldOut, step+", accuracy")
	if err != nil || values == nil || !t.finished || len(t.problems) == 0 {
		m.Recorded, m.unasked = before.Recorded, before.unasked
		return nil, nil, err
	}
	column := t.column(whole)
	for k, p := range t.problems {
		right[p.ID] = stats.OneIf(column[k].Correct)
	}
	return &Metrics{values, column.Accuracy()}, right, nil
}

// Point is the metrics alone, which is all that a large grid can afford to keep.
func (m Metrics) Point() correlation.Demo {
	return correlation.Demo{
		Name:        m.Name,
		CoSP0:       m.CoSP(0),
		CoSP1:       m.CoSP(1).Value,
		PooledCoSP0: m.PooledCoSP(0),
		SSV:         m.Sum.Value,
		NoE:         len(m.Players),
		Accuracy:    m.Accuracy,
	}
}

// spread tests whether demos differ in accuracy.
func spread(verdicts [][]float64) float64 {
	isRight := func(verdict float64) bool { return verdict == 1 }
	return stats.Cochran(lists.Map(verdicts, func(demo []float64) []bool { return lists.Map(demo, isRight) }))
}

// WarnOfGrid warns of rows that are not finished.
func WarnOfGrid(rows []Row, warn notice.Warn) {
	for _, row := range rows {
		if row.Finished < row.Planned {
			warn("incomplete", "%s has %d of its %d demos so far. The same command, with that model served, adds the rest.",
				row.Name, row.Finished, row.Planned)
		}
	}
}
