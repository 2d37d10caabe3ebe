package symbolic

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
)

// A comparison tells whether a reply has a gold's value.
type comparison struct {
	tolerance float64 // as a share of the gold
}

func (c comparison) same(gold, reply Value) bool {
	switch {
	case gold.spelling != "" && gold.spelling == reply.spelling:
		return true
	case gold.form == phrase || reply.form == phrase || gold.form == unreadable && gold.hasWords:
		return gold.spelling != "" && strings.EqualFold(gold.spelling, reply.spelling)
	case gold.form == unreadable || reply.form == unreadable || !unitsAgree(gold.unit, reply.unit):
		return false
	case gold.gap != nil && reply.gap != nil && (gold.name == "" || gold.name != reply.name):
		return gold.relation == reply.relation && c.proportional(gold.gap, reply.gap, gold.relation)
	case gold.name != "" && reply.name != "" && !sameName(gold.name, reply.name):
		return false
	case gold.gap != nil && gold.name == "": // "x + y = 3" is not 3
		return false
	case gold.form != reply.form:
		return c.sameAcrossForms(gold, reply)
	}
	switch gold.form {
	case scalar:
		return c.sameScalar(gold, reply)
	case tuple:
		return gold.brackets == reply.brackets && c.inOrder(gold.items, reply.items)
	case list:
		if gold.ordered || namesParts(gold) && reply.items != nil && reply.items[0].name == "" {
			return c.inOrder(gold.items, reply.items)
		}
		return c.inAnyOrder(gold.items, reply.items)
	case union:
		return c.inAnyOrder(gold.items, reply.items)
	case matrix, ratio:
		return c.inOrder(gold.items, reply.items)
	}
	return false
}

// sameName takes x_1 and x_2 to be roots of x, which may be numbered either way.
func sameName(a, b string) bool { return stem(a) == stem(b) }

func stem(name string) string { return strings.TrimRight(name, "_{ 0123456789}") }

// namesParts reports whether a list such as "x = 1, y = 2" gives each of several variables.
func namesParts(v Value) bool {
	return v.form == list && len(v.items) > 1 && !sameName(v.items[0].name, v.items[1].name) &&
		!slices.ContainsFunc(v.items, func(item Value) bool { return item.name == "" })
}

func (c comparison) sameAcrossForms(gold, reply Value) bool {
	goldParts, replyParts := coordinates(gold), coordinates(reply)
	switch {
	case goldParts != nil && replyParts != nil:
		return c.inOrder(goldParts, replyParts)
	case gold.form == tuple && goldParts != nil && reply.form == list && reply.brackets == "":
		// Without brackets, "1, 2" is two roots and not the interval between them.
		mayBeInterval := len(goldParts) == 2 && goldParts[0].form == scalar && !(goldParts[0].Real() >= goldParts[1].Real())
		return !mayBeInterval && c.inOrder(goldParts, reply.items)
	case gold.form == list && len(gold.items) == 1:
		return c.same(gold.items[0], reply)
	case gold.form == scalar && reply.form == list: // "1/2 or 0.5"
		return reply.items != nil && !slices.ContainsFunc(reply.items, func(v Value) bool { return !c.same(gold, v) })
	case gold.form == ratio && len(gold.items) == 2 && reply.form == scalar:
		return c.same(quotient(gold), reply)
	case gold.form == scalar && reply.form == ratio && len(reply.items) == 2:
		return gold.Real() != math.Trunc(gold.Real()) && c.same(gold, quotient(reply))
	}
	return false
}

func quotient(v Value) Value { return new(parser).combine(divide, v.items[0], v.items[1]) }

// coordinates returns those of a point or vector, however it is written, and nil for anything else.
func coordinates(v Value) []Value {
	switch {
	case v.form == tuple && v.brackets == "()" && (v.name == "" || v.relation == "="), namesParts(v):
		return v.items
	case v.form != matrix:
		return nil
	case len(v.items) == 1:
		return v.items[0].items
	}
	var column []Value
	for _, row := range v.items {
		if len(row.items) != 1 {
			return nil
		}
		column = append(column, row.items[0])
	}
	return column
}

func (c comparison) inOrder(gold, reply []Value) bool { return slices.EqualFunc(gold, reply, c.same) }

func (c comparison) inAnyOrder(gold, reply []Value) bool {
	if len(gold) != len(reply) {
		return false
	}
	left := slices.Clone(reply)
	for _, want := range gold {
		i := slices.IndexFunc(left, func(v Value) bool { return c.same(want, v) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func (c comparison) sameScalar(gold, reply Value) bool {
	if c.agree(gold.at, reply.at) || c.tolerance == 0 && (rounds(gold, reply) || rounds(reply, gold)) {
		return true
	}
	// 25% is 0.25, as well as 25.
	goldIsShare, replyIsShare := slices.Equal(gold.unit, percent), slices.Equal(reply.unit, percent)
	hundredth := func(v Value) samples { return new(parser).combine(divide, v, constant(whole(100))).at }
	return goldIsShare && !replyIsShare && c.agree(hundredth(gold), reply.at) ||
		replyIsShare && !goldIsShare && c.agree(gold.at, hundredth(reply))
}

// rounds reports whether a decimal is another number rounded to six places or more, with at least four digits left.
func rounds(decimal, other Value) bool {
	step := math.Pow10(-decimal.places)
	x, y := decimal.Real(), other.Real()
	return decimal.places >= 6 && other.places == 0 && y != math.Trunc(y) &&
		math.Abs(x) >= 1000*step && math.Abs(x-y) <= step/2
}

// leastAgreeing is the number of points at which two expressions must both have a value.
const leastAgreeing = 3

// agree compares at every point where both sides are defined, and real if their functions are.
func (c comparison) agree(gold, reply samples) bool {
	if gold == nil || reply == nil {
		return false
	}
	n := max(len(gold), len(reply))
	agreeing := 0
	for i := range n {
		a, b := gold.get(i), reply.get(i)
		switch {
		case a.isUndefined() || b.isUndefined():
		case c.near(a, b):
			agreeing++
		case !a.strayed && !b.strayed:
			return false
		}
	}
	return agreeing >= min(n, leastAgreeing)
}

func (c comparison) near(gold, reply number) bool {
	if gold.exact != nil && reply.exact != nil {
		// Rationals are kept in lowest terms, and comparing their parts needs no multiplying.
		equal := gold.exact.Num().Cmp(reply.exact.Num()) == 0 && gold.exact.Denom().Cmp(reply.exact.Denom()) == 0
		if equal || c.tolerance == 0 {
			return equal
		}
	}
	a, b := gold.complex(), reply.complex()
	if cmplx.IsInf(a) || cmplx.IsInf(b) {
		return a == b
	}
	return cmplx.Abs(a-b) <= (c.tolerance+noise)*cmplx.Abs(a)
}

// proportional reports whether one relation is another times a constant, which for an inequality must be positive.
func (c comparison) proportional(gold, reply samples, relation string) bool {
	var ratios samples
	for i := range max(len(gold), len(reply)) {
		a, b := gold.get(i), reply.get(i)
		switch {
		case a.isUndefined() || b.isUndefined() || a.strayed || b.strayed || a.isZero() && b.isZero():
		case a.isZero() || b.isZero():
			return false
		default:
			ratios = append(ratios, roughly(b.complex()/a.complex()))
		}
	}
	if len(ratios) < leastAgreeing || !c.agree(ratios[:1], ratios) {
		return false
	}
	return relation == "=" || relation == "≠" || real(ratios[0].z) > 0
}
