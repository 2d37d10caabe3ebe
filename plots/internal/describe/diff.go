package describe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// changeShare is the strength of a diff's colours.
const changeShare = 0.5

func deleted(text string, number int) view.Span {
	return view.Span{Text: text, Number: number, Share: -changeShare, Change: view.Deleted}
}

func inserted(text string, number int) view.Span {
	return view.Span{Text: text, Number: number, Share: changeShare, Change: view.Inserted}
}

var wordOrSign = regexp.MustCompile(`(?s)[\pL\pN]+|.`)

// tokens splits a text into words, signs and whole formulas.
func tokens(text string) []string {
	var all []string
	done := 0
	for _, f := range latex.Formulas(text) {
		all = append(all, wordOrSign.FindAllString(text[done:f.Start], -1)...)
		all = append(all, text[f.Start:f.End])
		done = f.End
	}
	return append(all, wordOrSign.FindAllString(text[done:], -1)...)
}

// diff marks every difference between two texts, word by word, and counts the places.
func diff(before, after string) (m view.MarkedText, places int) {
	a, b := tokens(before), tokens(after)
	done := 0
	for _, d := range joinNear(a, changes(a, b)) {
		places++
		m.Add(view.Span{Text: strings.Join(a[done:d.Start], "")})
		if d.Start < d.End {
			m.Add(deleted(visible(a[d.Start:d.End]), places))
		}
		if d.ReplStart < d.ReplEnd {
			m.Add(inserted(visible(b[d.ReplStart:d.ReplEnd]), places))
		}
		done = d.End
	}
	m.Add(view.Span{Text: trimEnd(strings.Join(a[done:], ""))})
	return m, places
}

// changes compares lines, and then the tokens of those that differ, so that a new line is marked as a whole.
func changes(a, b []string) (all []lcs.Diff) {
	linesA, startsA := linesOf(a)
	linesB, startsB := linesOf(b)
	for _, l := range lcs.DiffLines(linesA, linesB) {
		i, j := startsA[l.Start], startsB[l.ReplStart]
		for _, d := range lcs.DiffLines(a[i:startsA[l.End]], b[j:startsB[l.ReplEnd]]) {
			all = append(all, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
		}
	}
	return all
}

// linesOf joins tokens into lines. Line i is tokens[starts[i]:starts[i+1]].
func linesOf(tokens []string) (lines []string, starts []int) {
	starts = []int{0}
	for i, token := range tokens {
		if token == "\n" || i == len(tokens)-1 {
			lines = append(lines, strings.Join(tokens[starts[len(lines)]:i+1], ""))
			starts = append(starts, i+1)
		}
	}
	return lines, starts
}

// joinNear makes one change of those with little between them, since a rewritten phrase shares its spaces by chance.
func joinNear(before []string, diffs []lcs.Diff) []lcs.Diff {
	const near = 3 // tokens
	var joined []lcs.Diff
	for _, d := range diffs {
		last := len(joined) - 1
		if last >= 0 && d.Start-joined[last].End <= near && !slices.Contains(before[joined[last].End:d.Start], "\n") {
			joined[last].End, joined[last].ReplEnd = d.End, d.ReplEnd
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}

var spaceSigns = strings.NewReplacer(" ", "␣", "\t", "⇥", "\r", "␍", "\n", "↵\n")

// visible joins tokens, with signs for a change of white space alone.
func visible(tokens []string) string {
	text := strings.Join(tokens, "")
	if strings.TrimSpace(text) == "" {
		return spaceSigns.Replace(text)
	}
	return text
}
