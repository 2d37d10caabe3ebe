// Package symbolic reads a mathematical answer, in LaTeX or plain text, and compares it with another by value.
//
// It does no algebra. An expression is worked out as it is parsed: exactly where it is rational, and at fixed points
// where it has variables. The length, depth and arithmetic of one text are bounded, so no reply can take long.
package symbolic

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// MaxBytes is the longest text that is parsed.
const MaxBytes = 2000

type form int

const (
	unreadable form = iota // it equals only what is spelled alike
	phrase                 // plain words
	scalar                 // a number or an expression
	tuple                  // items in order between brackets; a pair is also an interval
	list                   // items in any order: a set, or several roots
	union                  // of intervals and sets
	matrix                 // its items are rows
	ratio                  // items between colons
	statement              // an equation or inequality that stands for no other value
)

// A Value is a parsed answer.
type Value struct {
	form     form
	at       samples // of a scalar
	items    []Value
	brackets string // of a tuple, such as "(]"; "{}" for a list that is written as a set
	ordered  bool   // a list whose items fill blanks in turn, as semicolons show

	unit   []string // its words, each in one spelling
	places int      // of a scalar that is written as a decimal

	name     string  // what it is the value of, as in "x = 5" or "x > 5"
	relation string  // "=", "<", "≤" or "≠", if it was written as one
	gap      samples // that relation's left side less its right

	spelling string // its tokens, without spacing and styles
	source   string // of a whole answer
	hasWords bool
}

// A reading settles what a text leaves open.
type reading struct {
	letterUnits bool // the m of "3 m" is metres
	noUnits     bool // the mg of "3 mg" is a product
	noThousands bool // "100,200" is two numbers
}

// Parse reads an answer. What it cannot work out is kept as it is spelled.
func Parse(text string) Value { return reading{}.parse(text) }

// ParseMeasure is [Parse] for where a number is expected, so that the m of "3 m" is a unit and no variable.
func ParseMeasure(text string) Value { return reading{letterUnits: true}.parse(text) }

// quotedItem matches a string in a list as Python prints it.
var quotedItem = regexp.MustCompile(`([\[,] ?)'([^']*)'`)

func (r reading) parse(text string) Value {
	if len(text) > MaxBytes {
		return Value{spelling: text}
	}
	tokens := r.lex(quotedItem.ReplaceAllString(text, "$1$2"))
	p := parser{reading: r, tokens: tokens}
	v := p.list()
	if p.failed || p.at < len(tokens) {
		v = Value{}
	}
	if v.form != phrase {
		v.spelling = spell(tokens)
	}
	v.source = text
	v.hasWords = slices.ContainsFunc(tokens, func(t token) bool { return t.kind == word })
	return v
}

// IsWords reports whether v is plain words, perhaps with numbers among them.
func (v Value) IsWords() bool {
	return v.form == phrase || v.form == unreadable && v.hasWords || len(v.items) > 0 && v.items[0].IsWords()
}

// IsMath reports whether v was worked out, as words cannot be.
func (v Value) IsMath() bool { return v.form != unreadable && !v.IsWords() }

// HasVariables reports whether v has any, also on the left of an equation.
func (v Value) HasVariables() bool { return v.name != "" || len(v.at) > 1 || len(v.gap) > 1 }

// IsSeveral reports whether v is more than one answer, such as two roots.
func (v Value) IsSeveral() bool { return v.form == list && len(v.items) > 1 }

// Real returns the value of a finite, real constant, and NaN for anything else.
func (v Value) Real() float64 {
	if v.form != scalar || len(v.at) != 1 {
		return math.NaN()
	}
	z := v.at[0].complex()
	if imag(z) != 0 || math.IsInf(real(z), 0) {
		return math.NaN()
	}
	return real(z)
}

// IsRational reports whether v is a constant that is known exactly.
func (v Value) IsRational() bool { return v.form == scalar && len(v.at) == 1 && v.at[0].exact != nil }

var decimalComma = regexp.MustCompile(`^[^,]*\d,\d[^,]*$`)

// Accepts reports whether a reply has the value of the gold v. Numbers may differ by the share tolerance of the gold's.
func (v Value) Accepts(reply string, tolerance float64) bool {
	if reply == v.source && v.spelling != "" {
		return true
	}
	c := comparison{tolerance}
	parsed := Parse(reply)
	if c.same(v, parsed) {
		return true
	}
	// Where a reply can be read in two ways, the gold's form tells which is meant.
	switch {
	case v.form == list && strings.Contains(reply, ","):
		return c.same(v, reading{noThousands: true}.parse(reply))
	case v.form != scalar:
		return false
	case parsed.form == list && len(v.at) == 1 && decimalComma.MatchString(reply):
		return c.same(v, Parse(strings.Replace(reply, ",", ".", 1)))
	case v.unit != nil:
		return c.same(v, ParseMeasure(reply))
	case len(v.at) > 1 && parsed.unit != nil:
		measure := ParseMeasure(v.source)
		return c.same(v, reading{noUnits: true}.parse(reply)) || measure.unit != nil && c.same(measure, parsed)
	}
	return false
}
