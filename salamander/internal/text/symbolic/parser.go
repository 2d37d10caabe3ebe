package symbolic

import "slices"

const (
	deepest   = 50  // of brackets and arguments within each other
	mostItems = 200 // in one text, since lists are matched pair by pair
)

// A parser descends from lists through relations, sums and products to atoms.
// Once it has failed it sees no more tokens, so every loop ends.
type parser struct {
	reading
	tokens []token
	at     int
	failed bool

	depth, items, work int
	inBars             bool // a bar would close an absolute value
	// An item with ± is read twice. sawBoth says that one was met, and lower that this is the second time.
	sawBoth, lower bool
}

func (p *parser) fail() Value {
	p.failed = true
	p.at = len(p.tokens)
	return Value{}
}

func (p *parser) peek(ahead int) token {
	if p.at+ahead >= len(p.tokens) {
		return token{}
	}
	return p.tokens[p.at+ahead]
}

func (p *parser) is(symbols ...string) bool {
	t := p.peek(0)
	return t.kind == symbol && slices.Contains(symbols, t.text)
}

func (p *parser) take(symbols ...string) bool {
	found := p.is(symbols...)
	if found {
		p.at++
	}
	return found
}

// closed returns v if a symbol follows.
func (p *parser) closed(v Value, symbol string) Value {
	if !p.take(symbol) {
		return p.fail()
	}
	return v
}

func isSeparator(t token) bool { return t.text == "," || t.text == ";" || conjunctions[t.text] }

func (p *parser) endsItem(ahead int) bool {
	t := p.peek(ahead)
	return t.kind == end || isSeparator(t) || slices.Contains([]string{")", "]", "}", `\}`, "⟩", "&", `\\`}, t.text)
}

// list reads items in any order. A single one stands for itself.
func (p *parser) list() Value {
	var items []Value
	either, ordered := false, false
	outerSaw, outerLower := p.sawBoth, p.lower
	for {
		start := p.at
		p.sawBoth, p.lower = false, false
		items = append(items, p.item())
		if p.sawBoth && !p.failed {
			p.at, p.lower = start, true
			items = append(items, p.item())
		}
		if !isSeparator(p.peek(0)) {
			break
		}
		for isSeparator(p.peek(0)) {
			either = either || p.peek(0).text != "and"
			ordered = ordered || p.peek(0).text == ";"
			p.at++
		}
	}
	p.sawBoth, p.lower = outerSaw, outerLower
	v := gather(items, either)
	isRoots := len(items) > 1 && items[0].name != "" // a name says which is which
	v.ordered = v.ordered || ordered && !isRoots
	return v
}

// gather joins items. Ranges of one variable make a union, if either of them may hold.
func gather(items []Value, either bool) Value {
	if len(items) == 1 {
		return items[0]
	}
	isOther := func(v Value) bool { return v.name == "" || v.name != items[0].name || v.form != tuple }
	switch {
	case items[0].relation == "=" || slices.ContainsFunc(items, isOther):
	case either:
		return Value{form: union, items: items, name: items[0].name}
	case len(items) == 2:
		if v, ok := between(items[0], items[1]); ok {
			return v
		}
	}
	return Value{form: list, items: items}
}

func (p *parser) item() Value {
	if p.items++; p.items > mostItems {
		return p.fail()
	}
	if v, ok := p.phrase(); ok {
		return v
	}
	p.skipCaption()
	start := p.at
	v := p.chain()
	if v.form != phrase {
		v.spelling = spell(p.tokens[start:p.at])
	}
	return v
}

// skipCaption passes over the words of "\text{Area} = 12".
func (p *parser) skipCaption() {
	n := 0
	for t := p.peek(n); t.kind == word && len(t.text) > 1; t = p.peek(n) {
		n++
	}
	if n > 0 && p.peek(n).text == "=" {
		p.at += n + 1
	}
}

// side reads one side of a relation.
func (p *parser) side() Value {
	v := p.joined(ratio, ":", p.measure)
	if p.take("∖") {
		return p.without(v, p.atom())
	}
	if !p.is("∪") {
		return v
	}
	parts := []Value{v}
	for p.take("∪") {
		parts = append(parts, p.atom())
	}
	return Value{form: union, items: parts}
}

// joined reads the parts between a symbol. A single one stands for itself.
func (p *parser) joined(f form, symbol string, part func() Value) Value {
	parts := []Value{part()}
	for p.take(symbol) {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return Value{form: f, items: parts, unit: parts[len(parts)-1].unit}
}

// bracketed reads what follows an opening bracket: a group, a tuple or an interval.
func (p *parser) bracketed(opening string) Value {
	items := []Value{p.item()}
	for p.take(",", ";") {
		items = append(items, p.item())
	}
	brackets := opening + p.peek(0).text
	if !p.take(")", "]", "⟩") {
		return p.fail()
	}
	isPaired := brackets == "()" || brackets == "[]" || brackets == "⟨⟩"
	switch {
	case len(items) == 1 && isPaired:
		return items[0]
	case len(items) != 2 && !isPaired:
		return p.fail()
	case len(items) > 2 || brackets == "⟨⟩",
		brackets == "[]" && (items[0].Real() >= items[1].Real() || items[0].form != scalar): // it can be no interval
		brackets = "()"
	}
	return Value{form: tuple, items: items, brackets: brackets}
}

// set reads what follows "\{": its members, or a condition as in "\{x \mid x > 0\}".
func (p *parser) set() Value {
	if p.take(`\}`) {
		return empty
	}
	for _, n := range []int{1, 3} { // "x" or "x ∈ ℝ"
		isBar := p.peek(n).text == "|" || p.peek(n).text == ":"
		if isBar && p.peek(0).kind == letter && (n == 1 || p.peek(2).text == "ℝ") {
			p.at += n + 1
			return p.closed(p.list(), `\}`)
		}
	}
	v := p.list()
	if v.form != list || v.brackets != "" {
		v = Value{form: list, items: []Value{v}}
	}
	v.brackets, v.ordered = "{}", false
	return p.closed(v, `\}`)
}

// matrix reads what follows "\begin{pmatrix}".
func (p *parser) matrix() Value {
	v := Value{form: matrix}
	for !p.failed && !p.take(`\end`) {
		row := Value{form: tuple, items: []Value{p.sum()}}
		for p.take("&") {
			row.items = append(row.items, p.sum())
		}
		v.items = append(v.items, row)
		if !p.take(`\\`) && !p.is(`\end`) {
			return p.fail()
		}
	}
	return v
}
