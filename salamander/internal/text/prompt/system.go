package prompt

import (
	"errors"
	"slices"
	"strings"
)

// WithSystem returns the demo with a system prompt, unless it has one, and with the players that are chosen in that.
func (d *Demo) WithSystem(system, players string) (*Demo, error) {
	choice, err := ParseChoice(players)
	if err != nil {
		return nil, err
	}
	plain, marks, err := takeMarks(strings.TrimSpace(system), players)
	if err != nil {
		return nil, err
	}
	c := new(*d)
	switch {
	case plain == "":
	case d.System == 0:
		c = d.below(plain)
		if err := c.playInSystem(marks, choice, players); err != nil {
			return nil, err
		}
	case !d.HasSystem(system):
		return nil, errors.New("the prompt has a system message of its own, so it cannot take another")
	}
	if choice.Rules && len(c.rules(choice)) == 0 {
		return nil, errors.New("no rule was found: --players rules needs a list or sentences in the system prompt, " +
			"above the first shot, or beside the question")
	}
	if choice.System && c.System == 0 {
		return nil, errors.New("the system prompt cannot play, since there is none; give --system")
	}
	if player := (Span{0, c.System}); choice.System && !slices.Contains(c.Players, player) {
		c.Players = append([]Span{player}, c.Players...)
		c.Kind = strings.TrimPrefix(c.Kind+","+System, ",")
	}
	return c, c.Check()
}

// HasSystem reports whether the demo has taken over a system prompt, whose marks may have become players.
func (d *Demo) HasSystem(system string) bool {
	system = strings.TrimSpace(system)
	own := d.Text[:d.System]
	return own != "" && (system == own || strings.Contains(system, "[[") && Unmarked(system) == own)
}

// HasFields reports whether a text has places for a row's fields.
func HasFields(text string) bool { return inputs(text) != nil }

// PlaysIn reports whether some of the chosen players would be in a system prompt.
func PlaysIn(system, players string) bool {
	c, _ := ParseChoice(players) // [Demo.WithSystem] reports a bad choice
	return c.System || c.Rules || c.Main != Expressions && Unmarked(system) != system
}

// below returns the demo under a system prompt.
func (d *Demo) below(system string) *Demo {
	prefix := system + paragraph
	c := d.moved(prefix+d.Text, func(at int) int { return at + len(prefix) })
	c.System = len(system)
	if c.Messages != nil {
		c.Messages = slices.Insert(c.Messages, 0, Message{Role: System, Span: Span{0, c.System}})
	}
	return c
}

// playInSystem chooses the players again, if a new system prompt brings marks or rules.
func (d *Demo) playInSystem(marks []Span, c Choice, players string) error {
	if marks == nil && !c.Rules {
		return nil
	}
	if strings.HasPrefix(d.Kind, Marked) {
		marks = append(marks, d.Marks()...)
	}
	return d.ChoosePlayers(marks, players)
}
