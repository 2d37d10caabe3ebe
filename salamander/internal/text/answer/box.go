package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

var (
	boxOpening = regexp.MustCompile(`^\\(?:(?:boxed|fbox) ?\{|boxed )`)
	// What stands between the boxes of "\boxed{2} or x = \boxed{5}", with its comma or conjunction.
	betweenBoxes = regexp.MustCompile(`^(?:[\s$}]|\\[,; ()\[\]]|\\q?quad|\\text\{)*(,|;|and|or|, and|, or)` +
		`(?:[\s$}]|\\[,; ()\[\]]|\\q?quad|\\text\{)*(?:\pL(?:_\{?\d\}?)? ?= ?)?$`)
)

// boxes returns the bounds of each command that opens one.
func boxes(text string) [][]int {
	var found [][]int
	for at := 0; ; {
		i := strings.Index(text[at:], "box")
		if i < 0 {
			return found
		}
		at += i + len("box")
		from := max(0, at-len(`\fbox`))
		start := from + max(0, strings.LastIndexByte(text[from:at], '\\'))
		if m := boxOpening.FindString(text[start:min(len(text), at+len("ed {"))]); m != "" {
			found = append(found, []int{start, start + len(m)})
		}
	}
}

// boxEnd is where the contents of the marker's box end.
func (m marker) boxEnd(text string) int {
	return m.end + closingBrace(text[m.end:min(len(text), m.end+longestStatement)])
}

// boxed reads the box that a marker opens, with any that are listed just before it.
func (g Gold) boxed(text string, from int, m marker) (Answer, bool) {
	end := m.boxEnd(text)
	if g.Kind == Math && (end == len(text) || text[end] != '}') {
		return Answer{}, false
	}
	a, ok := g.inBox(text, m.end, end)
	if !ok {
		return a, false
	}
	for _, earlier := range g.listedBefore(text, from, m.at) {
		b, ok := g.inBox(text, earlier.start, earlier.end)
		switch {
		case !ok || b.Text == a.Text:
		case g.Kind == Math:
			a.Text, a.Start = b.Text+", "+a.Text, b.Start
		case g.Kind == Choice || !sameAmount(a.value, b.value):
			return Answer{}, true
		}
	}
	return a, true
}

func (g Gold) inBox(text string, from, to int) (Answer, bool) {
	switch g.Kind {
	case Choice:
		return g.choiceAfter(text, from, to)
	case Math:
		return written(text, from, to)
	}
	return boxedNumber(text, from, to)
}

// A span is the bytes from start to end.
type span struct{ start, end int }

// listedBefore returns the contents of the boxes that form a list with the one at an index, the nearest first.
// Where the gold is a list, any words of the same sentence may stand between them.
func (g Gold) listedBefore(text string, from, at int) []span {
	from = max(from, at-symbolic.MaxBytes)
	var found []span
	for _, m := range slices.Backward(boxes(text[from:at])) {
		start := from + m[1]
		end := start + closingBrace(text[start:at])
		if end == at || text[start-1] != '{' {
			break
		}
		gap := text[end+1 : at]
		inSentence := g.math.IsSeveral() && !strings.Contains(gap, "\n") && !strings.Contains(gap, ". ")
		if !inSentence && !betweenBoxes.MatchString(gap) {
			break
		}
		found = append(found, span{start, end})
		at = from + m[0]
	}
	return found
}

// closingBrace returns the index of the brace that closes one opened before s, or else len(s).
func closingBrace(s string) int {
	depth := 1
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}
