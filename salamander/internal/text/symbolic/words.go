package symbolic

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	degrees = []string{"°"}
	percent = []string{"%"}

	perUnit = regexp.MustCompile(`^/(?:s|h|sec|hr|min|kg|mol|L|m|cm)\b`)
)

// isWord tells a run of letters that has just been cut from a product of variables.
func (l *lexer) isWord(run string) bool {
	before, lower := l.last(), strings.ToLower(run)
	afterNumber := before.kind == numeral || l.spaced && before.text == "}"
	next := strings.TrimLeft(l.rest, " ")
	inFormula := next != "" && strings.ContainsAny(next[:1], `+*^_=`) || strings.HasPrefix(l.rest, " - ") ||
		before.kind == symbol && strings.ContainsAny(before.text, "+-*^_=") || before.kind == numeral && !l.spaced
	switch {
	case utf8.RuneCountInString(run) < len(run):
		return true
	case len(run) == 1 && constants[run].form == scalar:
		return false
	case l.inText > 0:
		return true
	case len(run) == 1: // "20 °C", "5 m/s"
		return before.text == "°" || afterNumber && unitLetters[run] && perUnit.MatchString(l.rest)
	case afterNumber && IsUnit(run):
		return true
	case shortWords[lower]: // but not in "ax + by" or "AT"
		return !inFormula && before.text != "{" && run[1:] == lower[1:] || afterNumber && unitNames[lower] != ""
	case len(run) == 2:
		isPer := before.text == "/" && len(l.tokens) > 1 && l.tokens[len(l.tokens)-2].kind == word // "km/hr"
		return isPer || before.kind == word && !conjunctions[before.text]
	}
	return soundsLikeWord(run) && (len(run) > 3 || !inFormula && before.text != "{")
}

// soundsLikeWord is true of "pens" and "YES", and false of "mgh", "abc" and "nRT".
func soundsLikeWord(run string) bool {
	lower := strings.ToLower(run)
	neighbours := slices.IsSorted([]byte(lower)) && int(lower[len(lower)-1]-lower[0]) <= len(lower)
	mixedCase := run[1:] != lower[1:] && run != strings.ToUpper(run) && len(run) <= 4
	return strings.ContainsAny(lower[1:], "y") && len(run) > 3 && !neighbours ||
		strings.ContainsAny(lower, "aeiou") && !neighbours && !mixedCase
}

var (
	reals = Value{form: tuple, brackets: "()", items: []Value{constant(negate(infinity.at[0])), infinity}}
	empty = Value{form: list, brackets: "{}"}

	// Phrases that name a set, without their spaces.
	namedSets = map[string]Value{
		"allrealnumbers": reals, "allreals": reals,
		"nosolution": empty, "nosolutions": empty, "emptyset": empty,
	}
)

// phrase reads an item that has nothing but words.
func (p *parser) phrase() (Value, bool) {
	n, words := 0, 0
	for ; !p.endsItem(n); n++ {
		switch t := p.peek(n); {
		case t.kind == word:
			words++
		case t.kind != letter && (words == 0 || !slices.Contains([]string{"-", "'", "’", ".", "!"}, t.text)):
			return Value{}, false
		}
	}
	if words == 0 {
		return Value{}, false
	}
	tokens := p.tokens[p.at : p.at+n]
	p.at += n
	if n > 1 && tokens[1].spaced && slices.Contains([]string{"a", "an", "the"}, strings.ToLower(tokens[0].text)) {
		tokens = tokens[1:]
	}
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.kind == symbol })
	spelling := strings.ToLower(spell(tokens))
	if set, ok := namedSets[spelling]; ok {
		return set, true
	}
	return Value{form: phrase, spelling: spelling}, true
}

// unitLength is the number of tokens in the unit that ends the item here, or 0.
func (p *parser) unitLength() int {
	first := p.peek(0)
	isLetterUnit := p.letterUnits && first.kind == letter && unitLetters[first.text]
	if p.noUnits || first.kind != word && !isLetterUnit || p.is("=") {
		return 0
	}
	n := 0
	for !p.endsItem(n) && !slices.Contains(relations, p.peek(n).text) {
		switch t := p.peek(n); {
		case t.kind == word && !qualifiers[strings.ToLower(t.text)]:
			n++
		case t.kind == letter && (unitLetters[t.text] || t.text == "a"), t.text == "/", t.text == ".", t.text == "*":
			n++
		case t.text == "^" && p.peek(n+1).kind == numeral:
			n += 2
		case t.text == "^" && p.peek(n+2).kind == numeral && p.peek(n+3).text == "}":
			n += 4
		case t.text == "^" && p.peek(n+2).text == "-" && p.peek(n+4).text == "}":
			n += 5
		default:
			return 0
		}
	}
	return n
}

// measure reads a sum and its unit.
func (p *parser) measure() Value {
	v := p.sum()
	if p.take(`\over`) {
		v = p.combine(divide, v, p.sum())
	}
	n := p.unitLength()
	for _, t := range p.tokens[p.at : p.at+n] {
		name := strings.ToLower(t.text)
		switch {
		case scales[name] != 0:
			v = p.combine(multiply, v, constant(whole(scales[name])))
		case unitNames[name] != "":
			v.unit = append(slices.Clip(v.unit), unitNames[name])
		case t.kind != symbol && !slices.Contains([]string{"per", "unit", "units"}, name):
			v.unit = append(slices.Clip(v.unit), name[:1]+strings.TrimSuffix(name[1:], "s"))
		}
	}
	p.at += n
	return v
}

// unitsAgree allows either side to leave out the unit, or some of its words.
func unitsAgree(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a, func(name string) bool { return !slices.Contains(b, name) })
}
