package prompt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// Outer returns the demo with its shots, if there are several, and its rules as the players, or nil if it has neither
// or its players were chosen. It takes over a system prompt that has rules, and may write out its ending.
// So it also returns the demo's own players in that same text.
func (d *Demo) Outer(system string) (outer, inner *Demo) {
	if d.Kind != Expressions || d.Chosen {
		return nil, d
	}
	inner = d
	if d.System == 0 && Unmarked(system) == system && len(findRules(system)) > 0 {
		inner = d.below(strings.TrimSpace(system))
	}
	kinds := Rules
	if len(d.Shots) > 1 {
		kinds = Shots + "," + Rules
	}
	outer = new(*inner)
	if err := outer.ChoosePlayers(nil, kinds); err != nil || len(outer.Players) == 0 {
		return nil, d
	}
	players := inner.Players
	inner = new(*outer)
	inner.Players, inner.Kind = players, d.Kind
	return outer, inner
}

// PlayerKinds says what each player is: an "expression", "step", "shot", "rule", "marked", "instruction" or "system".
func (d *Demo) PlayerKinds() []string {
	c, _ := ParseChoice(cmp.Or(d.Kind, Expressions))
	var rules []Span
	if c.Rules {
		rules = d.rules(c)
	}
	return lists.Map(d.Players, func(p Span) string {
		switch {
		case c.System && p == Span{0, d.System}:
			return System
		case c.Instruction && p == d.instruction():
			return Instruction
		case slices.Contains(rules, p):
			return Noun(Rules)
		case c.Main == Marked:
			return Marked
		}
		return Noun(c.Main)
	})
}

// ShotOf is the number, from 1, of the shot whose question or answer holds a span, or else 0.
func (d *Demo) ShotOf(p Span) int {
	return 1 + slices.IndexFunc(d.Shots, func(s Shot) bool { return s.Question.Holds(p) || s.Answer.Holds(p) })
}
