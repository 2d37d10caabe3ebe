package prompt

import (
	"regexp"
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

const (
	currency = `(?:\\?[$€£¥₹¢] ?|\b(?i:rs) ?\.? ?)`

	mixedNumber   = `\d+ \d+/\d+\b`                           // 1 1/2
	timeOrRatio   = `\d+(?::\d+)+`                            // 10:30
	decimalNumber = `\d+(?:,\d{3}\b| 000\b)*(?:\.\d+)?|\.\d+` // 1,200.50, 5 000, .5
	otherNumber   = `\p{Nd}+(?:[.．٫]\p{Nd}+)?`                // in any script
	fractionSigns = `¼-¾⅐-⅞`

	// These scripts put no space between words, and have no letter that could be a variable.
	unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー`
	letter   = `[^\PL` + unspaced + `]`
)

// The first rule that matches wins.
var tokenRules = []struct {
	kind    kind
	pattern string
}{
	{annotation, currency + `?<<[^<>\n]*>>`},
	{other, anyOf(
		`=+ ?>`, `-(?: ?-)* ?>`, // arrows
		`[<>] ?=`,
		`â € (?:™|œ)`, // quotation marks after UTF-8 was read as Windows-1252, as in MathQA
	)},
	{equals, `=+|[≈＝]|\\approx\b|(?i:equals|is equal to)\b`},
	{number, `\*\*\\?\$?\d[\d,.]*\*\*`}, // a bold result
	{operator, anyOf(
		`[-+*/×÷−–·⋅∗^＋－＊／✕]`,
		`\\(?:times|cdot|div)\b`,
		`(?i:plus|minus|times|divided by|multiplied by)\b`,
		`[ãÃ] ?[—·]`, `â ?ˆ ?[’—]`, `â ?€ ?“`, // ×, ÷, − and –, misread in the same way
	)},
	{number, anyOf(
		currency+`?(?:`+anyOf(mixedNumber, timeOrRatio, decimalNumber, otherNumber)+`)[`+fractionSigns+`]?`,
		`[`+fractionSigns+`π]`,
		`\\pi\b`,
	)},
	{opening, currency + `?(?:\\left)?[(\[{（]`},
	{closing, `(?:\\right)?[)\]}）]`},
	{word, anyOf(
		`\\text\{[^{}]*\}`,
		`[`+unspaced+`]+`,
		`[€£₽]`,                      // after its amount, it is a unit
		letter+`{2,}(?:['’/-]\pL+)*`, // miles/hour
		`\pL['’]\pL+`,                // I'm
	)},
	{function, `\\[a-z]+|√`},
	{suffix, `\\?%|[!²³°$¢％]`},
	{variable, `\pL`},
	{other, `[^ \t\x{a0}\x{202f}]`},
}

// tokenPattern has a group for each rule, so a rule may have no capturing group of its own.
var tokenPattern = func() *regexp.Regexp {
	groups := make([]string, len(tokenRules))
	for i, rule := range tokenRules {
		groups[i] = "(" + rule.pattern + ")"
	}
	return regexp.MustCompile(anyOf(groups...))
}()

func tokenize(text string) []token {
	var tokens []token
	end := -1
	for _, m := range tokenPattern.FindAllStringSubmatchIndex(text, -1) {
		rule := 0
		for m[2*rule+2] < 0 { // its group did not match
			rule++
		}
		t := token{Span: Span{m[0], m[1]}, kind: tokenRules[rule].kind, text: text[m[0]:m[1]], tight: m[0] == end}
		if t.kind == word && capitals.MatchString(t.text) {
			t.kind = variable // AB, CP
		}
		tokens = append(tokens, t)
		end = m[1]
	}
	return withColonDivisions(withDecimalCommas(withSpacedThousands(text, tokens)))
}

var capitals = regexp.MustCompile(`^[A-Z]{2,3}$`)
