package prompt

import (
	"regexp"
	"strings"
)

const (
	tagName    = `([\pL_][\pL\d_-]*)`
	attributes = `(?: [^<>\n]*)?`
)

var (
	openTag    = regexp.MustCompile(`^<` + tagName + attributes + `>`)
	closeTag   = regexp.MustCompile(`</` + tagName + `>`)
	wrapperTag = regexp.MustCompile(`(?i)[ \t]*<((?:example|shot|demo|demonstration|sample)[_-]?\d*)` + attributes + `>`)

	usualQuestionTag = questionTag(questionWords + `|query`)
)

// questionTag matches an element with text inside. Its groups are its name and that text.
func questionTag(words string) *regexp.Regexp {
	const untagged = `(?:[^<]|<[^\pL/]|<\pL[^\pL>])+?` // it may hold "a < b" and "a<b"
	return regexp.MustCompile(`(?is)<(` + words + `)` + attributes + `>\s*(` + untagged + `)\s*</(?:` + words + `)>`)
}

// taggedOutline reads shots such as <question>…</question><answer>…</answer>.
func taggedOutline(text string, given []string) (o outline, found bool) {
	pattern := usualQuestionTag
	if given != nil {
		pattern = questionTag(regexp.QuoteMeta(given[0]))
	}
	o = outline{end: len(text), slotLabel: -1}
	questions := pattern.FindAllStringSubmatchIndex(text, -1)
	o.slot, o.asks = namedSlot(text)
	if last := len(questions) - 1; last >= 0 && o.asks && questions[last][0] > o.slot.Start {
		o.asks = false // it only describes the format
	}
	from := 0
	for i, m := range questions {
		question := Span{m[4], m[5]}
		body := Span{m[1], len(text)}
		if i+1 < len(questions) {
			body.End = questions[i+1][0]
		} else if o.asks {
			body.End = max(body.Start, o.slot.Start)
		}
		body.End, _ = closingTag(text, body)
		answer, end := elements(text, body)
		if answer.empty() || o.asks && question.Holds(o.slot) {
			continue
		}
		start, wrapped := openWrapper(text, Span{from, m[0]})
		if !wrapped {
			start = m[0]
		}
		o.shots = append(o.shots, Shot{start, question, answer})
		o.layout = Layout{Before: text[m[0]:question.Start], After: text[question.End:answer.Start]}
		o.end = afterWrapper(text, end)
		from = end
	}
	return o, o.shots != nil
}

// elements returns the elements that open a span, or the inside of one that is alone, and where they end.
func elements(text string, s Span) (content Span, end int) {
	count := 0
	end = s.Start
	for {
		start := trim(text, Span{end, s.End}).Start
		tag := openTag.FindStringSubmatch(text[start:s.End])
		if tag == nil {
			return content, end
		}
		length := strings.Index(text[start:s.End], "</"+tag[1]+">")
		if length < len(tag[0]) {
			return content, end
		}
		end = start + length + len("</"+tag[1]+">")
		count++
		if count == 1 {
			content = trim(text, Span{start + len(tag[0]), start + length})
		} else {
			content = trim(text, Span{s.Start, end})
		}
	}
}

// openWrapper returns the start of a tag such as <example> that is still open at the end of a span.
func openWrapper(text string, s Span) (start int, found bool) {
	tags := wrapperTag.FindAllStringSubmatchIndex(text[s.Start:s.End], -1)
	if len(tags) == 0 {
		return 0, false
	}
	m := tags[len(tags)-1]
	closing := "</" + text[s.Start+m[2]:s.Start+m[3]] + ">"
	start = s.Start + m[0]
	return start, !strings.Contains(text[start:s.End], closing) && strings.Contains(text[s.End:], closing)
}

// closingTag ends a shot's body at a tag that was opened above it. It also returns where the whole shot then ends.
func closingTag(text string, body Span) (bodyEnd, shotEnd int) {
	for _, m := range closeTag.FindAllStringSubmatchIndex(text[body.Start:body.End], -1) {
		name := text[body.Start+m[2] : body.Start+m[3]]
		at := body.Start + m[0]
		opened := strings.LastIndex(text[:at], "<"+name)
		if opened >= 0 && opened < body.Start && !strings.Contains(text[opened:at], "</"+name+">") {
			return at, min(afterWrapper(text, at), body.End)
		}
	}
	return body.End, body.End
}

var wrapperEnd = regexp.MustCompile(`(?i)^(?:\s*</(?:example|shot|demo|demonstration|sample)[_-]?\d*>)?(?:[ \t]*\n)*`)

// afterWrapper passes over a tag such as </example>, and line ends.
func afterWrapper(text string, at int) int { return at + len(wrapperEnd.FindString(text[at:])) }
