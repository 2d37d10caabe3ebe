// Package arith works out the calculations in a text, says which are false, and corrects them.
package arith

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Sum is a calculation that has been worked out. In a chain of equals signs,
// its values are those around the first false one, or else the last that could be checked.
type Sum struct {
	prompt.Span
	Stated, True float64
	Right        bool // to the decimals that it states, and in its annotations too

	equation string // the two sides that give True and Stated
}

var (
	// After partOfMore, what looks like a calculation is only the end of one.
	partOfMore = regexp.MustCompile(`(?i)(?:\S *[-+*/×÷^−]|\d/\d+\)|\.\.\.|…|\\[lc]?dots|` +
		`\b(?:step|log|ln|sin|cos|tan|sqrt|half of|twice)|% of) *$`)
	// In a text that matches otherRules, a calculation may be false as ordinary arithmetic and still be meant.
	otherRules = regexp.MustCompile(`(?i)mod\b|modulo|\bbase \w|binary|remainder|\bround|\d r ?\d|` +
		`\d/\d+ / \d+/\d|\d/\d+ (?:is|equals)`) // fractions that are divided, or stand for parts of something
)

// Sums works out the calculations of a text, all but those in the sentence that gives its final answer.
// It counts as unchecked those that are algebra, or in any doubt.
func Sums(text string) (sums []Sum, unchecked int) {
	ordinary := !otherRules.MatchString(text)
	for _, span := range prompt.Calculations(text) {
		before := text[strings.LastIndexByte(text[:span.Start], '\n')+1 : span.Start]
		if strings.TrimSpace(before) == "" && strings.HasPrefix(text[span.Start:], "- ") {
			span.Start += len("- ") // a list's bullet is no sign
		}
		sum, ok := checkAnnotated(text[span.Start:span.End])
		inDoubt := !ordinary || partOfMore.MatchString(strings.ReplaceAll(before, "**", ""))
		if !ok || !sum.Right && inDoubt {
			unchecked++
			continue
		}
		sum.Span = span
		sums = append(sums, sum)
	}
	return sums, unchecked
}

// Arithmetic is what [Check] found.
type Arithmetic struct {
	Slips           []Slip
	True, Unchecked int
}

// A Slip is an equation that is false, and the value of its left side.
type Slip struct {
	Text string
	True float64
}

var announcing = regexp.MustCompile(`(?i)answer|####`)

// Check sums up the [Sums] of a step in a reply, with those in its final answer.
func Check(text string) Arithmetic {
	sums, unchecked := Sums(announcing.ReplaceAllString(text, "result"))
	found := Arithmetic{Unchecked: unchecked}
	for _, sum := range sums {
		if sum.Right {
			found.True++
		} else {
			found.Slips = append(found.Slips, Slip{Text: sum.equation, True: sum.True})
		}
	}
	return found
}

var annotation = regexp.MustCompile(`<<([^<>\n]*)>>`)

// checkAnnotated checks a calculation's prose and its calculator annotations, as in "2 * 3 = <<2*3=6>>6".
// It trusts an annotation more, since prose may leave out a factor, such as a change of units.
func checkAnnotated(calculation string) (Sum, bool) {
	prose, proseKnown := checkChain(annotation.ReplaceAllString(calculation, ""))
	sum, known := prose, proseKnown
	for _, m := range annotation.FindAllStringSubmatch(calculation, -1) {
		annotated, ok := checkChain(m[1])
		switch {
		case !ok:
		case !annotated.Right:
			return annotated, true
		case !proseKnown || !prose.Right && prose.Stated == annotated.Stated:
			sum, known = annotated, true
		case !sum.Right:
			sum.True = annotated.True
		}
	}
	return sum, known
}

// checkChain compares each side of a chain of equals signs with the next, where both are constants.
func checkChain(calculation string) (last Sum, checked bool) {
	sides := sidesOf(calculation)
	for i := range len(sides) - 1 {
		left, right := sides[i], sides[i+1]
		if math.IsNaN(left.value) || math.IsNaN(right.value) || onlyNumeral.MatchString(left.text) {
			continue
		}
		sum := Sum{Stated: right.value, True: left.value, equation: left.text + " = " + right.text}
		sum.Right = right.states(left.value, i+2 < len(sides))
		switch {
		case sum.Right:
			last, checked = sum, true
		case !left.hasWords && !right.hasWords && !differByUnits(sum.True, sum.Stated): // words may hide a term
			return sum, true
		}
	}
	return last, checked
}

// unitFactors are the usual ratios of two units: days in a week, inches in a foot, cents in a dollar and so on.
var unitFactors = []float64{7, 12, 24, 60, 100, 1000, 3600, 1e6, 1e9}

// differByUnits reports whether one value may be the other in another unit.
func differByUnits(a, b float64) bool {
	ratio := max(math.Abs(a/b), math.Abs(b/a))
	return slices.ContainsFunc(unitFactors, func(factor float64) bool { return math.Abs(ratio/factor-1) < 1e-6 })
}
