package plots

import (
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func comparisonDocument(c *salamander.Comparison) document {
	names := []string{oneLine(path.Base(c.Names[0])), oneLine(path.Base(c.Names[1]))}
	t := &Table{Name: "comparison", title: "Each result is on all of its problems. The difference is the second less the first, paired on those that they share.",
		header: []string{"of", names[0], "low", "high", names[1], "low", "high", "difference", "low", "high"}}
	rows, axis := c.Rows, "Accuracy"
	if c.Of == "attribute" {
		rows, axis = append(slices.Clone(rows), c.Accuracy), "Mean Shapley value"
	}
	var b bars
	for i, r := range rows {
		row := []any{r.Name}
		for side, e := range []salamander.Estimate{r.First, r.Second, r.Difference} {
			if row = append(row, signed(e.Value), signed(e.Low), signed(e.High)); side == 2 || i == len(c.Rows) {
				continue
			}
			one := bar{[]string{r.Name, ""}[side], fmt.Sprintf("%s, %s: %v (%v to %v)", oneLine(r.Name), names[side], signed(e.Value), signed(e.Low), signed(e.High)),
				float64(e.Value), float64(e.Low), float64(e.High), palette[2*side]}
			if math.IsNaN(one.value) {
				one.value = 0
			}
			b = append(b, one)
		}
		t.add(row...)
	}
	return document{title: "Comparison of " + names[0] + " and " + names[1], finding: c.Finding(), tables: []*Table{t},
		charts: []*Chart{b.chart("comparison", fmt.Sprintf("%s is above, in blue, and %s below, in green, with 95%% intervals.", names[0], names[1]), axis)}}
}
