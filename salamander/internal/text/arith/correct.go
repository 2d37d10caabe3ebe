package arith

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Numbers lists a text's numerals, without commas.
func Numbers(text string) []string {
	numbers := prompt.Numeral.FindAllString(text, -1)
	for i, n := range numbers {
		numbers[i] = strings.ReplaceAll(n, ",", "")
	}
	return numbers
}

// Meant is the result that a sum should have: the stated one if the rest of its answer builds on that,
// else the true one.
func (s Sum) Meant(rest string) float64 {
	for _, n := range Numbers(rest) {
		value, _ := strconv.ParseFloat(n, 64) // it is a numeral
		if value == math.Abs(s.Stated) {
			return s.Stated
		}
	}
	return s.True
}

// Corrected makes a wrong sum's text right, and keeps it in step with the rest of its answer.
// So it changes the result, or if that is meant, one operator. It fails if no such change makes the sum right.
func (s Sum) Corrected(calculation, rest string) (string, bool) {
	var candidates []string
	if s.Meant(rest) == s.True {
		candidates = append(candidates, s.withTrueResult(calculation))
	} else {
		for _, from := range []string{"+", "-", "*", "/", "×", "÷", `\times`, `\cdot`, `\div`} {
			for _, to := range []string{"+", "-", "*", "/"} {
				candidates = append(candidates, strings.ReplaceAll(calculation, from, to))
			}
		}
	}
	for _, candidate := range candidates {
		if sum, ok := checkAnnotated(candidate); ok && sum.Right {
			return candidate, true
		}
	}
	return "", false
}

// statedResult matches a number that is all of a last side. The groups are what stands before it and after it.
var statedResult = regexp.MustCompile(`((?:[=＝]|>>|\bequals)[^\d=]*?)-?(?:` + prompt.Numeral.String() + `)([^\d=]*)$`)

// withTrueResult states the true result to four decimals, in the last annotation too.
func (s Sum) withTrueResult(calculation string) string {
	result := "${1}" + strconv.FormatFloat(math.Round(s.True*1e4)/1e4, 'f', -1, 64) + "$2"
	closes := max(0, strings.LastIndex(calculation, ">>"))
	return statedResult.ReplaceAllString(calculation[:closes], result) +
		statedResult.ReplaceAllString(calculation[closes:], result)
}
