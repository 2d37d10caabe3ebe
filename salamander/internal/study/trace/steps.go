package trace

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Cuts are the ways to divide a solution into steps.
var Cuts = []string{prompt.Steps, prompt.Expressions}

// opening matches a tag that opens the thinking, which is no step.
var opening = regexp.MustCompile(`^\s*<[\w:]+>\s*`)

// split divides the working of a solution into steps. They leave no text out between them,
// so a change from one prefix to the next is due to that step's text alone.
func split(text, cut string, gold answer.Gold, ending answer.Ending) []prompt.Span {
	parts := working(text, gold, ending)
	if len(parts) == 0 {
		return nil
	}
	start := max(parts[0].Start, len(opening.FindString(text)))
	if cut == prompt.Expressions {
		parts = calculations(text, parts[len(parts)-1].End)
	}
	var steps []prompt.Span
	for _, part := range parts {
		if part.End <= start {
			continue
		}
		step := strings.TrimLeftFunc(text[start:part.End], unicode.IsSpace)
		if goesOn(step, text[part.End:]) {
			continue
		}
		steps = append(steps, prompt.Span{Start: part.End - len(step), End: part.End})
		start = part.End
	}
	return steps
}

// goesOn reports whether a part belongs with what follows: it is a rule, a fence, a label or the start of a series.
func goesOn(part, rest string) bool {
	isSeries := strings.HasSuffix(part, "...") && strings.HasPrefix(rest, " +")
	return isSeries || optionLabel.MatchString(part) || !strings.ContainsFunc(part, isLetterOrDigit)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// working returns the sentences before those that state the final answer.
func working(text string, gold answer.Gold, ending answer.Ending) []prompt.Span {
	sentences := prompt.Sentences(text)
	final, found := gold.Find(text, ending)
	if found {
		sentences = lists.Filter(sentences, func(s prompt.Span) bool { return s.Start <= final.Start })
	}
	onlyBox := false // whether nothing but a box and its heading has been taken off
	for ; len(sentences) > 0; sentences = sentences[:len(sentences)-1] {
		span := sentences[len(sentences)-1]
		last := text[span.Start:span.End]
		holdsAnswer := found && span.End > final.Start
		switch {
		case answerHeading.MatchString(last):
		case gold.IsStatedIn(last):
			onlyBox = bareBox.MatchString(last)
		case len(prompt.Calculations(last)) > 0: // it may be all the answer that there is, and it may be the slip
			return sentences
		case holdsAnswer, onlyBox && conclusion.MatchString(last):
			onlyBox = false
		default:
			return sentences
		}
	}
	return nil
}

var (
	answerHeading = regexp.MustCompile(`(?i)^[^\pL\d]*(?:final )?answer[^\pL\d]*$`)
	bareBox       = regexp.MustCompile(`(?i)^[^\pL\d]*(?:(?:final )?answer[^\pL\d]*)?boxed`)
	conclusion    = regexp.MustCompile(`(?i)^[^\pL\d]*(?:therefore|thus|hence|so)\b.*\d`)
	optionLabel   = regexp.MustCompile(`^[^\pL\d]*[A-Ea-e][^\pL\d]*$`)
)

// closing matches what closes a calculation. The model writes some of it in one token with the line's end.
var closing = regexp.MustCompile(`^(?:\s*(?:\$+|\\[\])]))?[.,;。]?`)

// calculations returns those that end before an offset.
func calculations(text string, end int) []prompt.Span {
	var found []prompt.Span
	for _, c := range prompt.Calculations(text) {
		if c.End <= end {
			c.End += len(closing.FindString(text[c.End:end]))
			found = append(found, c)
		}
	}
	return found
}

// upTo returns a text as far as an offset, in a form that ends on a whole token:
// line ends go with the token before them, and a space with the one after.
func upTo(text string, offset int) string {
	rest := text[offset:]
	space := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsSpace))]
	return strings.TrimRight(text[:offset+strings.LastIndexByte(space, '\n')+1], " \t")
}
