package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

var (
	// sentenceEnd matches what may end a sentence, and the space after it.
	sentenceEnd = regexp.MustCompile(`[.!?]["'”’)]?[\s\x{a0}]+|[。！？][”」]?\s*|\n\s*`)
	// abbreviation matches a text whose full stop would end no sentence.
	abbreviation = regexp.MustCompile(`(?:` + anyOf(
		`\b(?:Mrs?|Ms|Dr|St|Rs|No|vs|approx|e\.g|i\.e)`,
		`(?m:^)\s*(?i:step )?\d{1,2}`, // a list's number
	) + `)$`)
	lowerStart   = regexp.MustCompile(`^\p{Ll}`)
	displayStart = regexp.MustCompile(`^(?:\$\$|\\\[|\\begin\{)`)
)

// maxAbbreviation is how many bytes before a full stop are searched for an abbreviation.
const maxAbbreviation = 12

// findSteps returns an answer's sentences and its lines of code.
func findSteps(answer string) []Span { return inParts(answer, proseSteps, codeSteps) }

// Sentences returns all of a reply's sentences and lines of code, without the space around them.
func Sentences(reply string) []Span {
	return lists.Map(inParts(reply, sentencesAndDisplays, codeSteps), func(s Span) Span { return trim(reply, s) })
}

// sentencesAndDisplays also cuts a sentence between displayed formulas that follow each other.
func sentencesAndDisplays(text string) (parts []Span) {
	for _, s := range sentences(text) {
		sentence, offset := text[s.Start:s.End], s.Start
		for _, math := range latexSpans(sentence) {
			next := strings.TrimSpace(sentence[math.End:])
			if displayStart.MatchString(sentence[math.Start:]) && displayStart.MatchString(next) {
				parts = append(parts, Span{s.Start, offset + math.End})
				s.Start = offset + math.End
			}
		}
		parts = append(parts, s)
	}
	return parts
}

// proseSteps returns the sentences, bar the one that states the final answer.
func proseSteps(answer string) []Span {
	steps := sentences(answer)
	if m := finalAnswer.FindStringIndex(answer); m != nil {
		steps = slices.DeleteFunc(steps, func(s Span) bool { return s.End > m[0] })
	}
	return steps
}

// sentences gives each with the space after it.
func sentences(answer string) (steps []Span) {
	math := latexSpans(answer)
	expressions := proseExpressions(answer)
	start := 0
	for _, m := range sentenceEnd.FindAllStringIndex(answer, -1) {
		stop := Span{m[0], m[1]}
		insideMath := stop.End < max(endAround(math, stop.Start), endAround(expressions, stop.Start))
		if insideMath || sentenceGoesOn(answer, start, stop, math) {
			continue
		}
		steps = append(steps, Span{start, stop.End})
		start = stop.End
	}
	if start < len(answer) {
		steps = append(steps, Span{start, len(answer)})
	}
	return steps
}

// sentenceGoesOn reports whether the sentence from start runs past a stop, which is a match of sentenceEnd.
func sentenceGoesOn(answer string, start int, stop Span, math []Span) bool {
	next := answer[stop.End:]
	if answer[stop.Start] == '\n' { // a sentence may run through displayed mathematics
		afterMath := endAround(math, stop.Start-1) == stop.Start
		return displayStart.MatchString(next) || afterMath && lowerStart.MatchString(next)
	}
	if strings.ContainsAny(answer[stop.Start:stop.End], "\n。！？") {
		return false
	}
	// Text that has a space before its stops, as MathQA has, is all in lower case.
	before := answer[max(start, stop.Start-maxAbbreviation):stop.Start]
	return abbreviation.MatchString(before) || !strings.HasSuffix(before, " ") && lowerStart.MatchString(next)
}

// endAround returns the end of the span that holds the byte at an offset, or -1 if none does.
func endAround(spans []Span, at int) int {
	if i := firstEndingAfter(spans, at); i < len(spans) && spans[i].Start <= at {
		return spans[i].End
	}
	return -1
}

// StepOf returns the step that holds a span, and the number of its shot.
func (d *Demo) StepOf(s Span) (step Span, shot int, ok bool) {
	for i, shot := range d.Shots {
		if !shot.Answer.Holds(s) {
			continue
		}
		for _, step := range d.within(shot.Answer, findSteps) {
			if step.Holds(s) {
				return step, i, true
			}
		}
	}
	return s, 0, false
}
