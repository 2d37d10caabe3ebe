package view

import (
	"unicode/utf8"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
)

// Label readies a text to name a row or a series, with its LaTeX in plain characters. Charts wrap it, and cut nothing.
// Only a whole paragraph, such as a shot, is known by its start.
func Label(text string) string {
	const longest, start = 320, 100
	text = OneLine(latex.Plain(text))
	if utf8.RuneCountInString(text) > longest {
		return Shorten(text, start)
	}
	return text
}

// ManyRows is the number above which a chart is so tall that its rows are far from its axis.
const ManyRows = 20
