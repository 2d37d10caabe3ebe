package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kinds of player. A choice is one of the first five, and any of the last three, joined by commas.
const (
	Auto        = "auto" // Marked if the text has marks, else Expressions
	Expressions = "expressions"
	Steps       = "steps"
	Shots       = "shots"
	Marked      = "marked"
	Rules       = "rules"
	Instruction = "instruction"
	System      = "system"
)

// A Choice of players. Main is empty if nothing in the shots plays.
type Choice struct {
	Main                       string
	Rules, Instruction, System bool
}

// ParseChoice reads a list such as "steps,system".
func ParseChoice(players string) (c Choice, err error) {
	for kind := range strings.SplitSeq(cmp.Or(players, Auto), ",") {
		kind = strings.TrimSpace(kind)
		switch {
		case kind == Rules:
			c.Rules = true
		case kind == Instruction:
			c.Instruction = true
		case kind == System:
			c.System = true
		case c.Main == "" && slices.Contains([]string{Auto, Expressions, Steps, Shots, Marked}, kind):
			c.Main = kind
		default:
			return c, fmt.Errorf("--players is %q; use one of auto, expressions, steps, shots, marked, rules, "+
				"to which you may add ,rules ,instruction and ,system", players)
		}
	}
	return c, nil
}

// ChoosePlayers sets the players to the marks, or to what it finds. The system prompt joins them in [Demo.WithSystem].
func (d *Demo) ChoosePlayers(marks []Span, players string) error {
	c, err := ParseChoice(players)
	if err != nil {
		return err
	}
	if c.Main == Auto {
		c.Main = Expressions
		if len(marks) > 0 {
			c.Main = Marked
		}
	}
	d.Players = nil
	var kinds []string
	if c.Main != "" {
		kinds = append(kinds, c.Main)
	}
	if c.Rules {
		kinds = append(kinds, Rules)
		d.showRulesOfEnding()
	}
	if c.Instruction {
		if strings.TrimSpace(d.Instruction()) == "" {
			return errors.New("the instruction cannot play, since there is no text above the first shot")
		}
		d.Players = append(d.Players, d.instruction())
		kinds = append(kinds, Instruction)
	}
	d.Kind = strings.Join(kinds, ",")
	if c.Main == Marked {
		if len(marks) == 0 {
			return errors.New("no part is marked: put each one between [[ and ]]")
		}
		d.Players = append(d.Players, marks...)
	}
	for i, shot := range d.Shots {
		switch c.Main {
		case Expressions:
			d.Players = append(d.Players, d.within(shot.Answer, Calculations)...)
		case Steps:
			d.Players = append(d.Players, d.within(shot.Answer, findSteps)...)
		case Shots:
			d.Players = append(d.Players, d.WholeShot(i))
		}
	}
	if c.Rules {
		d.addRules(c)
	}
	return d.Check()
}

// within searches a part of the text, and gives offsets in the whole.
func (d *Demo) within(part Span, find func(string) []Span) []Span {
	found := find(d.Slice(part))
	for i, s := range found {
		found[i] = s.shifted(part.Start)
	}
	return found
}

// body is the text after the system prompt.
func (d *Demo) body() Span {
	if d.System == 0 {
		return Span{0, len(d.Text)}
	}
	return Span{d.System + len(paragraph), len(d.Text)}
}

const paragraph = "\n\n"

func (d *Demo) instruction() Span {
	if len(d.Shots) == 0 {
		return Span{d.body().Start, d.endOfShots()}
	}
	return Span{d.body().Start, d.Shots[0].Start}
}

// Instruction is the text above the first shot.
func (d *Demo) Instruction() string { return d.Slice(d.instruction()) }

// AllShots is the span from the first shot to the end of the last.
func (d *Demo) AllShots() Span { return Span{d.instruction().End, d.endOfShots()} }

// WholeShot includes the labels, and the blank line that follows.
func (d *Demo) WholeShot(i int) Span {
	if i+1 < len(d.Shots) {
		return Span{d.Shots[i].Start, d.Shots[i+1].Start}
	}
	return Span{d.Shots[i].Start, d.endOfShots()}
}

// Marks are the players that are not rules, the instruction or the system prompt.
func (d *Demo) Marks() []Span {
	var rules []Span
	if strings.Contains(d.Kind, Rules) {
		rules = d.rules(Choice{})
	}
	return slices.DeleteFunc(slices.Clone(d.Players), func(s Span) bool {
		return s == d.instruction() || s == Span{0, d.System} || slices.Contains(rules, s)
	})
}
