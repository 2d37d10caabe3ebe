// Package published holds figures and demos of Xin et al., "SalaMAnder", Findings of EMNLP 2025 (arXiv 2509.16561).
//
// The two demos of its Appendix B are rows 1126 and 2289 of GSM8K's training set
// (Cobbe et al., 2021; MIT licence, copyright 2021 OpenAI).
package published

import (
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

var (
	//go:embed table1.csv
	table1 string
	//go:embed demos.jsonl
	demos string
)

// Demos returns demo1 and demo2.
func Demos() ([]dataset.Problem, error) { return dataset.Parse(demos, dataset.JSON) }

// A Cell of Table 1 is the correlation of CoSP-0, CoSP-1, SSV and NoE with accuracy.
type Cell struct {
	Shots       int
	Data, Model string
	Metrics     [4]float64
}

// Table1 returns the published cells. A test reads the embedded file, so errors are not expected.
func Table1() (cells []Cell) {
	records, _ := csv.NewReader(strings.NewReader(table1)).ReadAll()
	for _, r := range records[1:] {
		c := Cell{Data: r[1], Model: r[2]}
		c.Shots, _ = strconv.Atoi(r[0])
		for i := range c.Metrics {
			c.Metrics[i], _ = strconv.ParseFloat(r[3+i], 64)
		}
		cells = append(cells, c)
	}
	return cells
}

// MeanCoSP0 is CoSP-0's mean correlation over all of Table 1.
func MeanCoSP0() float64 {
	cells := Table1()
	sum := 0.0
	for _, c := range cells {
		sum += c.Metrics[0]
	}
	return sum / float64(len(cells))
}
