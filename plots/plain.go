package plots

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// Plain returns a result as text for a terminal, with ANSI colours if asked.
func Plain(r salamander.Result, colour bool) (string, error) {
	d, err := describe(r)
	return d.plain(colour), err
}

// Printable replaces control characters, so that text from files and servers cannot drive a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func (d document) plain(colour bool) string {
	var blocks, warnings []string
	for _, c := range d.charts {
		if c.marked != nil {
			blocks = append(blocks, c.marked.plain(colour))
		}
	}
	if d.finding != "" {
		blocks = append(blocks, Printable(d.finding))
	}
	for _, t := range d.shownTables() {
		blocks = append(blocks, t.plain())
	}
	for _, c := range d.comparisons {
		blocks = append(blocks, Printable(fmt.Sprintf("%s\n%s\n\nWith it (%s):\n%s\n\nWithout it (%s):\n%s",
			c.Title, c.Problem, c.With.Summary, c.With.Text, c.Without.Summary, c.Without.Text)))
	}
	for _, w := range d.warnings {
		warnings = append(warnings, Printable(fmt.Sprintf("Warning (%s): %s", w.Code, w.Message)))
	}
	if warnings != nil {
		blocks = append(blocks, strings.Join(warnings, "\n"))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (d document) shownTables() (tables []*Table) {
	for _, t := range d.tables {
		if !t.hidden && len(t.rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// Backgrounds of the 256-colour palette, from white to blue and to orange.
var (
	positiveShades = []int{255, 195, 153, 117, 75}
	negativeShades = []int{255, 230, 223, 216, 208}
)

func (m *markedText) plain(colour bool) string {
	var out strings.Builder
	for _, p := range m.Pieces {
		text := p.Text
		if p.Number > 0 {
			text = fmt.Sprintf("[%s%d: %s]", p.Change, p.Number, text)
		}
		if shades := positiveShades; p.Number > 0 && colour {
			if p.share < 0 {
				shades = negativeShades
			}
			text = fmt.Sprintf("\x1b[38;5;16;48;5;%dm%s\x1b[0m", shades[int(math.Ceil(4*math.Abs(p.share)))], text)
		}
		out.WriteString(text)
	}
	return out.String()
}

func (t *Table) plain() string {
	var out strings.Builder
	if t.title != "" {
		fmt.Fprintln(&out, t.title)
	}
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	if t.header != nil {
		fmt.Fprintln(w, strings.Join(t.header, "\t"))
	}
	for _, row := range t.view().Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell.Text
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a Builder does not fail
	return strings.TrimRight(out.String(), "\n")
}
