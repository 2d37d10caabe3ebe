package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// An Ending tells how a reply may have ended.
type Ending struct {
	Truncated bool   // it hit the token cap
	Stop      string // the demo's own opening of a new question
	// InThought says that the reply may start inside thinking which the prompt's template opened.
	InThought bool
}

var (
	// "#### 2. Add them" and "#### Step 2" are headings.
	heading  = regexp.MustCompile(`^ *\**(?:\d+[.):] +\**\pL|\pL{2})`)
	negation = regexp.MustCompile(`^ *(?:\pL+ly )?(?:not|n't|nicht)\b`)
	// "I hope this answer is …" and "We check our answer: …" announce none.
	aboutAnswer = regexp.MustCompile(`(?i)(?:this|(?:check|verify)(?:ing)? (?:our|the|my)) $`)
	// A line, or the next if this one only introduces it. A full stop ends it, unless in a number or after "Rs".
	statement = regexp.MustCompile(`^(?:[\s:*$]|\\[\[(])*(?:\b(?i:rs) ?\.|[^\n.]|\.\S)*`)
)

// longestStatement is the most that is read after a marker, in bytes.
const longestStatement = 2 * symbolic.MaxBytes

// Find returns the final answer of a reply. It looks after any thinking and before any new question.
// A field that holds the answer wins, or else the last stated answer, or else the last number, option or formula.
// A truncated reply has an answer only if it stated one in full.
func (g Gold) Find(text string, ending Ending) (Answer, bool) {
	from, ok := ending.Visible(text)
	if !ok {
		return Answer{}, false
	}
	plain := folded(text, from)
	a := g.findBeforeQuestion(plain.text, ending)
	return plain.place(a), a.Text != ""
}

func (g Gold) findBeforeQuestion(text string, ending Ending) Answer {
	for _, to := range questionStarts(text, ending.Stop) {
		// A reply may restate the question before it answers.
		if a, ok := g.findIn(text[:to], false); ok {
			return a
		}
	}
	a, _ := g.findIn(text, ending.Truncated)
	return a
}

// questionStarts returns where the first two labelled questions and the first stop string start, in order.
func questionStarts(text, stop string) []int {
	var starts []int
	// A label ends in a colon, so the search can stop at the last one.
	for _, m := range newQuestion.FindAllStringIndex(text[:strings.LastIndexByte(text, ':')+1], 2) {
		starts = append(starts, m[0])
	}
	if i := strings.Index(text, folded(stop, 0).text); stop != "" && i >= 0 {
		starts = append(starts, i)
	}
	slices.Sort(starts)
	return starts
}

// findIn returns the answer that a text states, or else the one that it ends with.
// Like the functions below it, it returns no answer and true for a text that declines to give one, or hedges.
func (g Gold) findIn(text string, truncated bool) (Answer, bool) {
	fields := fieldsOf(text)
	if f, ok := g.answerField(text, fields); ok {
		return g.inField(text, f, truncated), true
	}
	if g.Field != "" {
		return Answer{}, false
	}
	to := beforeCutWorking(fields, len(text), truncated)
	if a, ok := g.stated(text, 0, to); ok {
		if truncated && g.mayBeCut(text, a) {
			return Answer{}, false
		}
		return a, true
	}
	switch {
	case truncated || to < len(text):
		return Answer{}, false
	case g.Kind == Choice:
		return g.unmarkedChoice(text, 0, to)
	case g.Kind == Math:
		return g.unmarkedMath(text, 0, to)
	}
	return unmarkedNumber(text, 0, to)
}

// mayBeCut reports whether the cap may have cut "125" to "12" or "12.", or "x + 1" to "x +".
func (g Gold) mayBeCut(text string, a Answer) bool {
	rest := text[a.End:]
	if g.Kind == Math {
		return !strings.ContainsAny(rest, "}$\n") && !strings.Contains(rest, ". ")
	}
	return g.Kind == Number && strings.Trim(rest, ".,/") == ""
}

// States reports whether a solution names its answer, as in "The answer is 6".
func (g Gold) States(solution string) bool {
	text := folded(solution, 0).text
	a, _ := g.stated(text, 0, len(text))
	return a.Text != ""
}

// stated returns the answer after the last marker that has one.
func (g Gold) stated(text string, from, to int) (Answer, bool) {
	var loose Answer // from a sentence after a marker, which a box before it outweighs
	for m := range markers(text, from, to) {
		if m.isBox() {
			if a, ok := g.boxed(text[:to], from, m); ok {
				return a, true
			}
			continue
		}
		end, ok := g.announced(text[:to], from, m)
		if !ok {
			continue
		}
		a, ok := g.after(text[:to], m.end, end)
		switch {
		case !ok:
		case g.Kind != Math || filler.MatchString(text[m.end:a.Start]) && !g.isPhrase() && !hasProse(a.Text):
			return a, true
		case loose.Text == "":
			loose = a
		}
	}
	return loose, loose.Text != ""
}

// announced returns the end of what a marker announces, and false if that is no answer.
func (g Gold) announced(text string, from int, m marker) (end int, ok bool) {
	rest := text[m.end:min(len(text), m.end+longestStatement)]
	end = m.end + len(statement.FindString(rest))
	before := text[max(from, m.at-len("checking our ")):m.at]
	switch {
	case m.word == "####" && heading.MatchString(rest):
		return end, g.Kind == Math && !strings.Contains(strings.TrimSpace(rest), "\n")
	case negation.MatchString(text[m.end:end]): // "The answer is not 4"
		return end, false
	case aboutAnswer.MatchString(before):
		return end, false
	case m.isLabel() && g.Kind == Number:
		return end, !opensWorking(text, m.end, end)
	case m.isLabel() && g.Kind == Math:
		return end, !opensProse(text, m.end, end)
	}
	return end, true
}

// after reads the answer that a marker or a field announces.
func (g Gold) after(text string, from, to int) (Answer, bool) {
	switch g.Kind {
	case Choice:
		return g.choiceAfter(text, from, to)
	case Math:
		return g.mathAfter(text, from, to)
	}
	return numberAfter(text, from, to)
}

// opensWorking tells "Answer: Tom has 3 pens, so …", a label above a solution, from "Answer: 18 pens".
func opensWorking(text string, start, end int) bool {
	here := len(numbers(text, start, end))
	if here == 1 && len(strings.Fields(strings.Trim(text[start:end], "*"))) <= 2 {
		return false // a bare answer, perhaps with its unit
	}
	calculates := here > 1 && strings.Contains(text[start:end], "=")
	return calculates || strings.ContainsAny(text[end:], "0123456789")
}
