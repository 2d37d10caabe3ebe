package symbolic

import (
	"slices"
	"strings"
)

// sign takes one, and reports whether it is a minus.
func (p *parser) sign() (minus, found bool) {
	text := p.peek(0).text
	if !p.take("+", "-", "±", "∓") {
		return false, false
	}
	p.sawBoth = p.sawBoth || text == "±" || text == "∓"
	return text == "-" || text == "±" && p.lower || text == "∓" && !p.lower, true
}

func (p *parser) signed(operand func() Value) Value {
	minus, _ := p.sign()
	v := operand()
	if !minus {
		return v
	}
	if v.form == matrix {
		return p.product(constant(whole(-1)), v)
	}
	negative := p.apply(negate, v)
	negative.places = v.places
	return negative
}

func (p *parser) sum() Value {
	v := p.signed(p.term)
	for {
		minus, found := p.sign()
		switch {
		case !found:
			return v
		case minus:
			v = p.combine(subtract, v, p.signed(p.term))
		default:
			v = p.combine(add, v, p.signed(p.term))
		}
	}
}

func (p *parser) term() Value {
	v := p.power()
	for {
		switch {
		case p.take("*"):
			v = p.product(v, p.signed(p.power))
		case p.take("/"):
			v = p.combine(divide, v, p.signed(p.power))
		case p.startsFactor():
			v = p.product(v, p.power())
		default:
			return v
		}
	}
}

// product can also scale a matrix.
func (p *parser) product(a, b Value) Value {
	if b.form != matrix && (b.form != tuple || b.brackets != "") {
		return p.combine(multiply, a, b)
	}
	scaled := Value{form: b.form}
	for _, item := range b.items {
		scaled.items = append(scaled.items, p.product(a, item))
	}
	return scaled
}

// startsFactor reports whether the next token multiplies what came before it.
func (p *parser) startsFactor() bool {
	switch t := p.peek(0); {
	case t.kind == numeral: // "2 3" and "x2" are no products
		return p.tokens[p.at-1].kind == symbol
	case t.kind == letter || t.kind == word:
		return !isSeparator(t) && p.unitLength() == 0
	case t.text == "|":
		return !p.inBars
	default:
		return p.is("(", "[", "{", "frac", "binom", "√", "⌊", "⌈", "∠", `\begin`) ||
			otherLetters[t.text] || functionNamed(t.text) != nil
	}
}

func (p *parser) power() Value {
	v := p.atom()
	for {
		switch {
		case p.take("^"):
			v = p.combine(raise, v, p.signed(p.exponent))
		case p.take("!"):
			if p.is("!") { // a double factorial is no factorial of a factorial
				return p.fail()
			}
			v = p.apply(factorial, v)
		case p.take("°"):
			v.unit = degrees
		case p.take("%"):
			v.unit = percent
		default:
			return v
		}
	}
}

// exponent makes 2^3^2 the same as 2^(3^2).
func (p *parser) exponent() Value {
	return p.nested(func() Value {
		v := p.single()
		if p.take("^") {
			return p.combine(raise, v, p.signed(p.exponent))
		}
		return v
	})
}

// single reads the argument of a command, which a fraction after it does not make a mixed number.
func (p *parser) single() Value {
	if p.peek(0).kind == numeral {
		return p.numeral()
	}
	return p.atom()
}

// nested bounds the depth of recursion.
func (p *parser) nested(read func() Value) Value {
	if p.depth++; p.depth > deepest {
		return p.fail()
	}
	v := read()
	p.depth--
	return v
}

func (p *parser) atom() Value {
	switch p.peek(0).kind {
	case end:
		return p.fail()
	case numeral:
		return p.mixedNumber()
	case symbol:
		return p.nested(p.construct)
	}
	return p.nested(p.name)
}

// construct reads what a symbol opens.
func (p *parser) construct() Value {
	text := p.peek(0).text
	p.at++
	switch text {
	case "(", "[", "⟨":
		return p.bracketed(text)
	case "{":
		return p.closed(p.joined(list, ",", p.item), "}")
	case `\{`:
		return p.set()
	case `\begin`:
		return p.matrix()
	case "frac":
		return p.combine(divide, p.single(), p.single())
	case "binom":
		return p.combine(binomial, p.single(), p.single())
	case "√":
		degree := constant(whole(2))
		if p.take("[") {
			degree = p.closed(p.sum(), "]")
		}
		return p.combine(root, p.single(), degree)
	case "|":
		outer := p.inBars
		p.inBars = true
		v := p.closed(p.sum(), "|")
		p.inBars = outer
		return p.apply(absolute, v)
	case "⌊":
		return p.apply(floor, p.closed(p.sum(), "⌋"))
	case "⌈":
		return p.apply(ceiling, p.closed(p.sum(), "⌉"))
	case "∞":
		return infinity
	case "∅":
		return empty
	case "ℝ":
		return reals
	case "∠":
		for p.peek(0).kind == letter || p.peek(0).kind == word {
			text += p.peek(0).text
			p.at++
		}
		return Value{form: scalar, at: variable(text)}
	}
	if otherLetters[text] {
		return Value{form: scalar, at: variable(text)}
	}
	return p.call(text)
}

// name reads a variable or a constant. A short word that turns out to be no unit is a product, as in "2mg + T".
func (p *parser) name() Value {
	t := p.peek(0)
	p.at++
	if t.kind == word && len(t.text) > 1 {
		if len(t.text) > 2 || !IsUnit(t.text) {
			return p.fail()
		}
		a, b := variable(t.text[:1]), variable(t.text[1:])
		return p.combine(multiply, Value{form: scalar, at: a}, Value{form: scalar, at: b})
	}
	name := t.text
	for p.take("'") {
		name += "'"
	}
	if p.take("_") {
		name += "_" + p.subscript()
	}
	if c, ok := constants[name]; ok {
		return c
	}
	if name == "f" && p.is("(") {
		return p.apply(unknownFunction, p.atom())
	}
	return Value{form: scalar, at: variable(name)}
}

// subscript returns how one is spelled.
func (p *parser) subscript() string {
	rest := p.tokens[p.at:]
	n := 1
	if p.is("{") {
		n = 1 + slices.IndexFunc(rest, func(t token) bool { return t.text == "}" })
	}
	if n == 0 || len(rest) == 0 {
		p.fail()
		return ""
	}
	p.at += n
	return strings.Trim(spell(rest[:n]), "{ }")
}
