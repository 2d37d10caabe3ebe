package prompt

import (
	"slices"
	"strings"
)

const (
	maxUnitWords = 6
	maxNesting   = 20
)

// Words that start a new clause, and so are no part of a unit.
var clauseWords = strings.Fields(`and so then because since thus hence therefore or but if which where when while
	is are was were be has have had gets gives makes equals means`)

// Words that stand for "=" between a calculation and its result: "9 + 20 is 29".
var resultWords = strings.Fields("is gives makes yields")

// A parser reads equations by this grammar, where units are words:
//
//	equation = side { "=" side }
//	side     = term { [units] operator term }
//	term     = [sign] atom { atom }
type parser struct{ tokens []token }

// A side is one side of an equation, from token start up to token end.
type side struct {
	start, end                   int
	operators                    int
	number, variable, annotation bool
}

func proseEquations(text string) []Span {
	p := parser{tokenize(text)}
	var found []Span
	free := 0 // the first token after the last expression
	for i := 0; i < len(p.tokens); {
		sides := p.equation(i)
		if len(sides) == 0 {
			i++
			continue
		}
		first, last := sides[0], sides[len(sides)-1]
		if p.isCalculation(sides) {
			found = append(found, Span{p.tokens[p.wordyStart(free, first.start)].Start, p.tokens[last.end-1].End})
			free = last.end
		} else if p.at(i).kind == opening {
			i++ // an aside may hold an equation
			continue
		}
		i = last.end
	}
	return found
}

// wordyStart handles a left side too wordy for the grammar, as in "3 ft. of red + then 7 ft. = <<3+7=10>>10".
// The annotation at i tells which number opens it.
func (p parser) wordyStart(free, i int) int {
	if p.at(i).kind != annotation || p.at(i-1).kind != equals {
		return i
	}
	opener, sawOperator := digits.FindString(p.at(i).text), false
	for j := i - 2; j >= free && p.at(j).text != "\n" && p.at(j).kind != equals; j-- {
		if sawOperator && p.at(j).kind == number && digits.FindString(strings.ReplaceAll(p.at(j).text, ",", "")) == opener {
			return j
		}
		sawOperator = sawOperator || p.isOperator(j)
	}
	return i
}

func (p parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

func (p parser) isCalculation(sides []side) bool {
	if slices.ContainsFunc(sides, func(s side) bool { return s.annotation }) {
		return true
	}
	if len(sides) == 1 { // "total = 3 + 4"
		return sides[0].operators > 0 && sides[0].number && p.at(sides[0].start-1).kind == equals
	}
	return slices.ContainsFunc(sides, func(s side) bool { return s.number || s.operators > 0 })
}

func (p parser) equation(i int) []side {
	first, ok := p.side(i, 0, false)
	if !ok {
		return nil
	}
	sides := []side{first}
	for {
		last := sides[len(sides)-1]
		link := p.units(last.end)
		next, ok := p.side(link+1, 0, true)
		switch {
		case ok && p.at(link).kind == equals:
		case ok && len(sides) == 1 && p.statesResult(last, link, next):
		case p.at(last.end).kind == annotation && last.operators > 0:
			next, _ = p.side(last.end, 0, true)
		default:
			return sides
		}
		// In "the cost of 5 pens = 5 * 2 = 10" the first side is the end of a label.
		if len(sides) == 1 && last.operators == 0 && !last.annotation && link > last.end && next.operators > 0 {
			sides = nil
		}
		sides = append(sides, next)
	}
}

func (p parser) statesResult(left side, link int, right side) bool {
	isFraction := left.end-left.start == 3 && p.at(left.start+1).text == "/" && p.at(left.start+1).tight
	isRange := left.end-left.start == 3 && p.at(left.start+1).text == "-" && p.at(left.start+1).tight && link > left.end
	return slices.Contains(resultWords, p.at(link).text) && left.operators > 0 && left.number && !isFraction && !isRange &&
		right.number && right.operators == 0 && p.at(p.units(right.end)).kind != equals
}

func (p parser) side(i, depth int, afterEquals bool) (side, bool) {
	s := side{start: i}
	if !p.term(&s, i, depth, afterEquals) {
		return s, false
	}
	for {
		op := p.units(s.end)
		if p.at(s.end).text == "of" && p.endsInShare(s) {
			op = s.end
		} else if !p.isOperator(op) {
			return s, true
		}
		longer := s
		longer.operators++
		if !p.term(&longer, op+1, depth, afterEquals) && !p.namedTerm(&longer, op+1) {
			return s, true
		}
		s = longer
	}
}

// endsInShare reports whether "of" would multiply, as after "20%" or "3/4".
func (p parser) endsInShare(s side) bool {
	return p.at(s.end-1).text == "%" || p.at(s.end-2).text == "/"
}

func (p parser) isOperator(i int) bool {
	t, next := p.at(i), p.at(i+1)
	if t.text == "x" || t.text == "X" {
		return next.kind == number || next.kind == opening || next.kind == annotation || next.kind == function ||
			next.kind == variable && !next.tight && next.text != "a" && next.text != "I"
	}
	return t.kind == operator
}

// namedTerm reads the word in "2 * price + 3".
func (p parser) namedTerm(s *side, i int) bool {
	if next := p.at(i + 1).kind; p.at(i).kind != word || next != operator && next != equals {
		return false
	}
	s.end, s.variable = i+1, true
	return true
}

func (p parser) term(s *side, i, depth int, afterEquals bool) bool {
	// A dash with a space after it is a bullet, unless mathematics is under way.
	if t := p.at(i); (t.text == "-" || t.text == "−") && (afterEquals || depth > 0 || i > s.start || p.at(i+1).tight && !t.tight) {
		i++
	}
	if !p.atom(s, i, depth) {
		return false
	}
	for {
		t := p.at(s.end)
		switch {
		case t.kind == suffix && (t.tight && t.text != "!" || t.text == "%" || t.text == "!" && p.continues(s.end+1)):
			s.end++
		case t.kind == word && t.tight && p.at(s.end-1).kind == number && len(t.text) == 2 && p.continues(s.end+1):
			s.end++ // 2xy + 1
		case p.isOperator(s.end) || !p.multiplies(*s, afterEquals):
			return true
		case p.atom(s, s.end, depth):
			if t.kind == opening {
				s.operators++
			}
		default:
			return true
		}
	}
}

// multiplies reports whether the next token joins the term without a sign: 86(2), 8m, "2 x + 1".
func (p parser) multiplies(s side, afterEquals bool) bool {
	t := p.at(s.end)
	switch {
	case t.kind == annotation:
		return t.tight && p.at(s.end-1).kind == variable
	case t.tight:
		return t.kind != word
	case t.kind == opening:
		return !s.annotation && p.continues(p.groupEnd(s.end))
	case t.kind != variable || p.at(s.end-1).kind == variable:
		return false
	case afterEquals && p.at(s.end+1).kind == equals && s.operators > 0 && !s.variable:
		return false // text that lost its line breaks: "… = 10 x 4 x = 40"
	}
	return p.continues(s.end+1) || strings.Contains("xyz", t.text) && p.at(s.end+1).kind == other
}

func (p parser) continues(i int) bool {
	k := p.at(i).kind
	return k == operator || k == equals || k == closing
}

// groupEnd returns the token after the bracket that closes the one at i.
func (p parser) groupEnd(i int) int {
	for depth := 0; p.at(i).kind != other; i++ {
		switch p.at(i).kind {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

func (p parser) atom(s *side, i, depth int) bool {
	t, next := p.at(i), p.at(i+1)
	switch {
	case depth > maxNesting:
		return false
	case t.kind == number:
		s.number = true
	case t.kind == variable:
		s.variable = true
	case t.kind == annotation:
		s.annotation, s.number = true, true
		if next.tight && next.text == "-" && p.at(i+2).kind == number {
			i += 2
		} else if next.kind == number {
			i++
		}
	case t.kind == function, t.kind == word && next.kind == opening && next.tight && len(t.text) <= len("sqrt"):
		if !p.atom(s, i+1, depth+1) {
			return false
		}
		s.operators++
		return true
	case t.kind == opening:
		inner, ok := p.side(i+1, depth+1, false)
		if i = p.units(inner.end); !ok || p.at(i).kind != closing {
			return false
		}
		s.operators += inner.operators
		s.number, s.variable, s.annotation = s.number || inner.number, s.variable || inner.variable, s.annotation || inner.annotation
	default:
		return false
	}
	s.end = i + 1
	return true
}

// units returns the token after the unit that starts at i: "snakes/jaguar", "a day", "/hour", "(for Tom)".
func (p parser) units(i int) int {
	if p.at(i-1).kind == variable && p.at(i-2).kind != number {
		return i // a variable has no unit: "a total = …"
	}
	for range maxUnitWords {
		t, next := p.at(i), p.at(i+1)
		switch {
		case t.kind == word && !slices.Contains(clauseWords, strings.ToLower(t.text)) && !slices.Contains(resultWords, t.text):
			i++
		case t.kind == variable && !p.isOperator(i) && (next.kind == word || next.text == "/" && next.tight || p.at(i-1).kind == number && next.kind != equals):
			i++
		case (t.text == "/" || t.text == "-" && t.tight && next.tight) && next.kind == word,
			t.text == "/" && t.tight && next.kind == variable && p.at(i-1).kind != number:
			i += 2
		case t.kind == opening && next.kind == word && p.at(p.groupEnd(i)-1).kind == closing && !p.hasEquals(i, p.groupEnd(i)):
			i = p.groupEnd(i)
		default:
			return i
		}
	}
	return i
}

func (p parser) hasEquals(start, end int) bool {
	return slices.ContainsFunc(p.tokens[start:end], func(t token) bool { return t.kind == equals || t.kind == annotation })
}
