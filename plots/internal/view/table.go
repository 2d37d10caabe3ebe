package view

import (
	"fmt"
	"math"
)

// A Table is rows of cells. A cell is a string, an int, a [Number] or a [Numeral].
type Table struct {
	Name   string
	Title  string
	Header []string // nil for a list of facts, each a name and a value
	Rows   [][]any
	Hidden bool // for export only
}

// Add appends a row.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }

// IsNumeric reports whether a column holds numbers. It goes by the first row.
func (t *Table) IsNumeric(column int) bool {
	switch t.Rows[0][column].(type) {
	case string, Numeral:
		return false
	}
	return true
}

// TextRows returns the cells as people read them, each on one line.
func (t *Table) TextRows() [][]string {
	rows := make([][]string, len(t.Rows))
	for i, row := range t.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], OneLine(fmt.Sprint(cell)))
		}
	}
	return rows
}

// A Number is rounded for reading, but not in CSV.
type Number struct {
	Value  float64
	Format string // for fmt
	// Optional says that NaN means "not measured", which is shown as nothing.
	Optional bool
}

func (n Number) String() string {
	if math.IsNaN(n.Value) && n.Optional {
		return ""
	}
	if math.IsNaN(n.Value) {
		return Undefined
	}
	return fmt.Sprintf(n.Format, n.Value)
}

// Undefined stands for a number that could not be computed.
const Undefined = "undefined"

// A Numeral is text that may be a number, such as an answer.
type Numeral string
