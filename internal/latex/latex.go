// Package latex finds the formulas in a text, for the parser of prompts and for the reports alike,
// and spells them in plain characters.
package latex

import (
	"regexp"
	"strings"
)

// A Formula is LaTeX in a text. Its offsets count bytes.
type Formula struct {
	Start, End         int // with its delimiters
	BodyStart, BodyEnd int
	Display            bool
}

var (
	// An escaped sign is matched only so that it is passed over.
	opening = regexp.MustCompile(`\\[\\$]|\$\$?|\\[(\[]|` +
		`\\begin\{(?:align|alignat|flalign|eqnarray|equation|gather|multline)\*?\}`)

	amount       = regexp.MustCompile(`^(?:\.?\d|<<)`) // << opens a calculator's annotation
	texSign      = regexp.MustCompile(`\\[A-Za-z]|[\^_]`)
	texWords     = regexp.MustCompile(`\\(?:text|math|mbox|operatorname|begin|end)[a-z]*\s*\{[^}]*\}|\\[A-Za-z]+`)
	prose        = regexp.MustCompile(`\pL{2},? +\pL{2}|^[\d.,]+[\s/-]+\pL{3}|\p{Han}|<<`)
	danglingSign = regexp.MustCompile(`(?:^|[^^_\\])[-+*/=(\[,;:×÷−–—~]$|\\(?:times|div|cdot)$`)
)

// Formulas finds the LaTeX between $, $$, \( and \[, and in environments such as align.
// Where dollar signs could be money, they are.
func Formulas(text string) []Formula {
	var found []Formula
	for at := 0; ; {
		match := opening.FindStringIndex(text[at:])
		if match == nil {
			return found
		}
		f, ok := formulaAt(text, at+match[0], at+match[1])
		at += match[1]
		if ok {
			found = append(found, f)
			at = f.End
		}
	}
}

// formulaAt reads the formula whose opening delimiter is text[start:bodyStart].
func formulaAt(text string, start, bodyStart int) (Formula, bool) {
	opener := text[start:bodyStart]
	closer := map[string]string{"$": "$", "$$": "$$", `\(`: `\)`, `\[`: `\]`}[opener]
	name, isEnvironment := strings.CutPrefix(opener, `\begin`)
	if isEnvironment {
		closer = `\end` + name
	}
	if closer == "" {
		return Formula{}, false
	}
	length := indexUnescaped(text[bodyStart:], closer)
	if length < 0 {
		return Formula{}, false
	}
	f := Formula{Start: start, BodyStart: bodyStart, BodyEnd: bodyStart + length}
	f.End = f.BodyEnd + len(closer)
	f.Display = opener != "$" && opener != `\(`
	if isEnvironment {
		f.BodyStart, f.BodyEnd = f.Start, f.End
	}
	return f, opener[0] != '$' || !couldBeMoney(text, f)
}

// indexUnescaped looks no further than the end of the paragraph.
func indexUnescaped(text, closer string) int {
	for i := 0; i < len(text) && !strings.HasPrefix(text[i:], "\n\n"); i++ {
		if strings.HasPrefix(text[i:], closer) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return -1
}

// couldBeMoney reports whether what looks like $…$ may only run from one price to the next, as in "$3+$4".
func couldBeMoney(text string, f Formula) bool {
	body := text[f.BodyStart:f.BodyEnd]
	core := strings.TrimSpace(body)
	if core == "" || prose.MatchString(texWords.ReplaceAllString(core, "#")) {
		return true
	}
	if f.Display {
		return false
	}
	afterDigit := f.Start > 0 && '0' <= text[f.Start-1] && text[f.Start-1] <= '9'
	if afterDigit || amount.MatchString(text[f.End:]) || strings.Contains(body, "\n") {
		return true
	}
	if amount.MatchString(core) && danglingSign.MatchString(core) && !strings.ContainsAny(core[len(core)-1:], ",;:") {
		return true
	}
	isPadded := strings.HasPrefix(body, " ") && strings.HasSuffix(body, " ")
	return body != core && (!isPadded || !texSign.MatchString(core))
}
