package dataset

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// keepNumbers rewrites \frac{1}{2}, 5 m, x = 5 and the like as plain numbers, if that leaves no formula.
// Then the whole file is graded in one way, and stored results of such files hold those numbers.
func keepNumbers(problems []Problem, records []Record) {
	numbers := map[int]string{}
	for i, p := range problems {
		if len(p.Choices) > 0 || plainDecimal.MatchString(p.Answer) {
			continue
		}
		number, ok := asNumber(p)
		if !ok {
			return
		}
		numbers[i] = number
	}
	for i, number := range numbers {
		if solution := records[i].equationFor(problems[i].Answer); solution == problems[i].Solution {
			problems[i].Solution = records[i].equationFor(number)
		}
		problems[i].Answer = number
	}
}

var (
	plainDecimal = regexp.MustCompile(`^-?\d{1,15}(?:\.\d+)?$`)
	assigned     = regexp.MustCompile(`^\pL ?= ?`)
	withUnit     = regexp.MustCompile(`^(-?[\d.]+) ?([mgshlLNJWVAK])$`)
)

// asNumber returns a problem's answer without its LaTeX, its unit or its name. ok is false if it says more than that.
func asNumber(p Problem) (text string, ok bool) {
	text = assigned.ReplaceAllString(p.Answer, "")
	if m := withUnit.FindStringSubmatch(text); m != nil && !hasVariable(p.Question, m[2]) {
		text = m[1]
	}
	gold, err := answer.ParseGold(text, "", nil)
	if err != nil || gold.Kind != answer.Math {
		return gold.Text, err == nil && (gold.Kind == answer.Number || text == p.Answer)
	}
	number, err := answer.ParseGold(text, answer.Number, nil)
	isOneValue := strings.Contains(text, `\`) && oneValue.MatchString(text)
	return number.Text, err == nil && isOneValue && number.Accepts(gold.Answer)
}

// A word, after the number that it may be the unit of.
var measured = regexp.MustCompile(`(\d ?|/)?(\pL+)`)

// hasVariable reports whether a text has a letter by itself, and not only as a unit.
// In a question with LaTeX, "3m" is no length.
func hasVariable(text, letter string) bool {
	isLaTeX := strings.Count(text, "$") > 1 || strings.ContainsAny(text, `\^=`)
	for _, m := range measured.FindAllStringSubmatch(text, -1) {
		if m[2] == letter && (m[1] == "" || isLaTeX) {
			return true
		}
	}
	return false
}

var (
	smallLetter = regexp.MustCompile(`^[a-j]$`)
	listsB      = regexp.MustCompile(`(?i)(?:^|\s)\(?b ?[).:]`)
)

// isConstant tells an answer such as e or i from the letter of an option in the question's text.
func (r Record) isConstant(written string) bool {
	isLaTeX := r.latexLine > 0 || strings.Contains(r.solution(), `\boxed{`+written+"}")
	return isLaTeX && smallLetter.MatchString(written) && !listsB.MatchString(r.Text(questionNames...))
}

var numberInName = regexp.MustCompile(`\p{Ll}{2}\d`)

// listedAnswer writes the values of a list as one answer.
func (r Record) listedAnswer(values []string) (string, error) {
	const mostWords = 6
	for i, value := range values {
		isSentence := isWorking(value) && !strings.ContainsAny(value, "=\\\n") && !statesAnswer.MatchString(value)
		numbers := len(numerals.FindAllString(value, 2))
		isLong := len(strings.Fields(value)) > mostWords
		if isSentence && (numbers > 1 || numbers == 1 && isLong || numberInName.MatchString(value)) {
			return "", fmt.Errorf("the answer %.60q is a piece of text, and no number in it can stand for it", value)
		}
		if len(values) == 1 {
			break
		}
		bare, err := r.bareAnswer(value)
		if err != nil {
			return "", err
		}
		values[i] = strings.Trim(bare, "$")
	}
	joined := strings.Join(values, ", ")
	if len(values) > 1 {
		if gold, err := answer.ParseGold(joined, "", nil); err == nil && gold.Text != joined {
			return "", fmt.Errorf("the list %.60q cannot be graded as one answer", joined)
		}
	}
	return joined, nil
}
