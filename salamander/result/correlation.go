package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Correlation is the result of Lab.Correlate. Its Run is that of the last call, and its Data the first data set's.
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
	// Given are the Grid.Demos, so that the run can be repeated.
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
	// [Correlation.LikeForLike], or else the mean of all its cells.
	Halves []Agreement `json:"halves,omitempty"`
	Needed Needed      `json:"needed"`
}

// A MetricCorrelation is how a metric follows accuracy over a cell's demos.
type MetricCorrelation struct {
	Metric   string      `json:"metric"`
	Pearson  Coefficient `json:"pearson"`
	Spearman Coefficient `json:"spearman"`
	Partial  Coefficient `json:"partial"` // Pearson's, with NoE held fixed
}

// A Coefficient is a correlation, or a mean or difference of them.
type Coefficient struct {
	Estimate
	Undefined string `json:"undefined,omitempty"` // the reason, if it is
}

// FixedByNoE is why a partial correlation is undefined if the demos' lengths alone give their accuracies.
const FixedByNoE = "accuracy is fixed by NoE"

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

// Check reports a correlation whose parts do not fit each other.
func (c *Correlation) Check() error {
	n := len(DemoMetrics{}.Values())
	badCell := func(cell GridCell) bool { return len(cell.Metrics) != n || len(cell.Demos) == 0 }
	badAverage := func(a Average) bool { return len(a.Metrics) != n }
	averages := slices.Concat(c.ByModel, c.ByData, []Average{c.Overall})
	isEmpty := len(c.Cells) == 0 || len(c.Models) == 0
	if isEmpty || slices.ContainsFunc(c.Cells, badCell) || slices.ContainsFunc(averages, badAverage) {
		return errors.New("the result does not have each metric for each cell")
	}
	return nil
}

// A PublishedCell is from Table 1 of Xin et al.
type PublishedCell struct {
	Model string `json:"model"`
	Data  string `json:"data"` // as the grid names it
	Shots int    `json:"shots"`
	// Metrics are the correlations of CoSP-0, CoSP-1, SSV and NoE with accuracy.
	Metrics [4]float64 `json:"metrics"`
}

// LikeForLike returns each metric's mean correlation in the paper's counterparts of some cells. A cell's counterpart
// has its data set and shot count, and its model, or else is the mean of the paper's three models.
// It returns nil if there is no cell, or if one has no counterpart.
func (c *Correlation) LikeForLike(cells ...GridCell) []float64 {
	if len(cells) == 0 {
		return nil
	}
	means := make([]float64, len(PublishedCell{}.Metrics))
	for _, cell := range cells {
		theirs := c.counterparts(cell)
		if len(theirs) == 0 {
			return nil
		}
		for _, p := range theirs {
			for i, r := range p.Metrics {
				means[i] += r / float64(len(theirs)*len(cells))
			}
		}
	}
	return means
}

func (c *Correlation) counterparts(ours GridCell) []PublishedCell {
	sameData := lists.Filter(c.Published, func(p PublishedCell) bool {
		return p.Data == ours.Data.Name && p.Shots == ours.Shots
	})
	sameModel := lists.Filter(sameData, func(p PublishedCell) bool {
		return strings.Contains(strings.ToLower(ours.Model), strings.ToLower(p.Model))
	})
	if len(sameModel) > 0 {
		return sameModel
	}
	return sameData
}

func (c *Correlation) held() []HeldDemo { return c.holding(c.Given...) }

// Finding states the result in plain sentences.
func (c *Correlation) Finding() string { return FindingOf(c).String() }

func (c *Correlation) find() Finding {
	cosp := c.Overall.Metrics[0]
	if cosp.Pearson.Value.IsNaN() {
		return Finding{Headline: fmt.Sprintf("CoSP-0's correlation with accuracy is %v.", cosp.Pearson)}
	}
	scope := fmt.Sprintf("Over %s, the correlation", words.Count(len(c.Cells[0].Demos), "demo"))
	neither := "Whether demos with a higher CoSP-0 are more accurate is undecided at this size."
	if len(c.Cells) > 1 {
		scope = fmt.Sprintf("Over the %d of %d cells in which it is defined, the mean correlation", cosp.Cells, len(c.Cells))
	} else if r := c.Cells[0].Needed.ruledOut(); r > 0 {
		neither = fmt.Sprintf("No link between CoSP-0 and accuracy is shown, and one as strong as %+.2f is ruled out.", r)
	}
	partial := cosp.Partial.Estimate
	if cosp.Partial.Undefined == FixedByNoE {
		partial = Estimate{} // length leaves nothing to explain
	}
	answer := trendWords("CoSP-0", cosp.Pearson.Estimate, partial, neither)
	if c.Usage.NeedsRoom() {
		answer = "Nothing is decided, since many replies were cut off."
	}
	return Finding{Headline: answer, Detail: sentences(fmt.Sprintf("%s is %v.", scope, cosp.Pearson), c.besideThePaper(),
		fmt.Sprintf("With the number of expressions held fixed, it is %v.", cosp.Partial))}
}

func (c *Correlation) besideThePaper() string {
	defined := lists.Filter(c.Cells, func(cell GridCell) bool { return cell.Metrics[0].Pearson.Undefined == "" })
	theirs := c.LikeForLike(defined...)
	if theirs == nil {
		return ""
	}
	place := "within"
	if ours := c.Overall.Metrics[0].Pearson; Float(theirs[0]) > ours.High {
		place = "above"
	} else if Float(theirs[0]) < ours.Low {
		place = "below"
	}
	return fmt.Sprintf("For the same data and number of shots the paper has %+.2f, which is %s that interval.",
		theirs[0], place)
}
