package prompt

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// As in pandoc, $ opens mathematics only before a non-space and closes it only after one.
	latex        = regexp.MustCompile(`(?s)\$\$.+?\$\$|\\\[.+?\\\]|\\\(.+?\\\)|\\begin\{(?:align|equation|gather)\*?\}.+?\\end\{(?:align|equation|gather)\*?\}|\B\$[^\s$](?:(?:[^$\n]|\\\$)*?[^\s$\\])?\$`)
	startsAmount = regexp.MustCompile(`^(?:\.?\d|<<|\()`)
	latexEquals  = regexp.MustCompile(`[^<>!]=[^>]|\\approx`)
	latexRowEdge = regexp.MustCompile(`\\\\|\\(?:begin|end)\{\w+\*?\}|\$\$|\\[\[\]]`)
	finalAnswer  = regexp.MustCompile(`(?i)(?:####|\banswer is\b|\bfinal answer\b|\banswer ?:)(?:[^\n.]|\.\d)*\.?\s*$`)
)

// findExpressions returns the calculations of a worked answer, in order.
func findExpressions(answer string) []Span {
	if m := finalAnswer.FindStringIndex(answer); m != nil && !strings.Contains(answer[m[0]:], "<<") {
		answer = answer[:m[0]]
	}
	var found []Span
	prose := []byte(answer)
	for _, math := range latexSpans(answer) {
		if rows := latexEquations(answer, math); len(rows) > 0 {
			found = append(found, rows...)
			copy(prose[math.Start:], strings.Repeat("\n", math.End-math.Start))
		}
	}
	found = append(found, proseEquations(string(prose))...)
	slices.SortFunc(found, func(a, b Span) int { return a.Start - b.Start })
	return found
}

func latexSpans(text string) []Span {
	var spans []Span
	for at := 0; ; {
		m := latex.FindStringIndex(text[at:])
		if m == nil {
			return spans
		}
		s := Span{at + m[0], at + m[1]}
		isMoney := text[s.Start] == '$' && text[s.Start+1] != '$' &&
			(startsAmount.MatchString(text[s.End:]) || strings.Contains(text[s.Start:s.End], "<<"))
		if isMoney {
			at = s.Start + 1
			continue
		}
		spans = append(spans, s)
		at = s.End
	}
}

// latexEquations gives one player for each row of an alignment. A lone equation
// takes its delimiters with it, so that its absence leaves no empty "$$".
func latexEquations(text string, math Span) []Span {
	var rows []Span
	at := math.Start
	for _, edge := range append(latexRowEdge.FindAllStringIndex(text[math.Start:math.End], -1), []int{math.End - math.Start, 0}) {
		if row := (Span{at, math.Start + edge[0]}); latexEquals.MatchString(text[row.Start:row.End]) {
			rows = append(rows, trim(text, row))
		}
		at = math.Start + edge[1]
	}
	if len(rows) == 1 {
		return []Span{math}
	}
	return rows
}
