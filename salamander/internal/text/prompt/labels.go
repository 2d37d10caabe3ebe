package prompt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	heading  = `#+ *`
	emphasis = `[*_]{0,2}`
	numbers  = `(?: ?#?\d+)?`
	colon    = emphasis + `[ \x{a0}]?[:：]`
)

// label matches the words as a label at the start of a line: "Q:", "**Question 2.**", "### Problem".
func label(words string) *regexp.Regexp {
	name := `(` + words + `)` + numbers
	punctuated := `(?:` + heading + `)?` + emphasis + name + `(?:` + colon + `|\.(?:[*_]{2}| ))` + emphasis
	bareHeading := heading + name + `$`
	bracketed := `(?:` + words + `) ?\d+\)`
	return regexp.MustCompile(`(?im)^[ \t]*(?:` + anyOf(punctuated, bareHeading, bracketed) + `)[ \t]*`)
}

// A labelSet opens the questions and the answers of a text's shots.
type labelSet struct{ question, answer *regexp.Regexp }

const questionWords = `question|problem|input|exercise|user|human|q`

// English labels are known even if they appear once. French and German share some of the question's.
var usualLabels = labelSet{
	question: label(questionWords),
	answer:   label(`answer|solution|rationale|reasoning|explanation|response|output|assistant|a|réponse|antwort|lösung`),
}

func labelsNamed(question, answer string) labelSet {
	return labelSet{label(regexp.QuoteMeta(question)), label(regexp.QuoteMeta(answer))}
}

// ParseLabels reads the value of --labels. It returns nil for "".
func ParseLabels(labels string) ([]string, error) {
	if labels == "" {
		return nil, nil
	}
	names := strings.Split(strings.ReplaceAll(labels, "，", ","), ",")
	for i, name := range names {
		names[i] = strings.Trim(name, " :：<>*#")
	}
	if len(names) != 2 || slices.Contains(names, "") || strings.EqualFold(names[0], names[1]) {
		return nil, fmt.Errorf("--labels is %q; give the question's label and the answer's, as in Frage,Antwort", labels)
	}
	return names, nil
}

// chooseLabels takes the given labels, or else the usual ones if the text has any, or else those that repeat.
func chooseLabels(text string, given []string) (labelSet, error) {
	if given != nil {
		l := labelsNamed(given[0], given[1])
		for i, pattern := range []*regexp.Regexp{l.question, l.answer} {
			if !pattern.MatchString(text) {
				return l, fmt.Errorf("--labels names %q, but no line starts with that and a colon", given[i])
			}
		}
		return l, nil
	}
	if usualLabels.question.MatchString(text) {
		return usualLabels, nil
	}
	return repeatedLabels(text)
}

// questions returns the labels that use the same word as the first one.
func (l labelSet) questions(text string) []Span {
	var spans []Span
	var first string
	for _, m := range l.question.FindAllStringIndex(text, -1) {
		word := strings.ToLower(strings.TrimFunc(text[m[0]:m[1]], func(r rune) bool { return !unicode.IsLetter(r) }))
		if spans == nil {
			first = word
		}
		if first == "" || word != "" && word[0] == first[0] { // "Q" and "Question" are one label
			spans = append(spans, Span{m[0], m[1]})
		}
	}
	return spans
}

const anyName = `(\pL[\pL\pM '’-]{0,39}?)` + numbers

// anyLabel matches a label in any language. One of its groups is the name.
var anyLabel = regexp.MustCompile(`(?m)^[ \t]*(?:` + anyOf(
	`(?:`+heading+`)?`+emphasis+anyName+colon+emphasis,
	heading+anyName+`$`,
	`(\pL[\pL\pM]+) \d+[.)] `,
) + `)`)

func labelName(match []string) string { return match[1] + match[2] + match[3] }

// labelNames lists the labels that have text after them, in reading order, with their repeats.
func labelNames(text string) (names []string) {
	after := between(text, anyLabel)[1:]
	for i, m := range anyLabel.FindAllStringSubmatch(text, -1) {
		isLast := i+1 == len(after)
		if isLast || !trim(text, after[i]).empty() {
			names = append(names, labelName(m))
		}
	}
	return names
}

// repeatedLabels finds two labels that take turns. A text that has none gets the usual ones, which match nothing.
func repeatedLabels(text string) (labelSet, error) {
	names := labelNames(text)
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	first := slices.IndexFunc(names, func(name string) bool { return counts[name] > 1 })
	if first < 0 {
		return labelsOfOneShot(text, names), nil
	}
	cycle := []string{names[first]}
	for _, name := range names[first+1:] {
		if name == names[first] {
			break
		}
		inEveryShot := counts[name] >= counts[names[first]]-1 // a slot at the end may lack it
		isStep := len(cycle) > 1 && isNumbered(text, name)
		if inEveryShot && !isStep && takeTurns(names, names[first], name) {
			cycle = append(cycle, name)
		}
	}
	cycle = slices.DeleteFunc(cycle, optionLine.MatchString)
	if len(cycle) < 2 {
		return usualLabels, nil
	}
	// The working follows the question, so a label with a calculation after it is not the question's.
	working := 1 + slices.IndexFunc(cycle[1:], func(name string) bool { return opensWorking(text, name) })
	if len(cycle) > 2 || working == 0 && opensWorking(text, cycle[0]) {
		working = cmp.Or(working, len(cycle)-1)
		return labelSet{}, fmt.Errorf("the shots have the labels %s; name the question's and the answer's, "+
			"as in --labels '%s,%s'", strings.Join(cycle, ", "), cycle[working-1], cycle[working])
	}
	return labelsNamed(cycle[0], cycle[1]), nil
}

// opensWorking reports whether a label's first line holds a calculation, and no question.
func opensWorking(text, name string) bool {
	at := label(regexp.QuoteMeta(name)).FindStringIndex(text)
	if at == nil {
		return false
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text[at[1]:]), "\n")
	return !strings.ContainsAny(line, "?？؟") && Calculations(line) != nil
}

func isNumbered(text, name string) bool {
	return digits.MatchString(label(regexp.QuoteMeta(name)).FindString(text))
}

// takeTurns reports whether two labels alternate, from the first on.
func takeTurns(names []string, first, second string) bool {
	want, other := first, second
	for _, name := range names {
		if name == other {
			return false
		}
		if name == want {
			want, other = other, want
		}
	}
	return true
}

// labelsOfOneShot accepts a text's only two labels if a question follows the first, and a calculation the second.
func labelsOfOneShot(text string, names []string) labelSet {
	if len(names) != 2 {
		return usualLabels
	}
	l := labelsNamed(names[0], names[1])
	o, err := l.outline(text)
	if err != nil || len(o.shots) != 1 {
		return usualLabels
	}
	question, answer := o.shots[0].Question, o.shots[0].Answer
	asks := strings.ContainsAny(text[question.Start:question.End], "?？؟")
	if !asks || Calculations(text[answer.Start:answer.End]) == nil {
		return usualLabels
	}
	return l
}
