package salamander

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper"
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
	for _, c := range paper.Table1() {
		if c.Shots == shots && strings.EqualFold(c.Data, dataFamily(data)) {
			cells = append(cells, PublishedCell{c.Model, data, shots, c.Metrics})
		}
	}
	return cells
}
