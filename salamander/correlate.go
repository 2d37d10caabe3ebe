package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
)

// A Grid is the data sets and demos of [Lab.Correlate]. The zero value is the scale's.
type Grid struct {
	Data []Problems
	// Shots, Size and Pool choose each data set's suites, as in [SuiteOptions].
	Shots []int
	Size  int
	Pool  Problems
	// Demos, if any, take the suites' place.
	Demos []*Demo
}

// A column is the demos of one data set and shot count.
type column struct {
	shots int
	pool  string
	demos []*Demo
	split
}

// Correlate runs the paper's §4.2: how well CoSP-0, CoSP-1, SSV and NoE follow accuracy over suites of demos.
//
// It runs the Lab's model, and adds every other model that has results of the same design in the folder of results,
// so a grid can be filled one model at a time. An [Lab.Offline] Lab draws what is there.
// If the run stops early, the error comes with a result for the demos that were finished, unless there are none.
func (l Lab) Correlate(ctx context.Context, grid Grid, options *ExperimentOptions) (*Correlation, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	c := &Correlation{Header: newHeader("correlate")}
	e, columns, err := l.grid(ctx, &c.Header, grid, options)
	if err != nil {
		return nil, err
	}
	if err = e.begin(ctx, false); l.Offline && errors.Is(err, errNotProbed) {
		e.session, err = l.open(ctx, &c.Header)
	}
	if err != nil {
		return nil, err
	}
	defer e.close()

	if e.own != nil {
		err = c.add(ctx, e, e.own, columns)
	}
	if unread := c.addOthers(ctx, e, columns); unread != nil {
		return nil, errors.Join(err, unread)
	}
	if len(c.Cells) == 0 && err == nil {
		return nil, fmt.Errorf("neither %s nor the cache holds a finished demo of this grid; run it without --offline", e.results)
	} else if len(c.Cells) == 0 {
		return nil, nothingYet(err)
	}
	if c.Design, c.Size = e.design, grid.Size; !grid.Pool.isZero() {
		c.Pool = grid.Pool.poolName()
	}
	c.summarise()
	short := slices.ContainsFunc(c.Models, func(m GridModel) bool { return m.Demos < m.Planned })
	c.Run = e.recordAs("the demos that were finished", columns[0].sample, e.leftOut || short && l.Offline, err)
	c.Seed = e.method.Seed
	return c, err
}

// PlanCorrelate says what [Lab.Correlate] would cost on the Lab's model, without generating anything.
func (l Lab) PlanCorrelate(ctx context.Context, grid Grid, options *ExperimentOptions) (*Plan, error) {
	c := &Correlation{Header: newHeader("plan")}
	e, columns, err := l.grid(ctx, &c.Header, grid, options)
	if err != nil {
		return nil, err
	} else if err := e.begin(ctx, true); err != nil {
		return nil, err
	}
	defer e.close()
	if err := c.add(ctx, e, e.own, columns); err != nil {
		return nil, err
	}
	var parts []PlanPart
	for _, col := range columns {
		parts = append(parts, col.planned(len(col.demos), col.shots))
	}
	return e.plan(ctx, "correlate", columns[0].sample, parts...)
}

func (s split) planned(demos, shots int) PlanPart {
	return PlanPart{Data: s.sample.Name, Shots: shots, Demos: demos, Problems: s.sample.Used, HeldOut: s.rest.Used}
}

// grid checks everything and draws the suites.
func (l Lab) grid(ctx context.Context, h *Header, g Grid, options *ExperimentOptions) (e *experiment, columns []column, err error) {
	if e, err = l.newExperiment(h, options, func(s scale) int { return s.correlating }); err != nil {
		return nil, nil, err
	} else if len(g.Demos) > 0 && (len(g.Shots) > 0 || g.Size != 0 || !g.Pool.isZero()) {
		return nil, nil, badOption("--shots, --size and --pool choose suites, so they cannot go with demos of your own")
	}
	if len(g.Data) == 0 {
		for _, name := range e.scale.grid {
			problems, err := l.LoadProblems(ctx, name)
			if err != nil {
				return nil, nil, err
			}
			g.Data = append(g.Data, problems)
		}
	}
	suites := map[string][]column{}
	for i, problems := range g.Data {
		if slices.ContainsFunc(g.Data[:i], func(other Problems) bool { return other.Name == problems.Name }) {
			return nil, nil, badOption("two data sets are named %q", problems.Name)
		}
		pool := cmp.Or(g.Pool.Name, poolFor(problems.Name))
		if suites[pool] == nil {
			if suites[pool], err = e.suites(ctx, g, pool); err != nil {
				return nil, nil, err
			}
		}
		for _, col := range suites[pool] {
			if col.split, err = e.split(problems, col.demos); err != nil {
				return nil, nil, err
			}
			columns = append(columns, col)
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return a.shots - b.shots })
	return e, columns, nil
}

// suites returns a column for each shot count, without its problems.
func (e *experiment) suites(ctx context.Context, g Grid, name string) (columns []column, err error) {
	if len(g.Demos) > 0 {
		demos, err := named(g.Demos)
		if err != nil {
			return nil, err
		}
		col := column{shots: len(demos[0].Shots), demos: demos}
		if slices.ContainsFunc(demos, func(d *Demo) bool { return len(d.Shots) != col.shots }) {
			col.shots = 0
		}
		return []column{col}, nil
	}
	counts, err := e.scale.shotCounts(g.Shots, g.Size)
	if err != nil {
		return nil, err
	}
	pool, err := e.lab.orLoad(ctx, g.Pool, name)
	if err != nil {
		return nil, err
	}
	e.header.inherit(pool.Warnings)
	for _, shots := range counts {
		demos, err := drawSuite(pool, suiteParts(shots, cmp.Or(g.Size, e.scale.size)), e.method.Seed)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column{shots: shots, pool: pool.poolName(), demos: demos})
	}
	return columns, nil
}

// named returns copies that have names of their own.
func named(demos []*Demo) ([]*Demo, error) {
	var copies []*Demo
	for i, d := range demos {
		if err := d.Check(); err != nil {
			return nil, fmt.Errorf("demo %d: %w", i+1, err)
		}
		if j := slices.IndexFunc(copies, func(other *Demo) bool { return other.Text == d.Text }); j >= 0 {
			return nil, badOption("demos %d and %d are the same", j+1, i+1)
		}
		c := *d
		if c.Name == "" || slices.ContainsFunc(copies, func(other *Demo) bool { return other.Name == c.Name }) {
			c.Name = fmt.Sprintf("%s (%d)", cmp.Or(c.Name, "demo"), i+1)
		}
		copies = append(copies, &c)
	}
	return copies, nil
}

// addOthers adds the folder's other models, if they were asked in the same way.
func (c *Correlation) addOthers(ctx context.Context, e *experiment, columns []column) error {
	var leftOut []string
	for _, key := range slices.Sorted(maps.Keys(e.shelves)) {
		other := new(Correlation)
		if err := other.add(ctx, e, &model{shelf: e.shelves[key]}, columns); err != nil {
			return err
		}
		if len(other.Models) == 0 || !e.asksAlike(other.Models[0].Decoding) {
			if len(e.shelves[key].paths) > 0 {
				leftOut = append(leftOut, filepath.Base(e.shelves[key].dir))
			}
			continue
		}
		m := other.Models[0]
		for i := 2; slices.ContainsFunc(c.Models, func(known GridModel) bool { return known.Name == m.Name }); i++ { // other weights, or another API
			m.Name = fmt.Sprintf("%s (%s, %d)", other.Models[0].Name, m.Endpoint.API, i)
		}
		for _, cell := range other.Cells {
			cell.Model = m.Name
			c.Cells = append(c.Cells, cell)
		}
		if c.Models = append(c.Models, m); m.Reward != c.Models[0].Reward {
			c.warn("other-reward", "The models do not all have the same reward, and the means mix them. --reward correct suits them all.")
		}
	}
	if leftOut != nil {
		c.warn("other-design", "The folder of results also has %s, left out for other settings, sizes or data.", listed(leftOut))
	}
	return nil
}

// asksAlike allows for the defaults that depend on the model.
func (e *experiment) asksAlike(other Decoding) bool {
	own := e.decoding()
	if e.lab.MaxTokens == 0 && (other.MaxTokens == plainMaxTokens || other.MaxTokens == thinkingMaxTokens) {
		other.MaxTokens = own.MaxTokens
	}
	if math.IsNaN(float64(own.Temperature + other.Temperature)) {
		other.Temperature = own.Temperature
	}
	return digest(own) == digest(other)
}

// add puts a model's cells in the result. After an error it still adds what the model's shelf has.
func (c *Correlation) add(ctx context.Context, e *experiment, m *model, columns []column) (err error) {
	summary := GridModel{}
	for _, col := range columns {
		summary.Planned += len(col.demos)
	}
	var cells []GridCell
	at := 0
	for _, col := range columns {
		cell := GridCell{Data: col.sample, HeldOut: col.rest, Shots: col.shots, Pool: col.pool, Planned: len(col.demos)}
		var answers [][]ProblemAnswers
		for _, demo := range col.demos {
			at++
			point, rows, failure := e.measure(ctx, m, demo, col.split, fmt.Sprintf("Demo %d of %d", at, summary.Planned))
			if failure != nil && !errors.Is(failure, errMissing) { // offline, a missing demo is passed over
				if err = cmp.Or(err, failure); m == e.own {
					reader := *m
					m = &reader
				}
			} else if point != nil {
				cell.Demos, answers = append(cell.Demos, *point), append(answers, rows)
			}
		}
		if summary.Demos += len(cell.Demos); len(cell.Demos) > 0 {
			cell.SpreadP = spread(answers)
			cells = append(cells, cell)
		}
	}
	if len(cells) == 0 {
		return err
	}
	summary.Endpoint, summary.Decoding, summary.Reward, summary.Recorded = m.endpoint, m.decoding, m.reward, m.recorded
	if summary.Name = cmp.Or(m.endpoint.Model, "model"); m.endpoint.CacheTag != "" {
		summary.Name += " #" + m.endpoint.CacheTag
	}
	for i := range cells {
		cells[i].Model = summary.Name
	}
	c.Models, c.Cells = append(c.Models, summary), append(c.Cells, cells...)
	return err
}

// measure returns a demo's metrics and accuracy, or nil if they are not all to be had.
func (e *experiment) measure(ctx context.Context, m *model, demo *Demo, s split, step string) (*DemoMetrics, []ProblemAnswers, error) {
	before := m.recorded
	a, err := e.values(ctx, m, demo, s, step+", values")
	if err != nil || a == nil && !e.planning {
		return nil, nil, err
	}
	var rows []ProblemAnswers
	finished := a != nil
	if e.design.SameProblems && a != nil {
		rows = ownAnswers(a)
	} else if !e.design.SameProblems {
		parsed, _ := demo.parsed() // values has checked it
		rows, finished, err = e.answers(ctx, m, []variant{variantOf(demo.Name, parsed, everyone)}, s.heldOut, s.rest, step+", accuracy")
	}
	if err != nil || a == nil || !finished || len(rows) == 0 {
		m.recorded = before
		return nil, nil, err
	}
	point := metricsOf(a, compareConditions(rows, demo.Name)[0])
	return &point, rows, nil
}

// ownAnswers are the full demo's answers to the problems that gave its values.
func ownAnswers(a *Attribution) (rows []ProblemAnswers) {
	for _, p := range a.Problems {
		rows = append(rows, ProblemAnswers{ID: p.ID, Gold: p.Gold, Answers: []string{p.Answer}, Correct: []bool{p.Correct}})
	}
	return rows
}
