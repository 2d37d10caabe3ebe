package dataset

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

var withUnit = regexp.MustCompile(`^(-?[\d.]+) ?([mgshlLNJWVAK])$`)

// withoutUnit reads an answer such as "5 m" as the number 5, unless its question has a variable of that name.
func withoutUnit(written, question string) string {
	if m := withUnit.FindStringSubmatch(strings.TrimSpace(written)); m != nil && !hasVariable(question, m[2]) {
		return m[1]
	}
	return written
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
