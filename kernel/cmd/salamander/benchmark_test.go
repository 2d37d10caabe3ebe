package main

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkCells reports the median time of each kind of cell in one real kernel, by Jupyter's own timestamps.
func BenchmarkCells(b *testing.B) {
	const rounds = 9
	w := newWorkbench(b)
	w.install(b)
	// Each Go cell differs from the last, so that it is compiled and linked.
	kinds := []struct{ name, code string }{
		{"magic", "%%salamander use --limit %d"},
		{"empty", "%%%%\nfmt.Println(%d)"},
		{"salamander", "%%%%\nif len(os.Args) > 9 {\nsalamander.Lab{}.Attribute(context.Background(), nil, salamander.Problems{}, nil)\n}\nfmt.Println(%d)"},
		{"both", "%%%%\nif len(os.Args) > 9 {\na, _ := salamander.Lab{}.Attribute(context.Background(), nil, salamander.Problems{}, nil)\nplots.Show(a)\n}\nfmt.Println(%d)"},
	}
	for b.Loop() {
		var cells []string
		for round := range rounds + 1 {
			for _, kind := range kinds {
				cells = append(cells, fmt.Sprintf(kind.code, round+1))
			}
		}
		times := map[string][]time.Duration{}
		for i, cell := range w.execute(b, "benchmark.ipynb", "salamander", cells...)[len(kinds):] { // the first round warms up
			at := func(event string) time.Time { return must(time.Parse(time.RFC3339, cell.Metadata.Execution[event])) }
			name := kinds[i%len(kinds)].name
			times[name] = append(times[name], at("iopub.status.idle").Sub(at("iopub.status.busy")))
		}
		median := func(name string) float64 { return slices.Sorted(slices.Values(times[name]))[rounds/2].Seconds() }
		for _, kind := range kinds {
			b.ReportMetric(1000*median(kind.name), "ms/"+kind.name)
		}
		b.ReportMetric(median("both")/median("empty"), "both/empty")
	}
}
