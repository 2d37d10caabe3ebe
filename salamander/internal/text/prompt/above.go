package prompt

import (
	"regexp"
	"slices"
	"strings"
)

// A shotStart is where a shot begins, and where the part of it begins that a problem gets too.
// They differ where a context, a table or an opening tag stands above the question's label.
type shotStart struct{ shot, label int }

// shotStarts looks above each question's label for what belongs to its shot. The last label may be a slot's.
func (l labelSet) shotStarts(text string, labels []Span, lastIsSlot bool) []shotStart {
	shots := labels
	if lastIsSlot {
		shots = labels[:len(labels)-1]
	}
	context := l.contextStarts(text, labels, len(shots))
	lines, linesOfShots := repeatedHeader(text, labels), repeatedHeader(text, shots)

	starts := make([]shotStart, len(labels))
	from := 0
	for i, label := range labels {
		header := headerStart(text, label.Start, lines)
		if i < len(shots) {
			header = headerStart(text, label.Start, max(lines, linesOfShots))
		}
		wrapper, wrapped := openWrapper(text, Span{from, label.Start})
		switch {
		case wrapped:
			starts[i] = shotStart{wrapper, label.Start}
		case context != nil && context[i] < header:
			starts[i] = shotStart{context[i], label.Start}
		default:
			starts[i] = shotStart{max(header, from), max(header, from)}
		}
		from = label.End
	}
	return starts
}

var (
	contextLabel = label(`context|passage|table|story|background|document|paragraph`)
	// tableAbove matches the rows that end a text, with a line above them that ends in a colon.
	tableAbove = regexp.MustCompile(`(?m)^(?:.*:\n)?(?:.*(?:\| | \||\|-|\S\t).*\n){2,}\s*\z`)
)

// contextStarts returns where the context above each label begins, or nil if the shots have none.
func (l labelSet) contextStarts(text string, labels []Span, shots int) []int {
	if shots == 0 {
		return nil
	}
	above := make([]Span, len(labels))
	for i, label := range labels {
		above[i].End = label.Start
		if i > 0 {
			above[i].Start = labels[i-1].End
		}
	}
	lastShot := text[labels[shots-1].End:]
	if shots < len(labels) {
		lastShot = ""
	}
	// What stands in the last shot too is a part of the shots' own text.
	for _, pattern := range l.contextPatterns(text[:labels[0].Start], shots) {
		if starts, found := lastMatches(text, above, pattern); found > 0 && !pattern.MatchString(lastShot) {
			if found >= shots || pattern == contextLabel || pattern == tableAbove {
				return starts
			}
		}
	}
	return passageStarts(text, above[:shots], labels)
}

// contextPatterns match what may open a context. With several shots, any label above the first may.
func (l labelSet) contextPatterns(top string, shots int) []*regexp.Regexp {
	patterns := []*regexp.Regexp{contextLabel}
	lastParagraph := top[paragraphStart(top, len(strings.TrimRight(top, " \n"))):]
	if first := anyLabel.FindStringSubmatch(lastParagraph); first != nil && shots > 1 && !l.answer.MatchString(first[0]) {
		patterns = append(patterns, label(regexp.QuoteMeta(labelName(first))))
	}
	return append(patterns, tableAbove)
}

// lastMatches returns the start of the pattern's last match in each span, or else the span's end.
// It also counts the spans that have one.
func lastMatches(text string, spans []Span, pattern *regexp.Regexp) (starts []int, found int) {
	for _, s := range spans {
		matches := pattern.FindAllStringIndex(text[s.Start:s.End], -1)
		if len(matches) == 0 || s.Start > 0 && matches[len(matches)-1][0] == 0 {
			starts = append(starts, s.End)
			continue
		}
		starts = append(starts, s.Start+matches[len(matches)-1][0])
		found++
	}
	return starts, found
}

// passageStarts is for contexts with no label. Each must share a paragraph with its question,
// and follow a shot that has stated its answer.
func passageStarts(text string, above, labels []Span) []int {
	if len(above) < 2 {
		return nil
	}
	var starts []int
	for i, s := range above {
		start := paragraphStart(text, s.End)
		if start == s.End || i > 0 && (start <= s.Start || !finalAnswer.MatchString(text[s.Start:start])) {
			return nil
		}
		starts = append(starts, start)
	}
	for _, slot := range labels[len(above):] {
		starts = append(starts, slot.Start)
	}
	return starts
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func paragraphStart(text string, at int) int {
	if i := strings.LastIndex(text[:at], paragraph); i >= 0 {
		return i + len(paragraph)
	}
	return 0
}

// repeatedHeader counts the lines, such as an instruction or "Example 2", that stand above every label.
func repeatedHeader(text string, labels []Span) int {
	if len(labels) < 2 {
		return 0
	}
	// above returns some lines above a label, with all numbers made alike.
	above := func(l Span, lines int) string {
		return digits.ReplaceAllString(text[headerStart(text, l.Start, lines):l.Start], "0")
	}
	lines := 0
	for headerStart(text, labels[0].Start, lines) > 0 {
		first := above(labels[0], lines+1)
		differs := func(l Span) bool { return above(l, lines+1) != first }
		if first[0] == '\n' || slices.ContainsFunc(labels, differs) {
			break
		}
		lines++
	}
	return lines
}

// headerStart goes up some lines from the start of one.
func headerStart(text string, at, lines int) int {
	for ; lines > 0 && at > 0; lines-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}
