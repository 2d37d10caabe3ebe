package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Column is the demos of one data set and shot count.
type Column struct {
	Shots int    // 0 if the demos differ
	Pool  string // empty for a user's own demos
	Demos []prompt.Named
	sample.Split
}

// A row is one model's results in a grid.
type row struct {
	*subject
	cells []cell
}

// A cell is the finished demos of one model and column.
type cell struct {
	result.GridCell
	column      *Column
	accuracies  stats.SplitHalf
	evaluations int // behind its demos
}

// row takes or measures every demo of a model. After an error it still has what the archive has.
func (e *Experiment) row(ctx context.Context, sub subject, columns []*Column) (r row, err error) {
	r.subject, sub.Reward = &sub, sub.reward.Name
	for _, column := range columns {
		sub.Planned += len(column.Demos)
	}
	started := 0
	for _, column := range columns {
		c := cell{column: column, evaluations: -sub.Recorded.Evaluations}
		var values, verdicts []series
		for _, demo := range column.Demos {
			started++
			step := fmt.Sprintf("Demo %d of %d", started, sub.Planned)
			m, failure := e.measure(ctx, &sub, demo, column, step)
			switch {
			case errors.Is(failure, model.ErrMissing): // offline, a missing demo is passed over
			case failure != nil:
				err = cmp.Or(err, failure)
				sub.asked = false
			case m != nil:
				c.Demos = append(c.Demos, m.metrics)
				values, verdicts = append(values, m.values...), append(verdicts, m.right)
			}
		}
		if len(c.Demos) > 0 {
			c.evaluations += sub.Recorded.Evaluations
			c.conclude(values, verdicts)
			r.cells = append(r.cells, c)
			sub.Demos += len(c.Demos)
		}
	}
	sub.Name = cmp.Or(sub.Endpoint.Model, "model")
	if sub.Endpoint.CacheTag != "" {
		sub.Name += " #" + sub.Endpoint.CacheTag
	}
	return r, err
}

// conclude takes each player's values and each demo's verdicts, by problem.
func (c *cell) conclude(values, verdicts []series) {
	c.Data, c.HeldOut = c.column.Working.Record, c.column.HeldOut.Record
	c.Shots, c.Pool, c.Planned = c.column.Shots, c.column.Pool, len(c.column.Demos)
	scores, groups := shared(verdicts, c.column.HeldOut)
	c.SpreadP, c.accuracies = stats.Cochran(groups.PoolEach(scores)), groups.Halves("accuracy", scores)
	c.Halves = []result.Agreement{halvesOf(values, c.column.Working), c.accuracies.Agreement}
	for _, m := range correlation.Metrics {
		c.Metrics = append(c.Metrics, m.Correlate(c.Demos))
	}
}

// A measurement is all that a large grid can afford to keep of a demo.
type measurement struct {
	metrics result.DemoMetrics
	values  []series
	right   series
}

// measure returns nil unless the demo's values and all its verdicts are to be had.
func (e *Experiment) measure(
	ctx context.Context, sub *subject, demo prompt.Named, c *Column, step string,
) (*measurement, error) {
	before := *sub
	a, err := e.values(ctx, sub, demo, c.Working, step+", values")
	if err != nil || a == nil && e.Design.SameProblems {
		return nil, err
	}
	right := series{}
	if e.Design.SameProblems {
		for _, r := range a.Problems {
			right[r.ID] = r.Score()
		}
		share := result.Estimate{Value: a.Accuracy, Interval: a.AccuracyInterval}
		return &measurement{metrics: a.Metrics(share), values: valueSeries(a.Problems), right: right}, nil
	}
	whole := variantOf(demo)
	t, err := e.answers(ctx, sub, []*variant{whole}, c.HeldOut, step+", accuracy")
	if err != nil || a == nil || !t.finished || len(t.problems) == 0 {
		sub.Recorded, sub.savedTally = before.Recorded, before.savedTally
		return nil, err
	}
	column := t.column(whole)
	for k, p := range t.problems {
		right[p.ID] = column[k].Score()
	}
	return &measurement{metrics: a.Metrics(column.Accuracy()), values: valueSeries(a.Problems), right: right}, nil
}
