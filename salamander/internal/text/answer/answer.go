// Package answer finds the final answer in a model's reply, grades it, and tells which tokens spell it.
//
// Functions that search a part of a reply take the whole text and the bounds from and to,
// so that an answer's place counts from the reply's start.
package answer

import "github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"

// Kinds of answer.
const (
	Number = "number"
	Choice = "choice"
	Math   = "math" // a formula, or plain words
)

// An Answer is a number in plain digits, an option's capital letter or a formula, and the bytes that spell it.
type Answer struct {
	Text       string
	Start, End int

	// These are 2500000 and 2.5 for "2.5 million". The second is also where a numeral's other reading goes.
	value, unscaled float64
}

// Gold is a problem's right answer.
type Gold struct {
	Answer
	Rules
	Kind    string
	choices []string // the options' texts, if they are known
	math    symbolic.Value
	date    date // zero unless the gold is one, which is of the kind Math
}

// IsWords reports whether the gold is in plain words.
func (g Gold) IsWords() bool { return g.math.IsWords() }

// Accepts reports whether a is right. An option that repeats the right one's text is right too.
func (g Gold) Accepts(a Answer) bool {
	if a.Text == "" {
		return false
	}
	switch g.Kind {
	case Choice:
		chosen := g.option(a.Text)
		return a.Text == g.Text || chosen != "" && chosen == g.option(g.Text)
	case Math:
		if g.isDate() {
			return parseDate(a.Text) == g.date
		}
		return g.math.Accepts(a.Text, g.Tolerance)
	}
	// To "how many million?", "2.5 million" is as right as "2.5".
	return g.sameNumber(a.value, g.value) || g.sameNumber(a.unscaled, g.value)
}
