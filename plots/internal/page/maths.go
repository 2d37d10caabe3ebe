package page

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// LaTeX is written into a page as it stands, with its colours. Where scripts run, maths.js typesets it.
// MathML made here would lose its tags in an untrusted notebook, and a half would then read as 12.

//go:embed maths.js
var mathsScript string

// typesetter is the script that typesets a page's formulas, given Temml's script and style sheet as gzipped JSON.
func typesetter(packed []byte) template.JS {
	if packed == nil {
		return ""
	}
	return template.JS(fmt.Sprintf("%s\nsalamanderTypeset(%q);", mathsScript, base64.StdEncoding.EncodeToString(packed)))
}

// A passage is text outside any formula that the edge of a span cuts, or else one such formula.
type passage struct {
	Stretches []stretch
	Formula   *formula
}

// A stretch is the part of a span that lies in one passage.
type stretch struct {
	view.Span
	Ends bool // the span, so its number follows
	Bits []bit
}

// A bit is plain text, or a whole formula.
type bit struct {
	Text    string
	Formula *formula
}

type formula struct {
	TeX     string
	Marked  string // the same with a class round each marked stretch, if it has any
	Display bool
}

func joined(spans []view.Span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.Text)
	}
	return text.String()
}

// passages lays the formulas of a text over its spans.
func passages(spans []view.Span) []passage {
	l := layout{text: joined(spans), spans: spans, edges: []int{0}}
	for i, s := range spans {
		l.edges = append(l.edges, l.edges[i]+len(s.Text))
	}
	l.formulas = latex.Formulas(l.text)

	var all []passage
	done := 0
	for _, f := range l.formulas {
		next, _ := slices.BinarySearch(l.edges, f.Start+1)
		if l.edges[next] < f.End {
			all = append(all, l.plain(done, f.Start), l.cut(f))
			done = f.End
		}
	}
	return append(all, l.plain(done, len(l.text)))
}

// quoted is a span on its own, which may have been taken out of a formula.
func quoted(q view.Quote) []passage {
	if !q.InFormula {
		return passages([]view.Span{q.Span})
	}
	whole := bit{Text: q.Text, Formula: &formula{TeX: betweenCells(q.Text, " ")}}
	return []passage{{Stretches: []stretch{{Span: q.Span, Ends: true, Bits: []bit{whole}}}}}
}

type layout struct {
	text     string
	spans    []view.Span
	edges    []int // of the spans, with both ends of the text
	formulas []latex.Formula
}

// each visits the stretches from start to end, with their own offsets.
func (l layout) each(start, end int, visit func(s stretch, from, to int)) {
	for i, span := range l.spans {
		from, to := max(start, l.edges[i]), min(end, l.edges[i+1])
		if from < to {
			visit(stretch{Span: span, Ends: to == l.edges[i+1]}, from, to)
		}
	}
}

func (l layout) formulaOf(f latex.Formula) *formula {
	return &formula{TeX: l.text[f.BodyStart:f.BodyEnd], Display: f.Display}
}

func (l layout) plain(start, end int) passage {
	var p passage
	l.each(start, end, func(s stretch, from, to int) {
		for _, f := range l.formulas {
			if f.Start >= from && f.End <= to {
				s.Bits = append(s.Bits, bit{Text: l.text[from:f.Start]}, bit{l.text[f.Start:f.End], l.formulaOf(f)})
				from = f.End
			}
		}
		s.Bits = append(s.Bits, bit{Text: l.text[from:to]})
		p.Stretches = append(p.Stretches, s)
	})
	return p
}

// cellEnd cannot stand inside a group.
var cellEnd = regexp.MustCompile(`\\\\|\\?&`)

func (l layout) cut(f latex.Formula) passage {
	p := passage{Formula: l.formulaOf(f)}
	inBody := func(at int) int { return min(max(at, f.BodyStart), f.BodyEnd) }
	marked := 0
	l.each(f.Start, f.End, func(s stretch, from, to int) {
		s.Bits = []bit{{Text: l.text[from:to]}}
		p.Stretches = append(p.Stretches, s)
		tex := l.text[inBody(from):inBody(to)]
		if s.IsMarked() {
			tex = withClass(tex, fmt.Sprint("salamander-", marked))
			marked++
		}
		if s.IsMarked() && s.Ends {
			tex += fmt.Sprintf(`\class{salamander-number}{\text{(%d)}}`, s.Number)
		}
		p.Formula.Marked += tex
	})
	return p
}

func withClass(tex, class string) string {
	open := `\class{` + class + `}{`
	return open + betweenCells(tex, "}$0"+open) + "}"
}

// betweenCells replaces the ends of cells and rows, unless they belong to an environment within the text.
// In the replacement, $0 is the end itself.
func betweenCells(tex, replacement string) string {
	if strings.Contains(tex, `\begin`) {
		return tex
	}
	return cellEnd.ReplaceAllStringFunc(tex, func(end string) string {
		if end == `\&` {
			return end
		}
		return strings.Replace(replacement, "$0", end, 1)
	})
}
