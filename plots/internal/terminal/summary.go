package terminal

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// head is a section's words, in blocks.
func head(s view.Section, colour bool) []string {
	var statements []string
	for _, line := range s.Statements() {
		statements = append(statements, statement(line, colour))
	}
	return []string{
		view.Printable(s.Summary.Scope + "\n" + s.Finding),
		strings.Join(append(statements, next(s.Next)), "\n"),
		warnings(s.Warnings),
	}
}

func next(n *view.Next) string {
	if n == nil {
		return ""
	}
	return view.Printable(strings.TrimSpace("Next: " + n.Text + "\n  " + n.Command + "\n" + n.Note))
}

// joinBlocks puts a blank line between those that are not empty.
func joinBlocks(blocks []string) string {
	var kept []string
	for _, block := range blocks {
		if block = strings.Trim(block, "\n"); block != "" {
			kept = append(kept, block)
		}
	}
	return strings.Join(kept, "\n\n")
}

func statement(line view.Line, colour bool) string {
	var quotes []string
	for _, q := range line.Quotes {
		marked := MarkedText(view.MarkedText{Spans: []view.Span{q.Span}}, colour)
		quotes = append(quotes, strings.TrimSpace(marked+" "+q.Remark))
	}
	text := line.Label + ":"
	if len(quotes) > 0 {
		text += " " + strings.Join(quotes, "; ") + "."
	}
	return strings.TrimSpace(text + " " + view.Printable(line.Text))
}
