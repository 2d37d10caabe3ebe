package answer

import (
	"math"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// A setting is where in a gold's text its answer stands.
type setting int

const (
	alone     setting = iota // it is all of the text, a box or a field
	announced                // a marker comes before it
	unmarked                 // it is the last formula of a solution
)

// finalPart returns the part of a gold's text that is its answer.
func finalPart(text string) (Answer, setting) {
	reader := Gold{Kind: Math}
	if f, ok := reader.answerField(text, fieldsOf(text)); ok {
		return reader.inField(text, f, false), alone
	}
	if a, ok := reader.stated(text, 0, len(text)); ok {
		if before := strings.TrimRight(text[:a.Start], " \n$"); strings.HasSuffix(before, "{") {
			return a, alone
		}
		return a, announced
	}
	whole, _ := written(text, 0, len(text))
	hasWorking := !isBrief(text) || strings.ContainsAny(text, "=\n")
	if !hasWorking || !strings.ContainsAny(text, `0123456789$\`) {
		return whole, alone
	}
	// LaTeX that cannot be worked out is still one formula, if it has no words around it.
	found := formulas(text, 0, len(text))
	isFormula := len(found) == 1 && found[0].start <= whole.Start && found[0].end >= whole.End
	isOneLine := !strings.Contains(text, "\n") && !strings.Contains(text, ". ")
	if isFormula || isOneLine && (text[0] == '\\' || symbolic.Parse(whole.Text).IsMath()) {
		return whole, alone
	}
	a, _ := reader.unmarkedMath(text, 0, len(text))
	return a, unmarked
}

var (
	// LaTeX that does more than spell a plain number.
	texMath = regexp.MustCompile(`\\(?:[dtc]?frac|text|mbox|mathrm|circ|overline|bar)|_`)
	// Around a number, these make it something else.
	notJustWords = regexp.MustCompile(`(?i)[\\^_=<>≤≥±+√]|\b(?:not|than|least|most|over|under|up to|or|no|half|` +
		`thirds?|quarters?|fourths?|fifths?|of|(?:mon|tues|wednes|thurs|fri|satur|sun)day|spring|summer|autumn|winter)\b|` +
		`^[^a-z]*$`)
	// A whole number with more digits than floating point keeps.
	manyDigits = regexp.MustCompile(`^-?\d{15,}[1-9]0*$`)
)

// meansNumber reports whether the final part of a gold says no more than the number that was found in that gold.
func (s setting) meansNumber(final string, value symbolic.Value, number Answer) bool {
	if manyDigits.MatchString(number.Text) || manyDigits.MatchString(final) {
		return false
	}
	if s != alone { // in a sentence, the m of "3 m" is a unit
		value = symbolic.ParseMeasure(final)
	}
	x := value.Real()
	isThatNumber := x == number.value || x == number.unscaled
	if s == announced && isThatNumber || s == unmarked && !isAlgebra(final, value) {
		return true
	}
	found := numbers(final, 0, len(final))
	switch {
	case len(found) == 0:
		spelled := wordNumbers(final, 0, len(final))
		return len(spelled) == 1 && spelled[0].Start == 0 && len(strings.Fields(final[spelled[0].End:])) <= 1 &&
			!notJustWords.MatchString(final)
	case !value.IsMath():
		isAll := found[0].End-found[0].Start == len(final)
		rest := final[:found[0].Start] + " " + final[found[0].End:]
		return len(found) == 1 && (isAll || !notJustWords.MatchString(strings.ReplaceAll(rest, `\$`, ""))) ||
			strings.Contains(final, "=") && !strings.Contains(final, `\`)
	case len(found) > 1: // "3 * 6 = 18"
		return isThatNumber && strings.Contains(final, "=") && !value.HasVariables()
	}
	return isThatNumber && !value.HasVariables()
}

// isAlgebra tells a solution's last formula from its arithmetic, which is full of units, ranges and x for times.
func isAlgebra(formula string, value symbolic.Value) bool {
	result := formula[strings.LastIndex(formula, "=")+1:]
	if result != formula {
		value = symbolic.ParseMeasure(result)
	}
	return value.IsMath() && math.IsNaN(value.Real()) && strings.ContainsAny(result, `+-^\(`) ||
		strings.Contains(strings.ReplaceAll(result, `\$`, ""), `\`) && !value.IsRational()
}
