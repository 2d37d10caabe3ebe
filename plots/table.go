package plots

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/tabular"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Table is part of a result as rows. Get one from [Tables].
type Table struct {
	// Name is such as "expressions" or "run". docs/reference.md lists each result's.
	Name string

	data *view.Table
}

// Tables returns a result's tables. That of an attribution's values has a row for each problem and expression.
func Tables(r salamander.Result) ([]*Table, error) {
	d, err := documentOf(redacted(r, describe.Redaction{}))
	if err != nil {
		return nil, err
	}
	var all []*Table
	for _, t := range d.Tables {
		all = append(all, &Table{Name: t.Name, data: t})
	}
	return all, nil
}

// Save writes the table, atomically. The name must end in .csv, or .tex for LaTeX that needs only booktabs.
// That fits a paper's column if it can, and otherwise starts with a comment that gives its width.
func (t *Table) Save(path string) error {
	if t.data == nil || len(t.data.Rows) == 0 {
		return describe.ErrNotOurs
	}
	switch extension(path) {
	case ".csv":
		return writeFile(path, tabular.CSV(t.data))
	case ".tex":
		return writeFile(path, tabular.LaTeX(t.data))
	}
	return fmt.Errorf("a table is saved as .csv or .tex, not %q", extension(path))
}
