package prompt

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxUnitWords = 6  // a longer run of words is prose
	maxNesting   = 20 // of brackets and functions, which bounds the recursion
)

// Words that start a new clause, and so are no part of a unit.
var clauseWords = strings.Fields(`and so then because since thus hence therefore or but if which where when while
	is are was were be has have had gets gives makes equals means`)

// Words that stand for "=" between a calculation and its result: "9 + 20 is 29".
var resultWords = strings.Fields("is gives makes yields")

var functionName = regexp.MustCompile(`^[A-Za-z]{1,4}$`)

// A parser reads equations by this grammar, where units are words:
//
//	equation = side { "=" side }
//	side     = term { [units] operator term }
//	term     = [sign] atom { atom }
type parser struct{ tokens []token }

// A side is one side of an equation, from token start up to token end.
type side struct {
	start, end int
	operators  int

	hasNumber, hasVariable, hasAnnotation bool
}

// proseEquations returns the calculations of a text that has no LaTeX equations.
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
		end := sides[len(sides)-1].end
		switch {
		case p.isCalculation(sides):
			start := p.wordyStart(free, sides[0].start)
			found = append(found, Span{p.tokens[start].Start, p.tokens[end-1].End})
			free = end
			i = end
		case p.at(i).kind == opening:
			i++ // an aside may hold an equation
		default:
			i = end
		}
	}
	return found
}

// wordyStart handles a left side too wordy for the grammar, as in "3 ft. of red + then 7 ft. = <<3+7=10>>10".
// The annotation at i tells which number opens it.
func (p parser) wordyStart(free, i int) int {
	if p.at(i).kind != annotation || p.at(i-1).kind != equals {
		return i
	}
	opener := digits.FindString(p.at(i).text)
	sawOperator := false
	for j := i - 2; j >= free; j-- {
		t := p.at(j)
		if t.text == "\n" || t.kind == equals {
			break
		}
		if sawOperator && t.kind == number && digits.FindString(strings.ReplaceAll(t.text, ",", "")) == opener {
			return j
		}
		sawOperator = sawOperator || p.isOperator(j)
	}
	return i
}

// at returns a token, or beyond either end one that ends an expression.
func (p parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

// isCalculation tells a calculation from a lone number, or from a naming such as "x = y".
func (p parser) isCalculation(sides []side) bool {
	if slices.ContainsFunc(sides, func(s side) bool { return s.hasAnnotation }) {
		return true
	}
	if len(sides) == 1 { // "total = 3 + 4"
		return sides[0].operators > 0 && sides[0].hasNumber && p.at(sides[0].start-1).kind == equals
	}
	return slices.ContainsFunc(sides, func(s side) bool { return s.hasNumber || s.operators > 0 })
}

// equation returns the sides of the equation that starts at token i, if one does.
func (p parser) equation(i int) []side {
	first, ok := p.side(i, 0, false)
	if !ok {
		return nil
	}
	sides := []side{first}
	for {
		last := sides[len(sides)-1]
		link := p.afterUnits(last.end)
		next, ok := p.side(link+1, 0, true)
		switch {
		case ok && p.at(link).kind == equals:
		case ok && len(sides) == 1 && p.statesResult(last, link, next):
		case p.at(last.end).kind == annotation && last.operators > 0: // "3 + 4 <<3+4=7>>7"
			next, _ = p.side(last.end, 0, true)
		default:
			return sides
		}
		// In "the cost of 5 pens = 5 * 2 = 10" the first side is the end of a label.
		endsLabel := len(sides) == 1 && last.operators == 0 && !last.hasAnnotation && link > last.end
		if endsLabel && next.operators > 0 {
			sides = nil
		}
		sides = append(sides, next)
	}
}

// statesResult reports whether the word at link stands for "=" between a calculation and its result.
func (p parser) statesResult(left side, link int, right side) bool {
	if !slices.Contains(resultWords, p.at(link).text) {
		return false
	}
	sign := p.at(left.start + 1)
	isTightPair := left.end-left.start == 3 && sign.tight
	isFraction := isTightPair && sign.text == "/"                 // "3/4 is 12"
	isRange := isTightPair && sign.text == "-" && link > left.end // "3-4 days is 12"
	isCalculation := left.operators > 0 && left.hasNumber && !isFraction && !isRange
	isResult := right.hasNumber && right.operators == 0 && p.at(p.afterUnits(right.end)).kind != equals
	return isCalculation && isResult
}

// side reads a side from token i, inside depth brackets.
func (p parser) side(i, depth int, afterEquals bool) (side, bool) {
	s := side{start: i}
	if !p.term(&s, i, depth, afterEquals) {
		return s, false
	}
	for {
		op := p.afterUnits(s.end)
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

// isOperator also takes an x for "times", if an operand follows it.
func (p parser) isOperator(i int) bool {
	t := p.at(i)
	if t.text != "x" && t.text != "X" {
		return t.kind == operator
	}
	next := p.at(i + 1)
	switch next.kind {
	case number, opening, annotation, function:
		return true
	case variable:
		return !next.tight && next.text != "a" && next.text != "I"
	}
	return false
}

// namedTerm reads the word in "2 * price + 3".
func (p parser) namedTerm(s *side, i int) bool {
	if next := p.at(i + 1).kind; p.at(i).kind != word || next != operator && next != equals {
		return false
	}
	s.end = i + 1
	s.hasVariable = true
	return true
}

// term extends a side by the term at token i, and reports whether there is one.
func (p parser) term(s *side, i, depth int, afterEquals bool) bool {
	if t := p.at(i); t.text == "-" || t.text == "−" {
		// A dash with a space after it is a bullet, unless mathematics is under way.
		underWay := afterEquals || depth > 0 || i > s.start
		if underWay || p.at(i+1).tight && !t.tight {
			i++
		}
	}
	if !p.atom(s, i, depth) {
		return false
	}
	for {
		if p.isSuffix(s.end) || p.isVariablePair(s.end) {
			s.end++
			continue
		}
		if p.isOperator(s.end) || !p.multiplies(*s, afterEquals) {
			return true
		}
		bracketed := p.at(s.end).kind == opening
		if !p.atom(s, s.end, depth) {
			return true
		}
		if bracketed { // 86(2) is a product
			s.operators++
		}
	}
}

// isSuffix reports whether token i belongs to the atom before it. A "!" may end a sentence instead.
func (p parser) isSuffix(i int) bool {
	t := p.at(i)
	switch {
	case t.kind != suffix:
		return false
	case t.text == "!":
		return p.continues(i + 1)
	}
	return t.tight || t.text == "%"
}

// isVariablePair reports whether the word at i is two variables, as in "2xy + 1".
func (p parser) isVariablePair(i int) bool {
	t := p.at(i)
	return t.kind == word && t.tight && len(t.text) == 2 && p.at(i-1).kind == number && p.continues(i+1)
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
		return !s.hasAnnotation && p.continues(p.groupEnd(s.end))
	case t.kind != variable || p.at(s.end-1).kind == variable:
		return false
	case afterEquals && p.at(s.end+1).kind == equals && s.operators > 0 && !s.hasVariable:
		return false // text that lost its line breaks: "… = 10 x 4 x = 40"
	}
	return p.continues(s.end+1) || strings.Contains("xyz", t.text) && p.at(s.end+1).kind == other
}

// continues reports whether token i shows that the mathematics goes on.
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
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

// atom extends a side by the number, variable, annotation, call or bracket at token i, if there is one.
func (p parser) atom(s *side, i, depth int) bool {
	t, next := p.at(i), p.at(i+1)
	isCall := t.kind == word && next.kind == opening && next.tight && functionName.MatchString(t.text)
	switch {
	case depth > maxNesting:
		return false
	case t.kind == number:
		s.hasNumber = true
	case t.kind == variable:
		s.hasVariable = true
	case t.kind == annotation:
		s.hasAnnotation = true
		s.hasNumber = true
		// The result that the prose repeats is part of the atom.
		if next.tight && next.text == "-" && p.at(i+2).kind == number {
			i += 2
		} else if next.kind == number {
			i++
		}
	case t.kind == function || isCall:
		if !p.atom(s, i+1, depth+1) {
			return false
		}
		s.operators++
		return true
	case t.kind == opening:
		inner, ok := p.side(i+1, depth+1, false)
		i = p.afterUnits(inner.end)
		if !ok || p.at(i).kind != closing {
			return false
		}
		s.include(inner)
	default:
		return false
	}
	s.end = i + 1
	return true
}

// include counts what a bracket holds as the side's own.
func (s *side) include(inner side) {
	s.operators += inner.operators
	s.hasNumber = s.hasNumber || inner.hasNumber
	s.hasVariable = s.hasVariable || inner.hasVariable
	s.hasAnnotation = s.hasAnnotation || inner.hasAnnotation
}

// afterUnits returns the token after the unit that starts at i: "snakes/jaguar", "a day", "/hour", "(for Tom)".
func (p parser) afterUnits(i int) int {
	if p.at(i-1).kind == variable && p.at(i-2).kind != number {
		return i // a variable has no unit: "a total = …"
	}
	for range maxUnitWords {
		switch {
		case isUnitWord(p.at(i)), p.isUnitLetter(i):
			i++
		case p.joinsUnit(i):
			i += 2
		case p.isRemark(i):
			i = p.groupEnd(i)
		default:
			return i
		}
	}
	return i
}

func isUnitWord(t token) bool {
	return t.kind == word &&
		!slices.Contains(clauseWords, strings.ToLower(t.text)) &&
		!slices.Contains(resultWords, t.text)
}

// isUnitLetter reports whether the letter at i is part of a unit, and so no variable.
func (p parser) isUnitLetter(i int) bool {
	if p.at(i).kind != variable || p.isOperator(i) {
		return false
	}
	next := p.at(i + 1)
	return next.kind == word || // "a day"
		next.text == "/" && next.tight || // "m/s"
		p.at(i-1).kind == number && next.kind != equals // "5 m"
}

// joinsUnit reports whether the sign at i joins the next token to a unit, and so is no operator.
func (p parser) joinsUnit(i int) bool {
	t, next := p.at(i), p.at(i+1)
	switch next.kind {
	case word: // "/hour", "5-minute"
		return t.text == "/" || t.text == "-" && t.tight && next.tight
	case variable: // "km/h"
		return t.text == "/" && t.tight && p.at(i-1).kind != number
	}
	return false
}

// isRemark reports whether the bracket at i holds words and no equation: "(for Tom)".
func (p parser) isRemark(i int) bool {
	if p.at(i).kind != opening || p.at(i+1).kind != word {
		return false
	}
	end := p.groupEnd(i)
	return p.at(end-1).kind == closing && !p.hasEquals(i, end)
}

func (p parser) hasEquals(start, end int) bool {
	return slices.ContainsFunc(p.tokens[start:end], func(t token) bool {
		return t.kind == equals || t.kind == annotation
	})
}
