package tabular

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// LaTeX returns a table in ASCII that needs no package but booktabs. If it is wider than a paper's column, a comment
// gives its width. If it is longer than a page, it goes on under the same header. The table must have a row.
func LaTeX(t *view.Table) []byte {
	l := layoutOf(t)
	var tabulars []string
	for first := 0; first < len(t.Rows); {
		end, lines := first+1, l.linesOf(first)
		for end < len(t.Rows) && lines+l.linesOf(end) <= mostLines {
			lines += l.linesOf(end)
			end++
		}
		tabulars = append(tabulars, l.tabular(t.Header != nil, first, end))
		first = end
	}
	var code []byte
	if l.width() > columnWidth {
		code = fmt.Appendf(code, "%% This table needs %gpt, which is more than one column of two: use table*.\n", l.width())
	}
	const form = "\\begingroup\\fontsize{%d}{%g}\\selectfont\\setlength{\\tabcolsep}{%gpt}\n%s\\par\\endgroup\n"
	return fmt.Appendf(code, form, fontSize, 1.2*fontSize, columnGap/2.0, strings.Join(tabulars, "\\par\\medskip\n"))
}

// tabular has the rows from first to before end.
func (l layout) tabular(hasHeader bool, first, end int) string {
	lines := []string{`\noindent\begin{tabular}{` + l.specification() + `}`, `\toprule`}
	if hasHeader {
		lines = append(lines, l.row(func(c column) cell { return c.header }), `\midrule`)
	}
	for i := first; i < end; i++ {
		lines = append(lines, l.row(func(c column) cell { return c.cells[i] }))
	}
	return strings.Join(append(lines, `\bottomrule`, `\end{tabular}`), "\n")
}

func (l layout) row(cellOf func(column) cell) string {
	var cells []string
	for _, c := range l {
		code := cellOf(c).code(c.width)
		if c.wraps() && c.numeric {
			code = `\raggedleft ` + code
		} else if c.wraps() {
			code = `\raggedright ` + code
		}
		cells = append(cells, code)
	}
	end := ` \\`
	if l[len(l)-1].wraps() { // in a ragged cell, \\ only breaks the line
		end = ` \tabularnewline`
	}
	return strings.Join(cells, " & ") + end
}
