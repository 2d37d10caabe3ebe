package salamander

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/published"
)

// A PublishedCell is from Table 1 of Xin et al.
type PublishedCell struct {
	Model string `json:"model"`
	Data  string `json:"data"` // as the grid names it
	Shots int    `json:"shots"`
	// Metrics are the correlations of CoSP-0, CoSP-1, SSV and NoE with accuracy.
	Metrics [4]float64 `json:"metrics"`
}

func publishedFor(data string, shots int) (cells []PublishedCell) {
	for _, c := range published.Table1() {
		if c.Shots == shots && strings.EqualFold(c.Data, suite.Family(data)) {
			cells = append(cells, PublishedCell{c.Model, data, shots, c.Metrics})
		}
	}
	return cells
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

// claimFor is the paper's correlation of CoSP-0 for a cell: its counterpart's, or else the mean of all Table 1.
func (c *Correlation) claimFor(cell GridCell) float64 {
	if theirs := c.LikeForLike(cell); theirs != nil {
		return theirs[0]
	}
	return published.MeanCoSP0()
}
