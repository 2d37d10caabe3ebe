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
	return plain.place(g.withUnit(plain.text, a)), a.Text != ""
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
	a, ok, from := g.lastStated(text, 0, to)
	switch {
	case ok && truncated && g.mayBeCut(text, a):
		return Answer{}, false
	case ok:
		return a, true
	case truncated || to < len(text):
		return Answer{}, false
	case g.Kind == Choice:
		a, ok = g.unmarkedChoice(text, from, to)
	case g.Kind == Math:
		a, ok = g.unmarkedMath(text, from, to)
	default:
		a, ok = unmarkedNumber(text, from, to)
	}
	return a, ok || from > 0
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
	a, ok, _ := g.lastStated(text, from, to)
	return a, ok
}

// lastStated is [Gold.stated]. A marker may also announce something that is no answer of the gold's kind. If that is
// plainly the reply's last word, there is no answer. Otherwise, what the reply only mentions counts from rest on.
func (g Gold) lastStated(text string, from, to int) (_ Answer, found bool, rest int) {
	text = text[:to]
	var loose Answer // from a sentence after a marker, which a box before it outweighs
	for m := range markers(text, from, to) {
		a, ok, said := g.atMarker(text, from, m)
		switch {
		case !ok:
			verdict := g.weigh(text, m, said)
			if verdict == final && loose.Text == "" {
				return Answer{}, true, 0
			}
			if verdict != idle {
				rest = max(rest, m.end)
			}
		case g.Kind != Math || m.isBox() || a.Text == "":
			return a, true, 0
		case filler.MatchString(text[m.end:a.Start]) && !g.isPhrase() && (!hasProse(a.Text) || declines.MatchString(a.Text)):
			return a, true, 0
		case loose.Text == "":
			loose = a
		}
	}
	return loose, loose.Text != "", rest
}

// atMarker reads a marker's answer. said is all that it announces, and is empty if it announces nothing.
func (g Gold) atMarker(text string, from int, m marker) (a Answer, ok bool, said span) {
	if m.isBox() {
		a, ok = g.boxed(text, from, m)
		if end := m.boxEnd(text); end < len(text) {
			said = span{m.end, end}
		}
		return a, ok, said
	}
	rest := text[m.end:min(len(text), m.end+longestStatement)]
	said = span{m.end, m.end + len(statement.FindString(rest))}
	refusal := declines.FindStringSubmatchIndex(text[said.start:said.end])
	switch {
	case aboutAnswer.MatchString(text[max(from, m.at-len("checking our ")):m.at]):
		return a, false, span{}
	case refusal != nil && g.Kind == Number:
		return a, true, said
	case refusal != nil && g.Kind == Math && !g.isPhrase(): // "no solution" may be right
		a, ok = written(text, m.end+refusal[2], m.end+refusal[3])
		return a, ok, said
	case refusal != nil:
	case m.word == "####" && heading.MatchString(rest) && strings.Contains(strings.TrimSpace(rest), "\n"):
		return a, false, span{}
	case negation.MatchString(text[said.start:said.end]): // "The answer is not 4"
		return a, false, said
	case m.isLabel() && g.Kind == Number && opensWorking(text, said.start, said.end),
		m.isLabel() && g.Kind == Math && opensProse(text, said.start, said.end):
		return a, false, span{}
	}
	a, ok = g.after(text, said.start, said.end)
	return a, ok, said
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
