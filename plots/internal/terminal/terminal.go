// Package terminal draws a view as plain text. Of the charts, it shows only marked text and traces.
package terminal

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// Section returns a section's text, with ANSI colours if asked.
func Section(s view.Section, colour bool) string {
	blocks := head(s, colour)
	for _, c := range s.Charts {
		blocks = append(blocks, Chart(c.Data, colour))
	}
	if h := s.Handover; h != nil {
		blocks = append(blocks, view.Printable(h.Title+":\n"+strings.TrimRight(h.Text, "\n")))
	}
	for _, t := range s.ShownTables() {
		blocks = append(blocks, table(t))
	}
	for _, p := range s.Pairs {
		blocks = append(blocks, sideBySide(p))
	}
	return joinBlocks(blocks) + "\n"
}

// Chart is empty for a chart that text cannot show.
func Chart(data view.Data, colour bool) string {
	switch data := data.(type) {
	case view.MarkedText:
		return MarkedText(data, colour)
	case view.Trace:
		return trace(data, colour)
	}
	return ""
}

// MarkedText puts each marked span in brackets, with its number.
func MarkedText(m view.MarkedText, colour bool) string {
	var out strings.Builder
	for _, span := range m.Spans {
		if !span.IsMarked() {
			out.WriteString(span.Text)
			continue
		}
		text := fmt.Sprintf("[%s%d: %s]", span.Change, span.Number, span.Text)
		if colour {
			text = shaded(text, span.Share)
		}
		out.WriteString(text)
	}
	return out.String()
}

// Backgrounds of the 256-colour palette, from white to blue and to orange.
var (
	positiveShades = []int{255, 195, 153, 117, 75}
	negativeShades = []int{255, 230, 223, 216, 208}
)

// shaded writes text in black, on the background for a share from −1 to 1.
func shaded(text string, share float64) string {
	shades := positiveShades
	if share < 0 {
		shades = negativeShades
	}
	level := int(math.Ceil(float64(len(shades)-1) * math.Abs(share)))
	return fmt.Sprintf("\x1b[38;5;16;48;5;%dm%s\x1b[0m", shades[level], text)
}

func table(t *view.Table) string {
	var out strings.Builder
	if t.Title != "" {
		fmt.Fprintln(&out, t.Title)
	}
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	if t.Header != nil {
		fmt.Fprintln(columns, strings.Join(t.Header, "\t"))
	}
	for _, row := range t.TextRows() {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a Builder does not fail
	return strings.TrimRight(out.String(), "\n")
}

func sideBySide(p view.SideBySide) string {
	text := p.Title + "\n" + p.Subtitle
	for _, side := range []view.Side{p.Left, p.Right} {
		text += "\n\n" + side.Heading + ":\n" + side.Text
	}
	return view.Printable(text)
}

func warnings(all []view.Warning) string {
	var lines []string
	for _, w := range all {
		lines = append(lines, view.Printable(fmt.Sprintf("Warning (%s): %s", w.Label, w.Message)))
	}
	return strings.Join(lines, "\n")
}
