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

	value, unscaled float64 // these are 2500000 and 2.5 for "2.5 million"
	hasOther        bool    // its comma may as well be a decimal one, as in "2,125"
	unit            unit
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
	if a.Text == "" || !g.unit.agrees(a.unit) {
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
	return g.sameNumber(a.value, g.value) || a.hasOther && g.sameNumber(a.value/1000, g.value) || g.isShare(a)
}
