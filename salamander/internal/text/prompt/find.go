package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// finalAnswer matches the sentence that ends a worked answer. Its spaces may be no-break ones, as on a web page.
var finalAnswer = regexp.MustCompile(`(?i)(?:####|\banswer\pZis\b|\bfinal\pZanswer\b|\banswer\pZ?:|答案[是为為]|答えは|` +
	`\bantwort\pZ(?:ist|lautet)\b|\bréponse\pZest\b|\brespuesta\pZes\b|ответ\pZ?[:—–])` +
	`(?:[^\n.。]|\.\d)*` + // the rest of the sentence, which a decimal point does not end
	`[.。]?\s*$`) // and nothing after it

// anyOf joins patterns as alternatives, of which the first that matches wins. It adds no group round them.
func anyOf(patterns ...string) string { return strings.Join(patterns, "|") }

// Calculations returns the equations of a worked answer and the statements of its code that calculate, in order.
func Calculations(answer string) []Span {
	return inParts(answer, proseExpressions, codeCalculations)
}

func proseExpressions(answer string) []Span {
	if m := finalAnswer.FindStringIndex(answer); m != nil && !strings.Contains(answer[m[0]:], "<<") {
		answer = answer[:m[0]]
	}
	var found []Span
	prose := []byte(answer)
	for _, math := range latexSpans(answer) {
		if rows := latexEquations(answer, math); len(rows) > 0 {
			found = append(found, rows...)
			// Line ends hide it from the parser of prose, and keep every offset.
			copy(prose[math.Start:], strings.Repeat("\n", math.End-math.Start))
		}
	}
	found = append(found, proseEquations(string(prose))...)
	slices.SortFunc(found, func(a, b Span) int { return a.Start - b.Start })
	return found
}

// latexSpans returns a text's mathematics, with the delimiters.
func latexSpans(text string) []Span {
	return lists.Map(latex.Formulas(text), func(f latex.Formula) Span { return Span{f.Start, f.End} })
}
