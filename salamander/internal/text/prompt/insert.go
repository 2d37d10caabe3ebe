package prompt

import (
	"errors"
	"slices"
	"strings"
)

// WithShots returns the demo with more shots after its own, in their form. A chat prompt gets them as turns,
// unless its own are written inside a message. Of the players, only those that end before the new shots stay.
func (d *Demo) WithShots(pairs ...Pair) (*Demo, error) {
	n, layout := len(d.Shots), d.Layout
	if strings.TrimSpace(layout.After) == "" {
		layout = DefaultLayout
	}
	at, gap := d.placeForShots()
	asking, asTurns := d.askingTurn()
	if HasFields(layout.Before+layout.After+asking.Lead+asking.Trail) || d.HoldsSlot() && d.Ending.Slot.empty() {
		return nil, errors.New("the prompt asks each problem in several fields, and a pool's shots have only a question")
	}

	var text strings.Builder
	write := func(s string) Span {
		text.WriteString(s)
		return Span{text.Len() - len(s), text.Len()}
	}
	write(d.Text[:at])
	var shots []Shot
	var turns []Message
	for i, pair := range pairs {
		if n+i == 0 {
			write(blankLineAfter(d.Text[:at]))
		} else {
			write(gap)
		}
		labels := layout.renumbered(n+1, n+1+i)
		s := Shot{Start: write(labels.Before).Start, Question: write(pair.Question)}
		write(labels.After)
		s.Answer, asking.Span = write(pair.Answer), s.Question
		shots, turns = append(shots, s), append(turns, asking, Message{Role: Assistant, Span: s.Answer})
	}
	if n == 0 && at < len(d.Text) {
		write(paragraph)
	}
	added := text.Len() - at
	c := d.moved(text.String()+d.Text[at:], func(offset int) int {
		if offset < at {
			return offset
		}
		return offset + added
	})
	c.Shots = slices.Concat(d.Shots, shots)
	c.Players = slices.DeleteFunc(slices.Clone(d.Players), func(p Span) bool { return p.End > at })
	if asTurns {
		next := slices.IndexFunc(d.Messages, func(m Message) bool { return m.Start >= at })
		c.Messages = slices.Concat(d.Messages[:next], turns, c.Messages[next:])
		if c.HoldsSlot() { // what the last message says above the question is no part of the last shot
			c.Ending.Start = min(c.Ending.Start, c.Messages[len(c.Messages)-1].Start)
		}
	}
	renumbered := d.Layout.renumbered(n+1, len(c.Shots)+1)
	c = c.Apply(c.slotNumber(renumbered)...)
	c.Layout = renumbered
	return c, c.Check()
}

// placeForShots returns where new shots go, and what stands between two shots.
func (d *Demo) placeForShots() (at int, gap string) {
	switch n := len(d.Shots); {
	case n > 1:
		return d.Shots[n-1].Answer.End, d.Text[d.Shots[n-2].Answer.End:d.Shots[n-1].Start]
	case n == 1:
		closing := d.Text[d.Shots[0].Answer.End:d.endOfShots()]
		return d.Shots[0].Answer.End, closing + blankLineAfter("."+closing)
	case d.Messages != nil:
		return d.Messages[len(d.Messages)-1].Start, paragraph
	}
	return d.endOfShots(), paragraph
}

// askingTurn returns the message round a question, and whether new shots are turns of their own.
func (d *Demo) askingTurn() (m Message, asTurns bool) {
	holdsShot := func(m Message) bool {
		return len(d.Shots) > 0 && m.Holds(Span{d.Shots[0].Question.Start, d.Shots[0].Answer.End})
	}
	if d.Messages == nil || slices.ContainsFunc(d.Messages, holdsShot) {
		return m, false
	}
	m = d.Messages[len(d.Messages)-1]
	if slot := d.Ending.Slot; d.HoldsSlot() {
		m.Lead, m.Trail = m.Lead+d.Text[max(m.Start, d.Ending.Start):slot.Start], d.Text[slot.End:m.End]+m.Trail
	}
	return m, true
}
