package answer

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// written returns text[from:to] as an answer, without the delimiters, emphasis and punctuation around it.
func written(text string, from, to int) (Answer, bool) {
	for {
		s := text[from:to]
		inner := strings.TrimLeft(s, " \t\r\n*:`")
		from += len(s) - len(inner)
		trimmed := strings.TrimRight(inner, " \t\r\n*`.,;:")
		if strings.HasSuffix(trimmed, `\`) || strings.HasSuffix(trimmed, `\right`) { // "\," and "\right."
			trimmed = inner[:min(len(inner), len(trimmed)+1)]
		}
		to = from + len(trimmed)
		i := slices.IndexFunc(delimiters[:4], func(d [2]string) bool { return strings.HasPrefix(trimmed, d[0]) })
		if i < 0 || delimited(trimmed) != len(trimmed) {
			break
		}
		from += len(delimiters[i][0])
		to -= len(delimiters[i][1])
	}
	if from == to {
		return Answer{}, false
	}
	spelled := strings.Join(strings.Fields(text[from:to]), " ")
	return Answer{Text: spelled, Start: from, End: to, value: math.NaN(), unscaled: math.NaN()}, true
}

// mathAfter reads the formula that opens a statement, or else its last one.
func (g Gold) mathAfter(text string, from, to int) (Answer, bool) {
	if a, ok := g.wholeLine(text, from, to); ok {
		return a, true
	}
	if g.isPhrase() {
		return g.wordsIn(text, from, to, true)
	}
	found := formulas(text, from, to)
	if len(found) == 0 {
		if a, ok := written(text, from, to); ok && isBrief(a.Text) { // such as "no solution"
			return a, true
		}
		return Answer{}, false
	}
	if filler.MatchString(text[from:found[0].start]) {
		return written(text, found[0].start, found[0].end)
	}
	return lastFormula(text, found)
}

// wholeLine returns the rest of a line if all of that is right, though it might be taken for several sentences.
func (g Gold) wholeLine(text string, from, to int) (Answer, bool) {
	rest, _, _ := strings.Cut(text[to:min(len(text), to+symbolic.MaxBytes)], "\n")
	a, ok := written(text, from, to+len(rest))
	return a, ok && g.Accepts(a)
}

// lastFormula passes over what is denied, and over the x of "which is the value of x".
func lastFormula(text string, found []span) (Answer, bool) {
	var lone Answer
	for _, f := range slices.Backward(found) {
		a, ok := written(text, f.start, f.end)
		switch {
		case !ok || isDenied(text, f.start):
		case utf8.RuneCountInString(a.Text) > 1 || strings.ContainsAny(a.Text, "0123456789"):
			return a, true
		case lone.Text == "":
			lone = a
		}
	}
	return lone, lone.Text != ""
}

// unmarkedMath reads the last paragraph that has a formula, or the last sentence if the gold is in words.
func (g Gold) unmarkedMath(text string, from, to int) (Answer, bool) {
	to = from + len(strings.TrimRight(text[from:to], " \t\r\n"))
	from = max(from, to-longestStatement)
	line := from + strings.LastIndexByte(text[from:to], '\n') + 1
	if a, ok := g.wholeLine(text, line, to); ok {
		return a, true
	}
	if g.isPhrase() {
		if i := strings.LastIndex(text[line:to], ". "); i >= 0 {
			line += i + len(". ")
		}
		return g.wordsIn(text, line, to, false)
	}
	for to > from {
		start := from + max(0, strings.LastIndex(text[from:to], "\n\n"))
		if a, ok := lastFormula(text, formulas(text[:to], start, to)); ok {
			return a, true
		}
		to = start
	}
	return Answer{}, false
}

// mostWords is the length of the longest answer in words.
const mostWords = 12

// isBrief tells an answer from a sentence.
func isBrief(text string) bool { return len(strings.Fields(text)) <= 4 }

// opensProse tells "Answer: Let x be the side. Then …", a label above a solution, from "Answer: 2x + 1".
func opensProse(text string, start, end int) bool {
	goesOn := strings.Trim(text[end:], " \t\r\n.*") != ""
	first := nextPiece(text, start)
	opensFormula := !isProse(text[first.start:first.end]) && !strings.Contains(text[start:end], "=")
	return goesOn && !opensFormula && len(strings.Fields(text[start:end])) > 2
}

var (
	reason   = regexp.MustCompile(`(?i)[,;]? (?:because|since|as|which)\b|[,;] | \(| [-–—] `)
	explains = regexp.MustCompile(`^,? (?:because|since|as)\b`)
	// These leave it open which of a sentence's words is its answer.
	wavering = regexp.MustCompile(`(?i)\b(?:not|never|neither|nor|or|than|maybe|perhaps|if|whether)\b|n['’]t\b|\?`)
	oneWord  = regexp.MustCompile(`\S+`)
)

// wordsIn reads an answer in words: all of a sentence, what comes before its reason, its bold part, or its last words.
func (g Gold) wordsIn(text string, from, to int, announced bool) (Answer, bool) {
	whole, ok := written(text, from, to)
	if !ok {
		return whole, false
	}
	clause := to
	if m := reason.FindStringIndex(text[whole.Start:to]); m != nil {
		clause = whole.Start + m[0]
	}
	parts := []span{{from, to}}
	if !strings.Contains(text[clause:to], " or ") {
		parts = append(parts, span{from, clause})
	}
	if announced && len(parts) > 1 {
		to = clause
	}
	if !wavering.MatchString(text[from:to]) {
		if bold := emphasis.FindAllStringIndex(text[from:to], 2); len(bold) == 1 {
			parts = append(parts, span{from + bold[0][0], from + bold[0][1]})
		}
		parts = append(parts, lastWords(text, from, to)...)
		if clause < to && explains.MatchString(text[clause:to]) {
			parts = append(parts, lastWords(text, from, clause)...)
		}
	}
	for _, part := range parts {
		if a, ok := written(text, part.start, part.end); ok && g.Accepts(a) {
			return a, true
		}
	}
	return whole, len(strings.Fields(whole.Text)) <= 2*mostWords
}

// lastWords returns the endings of a sentence, the shortest first. Those of a list or of two words are left out,
// so that "south east" is not "east".
func lastWords(text string, from, to int) []span {
	words := oneWord.FindAllStringIndex(text[from:to], -1)
	var endings []span
	for i := len(words) - 1; i >= max(2, len(words)-mostWords); i-- {
		before := text[from+words[i-1][0] : from+words[i-1][1]]
		if !symbolic.IsConjunction(before) && !strings.HasSuffix(before, ",") {
			endings = append(endings, span{from + words[i][0], to})
		}
	}
	return endings
}
