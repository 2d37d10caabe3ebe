package prompt

import (
	"regexp"
	"strings"
)

type kind int

const (
	other      kind = iota // punctuation, arrows, line ends: whatever ends an expression
	annotation             // <<2*3=6>>
	equals
	operator
	number
	function // \frac, √
	suffix   // !, ², %
	opening
	closing
	variable
	word
)

type token struct {
	Span
	kind  kind
	text  string
	tight bool // no space before it
}

const currency = `(?:\\?[$€£¥₹¢] ?|\b(?i:rs) ?\.? ?)`

// The first rule that matches wins.
var tokenRules = []struct {
	kind    kind
	pattern string
}{
	{annotation, currency + `?<<[^<>\n]*>>`},
	{other, `=+ ?>|-(?: ?-)* ?>|[<>] ?=|â € (?:™|œ)`},
	{equals, `=+|≈|\\approx\b|(?i:equals|is equal to)\b`},
	// The last group is ×, ÷, − and – after UTF-8 was read as Windows-1252, as in MathQA.
	{operator, `[-+*/×÷−–·⋅∗^]|\\(?:times|cdot|div)\b|(?i:plus|minus|times|divided by|multiplied by)\b|[ãÃ] ?[—·]|â ?ˆ ?[’—]|â ?€ ?“`},
	{number, currency + `?(?:\d+ \d+/\d+\b|\d+(?::\d+)+|\d+(?:,\d{3}\b| 000\b)*(?:\.\d+)?|\.\d+)[¼-¾⅐-⅞]?|[¼-¾⅐-⅞π]|\\pi\b`},
	{opening, currency + `?(?:\\left)?[(\[{]`},
	{closing, `(?:\\right)?[)\]}]`},
	{word, `\\text\{[^{}]*\}|\pL{2,}(?:['’/-]\pL+)*|\pL['’]\pL+`},
	{function, `\\[a-z]+|√`},
	{suffix, `\\?%|[!²³°$¢]`},
	{variable, `\pL`},
	{other, `[^ \t\x{a0}]`},
}

var tokenPattern = func() *regexp.Regexp {
	groups := make([]string, len(tokenRules))
	for i, rule := range tokenRules {
		groups[i] = "(" + rule.pattern + ")"
	}
	return regexp.MustCompile(strings.Join(groups, "|"))
}()

func tokenize(text string) []token {
	var tokens []token
	end := -1
	for _, m := range tokenPattern.FindAllStringSubmatchIndex(text, -1) {
		rule := 0
		for m[2*rule+2] < 0 {
			rule++
		}
		t := token{Span{m[0], m[1]}, tokenRules[rule].kind, text[m[0]:m[1]], m[0] == end}
		if t.kind == word && len(t.text) <= 3 && t.text == strings.ToUpper(t.text) {
			t.kind = variable // AB, CP
		}
		tokens = append(tokens, t)
		end = m[1]
	}
	return tokens
}
