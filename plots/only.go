package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

type excerpt struct {
	salamander.Result
	document document
}

// Only returns a result that shows just the charts and tables of the given names. The name "finding" stands for
// the finding and the warnings. It is for display: what it writes as JSON is not the result.
func Only(r salamander.Result, names ...string) (salamander.Result, error) {
	whole, err := describe(r)
	if err != nil {
		return nil, err
	}
	part, known := document{title: whole.title}, []string{"finding"}
	if slices.Contains(names, "finding") {
		part.finding, part.warnings = whole.finding, whole.warnings
	}
	if !slices.Contains(names, "finding") && len(whole.warnings) > 0 {
		var codes []string
		for _, w := range whole.warnings {
			codes = append(codes, w.Code)
		}
		part.warnings = []salamander.Warning{{Code: strings.Join(slices.Compact(codes), ", "), Message: `The part "finding" explains.`}}
	}
	for _, c := range whole.charts {
		if known = append(known, c.Name); slices.Contains(names, c.Name) {
			part.charts = append(part.charts, c)
		}
	}
	for _, t := range whole.tables {
		if !slices.Contains(known, t.Name) {
			known = append(known, t.Name)
		}
		if slices.Contains(names, t.Name) {
			part.tables, t.hidden = append(part.tables, t), false
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("this result has no part %q; it has: %s", name, strings.Join(known, ", "))
		}
	}
	return &excerpt{r, part}, nil
}
