package symbolic

import (
	"math/big"
	"strings"
)

// mixedNumber reads a numeral with its base, as in 52_8, or its fraction, as in "1\frac{4}{5}" and "1 4/5".
func (p *parser) mixedNumber() Value {
	v := p.numeral()
	if p.take("_") {
		v.unit = []string{"base " + p.subscript()}
		return v
	}
	for _, shape := range [][]string{
		{"frac", "{", "", "}", "{", "", "}"}, {"frac", "", ""}, {"frac", "", "{", "", "}"}, {"frac", "{", "", "}", ""},
		{"", "/", ""},
	} {
		if top, bottom, ok := p.properFraction(shape); ok && v.places == 0 {
			p.at += len(shape)
			return p.combine(add, v, constant(exactly(new(big.Rat).SetFrac(top, bottom))))
		}
	}
	return v
}

// properFraction matches the next tokens with a shape, in which "" stands for a whole number.
func (p *parser) properFraction(shape []string) (top, bottom *big.Int, ok bool) {
	var numbers []*big.Int
	for i, want := range shape {
		text := p.peek(i).text
		if want != "" && text == want {
			continue
		}
		if want != "" || !startsWithDigit(text) {
			return nil, nil, false
		}
		n, isWhole := new(big.Int).SetString(text, 10)
		if !isWhole {
			return nil, nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers[0], numbers[1], numbers[0].Cmp(numbers[1]) < 0
}

func (p *parser) numeral() Value {
	text, period, repeats := strings.Cut(p.peek(0).text, `\`)
	p.at++
	r, ok := new(big.Rat).SetString(text)
	if !ok && text != "." {
		return p.fail()
	}
	_, fraction, _ := strings.Cut(text, ".")
	if !repeats {
		v := constant(exactly(r))
		if !strings.ContainsAny(text, "eE") {
			v.places = len(fraction)
		}
		return v
	}
	// 0.1\overline{6} is 0.1 + 6/90.
	period = strings.Trim(period, "overlinba {}")
	nines := strings.Repeat("9", len(period)) + strings.Repeat("0", len(fraction))
	rest, ok := new(big.Rat).SetString(strings.TrimLeft(period, "0") + ".0")
	divisor, _ := new(big.Rat).SetString(nines)
	if !ok || strings.ContainsAny(period, "eE") {
		return p.fail()
	}
	rest.Quo(rest, divisor)
	if r != nil {
		rest.Add(rest, r)
	}
	return constant(exactly(rest))
}
