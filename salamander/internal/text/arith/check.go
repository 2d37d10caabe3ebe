// Package arith works out the calculations in a text, and says which are false.
package arith

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// Arithmetic is what a check of a text's calculations found. One that is in any doubt is unchecked.
type Arithmetic struct {
	Slips           []Slip
	True, Unchecked int
}

// A Slip is a calculation that is false, and the value of its left side.
type Slip struct {
	Text string
	True float64
}

var (
	// After these, what looks like a calculation is only the end of one.
	partOfMore = regexp.MustCompile(`(?i)(?:\S *[-+*/×÷^−]|\d/\d+\)|\.\.\.|…|\\[lc]?dots|` +
		`\b(?:step|log|ln|sin|cos|tan|sqrt|half of|twice)|% of) *$`)
	announcing = regexp.MustCompile(`(?i)answer|####`)
	otherRules = regexp.MustCompile(`(?i)mod\b|modulo|\bbase \w|binary|remainder|round|\d r ?\d|` +
		`\d/\d+ / \d+/\d|\d/\d+ (?:is|equals)`) // fractions that are divided, or stand for parts of something
)

// Check works out each calculation of a step.
func Check(text string) Arithmetic {
	var found Arithmetic
	text = announcing.ReplaceAllString(text, "result") // since a demo's last sentence has no calculations
	for _, span := range prompt.Calculations(text) {
		line := text[strings.LastIndexByte(text[:span.Start], '\n')+1 : span.Start]
		if partOfMore.MatchString(strings.ReplaceAll(line, "**", "")) || otherRules.MatchString(text) {
			found.Unchecked++
			continue
		}
		calculation := text[span.Start:span.End]
		if strings.TrimSpace(line) == "" {
			calculation = strings.TrimPrefix(calculation, "- ") // a list's bullet is no sign
		}
		slip, checked := checkSides(calculation)
		if !checked {
			slip, checked = checkAsProse(calculation)
		}
		switch {
		case !checked:
			found.Unchecked++
		case slip != nil:
			found.Slips = append(found.Slips, *slip)
		default:
			found.True++
		}
	}
	return found
}

// checkAsProse knows annotations, and operators in words.
func checkAsProse(calculation string) (slip *Slip, checked bool) {
	sums, _ := prompt.Sums(calculation)
	if len(sums) == 1 && !sums[0].Right {
		slip = &Slip{calculation, sums[0].True}
	}
	return slip, len(sums) == 1
}

var (
	decoration = regexp.MustCompile(`\\?\$|\\[][()]|\*\*|&|\\(?:begin|end)\{(?:align|equation|gather)\w*\*?\}|[.,;]\s*$`)
	box        = regexp.MustCompile(`\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}`)
	counted    = regexp.MustCompile(`(\d[\d,.]*)(?: *\\text\{ *(\pL+) *\}| +(\pL{3,}))?`)
	scales     = regexp.MustCompile(`(?i)^(?:dozen|hundred|thousand|\w+illion|percent|half|halve|third|quarter|\w+th)$`)
	plainValue = regexp.MustCompile(`^-?\d[\d,]*(?:\.(\d+))?`)
	wide       = strings.NewReplacer("＝", "=", "－", "-", "＋", "+", "＊", "*", "／", "/")
)

// checkSides compares each side of a chain of equals signs with the next, where both are constants.
func checkSides(calculation string) (slip *Slip, checked bool) {
	bare := box.ReplaceAllString(decoration.ReplaceAllString(wide.Replace(calculation), " "), "$1")
	sides := strings.Split(withoutSharedUnit(decoration.ReplaceAllString(bare, "")), "=")
	for i := range len(sides) - 1 {
		left, right := strings.TrimSpace(sides[i]), strings.TrimSpace(sides[i+1])
		value, stated := constant(left), constant(right)
		if math.IsNaN(value) || math.IsNaN(stated) || plainValue.FindString(left) == left {
			continue
		}
		// People write "3 + 4 = 7 * 2 = 14" as they go along.
		first := plainValue.FindStringSubmatch(right)
		isRight := math.Abs(value-stated) <= 1e-9*math.Abs(value) ||
			first != nil && math.Abs(value-constant(first[0])) < 0.999*math.Pow10(-len(first[1]))
		if isRight {
			checked = true
		} else if !prompt.DifferByUnits(value, stated) {
			return &Slip{strings.Join(strings.Fields(left+" = "+right), " "), value}, true
		}
	}
	return nil, checked
}

var (
	commands = regexp.MustCompile(`\\(?:[dt]?frac|times|cdot|div|sqrt|left|right|binom)`)
	digitsIn = regexp.MustCompile(`\d`)
	notPlain = regexp.MustCompile(`[\pL%°<>:_]`)
)

// constant is NaN for anything with a unit, a variable or a function whose convention may differ.
func constant(side string) float64 {
	if notPlain.MatchString(commands.ReplaceAllString(side, "")) || !digitsIn.MatchString(side) {
		return math.NaN()
	}
	return symbolic.Parse(side).Real()
}

// withoutSharedUnit drops a word that follows every number, as in "16 eggs - 7 eggs = 9 eggs".
func withoutSharedUnit(text string) string {
	var units []string
	for _, m := range counted.FindAllStringSubmatch(text, -1) {
		units = append(units, strings.TrimSuffix(m[2]+m[3], "s"))
	}
	if last := len(units) - 1; last > 0 && units[last] == "" { // a calculation ends with its result's number
		units = units[:last]
	}
	if len(slices.Compact(units)) != 1 || scales.MatchString(units[0]) {
		return text
	}
	return counted.ReplaceAllString(text, "$1")
}

// A Sum is a calculation that has been worked out.
type Sum = prompt.Sum

// Sums works out a text's calculations, and counts those that it cannot.
func Sums(text string) (sums []Sum, unchecked int) { return prompt.Sums(text) }

// Numbers lists the numbers in a text.
func Numbers(text string) []string { return prompt.Numbers(text) }
