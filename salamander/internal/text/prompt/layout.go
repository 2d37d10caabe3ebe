package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	inlineAnswerLabel = regexp.MustCompile(`[?.] +(?:A|Answer|Solution): *`)

	// instructionLine matches a line that tells the model how to answer, and is no part of the working.
	instructionLine = regexp.MustCompile(`(?im)^[ \t]*(?:` + anyOf(
		`(?:let.?s|please|think|solve|reason)\b[^\n\d=]*step[ -]by[ -]step[^\n\d=]*`,
		`your (?:response|answer) (?:should|must)\b.*`,
	) + `)$`)

	// optionLine matches the heading of a question's options, or an option such as "(a)".
	optionLine = regexp.MustCompile(`(?i)^\s*(?:(?:answer choices|options|choices)\b|\(?[a-e] ?[).:])`)
	// secondOption matches the rest of a line, if the next starts with "B:".
	secondOption = regexp.MustCompile(`^[^\n]*\n[ \t]*[Bb] ?[:.]`)

	digits = regexp.MustCompile(`\d+`)
)

// An outline is where a text has its shots, and where it asks its problem.
type outline struct {
	shots  []Shot
	layout Layout // of the last shot
	end    int    // of the shots, with the space after them

	asks bool
	slot Span // empty if the text ends in labels with nothing after them
	// slotLabel is where the labels before the slot begin, or -1 if it has none.
	slotLabel int
}

// findOutline reads shots in tags, or else under labels. given are the user's labels, if any.
func findOutline(text string, given []string) (outline, error) {
	if o, found := taggedOutline(text, given); found {
		return o, nil
	}
	if given == nil {
		text = withoutSections(text)
	}
	labels, err := chooseLabels(text, given)
	if err != nil {
		return outline{}, err
	}
	return labels.outline(text)
}

// outline finds the shots that these labels open.
func (l labelSet) outline(text string) (outline, error) {
	o := outline{end: len(text), slotLabel: -1}
	labels := l.questions(text)
	slotHasLabel := o.findSlot(text, labels, l)
	starts := l.shotStarts(text, labels, slotHasLabel)
	if slotHasLabel {
		last := len(labels) - 1
		o.end = starts[last].shot
		o.slotLabel = starts[last].label
		labels = labels[:last]
	}
	if o.asks {
		o.end = endOfShots(text, labels, min(o.end, lineStart(text, o.slot.Start)))
	}

	for i, label := range labels {
		body := Span{label.End, o.end}
		if i+1 < len(labels) {
			body.End = starts[i+1].shot
		}
		var closed int
		body.End, closed = closingTag(text, body)
		if i+1 == len(labels) {
			o.end = closed
		}
		question, answer := l.splitShot(text, body)
		if question.empty() || answer.empty() {
			return o, fmt.Errorf(`line %d: shot %d needs both a question and an answer; `+
				`put "Answer:" before its solution, name your labels with --labels, or write %s if the problem goes there%s`,
				lineNumber(text, label.Start), i+1, Slot, rightForm)
		}
		o.shots = append(o.shots, Shot{Start: starts[i].shot, Question: question, Answer: answer})
		o.layout = Layout{Before: text[starts[i].label:question.Start], After: text[question.End:answer.Start]}
	}
	o.leaveAfterword(text)
	return o, nil
}

// leaveAfterword takes from the last shot the paragraphs that follow its answer, such as a closing instruction.
func (o *outline) leaveAfterword(text string) {
	if len(o.shots) == 0 {
		return
	}
	last := &o.shots[len(o.shots)-1]
	endAt := func(at int) {
		if at >= 0 {
			o.end = last.Answer.Start + at
			last.Answer = trim(text, Span{last.Answer.Start, o.end})
		}
	}
	endAt(o.nextSection(text))
	earlier := o.shots[:len(o.shots)-1]
	answerOf := func(s Shot) string { return text[s.Answer.Start:s.Answer.End] }
	if slices.ContainsFunc(earlier, func(s Shot) bool { return afterword(answerOf(s), false) >= 0 }) {
		return // the shots all go on like that
	}
	hasParagraphs := func(s Shot) bool { return strings.Contains(answerOf(s), paragraph) }
	oneParagraph := len(earlier) > 0 && !slices.ContainsFunc(earlier, hasParagraphs)
	endAt(afterword(answerOf(*last), oneParagraph))
}

var (
	paragraphBreak = regexp.MustCompile(`\n(?:[ \t]*\n)+`)
	// givesResult matches the statement of a result, and not a rule on how to state one.
	givesResult = regexp.MustCompile(`(?i)(?:####|answer(?: is)?:?|\\boxed\{)[\s$*(]*-?\d`)
)

// afterword returns where the paragraphs start that follow an answer's final statement, or -1.
// If answers are known to be one paragraph long, they need no such statement.
func afterword(answer string, oneParagraph bool) int {
	breaks := paragraphBreak.FindAllStringIndex(answer, -1)
	const mostParagraphs = 20
	for _, m := range breaks[max(0, len(breaks)-mostParagraphs):] {
		working, rest := answer[:m[0]], answer[m[1]:]
		isWorking := Calculations(rest) != nil || givesResult.MatchString(rest) && !givesResult.MatchString(working)
		switch {
		case isWorking:
		case finalAnswer.MatchString(working) && !strings.HasSuffix(strings.TrimRight(working, "* "), ":"):
			return m[1]
		case oneParagraph && m[0] == breaks[0][0] && !finalAnswer.MatchString(rest) && !strings.Contains(rest, "```"):
			return m[1]
		}
	}
	return -1
}

// numberProblem turns the last shot's "Question 2:" into the problem's "Question 3:".
func (d *Demo) numberProblem() { d.Layout = d.Layout.renumbered(len(d.Shots), len(d.Shots)+1) }

// splitShot divides what follows a question's label into the question and its answer.
func (l labelSet) splitShot(text string, s Span) (question, answer Span) {
	s = trim(text, s)
	lead := l.findLead(text[s.Start:s.End]).shifted(s.Start)
	return trim(text, Span{s.Start, lead.Start}), trim(text, Span{lead.End, s.End})
}

// findLead returns what stands between a question and its answer, which may be nothing.
func (l labelSet) findLead(body string) Span {
	lead, labelled := l.findAnswerLabel(body)
	if m := instructionLine.FindStringIndex(body); m != nil && (!labelled || m[0] < lead.Start) {
		if labelled && strings.TrimSpace(body[m[1]:lead.Start]) == "" {
			return Span{m[0], lead.End}
		}
		return Span{m[0], m[1]}
	}
	end := unlabelledQuestionEnd(body)
	if labelled && !labelsFinalAnswer(body, end, lead) {
		return lead
	}
	return Span{end, end}
}

// labelsFinalAnswer reports whether a label comes after the working, as in "…working…\nAnswer: B".
func labelsFinalAnswer(body string, questionEnd int, label Span) bool {
	if questionEnd >= label.Start {
		return false
	}
	before, after := body[questionEnd:label.Start], body[label.End:]
	return len(strings.Fields(after)) <= 2 && len(Calculations(after)) == 0 && len(Calculations(before)) > 0
}

func (l labelSet) findAnswerLabel(body string) (Span, bool) {
	for _, m := range l.answer.FindAllStringIndex(body, -1) {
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

// unlabelledQuestionEnd takes the lines up to the first question mark, or else one line, and any options below.
func unlabelledQuestionEnd(body string) int {
	lines := strings.SplitAfter(body, "\n")
	asking := slices.IndexFunc(lines[:len(lines)-1], func(l string) bool { return strings.ContainsAny(l, "?？") })
	n := max(0, asking) + 1
	for n < len(lines) && optionLine.MatchString(lines[n]) {
		n++
	}
	return len(strings.Join(lines[:n], ""))
}
