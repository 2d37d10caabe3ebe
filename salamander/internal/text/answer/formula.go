package answer

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

var delimiters = [][2]string{{"$$", "$$"}, {`\[`, `\]`}, {`\(`, `\)`}, {"$", "$"}, {`\begin{`, `matrix}`}}

// delimited returns the length of the LaTeX formula that a text starts with, or 0.
func delimited(text string) int {
	for _, d := range delimiters {
		rest, ok := strings.CutPrefix(text, d[0])
		if !ok {
			continue
		}
		skipped := 0
		if d[0] == `\begin{` {
			skipped = max(0, strings.Index(rest, `\end{`))
		}
		inner, after, closed := strings.Cut(rest[skipped:], d[1])
		// The second sign of "$5 and $6" closes nothing.
		isMoney := d[0] == "$" && (strings.Contains(inner, "\n") || after != "" && unicode.IsDigit(rune(after[0])))
		if !closed || isMoney {
			return 0
		}
		return len(text) - len(after)
	}
	return 0
}

// nextPiece returns the first word, or formula in delimiters, of text[at:].
func nextPiece(text string, at int) span {
	start := len(text) - len(strings.TrimLeft(text[at:], " \t\r\n"))
	rest := text[start:min(len(text), start+symbolic.MaxBytes)]
	n := delimited(rest)
	for n < len(rest) && !strings.ContainsAny(rest[n:n+1], " \t\r\n") {
		if rest[n] == '{' && (n == 0 || rest[n-1] != '\\') {
			n += 1 + closingBrace(rest[n+1:])
		}
		n++
	}
	return span{start, start + min(n, len(rest))}
}

var (
	notProse = regexp.MustCompile(`\\[a-zA-Z]+(?:\{[^{}]*\})?|sqrt|(?:arc)?(?:sin|cos|tan)|cot|sec|csc|log|ln|exp|` +
		`\b(?:pi|inf|infinity)\b`)
	proseWord = regexp.MustCompile(`[a-zA-Z]{4}|^\W*[a-zA-Z]{2,3}\W*$|[a-z]['’][a-z]|^[a-z]\.[a-z]\.|` +
		`[^\x00-\x7f\p{Greek}\PL]`)
)

func isProse(piece string) bool {
	return delimited(piece) == 0 && proseWord.MatchString(notProse.ReplaceAllString(piece, "0"))
}

func hasProse(text string) bool {
	for p := nextPiece(text, 0); p.start < len(text); p = nextPiece(text, p.end) {
		piece := text[p.start:p.end]
		if isProse(piece) && len(piece) > 2 && !symbolic.IsConjunction(piece) {
			return true
		}
	}
	return false
}

func isOperator(b byte) bool { return strings.IndexByte("+-*/=^<>,", b) >= 0 }

// formulas returns the stretches of mathematics that start in text[from:to]. One in delimiters may run past to.
// A list such as "2, 3 and 5" is one stretch.
func formulas(text string, from, to int) []span {
	var found []span
	var run []span // the pieces of the stretch so far
	finish := func() {
		if f, ok := trimRun(text, run); ok {
			found = append(found, f)
		}
		run = nil
	}
	for p := nextPiece(text, from); p.start < to; p = nextPiece(text, p.end) {
		piece := text[p.start:p.end]
		bare := strings.TrimRight(piece, ".,;:!?*")
		if previous, ok := last(run); ok && parted(text, previous, p) {
			finish()
		}
		switch {
		case run != nil && symbolic.IsConjunction(piece):
			run = append(run, p)
		case run != nil && symbolic.IsUnit(bare):
			run = append(run, p)
		case !isProse(piece) || len(bare) <= 3 && nextToOperator(text, run, p):
			run = append(run, p)
		default:
			run = withoutNewClause(text, run)
			finish()
		}
	}
	finish()
	return found
}

// parted reports whether a line, a sentence or a remark in brackets starts between two pieces.
func parted(text string, a, b span) bool {
	ending := text[a.end-1]
	isRemark := text[b.start] == '(' && !isOperator(ending) && ending != ')' && !unicode.IsLetter(rune(ending))
	return isRemark || ending == '.' || ending == ':' && a.end-a.start > 1 || strings.Contains(text[a.end:b.start], "\n")
}

// nextToOperator tells the "ab" of "ab + 2" from a word.
func nextToOperator(text string, run []span, p span) bool {
	isSign := func(s span) bool { return s.end-s.start == 1 && strings.Contains("+*/=", text[s.start:s.end]) }
	previous, _ := last(run)
	return isSign(previous) || isSign(nextPiece(text, p.end))
}

// withoutNewClause drops the 3 of "5, 3 being too small".
func withoutNewClause(text string, run []span) []span {
	n := len(run)
	if n > 1 && text[run[n-2].end-1] == ',' && !strings.ContainsAny(text[run[n-1].start:run[n-1].end], ",)]") {
		return run[:n-1]
	}
	return run
}

// trimRun joins pieces, less the words and punctuation at their ends.
func trimRun(text string, run []span) (span, bool) {
	isFiller := func(s span) bool {
		piece := text[s.start:s.end]
		return symbolic.IsConjunction(piece) || strings.Trim(piece, ".,;:*#-=>") == "" && piece != "-"
	}
	isWord := func(i, neighbour int) bool { // the article and the pronoun
		piece := text[run[i].start:run[i].end]
		if piece != "a" && piece != "A" && piece != "I" {
			return false
		}
		return len(run) == 1 || !isOperator(text[run[neighbour].start]) || text[run[neighbour].end-1] == ','
	}
	for len(run) > 0 && (isFiller(run[0]) || isWord(0, 1)) {
		run = run[1:]
	}
	for n := len(run); n > 0 && (isFiller(run[n-1]) || isWord(n-1, n-2)); n-- {
		run = run[:n-1]
	}
	if len(run) == 0 {
		return span{}, false
	}
	return span{run[0].start, run[len(run)-1].end}, true
}
