package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kinds of player. A choice is one of the first five, and any of the last two, joined by commas.
const (
	Auto        = "auto" // Marked if the text has marks, else Expressions
	Expressions = "expressions"
	Steps       = "steps"
	Shots       = "shots"
	Marked      = "marked"
	Instruction = "instruction"
	System      = "system"
)

// A Choice of players. Main is empty if only the instruction or the system prompt plays.
type Choice struct {
	Main                string
	Instruction, System bool
}

// ParseChoice reads a list such as "steps,system".
func ParseChoice(players string) (c Choice, err error) {
	for kind := range strings.SplitSeq(cmp.Or(players, Auto), ",") {
		switch kind = strings.TrimSpace(kind); {
		case kind == Instruction:
			c.Instruction = true
		case kind == System:
			c.System = true
		case c.Main == "" && slices.Contains([]string{Auto, Expressions, Steps, Shots, Marked}, kind):
			c.Main = kind
		default:
			return c, fmt.Errorf("--players is %q; use one of auto, expressions, steps, shots, marked, to which you may add ,instruction and ,system", players)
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
		if c.Main = Expressions; len(marks) > 0 {
			c.Main = Marked
		}
	}
	var kinds []string
	if d.Players = nil; c.Main != "" {
		kinds = []string{c.Main}
	}
	if c.Instruction {
		if strings.TrimSpace(d.Slice(d.instruction())) == "" {
			return errors.New("the instruction cannot play, since there is no text above the first shot")
		}
		d.Players, kinds = []Span{d.instruction()}, append(kinds, Instruction)
	}
	if d.Kind = strings.Join(kinds, ","); c.Main == Marked {
		if d.Players = append(d.Players, marks...); len(marks) == 0 {
			return errors.New("no player is marked: put each one between [[ and ]]")
		}
	}
	for i := range d.Shots {
		switch c.Main {
		case Expressions:
			d.Players = append(d.Players, d.within(d.Shots[i].Answer, findExpressions)...)
		case Steps:
			d.Players = append(d.Players, d.within(d.Shots[i].Answer, findSteps)...)
		case Shots:
			d.Players = append(d.Players, d.WholeShot(i))
		}
	}
	return d.Check()
}

func (d *Demo) within(part Span, find func(string) []Span) []Span {
	found := find(d.Slice(part))
	for i, s := range found {
		found[i] = Span{part.Start + s.Start, part.Start + s.End}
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
		return d.body()
	}
	return Span{d.body().Start, d.Shots[0].Start}
}

// Instruction is the text above the first shot.
func (d *Demo) Instruction() string { return d.Slice(d.instruction()) }

// WholeShot includes the labels, and the blank line that follows.
func (d *Demo) WholeShot(i int) Span {
	if i+1 < len(d.Shots) {
		return Span{d.Shots[i].Start, d.Shots[i+1].Start}
	}
	return Span{d.Shots[i].Start, len(d.Text)}
}

// WithSystem returns the demo with a system prompt, unless it has one, and makes that a player if asked.
func (d *Demo) WithSystem(system string, plays bool) (*Demo, error) {
	c := *d
	if system = strings.TrimSpace(system); system != "" && d.System > 0 && system != d.Text[:d.System] {
		return nil, errors.New("the demo has a system prompt of its own, so it cannot take another")
	} else if system != "" && d.System == 0 {
		c = *d.moved(system+paragraph+d.Text, func(at int) int { return at + len(system) + len(paragraph) })
		c.System = len(system)
	}
	if plays && c.System == 0 {
		return nil, errors.New("the system prompt cannot play, since there is none; give --system")
	} else if plays && !slices.Contains(c.Players, Span{0, c.System}) {
		c.Players, c.Kind = slices.Insert(slices.Clone(c.Players), 0, Span{0, c.System}), strings.TrimPrefix(c.Kind+","+System, ",")
	}
	return &c, c.Check()
}

var (
	sentenceEnd  = regexp.MustCompile(`[.!?]["'”’)]?\s+|\n\s*`)
	abbreviation = regexp.MustCompile(`(?:\b(?:Mrs?|Ms|Dr|St|Rs|No|vs)|(?m:^)\s*(?i:step )?\d{1,2})$`)
	lowerStart   = regexp.MustCompile(`^\p{Ll}`)
	displayStart = regexp.MustCompile(`^(?:\$\$|\\\[|\\begin\{)`)
)

// findSteps returns an answer's sentences, each with the space after it, bar the one that states the final answer.
func findSteps(answer string) (steps []Span) {
	math, expressions, start := latexSpans(answer), findExpressions(answer), 0
	// around returns the span that holds the byte at an offset, if any does.
	around := func(spans []Span, at int) Span {
		if i := firstEndingAfter(spans, at); i < len(spans) && spans[i].Start <= at {
			return spans[i]
		}
		return Span{-1, -1}
	}
	for _, m := range sentenceEnd.FindAllStringIndex(answer, -1) {
		before, next := answer[max(start, m[0]-12):m[0]], answer[m[1]:]
		goesOn := abbreviation.MatchString(before) || !strings.HasSuffix(before, " ") && lowerStart.MatchString(next)
		if answer[m[0]] == '\n' { // a sentence may run through displayed mathematics
			goesOn = displayStart.MatchString(next) || lowerStart.MatchString(next) && around(math, m[0]-1).End == m[0]
		} else if strings.Contains(answer[m[0]:m[1]], "\n") {
			goesOn = false
		}
		if goesOn || m[1] < max(around(math, m[0]).End, around(expressions, m[0]).End) {
			continue
		}
		steps, start = append(steps, Span{start, m[1]}), m[1]
	}
	if start < len(answer) {
		steps = append(steps, Span{start, len(answer)})
	}
	if m := finalAnswer.FindStringIndex(answer); m != nil {
		steps = slices.DeleteFunc(steps, func(s Span) bool { return s.End > m[0] })
	}
	return steps
}

// StepOf returns the step that holds a span, and the number of its shot.
func (d *Demo) StepOf(s Span) (step Span, shot int, ok bool) {
	for i, shot := range d.Shots {
		if !shot.Answer.Holds(s) {
			continue
		}
		for _, step := range d.within(shot.Answer, findSteps) {
			if step.Holds(s) {
				return step, i, true
			}
		}
	}
	return s, 0, false
}

// Marks are the players that are neither the instruction nor the system prompt.
func (d *Demo) Marks() []Span {
	return slices.DeleteFunc(slices.Clone(d.Players), func(s Span) bool { return s == d.instruction() || s == Span{0, d.System} })
}
