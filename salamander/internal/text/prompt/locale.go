package prompt

import "regexp"

// Outside English, a space may group thousands, a comma may start the decimals, and a colon may divide.
// Each of them can also mean something else, so they are read by their neighbours.

var (
	// spacedThousands matches two numbers that can be one: 1 200.
	spacedThousands = regexp.MustCompile(`^\D*[1-9]\d{0,2}(?:[ \x{a0}\x{202f}]\d{3})+(?:\.\d+)?$`)
	// wholeAndDecimals matches two numbers round a comma that can be one: 2,5 and 1.250,75.
	wholeAndDecimals = regexp.MustCompile(`^\D*(?:\d+|\d{1,3}(?:[. \x{a0}\x{202f}]\d{3})+),\d+$`)
)

// withSpacedThousands makes one token of a number such as 1 200.
func withSpacedThousands(text string, tokens []token) []token {
	p := parser{tokens}
	joined := make([]token, 0, len(tokens))
	for i, t := range tokens {
		last := len(joined) - 1
		follows := t.kind == number && p.at(i-1).kind == number
		if follows && !p.lostLineBreak(text, i) && spacedThousands.MatchString(text[joined[last].Start:t.End]) {
			joined[last].End = t.End
			joined[last].text = text[joined[last].Start:t.End]
		} else {
			joined = append(joined, t)
		}
	}
	return joined
}

// lostLineBreak reports whether a plain space before token i may part two lines, as in "2 + 3 = 5 100 + 1 = 101".
func (p parser) lostLineBreak(text string, i int) bool {
	before, left := p.at(i-2), p.at(i-1)
	if text[left.End:p.at(i).Start] != " " || before.kind == number {
		return false
	}
	endsLine := before.kind == equals && (p.continues(i+1) || left.text == p.at(i).text) ||
		before.kind == operator && len(left.text) == 3
	return endsLine || before.kind == annotation || p.at(i+1).kind == variable && p.continues(i+2)
}

// withDecimalCommas makes one token of a number such as 2,5.
func withDecimalCommas(tokens []token) []token {
	p := parser{tokens}
	joined := make([]token, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if p.hasDecimalComma(i) {
			t.End = tokens[i+2].End
			t.text += "," + tokens[i+2].text
			i += 2
		}
		joined = append(joined, t)
	}
	return joined
}

func (p parser) hasDecimalComma(i int) bool {
	before, whole, comma, decimals, after := p.at(i-1), p.at(i), p.at(i+1), p.at(i+2), p.at(i+3)
	if whole.kind != number || comma.text != "," || !comma.tight || decimals.kind != number || !decimals.tight {
		return false
	}
	inList := before.text == "," && whole.tight || after.text == "," && p.at(i+4).kind == number && p.at(i+4).tight
	isPair := after.kind == closing && (before.kind == opening || before.text == "-" && p.at(i-2).kind == opening)
	// In "1+2=3,3+4=7" the comma parts two equations.
	startsAlgebra := after.kind == variable && p.continues(i+4)
	partsEquations := before.kind == equals && (after.tight && after.kind == operator || startsAlgebra)
	return !inList && !isPair && !partsEquations && wholeAndDecimals.MatchString(whole.text+","+decimals.text)
}

// withColonDivisions makes an operator of the colon in 12 : 4 = 3.
func withColonDivisions(tokens []token) []token {
	p := parser{tokens}
	for i, t := range tokens {
		if t.text == ":" && p.colonDivides(i) {
			tokens[i].kind = operator
		}
	}
	return tokens
}

func (p parser) colonDivides(i int) bool {
	left, right := p.at(i-1).kind, p.at(i+1).kind
	isSpaced := !p.at(i).tight && !p.at(i+1).tight
	if !isSpaced || left != number && left != closing || right != number && right != opening {
		return false
	}
	// A word and a number that open a clause may be a label, as in "Étape 1 : 5 + 3 = 8".
	mayBeLabel := p.at(i-2).kind == word && p.at(i-3).kind == other
	if mayBeLabel && (p.at(i+2).kind != equals || p.at(i+4).kind == operator) {
		return false
	}
	return p.endsInResult(i)
}

// endsInResult tells a division, 12 : 4 = 3, from a ratio or a proportion, 12 : 4 = 3 : 1.
func (p parser) endsInResult(colon int) bool {
	const longest = 60 // in tokens, which keeps a line of colons from taking quadratic time
	hasResult := false
	for i := colon; i < colon+longest; i++ {
		switch t := p.at(i); {
		case t.text == ":":
			hasResult = false
		case t.kind == equals || t.kind == annotation:
			hasResult = true
		case t.kind == other || t.kind == word:
			return hasResult
		}
	}
	return false
}
