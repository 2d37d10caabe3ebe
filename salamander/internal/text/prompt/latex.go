package prompt

import (
	"regexp"
	"strings"
)

var (
	// latexEquals passes over <=, >=, != and =>.
	latexEquals = regexp.MustCompile(`[^<>!]=[^>]|\\approx`)

	// latexStructure matches what can part rows or nest them. The groups are begin or end, and the environment.
	latexStructure = regexp.MustCompile(anyOf(
		`\\\\(?:\[[\d.]+\w+\])?`, // a line break, with its extra space
		`\\(begin|end)\{(\w+)\*?\}(?:\{[\dlcr|@ ]+\})?`,
		`\$\$`, `\\[\[\]]`,
		`\\[{}]`, `[{}]`, `\\(?:left|right)\b`,
	))
	// valueEnvironment matches the environments whose rows are parts of one value.
	valueEnvironment = regexp.MustCompile(`matrix|cases`)
)

// latexEquations gives one player for each row of an alignment. A lone equation
// takes its delimiters with it, so that its absence leaves no empty "$$".
func latexEquations(text string, math Span) []Span {
	var rows []Span
	addRow := func(start, end int) {
		if latexEquals.MatchString(text[start:end]) {
			rows = append(rows, trim(text, Span{start, end}))
		}
	}
	at := math.Start
	for _, edge := range rowEdges(text[math.Start:math.End]) {
		addRow(at, math.Start+edge.Start)
		at = math.Start + edge.End
	}
	addRow(at, math.End)
	if len(rows) == 1 {
		return []Span{math}
	}
	return rows
}

// rowEdges finds line breaks and the delimiters of displays, but none inside braces, brackets or a matrix.
// A row between two can therefore be left out, and the rest is still valid.
func rowEdges(math string) (edges []Span) {
	depth := 0
	for _, m := range latexStructure.FindAllStringSubmatchIndex(math, -1) {
		found := math[m[0]:m[1]]
		nests := m[4] >= 0 && valueEnvironment.MatchString(math[m[4]:m[5]])
		switch {
		case found == `\{` || found == `\}`:
		case found == "{" || found == `\left` || nests && strings.HasPrefix(found, `\begin`):
			depth++
		case found == "}" || found == `\right` || nests:
			depth = max(0, depth-1)
		case depth == 0:
			edges = append(edges, Span{m[0], m[1]})
		}
	}
	return edges
}

var displayGoesOn = regexp.MustCompile(`^([ \t]*\n)\s*(?:\\end\{|\\\]|\$\$|\\\\)`)

// blankRowAfter is the length of the line end to delete with a row that has its line to itself.
// TeX refuses a blank line inside mathematics.
func (d *Demo) blankRowAfter(row Span) int {
	m := displayGoesOn.FindStringSubmatch(d.Text[row.End:])
	if m == nil || mathDelimiters.MatchString(d.Slice(row)) || !latexEquals.MatchString(d.Slice(row)) {
		return 0
	}
	if strings.TrimSpace(d.Text[lineStart(d.Text, row.Start):row.Start]) != "" {
		return 0
	}
	return len(m[1])
}
