package prompt

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// label matches the words as a label at the start of a line: "Q:", "**Question 2.**", "### Problem".
func label(words string) *regexp.Regexp {
	name := `(` + words + `)(?: ?#?\d+)?`
	return regexp.MustCompile(`(?im)^[ \t]*(?:(?:#+ *)?[*_]{0,2}` + name + `(?:[*_]{0,2} ?[:：]|\.(?:[*_]{2}| ))[*_]{0,2}|#+ *` + name + `$)[ \t]*`)
}

var (
	questionLabel = label(`question|problem|input|exercise|user|human|q`)
	answerLabel   = label(`answer|solution|rationale|reasoning|explanation|response|output|assistant|a`)

	instructionLine = regexp.MustCompile(`(?im)^[ \t]*(?:(?:let.?s|please|think|solve|reason)\b[^\n\d=]*step[ -]by[ -]step[^\n\d=]*|your (?:response|answer) (?:should|must)\b.*)$`)
	optionLine      = regexp.MustCompile(`(?i)^\s*(?:(?:answer choices|options|choices)\b|\(?[a-e] ?[).:])`)
	secondOption    = regexp.MustCompile(`^[^\n]*\n[ \t]*[Bb] ?[:.]`)
	placeholder     = regexp.MustCompile(`^\s*(?:\$?\{+ *(?:\pL\w+)? *\}+|<\w+>|\[\pL+\]|%s|\.\.\.|…)(?m: *$| A:)`)
	digits          = regexp.MustCompile(`\d+`)
)

// split finds the shots of a text and the labels that they share.
func split(text string) (*Demo, error) {
	labels := questionLabels(text)
	if len(labels) == 0 {
		return nil, errors.New(`no question found: start each shot with a line like "Question: …", and its solution with "Answer: …"`)
	}
	header := repeatedHeader(text, labels)
	d := &Demo{Text: text}
	for i, l := range labels {
		end := len(text)
		if i+1 < len(labels) {
			end = headerStart(text, labels[i+1].Start, header)
		}
		question, answer := splitShot(text, Span{l.End, end})
		if slot := strings.TrimSuffix(placeholder.FindString(text[l.End:end]), " A:"); end == len(text) && (slot != "" || i > 0 && question.Start == question.End && answer.Start == answer.End) {
			if i == 0 { // no shots, so the slot alone has the labels
				d.Layout = Layout{text[l.Start:l.End], " "}
			}
			d.takeSlot(headerStart(text, l.Start, header), l.End, len(slot))
			return d, nil
		}
		if answer.Start == answer.End || question.Start == question.End {
			return nil, fmt.Errorf(`line %d: shot %d needs both a question and an answer; put "Answer:" before its solution, or remove the shot`,
				lineNumber(text, l.Start), i+1)
		}
		shot := Shot{headerStart(text, l.Start, header), question, answer}
		d.Shots = append(d.Shots, shot)
		d.Layout = Layout{text[shot.Start:question.Start], text[question.End:answer.Start]}
	}
	d.Layout = Layout{renumber(d.Layout.Before, len(d.Shots)), renumber(d.Layout.After, len(d.Shots))}
	return d, nil
}

// takeSlot makes a template's open slot, "Q: {question}\nA:", the place of each problem.
func (d *Demo) takeSlot(start, at, length int) {
	if after := strings.TrimRight(d.Text[at+length:], " \n"); length > 0 && after != "" {
		gap := d.Layout.After[len(strings.TrimRight(d.Layout.After, " \n")):]
		d.Layout = Layout{d.Text[start:at], after + gap}
	} else {
		d.Layout = Layout{renumber(d.Layout.Before, len(d.Shots)), renumber(d.Layout.After, len(d.Shots))}
	}
	d.Text = d.Text[:start]
}

// questionLabels returns the labels that use the same word as the first one.
func questionLabels(text string) []Span {
	var spans []Span
	var first string
	for _, m := range questionLabel.FindAllStringIndex(text, -1) {
		word := strings.ToLower(strings.TrimFunc(text[m[0]:m[1]], func(r rune) bool { return !unicode.IsLetter(r) }))
		if first == "" {
			first = word
		}
		if word[0] == first[0] { // "Q" and "Question" are one label
			spans = append(spans, Span{m[0], m[1]})
		}
	}
	return spans
}

// repeatedHeader counts the lines, such as an instruction or "Example 2", that stand above every label.
func repeatedHeader(text string, labels []Span) int {
	if len(labels) < 2 {
		return 0
	}
	for n := 1; ; n++ {
		above := func(l Span) string { return digits.ReplaceAllString(text[headerStart(text, l.Start, n):l.Start], "0") }
		first := above(labels[0])
		if headerStart(text, labels[0].Start, n-1) == 0 || first[0] == '\n' ||
			slices.ContainsFunc(labels, func(l Span) bool { return above(l) != first }) {
			return n - 1
		}
	}
}

func headerStart(text string, at, lines int) int {
	for ; lines > 0 && at > 0; lines-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// renumber turns the last shot's "Question 2:" into the problem's "Question 3:".
func renumber(label string, shots int) string { return numbered(label, shots, shots+1) }

// splitShot divides what follows a question's label into the question and its answer.
func splitShot(text string, s Span) (question, answer Span) {
	s = trim(text, s)
	body := text[s.Start:s.End]
	lead := findLead(body)
	return trim(text, Span{s.Start, s.Start + lead.Start}), trim(text, Span{s.Start + lead.End, s.End})
}

// findLead returns what stands between a question and its answer, which may be nothing.
func findLead(body string) Span {
	lead, labelled := findAnswerLabel(body)
	if m := instructionLine.FindStringIndex(body); m != nil && (!labelled || m[0] < lead.Start) {
		if labelled && strings.TrimSpace(body[m[1]:lead.Start]) == "" {
			return Span{m[0], lead.End}
		}
		return Span{m[0], m[1]}
	}
	end := unlabelledQuestionEnd(body)
	// In "…working…\nAnswer: B" the label belongs to the final answer.
	if labelled && (end >= lead.Start || len(strings.Fields(body[lead.End:])) > 2 || len(findExpressions(body[lead.End:])) > 0 ||
		len(findExpressions(body[end:lead.Start])) == 0) {
		return lead
	}
	return Span{end, end}
}

func findAnswerLabel(body string) (Span, bool) {
	for _, m := range answerLabel.FindAllStringIndex(body, -1) {
		if !secondOption.MatchString(body[m[1]:]) { // "A: 12" above "B: 14" is an option
			return Span{m[0], m[1]}, true
		}
	}
	// "Q: … A: …" on one line.
	if m := inlineAnswerLabel.FindStringIndex(body); m != nil && !strings.Contains(body[:m[0]], "\n") {
		return Span{m[0] + 1, m[1]}, true
	}
	return Span{}, false
}

var inlineAnswerLabel = regexp.MustCompile(`[?.] +(?:A|Answer|Solution): *`)

// unlabelledQuestionEnd takes the lines up to the first question mark, or else one line, and any options below.
func unlabelledQuestionEnd(body string) int {
	lines := strings.SplitAfter(body, "\n")
	n := 1 + max(0, slices.IndexFunc(lines[:len(lines)-1], func(l string) bool { return strings.Contains(l, "?") }))
	for n < len(lines) && optionLine.MatchString(lines[n]) {
		n++
	}
	return len(strings.Join(lines[:n], ""))
}

func trim(text string, s Span) Span {
	s.End = s.Start + len(strings.TrimRightFunc(text[s.Start:s.End], unicode.IsSpace))
	s.Start = s.End - len(strings.TrimLeftFunc(text[s.Start:s.End], unicode.IsSpace))
	return s
}
