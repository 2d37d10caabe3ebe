package main

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"
)

var nanoseconds = regexp.MustCompile(`\d{19}`)

// BenchmarkCells reports the median time of each kind of cell in one real kernel, run by nbconvert.
// GoNB's own timestamps are whole seconds, so cells that print the time stand between the others.
func BenchmarkCells(b *testing.B) {
	const rounds = 9
	w := newWorkbench(b)
	w.install(b)
	// Each Go cell differs from the last, so that it is compiled and linked.
	kinds := []struct{ name, code string }{
		{"nothing", "%%env ROUND %d"},
		{"magic", "%%salamander use --limit %d"},
		{"empty", "%%%%\nfmt.Println(%d)"},
		{"salamander", "%%%%\nif len(os.Args) > 9 {\nsalamander.Lab{}.Attribute(context.Background(), nil, salamander.Problems{}, nil)\n}\nfmt.Println(%d)"},
		{"both", "%%%%\nif len(os.Args) > 9 {\na, _ := salamander.Lab{}.Attribute(context.Background(), nil, salamander.Problems{}, nil)\nplots.Show(a)\n}\nfmt.Println(%d)"},
	}
	for b.Loop() {
		const clock = "!date +%s%N"
		cells := []string{clock}
		for round := range rounds + 1 {
			for _, kind := range kinds {
				cells = append(cells, fmt.Sprintf(kind.code, round+1), clock)
			}
		}
		times := map[string][]time.Duration{}
		executed := w.execute(b, "benchmark.ipynb", "salamander", cells...)
		at := func(i int) time.Duration {
			return must(time.ParseDuration(nanoseconds.FindString(string(executed[2*i].Outputs)) + "ns"))
		}
		for i := len(kinds); i < len(cells)/2; i++ { // the first round warms up
			name := kinds[i%len(kinds)].name
			times[name] = append(times[name], at(i+1)-at(i))
		}
		middle := func(name string) float64 { return slices.Sorted(slices.Values(times[name]))[rounds/2].Seconds() }
		median := func(name string) float64 { return middle(name) - middle("nothing") }
		b.ReportMetric(1000*middle("nothing"), "ms/clock")
		for _, kind := range kinds[1:] {
			b.ReportMetric(1000*median(kind.name), "ms/"+kind.name)
		}
		b.ReportMetric(median("both")/median("empty"), "both/empty")
	}
}
