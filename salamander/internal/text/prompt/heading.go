package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// headingLine matches a heading of Markdown. The group is its signs.
var headingLine = regexp.MustCompile(`(?m)^(#{1,6}) +[*_]*\pL.*$`)

func isHeading(text string) bool { return text != "" && headingLine.FindString(text) == text }

// withoutSections hides a heading such as "# Input" that names a section of the instructions, and not a shot.
// The text keeps its length.
func withoutSections(text string) string {
	var described []int
	headings := headingLine.FindAllStringIndex(text, -1)
	section := func(i int) string {
		if i+1 < len(headings) {
			return text[headings[i][1]:headings[i+1][0]]
		}
		return text[headings[i][1]:]
	}
	for i, h := range headings {
		line := text[h[0]:h[1]]
		isLabel := strings.TrimSpace(usualLabels.question.ReplaceAllString(line, "")) == ""
		if isLabel && !placeholder.MatchString(section(i)) && inputs(section(i)) == nil {
			described = append(described, i)
		}
	}
	if len(described) != 1 { // labels that repeat are those of shots
		return text
	}
	i, at := described[0], headings[described[0]][0]
	question, answer, others := section(i), "", len(headings)-1
	if i+1 < len(headings) && usualLabels.answer.MatchString(text[headings[i+1][0]:headings[i+1][1]]) {
		answer, others = section(i+1), others-1
	}
	isList := slices.ContainsFunc(strings.Split(answer, "\n"), listItem.MatchString)
	asks := strings.ContainsAny(question, "?？0123456789")
	switch {
	case strings.TrimSpace(question) == "", asks && Calculations(question+answer) != nil:
		return text
	case usualLabels.answer.MatchString(question) && asks, answer != "" && !isList && (asks || others == 0):
		return text
	}
	return text[:at] + "-" + text[at+1:]
}

// nextSection returns where the paragraphs start that follow the last shot's answer and are no part of it, or -1.
// They open with a heading as high as the one above the shots, or have a field on a line of its own.
func (o *outline) nextSection(text string) int {
	answer := o.shots[len(o.shots)-1].Answer
	body := text[answer.Start:answer.End]
	var starts []int
	if above := headingLine.FindAllStringSubmatch(text[:o.shots[0].Start], -1); above != nil {
		const mostHeadings = 20
		for _, m := range headingLine.FindAllStringSubmatchIndex(body, mostHeadings) {
			line, inCode := body[m[0]:m[1]], strings.Count(body[:m[0]], "```")%2 == 1
			isOwn := strings.Contains(text[o.shots[0].Start:answer.Start], line) || Calculations(body[m[0]:]) != nil
			isOwn = isOwn || givesResult.MatchString(body[m[0]:]) && !givesResult.MatchString(body[:m[0]])
			if m[3]-m[2] <= len(above[len(above)-1][1]) && !inCode && !isOwn && bareCodeStart(body) != 0 {
				starts = append(starts, m[0])
			}
		}
	}
	for _, p := range inputs(body) {
		if p.braces > 1 || p.standsAlone(body) {
			starts = append(starts, paragraphStart(body, p.Start))
		}
	}
	if starts = lists.Filter(starts, func(at int) bool { return at > 0 }); len(starts) > 0 {
		return slices.Min(starts)
	}
	return -1
}
