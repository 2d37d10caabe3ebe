package prompt

import (
	"regexp"
	"slices"
	"strings"
)

// What may stand in for an absent player. "It holds 3 * 12 = 36 pears." becomes:
const (
	Delete      = "delete"      // "It holds pears."
	Result      = "result"      // "It holds 36 pears."
	Placeholder = "placeholder" // "It holds … pears."
	Step        = "step"        // nothing
)

// StandIns lists them.
var StandIns = []string{Delete, Result, Step, Placeholder}

// A standIn is what one player leaves when it is absent. The zero value leaves nothing.
type standIn struct {
	text string
	// step, unless it is empty, goes as a whole once all its players, from first to last, are absent.
	step        Span
	first, last int
}

// WithStandIns returns a copy of the demo that renders absent players in one of the ways of [StandIns].
// It also lists the players in the shots' answers and questions that cannot have that stand-in, and so are deleted.
// Shots, the instruction and the system prompt are always deleted.
func (d *Demo) WithStandIns(way string) (c *Demo, deleted []int) {
	c = new(*d)
	if way == "" || way == Delete {
		return c, nil
	}
	c.standIns = make([]standIn, len(d.Players))
	for i, p := range d.Players {
		if !d.isInsideShot(p) {
			continue
		}
		c.standIns[i] = d.standIn(i, way)
		if c.standIns[i] == (standIn{}) {
			deleted = append(deleted, i)
		}
	}
	return c, deleted
}

// HasStandIns reports whether any player leaves something other than a gap.
func (d *Demo) HasStandIns() bool {
	return slices.ContainsFunc(d.standIns, func(s standIn) bool { return s != standIn{} })
}

// PlaysExpressions reports whether the shots have players, and each of those is an expression.
func (d *Demo) PlaysExpressions() bool {
	inside := slices.DeleteFunc(slices.Clone(d.Players), func(p Span) bool { return !d.isInsideShot(p) })
	return len(inside) > 0 && !slices.ContainsFunc(inside, func(p Span) bool { return !d.isExpression(p) })
}

func (d *Demo) isInsideShot(p Span) bool { return d.ShotOf(p) > 0 }

func (d *Demo) isExpression(p Span) bool {
	if d.isCode(p) { // a line of code states no result
		return false
	}
	if strings.HasPrefix(d.Kind, Marked) {
		return slices.Equal(d.within(p, Calculations), []Span{p})
	}
	return d.Kind == "" || strings.HasPrefix(d.Kind, Expressions)
}

func (d *Demo) standIn(player int, way string) standIn {
	p := d.Players[player]
	if way == Placeholder {
		return standIn{text: inSpaceOf(d.Slice(p), "…")}
	}
	var s standIn
	if d.isExpression(p) { // under Step too, this is what is left while the sentence must stay for another player
		s.text = resultOf(d.Slice(p))
	}
	step, _, found := d.StepOf(p)
	if way != Step || !found {
		return s
	}
	s.first = firstEndingAfter(d.Players, step.Start)
	s.last = firstEndingAfter(d.Players, step.End) - 1
	crossed := d.Players[s.first].Start < step.Start || s.last+1 < len(d.Players) && d.Players[s.last+1].Start < step.End
	if crossed { // a marked player runs on into another sentence
		return standIn{text: s.text}
	}
	s.step = step
	return s
}

var equalsSign = regexp.MustCompile(`&?(?:[=＝≈]|\\approx)&?`)

// resultOf returns the result that an expression states, in its LaTeX delimiters if it has any, or "".
func resultOf(expression string) string {
	opens, closes := "", ""
	if m := mathDelimiters.FindStringSubmatch(expression); m != nil {
		opens, closes = m[1], m[2]
	}
	inner := expression[len(opens) : len(expression)-len(closes)]
	// A calculator's annotation is followed by its result, and may stand in for the equals sign.
	plain := annotations.ReplaceAllString(inner, "")
	if !equalsSign.MatchString(plain) {
		plain = annotations.ReplaceAllString(inner, "=")
	}
	sides := equalsSign.Split(plain, -1)
	sides = slices.DeleteFunc(sides, func(side string) bool { return strings.TrimSpace(side) == "" })
	if len(sides) == 0 || len(sides) == 1 && !strings.HasPrefix(inner, "<<") {
		return ""
	}
	numerals := func(side string) int { return len(Numeral.FindAllString(side, -1)) }
	result := sides[len(sides)-1]
	if numerals(result) > 1 && numerals(sides[0]) == 1 { // as in 36 = 3 * 12
		result = sides[0]
	}
	return opens + strings.TrimSpace(result) + closes
}

// omission returns what goes when a player is absent, and what takes its place.
func (d *Demo) omission(player int, present func(int) bool) Change {
	if d.standIns == nil {
		return Change{Span: d.Players[player]}
	}
	s := d.standIns[player]
	goesWhole := !s.step.empty()
	for other := s.first; goesWhole && other <= s.last; other++ {
		goesWhole = !present(other)
	}
	if goesWhole {
		return Change{Span: s.step}
	}
	return Change{d.Players[player], s.text}
}
