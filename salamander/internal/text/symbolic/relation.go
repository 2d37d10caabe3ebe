package symbolic

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

var (
	relations = []string{"=", "≈", "<", "≤", ">", "≥", "≠", "∈"}
	mirrored  = map[string]string{">": "<", "≥": "≤"}

	// What an equation can give a value to: "x" or "a_n"; "AB", "f'(x)", "g(f(x))", "dy/dx" or "(x, y)".
	lone      = regexp.MustCompile(`^\pL(?:_[ {]*[\pL\d ]+\}?)?$`)
	otherName = regexp.MustCompile(`^(?:[A-Z]{2}|\pL'+|(?:\pL'*(?:\^\{- 1\})?\()+\pL(?:,\pL)*\)+|` +
		`frac\{d\pL\}\{d\pL\}|\(\pL(?:,\pL)+\))$`)
)

// chain reads sides with relations between them.
func (p *parser) chain() Value {
	var sides []Value
	var signs []string
	for {
		start := p.at
		side := p.side()
		side.spelling = cmp.Or(side.spelling, spell(p.tokens[start:p.at]))
		sides = append(sides, side)
		if !p.is(relations...) {
			break
		}
		signs = append(signs, p.peek(0).text)
		p.at++
	}
	// In "√2 ≈ 1.41" the answer is the exact one.
	if n := len(signs); n > 0 && signs[n-1] == "≈" && (n > 1 || nameOf(sides[0]) == "") {
		sides, signs = sides[:n], signs[:n-1]
	}
	switch {
	case p.failed || len(signs) == 0:
		return sides[0]
	case !slices.ContainsFunc(signs, func(sign string) bool { return sign != "=" && sign != "≈" }):
		return p.equation(sides[0], sides[len(sides)-1])
	case len(signs) == 1 && signs[0] == "∈":
		sides[1].name = nameOf(sides[0])
		return sides[1]
	case len(signs) == 1 && signs[0] == "≠":
		return p.exclusion(sides[0], sides[1])
	}
	return p.inequality(sides, signs)
}

func nameOf(v Value) string {
	if lone.MatchString(v.spelling) || otherName.MatchString(v.spelling) {
		return v.spelling
	}
	return ""
}

func isVariable(v Value) bool { return len(v.at) > 1 && lone.MatchString(v.spelling) }

// equation has the value of its right side, if that is what it works out or gives a name to.
func (p *parser) equation(left, right Value) Value {
	if len(left.at) == 1 && isVariable(right) { // "5 = x"
		left, right = right, left
	}
	v := right
	v.name = nameOf(left)
	if left.form != scalar || right.form != scalar {
		v.relation = "="
		return v
	}
	gap := p.combine(subtract, left, right).at
	isIdentity := !slices.ContainsFunc(gap, func(n number) bool { return !n.isZero() && !n.strayed })
	if v.name == "" && (isIdentity || len(gap) == 1) {
		return v
	}
	if v.name == "" && (len(right.at) > 1 || right.at[0].isZero()) {
		v = Value{form: statement}
	}
	v.relation, v.gap = "=", gap
	return v
}

// exclusion reads "x ≠ 2" as all other numbers.
func (p *parser) exclusion(left, right Value) Value {
	v := Value{form: statement}
	if isVariable(left) && !math.IsNaN(right.Real()) {
		v = p.without(reals, Value{form: list, items: []Value{right}})
		v.name = left.spelling
	}
	v.relation, v.gap = "≠", p.combine(subtract, left, right).at
	return v
}

// without takes some points out of the real line.
func (p *parser) without(all, holes Value) Value {
	isOther := func(v Value) bool { return math.IsNaN(v.Real()) }
	if !(comparison{}).same(reals, all) || holes.form != list || slices.ContainsFunc(holes.items, isOther) {
		return p.fail()
	}
	sorted := slices.SortedFunc(slices.Values(holes.items), func(a, b Value) int {
		return cmp.Compare(a.Real(), b.Real())
	})
	v := Value{form: union}
	from := reals.items[0]
	for _, to := range append(sorted, infinity) {
		v.items = append(v.items, Value{form: tuple, brackets: "()", items: []Value{from, to}})
		from = to
	}
	return v
}

// inequality is an interval, if it bounds one variable.
func (p *parser) inequality(sides []Value, signs []string) Value {
	if mirrored[signs[0]] != "" {
		slices.Reverse(sides)
		slices.Reverse(signs)
		for i, sign := range signs {
			signs[i] = mirrored[sign]
		}
	}
	if slices.ContainsFunc(signs, func(sign string) bool { return sign != "<" && sign != "≤" }) {
		return p.fail()
	}
	if len(signs) == 2 && isVariable(sides[1]) {
		return interval(sides[0], signs[0], sides[1], signs[1], sides[2])
	}
	if len(signs) > 1 {
		return p.fail()
	}
	v := Value{form: statement}
	switch low, high := sides[0], sides[1]; {
	case isVariable(low) && len(high.at) == 1:
		v = interval(reals.items[0], "<", low, signs[0], high)
	case isVariable(high) && len(low.at) == 1:
		v = interval(low, signs[0], high, "<", infinity)
	}
	v.relation, v.gap = signs[0], p.combine(subtract, sides[0], sides[1]).at
	return v
}

func interval(low Value, lowSign string, variable Value, highSign string, high Value) Value {
	brackets := []byte("()")
	if lowSign == "≤" {
		brackets[0] = '['
	}
	if highSign == "≤" {
		brackets[1] = ']'
	}
	return Value{form: tuple, items: []Value{low, high}, brackets: string(brackets), name: variable.spelling}
}

// between reads "x > 0 and x < 9" as one interval.
func between(above, below Value) (Value, bool) {
	if above.gap == nil || below.gap == nil {
		return Value{}, false
	}
	if math.IsNaN(above.items[0].Real()) {
		above, below = below, above
	}
	low, high := above.items[0], below.items[1]
	v := Value{form: tuple, items: []Value{low, high}, brackets: above.brackets[:1] + below.brackets[1:], name: above.name}
	return v, low.Real() < high.Real()
}
