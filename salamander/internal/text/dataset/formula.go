package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

var withUnit = regexp.MustCompile(`^(-?[\d.]+) ?([mgshlLNJWVAK])$`)

// asFormula marks an answer such as "5 m" as a formula if its question has a variable of that name.
func asFormula(written, question string) string {
	m := withUnit.FindStringSubmatch(strings.TrimSpace(written))
	switch {
	case m == nil:
		return written
	case hasVariable(question, m[2]):
		return "$" + m[0] + "$"
	}
	return m[1] + " " + m[2]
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
	question := r.Text(questionNames...)
	isLaTeX := strings.ContainsAny(question, `$\^=`) || written == "e" || written == "i" ||
		strings.Contains(r.solution(), `\boxed{`+written+"}")
	return isLaTeX && smallLetter.MatchString(written) && !listsB.MatchString(question)
}

var numberInName = regexp.MustCompile(`\p{Ll}{2}\d`)

// inOrder matches a question that asks for values in their order.
var inOrder = regexp.MustCompile(`(?i)\b(?:a list|order|sort|pair|tuple|coordinates|sequence|array|vector)|\[`)

// listedAnswer writes the values of a field as one answer: a list in its order, or values that are all needed.
// Where they may as well be alternatives, it is an error.
func (r Record) listedAnswer(field string) (string, error) {
	list, isList := r.Fields[field].([]any)
	values := r.differentAnswers(field)
	areAllNeeded := r.isMultiple() || field == "lsolutions"
	hasTexts := slices.ContainsFunc(list, func(item any) bool {
		_, isText := item.(string)
		_, isObject := item.(map[string]any)
		return isText || isObject
	})
	isOrdered := !hasTexts || inOrder.MatchString(r.Text(questionNames...))
	switch {
	case len(list) > 1 && isOrdered && !areAllNeeded && !strings.HasSuffix(fold(cmp.Or(r.answerPath, field)), "s"):
		return orderedList(list), nil
	case len(values) > 1 && r.answerPath == "" && !areAllNeeded:
		return "", unclearError{fmt.Errorf("%q has several values: %.60s. If a reply must give all of them, "+
			"say --columns answer=%[1]s. If any one will do, choose it with --columns answer=%[1]s.0, "+
			"or accept each with --grader", field, strings.Join(values, ", "))}
	case !isList && len(values) == 1:
		return values[0], nil
	}
	return r.joinedAnswer(values)
}

func (r Record) isMultiple() bool {
	return strings.EqualFold(strings.Join(items(r.Fields["ismultipleanswer"]), ""), "true")
}

func orderedList(value any) string {
	if list, ok := value.([]any); ok {
		return "[" + strings.Join(lists.Map(list, orderedList), ", ") + "]"
	}
	return strings.Trim(passage(value), "$")
}

// joinedAnswer writes values that are all needed, in any order.
func (r Record) joinedAnswer(values []string) (string, error) {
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
		bare, err := Record{habits: r.habits}.bareAnswer(value) // it is one value, whatever the row has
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
