package answer

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// This file tells when a number or an option that a reply names is not its answer.

var denials = []string{
	" not", "n't", "n’t", "not be", "n't be", "not equal to", "not option", "≠", `\ne`, `\neq`,
	"n't think the answer is", "not think the answer is", " nicht", " no es", "est pas", " не", "不是",
}

// isDenied reports whether what starts at an index comes just after a "not".
func isDenied(text string, at int) bool {
	before := strings.ToLower(strings.TrimRight(text[max(0, at-32):at], " *$("))
	return slices.ContainsFunc(denials, func(denial string) bool { return strings.HasSuffix(before, denial) })
}

func withoutDenied(text string, found []Answer) []Answer {
	return slices.DeleteFunc(found, func(a Answer) bool { return isDenied(text, a.Start) })
}

const alternative = `(?:or|\\lor|\\vee|oder|ou|o|или|或者?|还是|または)`

var (
	// What stands between the numbers of "12 or 15" and "12 pens, or maybe 15 pens". The group is the unit.
	betweenGuesses = regexp.MustCompile(`^[%*$ ]*(\pL*?),? ?\(?` + alternative +
		`(?: maybe| perhaps| possibly)?[ *$€£\\]*$`)
	nextOption = regexp.MustCompile(`^[)*}]*(?:, \(?[A-J]\)?)*` +
		`(?:,? ?(?:` + alternative + `|/) ?(?:option )?[(*]*[A-J]\b` +
		`|(?:,| and| &) ?\(?[A-J]\)?[ .*]*$)`)
	previousOption = regexp.MustCompile(`\b[A-J][)*]*,? ` + alternative + ` (?:option )?[(*]*$`)
)

// sameAmount is true of a number said twice, as in "0.25 or 25%" and "1/3 or 0.33".
func sameAmount(a, b float64) bool {
	isRounded := func(x, y float64) bool {
		return x == y || y != math.Trunc(y) && slices.ContainsFunc([]float64{10, 100, 1000, 1e4}, func(scale float64) bool {
			return math.Abs(x*scale-math.Round(y*scale)) < 1e-6
		})
	}
	return isRounded(a, b) || isRounded(b, a) || math.Abs(a) < 1 && isRounded(b, 100*a) ||
		math.Abs(b) < 1 && isRounded(a, 100*b) || math.Abs(a-b) < 1e-9*math.Abs(a)
}

// isHedged reports whether one of the numbers found is offered beside another.
func isHedged(text string, found []Answer, i int) bool {
	return i > 0 && areGuesses(text, found[i-1], found[i]) || i+1 < len(found) && areGuesses(text, found[i], found[i+1])
}

var texSpacing = regexp.MustCompile(`(?: |\}|~|\\(?:(?:text|textrm|mathrm|mbox) ?\{|q?quad|[,; ]))+`)

// withoutTeX puts one space in the place of LaTeX's text styles and spacing.
func withoutTeX(text string) string { return texSpacing.ReplaceAllLiteralString(text, " ") }

func areGuesses(text string, a, b Answer) bool {
	gap := text[a.End:b.Start]
	if len(gap) > 60 || sameAmount(a.value, b.value) {
		return false
	}
	gap = withoutTeX(gap)
	before := strings.TrimRight(text[max(0, a.Start-16):a.Start], " $")
	if strings.Trim(gap, " $") == "and" {
		return strings.HasSuffix(before, "between")
	}
	if strings.Trim(gap, " $") == "to" {
		return strings.HasSuffix(before, "answer is") || strings.HasSuffix(before, "{")
	}
	if strings.HasSuffix(before, "+") || strings.HasPrefix(text[b.End:], " =") { // "30 + 60 or 90" is working
		return false
	}
	m := betweenGuesses.FindStringSubmatch(gap)
	if m == nil || !strings.Contains(gap, " ") && m[1] != "" {
		return false
	}
	// "120 minutes or 2 hours" and "$1.50 or 150 cents" are one answer.
	rest := withoutTeX(text[b.End:min(len(text), b.End+40)])
	unit := nextPiece(rest, 0)
	second := strings.TrimRight(rest[unit.start:unit.end], ".,;*)")
	converts := symbolic.IsUnit(second) && strings.HasSuffix(text[:a.Start], "$")
	return second == m[1] || m[1] == "" && !converts
}

// judgedOption returns an option as the answer, unless it is offered beside another.
func judgedOption(text string, a Answer, to int) (Answer, bool) {
	before, after := text[max(0, a.Start-24):a.Start], text[a.End:min(to, a.End+80)]
	if previousOption.MatchString(before) || nextOption.MatchString(after) {
		return Answer{}, true
	}
	return a, true
}

var (
	// "x + " and "x > ".
	algebraBefore = regexp.MustCompile(`(?:^|[ ($\d{])[a-z](?:\^\{?\d\}?)?(?: [-+*/] |[+*/]| ?(?:[<>≤≥]=?|\\[lg]eq?) ?)$`)
	// The "n" of "4n", the "+ 2i" of "5 + 2i" and the "- k" of "9 - k". Letters that may be units are left out.
	algebraAfter = regexp.MustCompile(`^(?:[abenqrtuvwxyz]|i|(?: [-+*] |[+*])\d*[b-z]| ?[<≤] ?[a-z])(?:[ .,;$}*^)\\]|$)`)
	times        = regexp.MustCompile(`^x (?:as|more|the|faster|larger|bigger|\d)`)
)

// inAlgebra reports whether a number is only part of an expression with a variable.
func inAlgebra(text string, a Answer) bool {
	after := text[a.End:min(len(text), a.End+24)]
	return algebraBefore.MatchString(text[max(0, a.Start-16):a.Start]) ||
		algebraAfter.MatchString(after) && !times.MatchString(after)
}

// judged returns one of the numbers found as the answer, unless it is hedged or is part of something else.
func judged(text string, found []Answer, i int) (Answer, bool) {
	switch a := found[i]; {
	case isHedged(text, found, i):
		return Answer{}, true
	case inAlgebra(text, a):
		return a.worth(math.NaN(), false), true
	default:
		return a.readEitherWay(text), true
	}
}
