package salamander

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
)

// A Correlation is the result of [Lab.Correlate]. Its Run is that of the last call, and its Data the first data set's.
type Correlation struct {
	Header
	Run
	Design Design      `json:"design"`
	Size   int         `json:"size,omitempty"` // as asked for
	Pool   string      `json:"pool,omitempty"` // as asked for
	Models []GridModel `json:"models"`
	// Cells and ByModel are the paper's Table 1, and ByData its Table 2.
	Cells   []GridCell `json:"cells"`
	ByModel []Average  `json:"by_model"`
	ByData  []Average  `json:"by_data"`
	Overall Average    `json:"overall"`
	// Published is the paper's Table 1, for the data sets and shot counts that are here.
	Published []PublishedCell `json:"published"`
	// Given are the [Grid.Demos], so that the run can be repeated.
	Given []*Demo `json:"given,omitempty"`
}

// A GridModel is a model that has results in a grid.
type GridModel struct {
	Name     string   `json:"name"`
	Endpoint Endpoint `json:"endpoint"`
	Decoding Decoding `json:"decoding"`
	Reward   string   `json:"reward"`
	Demos    int      `json:"demos"` // finished, over all cells
	Planned  int      `json:"planned"`
	Recorded Recorded `json:"recorded"`
}

// A GridCell is one model, data set and shot count.
type GridCell struct {
	Model   string `json:"model"`
	Data    Sample `json:"data"`
	HeldOut Sample `json:"held_out"`
	Shots   int    `json:"shots"` // 0 if the demos differ
	Pool    string `json:"pool,omitempty"`
	Planned int    `json:"planned"`
	// SpreadP is the p-value of Cochran's Q for "all demos are equally accurate".
	SpreadP float64             `json:"spread_p"`
	Demos   []DemoMetrics       `json:"demos"`
	Metrics []MetricCorrelation `json:"metrics"` // cosp0, cosp1, ssv and noe
	// Halves has the agreement of the values and of the accuracies. Needed is for CoSP-0's correlation in the paper:
	// [Correlation.LikeForLike], or else the mean of all its cells. Older results lack both.
	Halves []Agreement `json:"halves,omitempty"`
	Needed *Needed     `json:"needed,omitempty"`
}

// DemoMetrics are a demo's metrics, as in an [Attribution], and its accuracy.
type DemoMetrics struct {
	Name             string   `json:"name"`
	CoSP0            float64  `json:"cosp0"`
	CoSP0Range       Interval `json:"cosp0_range"`
	CoSP1            float64  `json:"cosp1"`
	PooledCoSP0      float64  `json:"pooled_cosp0"`
	SSV              float64  `json:"ssv"`
	NoE              int      `json:"noe"`
	Accuracy         float64  `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`
}

// Values returns CoSP-0, CoSP-1, SSV and NoE: the order of every list of metrics.
func (d DemoMetrics) Values() []float64 { return []float64{d.CoSP0, d.CoSP1, d.SSV, float64(d.NoE)} }

// A MetricCorrelation is how a metric follows accuracy over a cell's demos.
type MetricCorrelation struct {
	Metric   string      `json:"metric"`
	Pearson  Coefficient `json:"pearson"`
	Spearman Coefficient `json:"spearman"`
	Partial  Coefficient `json:"partial"` // Pearson's, with NoE held fixed
}

// A Coefficient is a correlation, or a mean or difference of them.
type Coefficient struct {
	Value Float `json:"value"`
	Interval
	Undefined string `json:"undefined,omitempty"` // the reason, if it is
}

func (c Coefficient) String() string { return finding.Coefficient(c.plain()) }

func coefficientOf(c correlation.Coefficient) Coefficient {
	return Coefficient{Float(c.Value), interval(c.Estimate), c.Undefined}
}

func (c Coefficient) plain() correlation.Coefficient {
	return correlation.Coefficient{Estimate: c.around(float64(c.Value)), Undefined: c.Undefined}
}

// An Average is the mean correlation of the cells that match its Model, Data and Shots, where those are set.
// A metric's mean leaves out the cells in which it is undefined.
type Average struct {
	Model   string          `json:"model,omitempty"`
	Data    string          `json:"data,omitempty"`
	Shots   int             `json:"shots,omitempty"`
	Metrics []MetricAverage `json:"metrics"`
}

// A MetricAverage is one metric of an [Average].
type MetricAverage struct {
	Metric  string      `json:"metric"`
	Cells   int         `json:"cells"` // in Pearson
	Pearson Coefficient `json:"pearson"`
	Partial Coefficient `json:"partial"`
	Lead    Coefficient `json:"lead"` // CoSP-0's Pearson less this metric's
}

// correlationOf returns the tables of some models' results.
func correlationOf(rows []experiment.Row) *Correlation {
	c := new(Correlation)
	var cells []experiment.Cell
	for _, row := range rows {
		c.Models = append(c.Models, gridModelOf(row))
		c.ByModel = append(c.ByModel, Average{Model: row.Name, Metrics: averagesOf(row.Cells)})
		for _, cell := range row.Cells {
			c.Cells = append(c.Cells, gridCellOf(row.Name, cell))
		}
		cells = append(cells, row.Cells...)
	}
	c.Overall.Metrics = averagesOf(cells)
	for i, cell := range cells {
		sameColumn := func(other experiment.Cell) bool { return other.Column == cell.Column }
		if slices.ContainsFunc(cells[:i], sameColumn) {
			continue
		}
		data := cell.Working.Name
		metrics := averagesOf(lists.Filter(cells, sameColumn))
		c.ByData = append(c.ByData, Average{Data: data, Shots: cell.Shots, Metrics: metrics})
		if cell.Pool != "" { // the paper has no figure for a user's own demos
			c.Published = append(c.Published, publishedFor(data, cell.Shots)...)
		}
	}
	for i, cell := range cells {
		c.Cells[i].Needed = new(Needed(cell.Needed(c.claimFor(c.Cells[i]))))
	}
	return c
}

func gridModelOf(row experiment.Row) GridModel {
	return GridModel{
		Name:     row.Name,
		Endpoint: Endpoint(row.Endpoint),
		Decoding: decodingOf(row.Decoding),
		Reward:   row.Reward.Name,
		Demos:    row.Finished,
		Planned:  row.Planned,
		Recorded: Recorded(row.Recorded),
	}
}

func gridCellOf(modelName string, cell experiment.Cell) GridCell {
	correlate := func(m *correlation.Metric) MetricCorrelation {
		return MetricCorrelation{
			Metric:   m.Key,
			Pearson:  coefficientOf(m.Pearson(cell.Points)),
			Spearman: coefficientOf(m.Spearman(cell.Points)),
			Partial:  coefficientOf(m.Partial(cell.Points)),
		}
	}
	return GridCell{
		Model:   modelName,
		Data:    Sample(cell.Working.Record),
		HeldOut: Sample(cell.HeldOut.Record),
		Shots:   cell.Shots,
		Pool:    cell.Pool,
		Planned: len(cell.Demos),
		SpreadP: cell.SpreadP,
		Demos:   lists.Map(cell.Points, demoMetricsOf),
		Metrics: lists.Map(correlation.Metrics, correlate),
		Halves:  halvesOf(cell.Values, cell.Accuracies),
	}
}

func averagesOf(cells []experiment.Cell) []MetricAverage {
	points := lists.Map(cells, func(c experiment.Cell) correlation.Cell {
		return correlation.Cell{Suite: fmt.Sprint(c.Pool, c.Shots), Demos: c.Points}
	})
	return lists.Map(correlation.Metrics, func(m *correlation.Metric) MetricAverage {
		a := m.Average(points)
		return MetricAverage{m.Key, a.Cells, coefficientOf(a.Pearson), coefficientOf(a.Partial), coefficientOf(a.Lead)}
	})
}

// Check reports a correlation whose parts do not fit each other.
func (c *Correlation) Check() error {
	n := len(correlation.Metrics)
	badCell := func(cell GridCell) bool { return len(cell.Metrics) != n || len(cell.Demos) == 0 }
	badAverage := func(a Average) bool { return len(a.Metrics) != n }
	averages := slices.Concat(c.ByModel, c.ByData, []Average{c.Overall})
	isEmpty := len(c.Cells) == 0 || len(c.Models) == 0
	if isEmpty || slices.ContainsFunc(c.Cells, badCell) || slices.ContainsFunc(averages, badAverage) {
		return errors.New("the result does not have each metric for each cell")
	}
	return nil
}

// Finding states the result in plain sentences.
func (c *Correlation) Finding() string {
	if c.Check() != nil {
		return "There are no correlations."
	}
	cosp := c.Overall.Metrics[0]
	f := finding.Correlation{
		Cells:   len(c.Cells),
		Defined: cosp.Cells,
		Demos:   len(c.Cells[0].Demos),
		Pearson: cosp.Pearson.plain(),
		Paper:   math.NaN(),
		CutOff:  c.Usage.NeedsRoom(),
	}
	if len(c.Cells) == 1 {
		f.Excluded = c.Cells[0].Needed.decidedEffect()
	}
	defined := lists.Filter(c.Cells, func(cell GridCell) bool { return cell.Metrics[0].Pearson.Undefined == "" })
	if theirs := c.LikeForLike(defined...); theirs != nil {
		f.Paper = theirs[0]
	}
	return c.LeftOut.preface() + f.String()
}

func demoMetricsOf(d correlation.Demo) DemoMetrics {
	return DemoMetrics{
		Name:             d.Name,
		CoSP0:            d.CoSP0.Value,
		CoSP0Range:       interval(d.CoSP0),
		CoSP1:            d.CoSP1,
		PooledCoSP0:      d.PooledCoSP0,
		SSV:              d.SSV,
		NoE:              d.NoE,
		Accuracy:         d.Accuracy.Value,
		AccuracyInterval: interval(d.Accuracy),
	}
}
