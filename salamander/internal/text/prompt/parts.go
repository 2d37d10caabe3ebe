package prompt

import (
	"encoding/json"
	"regexp"
	"strings"
)

// inParts searches the prose and the code of an answer. Players then never hold a piece of its JSON, tags or fences.
func inParts(answer string, inProse, inCode func(string) []Span) (found []Span) {
	for _, field := range fields(answer) {
		for _, p := range splitAtCode(answer, field) {
			find := inProse
			if p.isCode {
				find = inCode
			}
			for _, s := range find(answer[p.Start:p.End]) {
				found = append(found, withEscape(answer, s.shifted(p.Start), field))
			}
		}
	}
	return found
}

// withEscape extends a span that starts in the middle of a JSON string's \\.
func withEscape(answer string, s, field Span) Span {
	if field.Start > 0 && s.Start > field.Start && answer[s.Start-1:s.Start+1] == `\\` {
		s.Start--
	}
	return s
}

var (
	jsonAnswer = regexp.MustCompile("(?s)^(?:```(?:json)?\\s*)?(\\{.*\\})\\s*(?:```)?$")
	// jsonString's groups are its text, and the colon that makes it a key.
	jsonString = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"(\s*:)?`)
	jsonLine   = regexp.MustCompile(`(?:[^\\]|\\[^n])+|(\\n)`)

	fieldMarker = regexp.MustCompile(`\[\[ ## .+? ## \]\]`)
	fieldEdge   = regexp.MustCompile(anyOf(fieldMarker.String(), `</?`+tagName+`>`))
)

// fields returns the texts of a structured answer, less those that hold only a result. A plain answer is one field.
func fields(answer string) (working []Span) {
	var all []Span
	switch m := jsonAnswer.FindStringSubmatch(answer); {
	case m != nil && json.Valid([]byte(m[1])):
		all = jsonTexts(answer)
	case fieldMarker.MatchString(answer) || closeTag.MatchString(answer):
		all = between(answer, fieldEdge)
	default:
		return []Span{{0, len(answer)}}
	}
	for _, s := range all {
		s = trim(answer, s)
		if text := answer[s.Start:s.End]; isSentence(text) || len(proseExpressions(text)) > 0 {
			working = append(working, s)
		}
	}
	return working
}

// jsonTexts returns each line of each string that is a value.
func jsonTexts(text string) (lines []Span) {
	for _, m := range jsonString.FindAllStringSubmatchIndex(text, -1) {
		if isKey := m[4] >= 0; isKey {
			continue
		}
		for _, line := range jsonLine.FindAllStringSubmatchIndex(text[m[2]:m[3]], -1) {
			if isLineEnd := line[2] >= 0; !isLineEnd {
				lines = append(lines, Span{line[0], line[1]}.shifted(m[2]))
			}
		}
	}
	return lines
}

// between returns what a pattern's matches leave of a text.
func between(text string, pattern *regexp.Regexp) (rest []Span) {
	at := 0
	for _, m := range pattern.FindAllStringIndex(text, -1) {
		rest = append(rest, Span{at, m[0]})
		at = m[1]
	}
	return append(rest, Span{at, len(text)})
}

var twoWords = regexp.MustCompile(`\pL{2}.*\s.*\pL{2}|[` + unspaced + `]{3}`)

func isSentence(text string) bool { return twoWords.MatchString(text) }

// lines returns a text's lines, each with its line end.
func lines(text string) (spans []Span) {
	at := 0
	for line := range strings.Lines(text) {
		spans = append(spans, Span{at, at + len(line)})
		at += len(line)
	}
	return spans
}
