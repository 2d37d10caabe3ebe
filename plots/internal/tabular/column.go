package tabular

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// A column is its cells, and the widths that it could take.
type column struct {
	header  cell
	cells   []cell
	numeric bool
	// It is natural with nothing wrapped, snug with only its header wrapped, and least with all that can be.
	natural, snug, least float64
	width                float64 // as it is set
}

func newColumn(header string, values []any, numeric bool) column {
	const readable = 72 // long text in less would have a word to a line
	c := column{header: cellOf(header), numeric: numeric}
	c.least = c.header.leastWidth()
	for _, value := range values {
		one := cellOf(value)
		c.cells = append(c.cells, one)
		c.snug = max(c.snug, one.width())
		c.least = max(c.least, one.leastWidth())
	}
	if !numeric {
		c.least = max(c.least, min(readable, c.snug/3))
	}
	c.least = math.Ceil(c.least)
	c.snug = math.Ceil(max(c.snug, c.least))
	c.natural = math.Ceil(max(c.snug, c.header.width()))
	return c
}

func (c column) wraps() bool { return c.width < c.natural }

func columnsOf(t *view.Table) []column {
	var columns []column
	for i := range t.Rows[0] {
		var values []any
		for _, row := range t.Rows {
			values = append(values, row[i])
		}
		header := ""
		if t.Header != nil {
			header = t.Header[i]
		}
		columns = append(columns, newColumn(header, values, t.IsNumeric(i)))
	}
	return columns
}
