package salamander

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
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

func metricsOf(a *Attribution, accuracy Condition) DemoMetrics {
	return DemoMetrics{a.Demo.Name, a.CoSP0, a.CoSP0Range, a.CoSP1, a.PooledCoSP0, a.SSV, a.NoE, accuracy.Accuracy, accuracy.Interval}
}

var (
	metricKeys  = []string{"cosp0", "cosp1", "ssv", "noe"}
	metricNames = []string{"CoSP-0", "CoSP-1", "SSV", "NoE"}
)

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

func (c Coefficient) String() string {
	if c.Undefined != "" {
		return "undefined (" + c.Undefined + ")"
	}
	return fmt.Sprintf("%+.2f (%+.2f to %+.2f)", c.Value, c.Low, c.High)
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

// A correlator computes one kind of coefficient of a metric, from some of a cell's demos.
type correlator func(demos []DemoMetrics, metric int) Coefficient

func correlating(coefficient func(metric, accuracy, noe []float64) (stats.Estimate, error)) correlator {
	return func(demos []DemoMetrics, metric int) Coefficient {
		var x, y, z []float64
		for _, d := range demos {
			x, y, z = append(x, d.Values()[metric]), append(y, d.Accuracy), append(z, float64(d.NoE))
		}
		e, err := coefficient(x, y, z)
		if metricKeys[metric] == "noe" && errors.Is(err, stats.ErrFixedX) {
			return Coefficient{Float(e.Value), interval(e), "it is what is held fixed"}
		}
		return Coefficient{Float(e.Value), interval(e), map[error]string{
			stats.ErrFew:       "too few demos",
			stats.ErrConstantX: metricNames[metric] + " is constant",
			stats.ErrConstantY: "accuracy is constant",
			stats.ErrFixedX:    metricNames[metric] + " is fixed by NoE",
			stats.ErrFixedY:    "accuracy is fixed by NoE",
		}[err]}
	}
}

var (
	pearson  = correlating(func(x, y, _ []float64) (stats.Estimate, error) { return stats.Pearson(x, y) })
	spearman = correlating(func(x, y, _ []float64) (stats.Estimate, error) { return stats.Spearman(x, y) })
	partial  = correlating(stats.Partial)
)

// lead has no interval of its own.
func lead(demos []DemoMetrics, metric int) Coefficient {
	ours, theirs := pearson(demos, 0), pearson(demos, metric)
	if ours.Undefined != "" {
		return ours
	}
	theirs.Value = ours.Value - theirs.Value
	return theirs
}

// mean averages a coefficient over cells. Cells share demos, so the interval is a jackknife over those.
// limit is the largest size that the coefficient can have, and 1 says that it has an interval of its own.
func (f correlator) mean(cells []GridCell, metric int, limit float64) (c Coefficient, used int) {
	var parts []stats.Statistic
	tooFew := false
	for _, cell := range cells {
		whole := f(cell.Demos, metric)
		if whole.Undefined != "" {
			if len(parts) == 0 {
				c = whole
			}
			continue
		}
		c = whole
		part := stats.Statistic{Population: fmt.Sprint(cell.Pool, cell.Shots), Value: float64(whole.Value), Without: map[string]float64{}}
		for i, d := range cell.Demos {
			// If it is undefined without one demo, that demo makes all of it.
			if rest := f(slices.Delete(slices.Clone(cell.Demos), i, i+1), metric); rest.Undefined == "" {
				part.Without[d.Name] = float64(rest.Value)
			} else {
				part.Without[d.Name] = 0
			}
		}
		parts, tooFew = append(parts, part), tooFew || len(cell.Demos) < 7
	}
	if len(parts) == 0 || len(parts) == 1 && limit == 1 {
		return c, len(parts)
	}
	e := stats.Average(parts).Within(-limit, limit)
	if tooFew { // the jackknife would claim more than so few demos show
		e.Low, e.High = -limit, limit
	}
	return Coefficient{Value: Float(e.Value), Interval: interval(e)}, len(parts)
}

func (c *Correlation) average(a Average) Average {
	cells := slices.DeleteFunc(slices.Clone(c.Cells), func(cell GridCell) bool {
		return a.Model != "" && cell.Model != a.Model || a.Data != "" && (cell.Data.Name != a.Data || cell.Shots != a.Shots)
	})
	for metric, key := range metricKeys {
		m := MetricAverage{Metric: key}
		m.Pearson, m.Cells = pearson.mean(cells, metric, 1)
		m.Partial, _ = partial.mean(cells, metric, 1)
		if metric > 0 {
			m.Lead, _ = correlator(lead).mean(cells, metric, 2)
		}
		a.Metrics = append(a.Metrics, m)
	}
	return a
}

// summarise derives every figure from the cells' demos.
func (c *Correlation) summarise() {
	undecided, expressions, flat := 0.0, 0, 0
	for i, cell := range c.Cells {
		for metric, key := range metricKeys {
			c.Cells[i].Metrics = append(c.Cells[i].Metrics, MetricCorrelation{key, pearson(cell.Demos, metric), spearman(cell.Demos, metric), partial(cell.Demos, metric)})
		}
		for _, d := range cell.Demos {
			undecided, expressions = undecided+float64(d.CoSP0Range.High-d.CoSP0Range.Low), expressions+d.NoE
		}
		if cell.SpreadP > 0.05 {
			flat++
		}
		if !slices.ContainsFunc(c.ByData, func(a Average) bool { return a.Data == cell.Data.Name && a.Shots == cell.Shots }) {
			c.ByData = append(c.ByData, c.average(Average{Data: cell.Data.Name, Shots: cell.Shots}))
			if cell.Pool != "" {
				c.Published = append(c.Published, publishedFor(cell.Data.Name, cell.Shots)...)
			}
		}
	}
	for _, m := range c.Models {
		if c.ByModel = append(c.ByModel, c.average(Average{Model: m.Name})); m.Demos < m.Planned {
			c.warn("incomplete", "%s has %d of its %d demos so far. The same command, with that model served, adds the rest.", m.Name, m.Demos, m.Planned)
		}
	}
	c.Overall = c.average(Average{})
	if 2*int(undecided) > expressions {
		c.warn("undecided-signs", "The signs of %.0f of the %d expressions are undecided, so CoSP counts mostly noise, and CoSP-0 then grows with NoE. Raise --limit.", undecided, expressions)
	}
	if flat > 0 {
		c.warn("no-spread", "In %d of %s, the demos' accuracies differ no more than chance allows (Cochran's Q), which leaves little for any metric to follow. Raise --held-out.",
			flat, counted(len(c.Cells), "cell"))
	}
}

// spread tests whether demos differ in accuracy, on the problems that all have answered.
func spread(answers [][]ProblemAnswers) float64 {
	asked := map[string]int{}
	for _, p := range slices.Concat(answers...) {
		asked[p.ID]++
	}
	successes := make([][]bool, len(answers))
	for i, rows := range answers {
		for _, p := range rows {
			if asked[p.ID] == len(answers) {
				successes[i] = append(successes[i], p.Correct[0])
			}
		}
	}
	return stats.Cochran(successes)
}

// Check reports a correlation whose parts do not fit each other.
func (c *Correlation) Check() error {
	n := len(metricKeys)
	if len(c.Cells) == 0 || len(c.Models) == 0 || slices.ContainsFunc(c.Cells, func(cell GridCell) bool { return len(cell.Metrics) != n || len(cell.Demos) == 0 }) ||
		slices.ContainsFunc(slices.Concat(c.ByModel, c.ByData, []Average{c.Overall}), func(a Average) bool { return len(a.Metrics) != n }) {
		return errors.New("the result does not have each metric for each cell")
	}
	return nil
}

// Finding states the result in plain sentences.
func (c *Correlation) Finding() string {
	if c.Check() != nil {
		return "There are no correlations."
	}
	m := c.Overall.Metrics[0]
	scope := fmt.Sprintf("Over %s, CoSP-0's correlation", counted(len(c.Cells[0].Demos), "demo"))
	if len(c.Cells) > 1 {
		scope = fmt.Sprintf("Over the %d of %d cells in which it is defined, CoSP-0's mean correlation", m.Cells, len(c.Cells))
	}
	if math.IsNaN(float64(m.Pearson.Value)) {
		return fmt.Sprintf("CoSP-0's correlation with accuracy is %v.", m.Pearson)
	}
	reading := map[string]string{Helpful: "positive, as the paper claims", Harmful: "negative, so the paper's claim did not hold here", Undecided: "undecided at this size"}
	finding := fmt.Sprintf("%s with accuracy is %v: %s. With NoE held fixed it is %v.", scope, m.Pearson, reading[m.Pearson.verdict()], m.Partial)
	rivals := map[string][]string{}
	for i, other := range c.Overall.Metrics[1:] {
		rivals[other.Lead.verdict()] = append(rivals[other.Lead.verdict()], metricNames[i+1])
	}
	var standing []string
	for _, way := range [][2]string{{Helpful, "beats"}, {Harmful, "loses to"}, {Undecided, "cannot be told from"}} {
		if names := rivals[way[0]]; names != nil {
			standing = append(standing, way[1]+" "+listed(names))
		}
	}
	return finding + " It " + strings.Join(standing, ", and ") + "."
}

func listed(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
