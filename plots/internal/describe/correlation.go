package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func correlation(c *result.Correlation) view.Document {
	d := view.Document{Title: "Validity of the metrics", Command: correlateCommand(c), Provenance: provenance(c.Run)}
	d.Finding = c.Finding()
	d.Summary = correlationSummary(c)
	d.Next = correlationNext(c)
	d.Charts = []view.Chart{averagesBars(c), gridHeatMap(c)}
	for metric := range metricNames {
		d.Charts = append(d.Charts, metricScatter(c, metric))
	}
	d.Tables = []*view.Table{table1(c), table2(c), overallTable(c), coefficientsTable(c), demosTable(c)}
	if sizes := sizesTable(c); sizes != nil {
		d.Tables = append(d.Tables, sizes)
	}
	d.Tables = append(d.Tables, gridRunTable(c))
	return d
}

func gridRunTable(c *result.Correlation) *view.Table {
	t := &view.Table{Name: "run"}
	for _, m := range c.Models {
		t.Add("Model", fmt.Sprintf("%s: %d of %d demos, %s reward", modelFact(m.Endpoint), m.Demos, m.Planned, m.Reward))
		t.Add("Recorded", recordedFact(m.Recorded))
	}
	listed := map[string]bool{}
	for _, cell := range c.Cells {
		if !listed[cell.Data.Name] {
			listed[cell.Data.Name] = true
			t.Add("Problems", splitFact(c.Design, cell.Data, cell.HeldOut, c.Seed))
		}
	}
	t.Add("Method", designFact(c.Design))
	t.Add("This run", costFact(c.Run))
	t.Add("Status", c.Status)
	return t
}

// correlateCommand repeats the grid on its first model.
func correlateCommand(c *result.Correlation) string {
	var data, shots []string
	size := 0
	for _, cell := range c.Cells {
		data = append(data, cell.Data.Name)
		shots = append(shots, fmt.Sprint(cell.Shots))
		size = max(size, cell.Planned)
	}

	repeat := newCommand("correlate")
	if first := c.Cells[0]; first.Pool == "" { // the demos were named, and not drawn
		repeat.demos(c.Given, first.Demos, c.Design)
	} else {
		repeat.design(c.Design)
		repeat.flag("shots", distinctList(shots))
		repeat.flag("size", size)
		if c.Pool != "" {
			repeat.flag("pool", c.Pool)
		}
	}

	run := c.Run
	run.Data.Name = distinctList(data)
	run.Endpoint = c.Models[0].Endpoint
	run.Decoding = c.Models[0].Decoding
	return repeat.line(run)
}

// distinctList is a flag's value: each word once, in order, with commas between.
func distinctList(words []string) string {
	sorted := slices.Sorted(slices.Values(words))
	return strings.Join(slices.Compact(sorted), ",")
}
