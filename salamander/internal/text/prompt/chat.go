package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The roles of a shot's turns. [System] is a role too.
const (
	User      = "user"
	Assistant = "assistant"
)

// A Message is one turn of a chat prompt: a span of the demo's text, between Lead and Trail.
// The text between two spans, such as a label that shows a reader where a turn starts, is not sent.
//
// The last message asks the problem. Unless its span holds the demo's slot, the question takes the span's place.
type Message struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	Span
	Lead  string `json:"lead,omitempty"`
	Trail string `json:"trail,omitempty"`
}

func (d *Demo) checkMessages() error {
	at := 0
	for i, m := range d.Messages {
		if m.Role == "" || !slices.IsSorted([]int{at, m.Start, m.End, len(d.Text)}) {
			return fmt.Errorf("message %d does not fit the demo's text", i+1)
		}
		at = m.End
	}
	if n := len(d.Messages); n > 0 && d.HoldsSlot() && !d.Messages[n-1].Holds(d.Ending.Slot) {
		return errors.New("the last message does not hold the place of the question")
	}
	return nil
}

// Chat returns a chat prompt's own messages, with only the players that are present, and then the question.
func (d *Demo) Chat(present func(int) bool, question string) []Turn {
	var turns []Turn
	dropped := false // the message before this one
	for i, m := range d.Messages {
		text := d.render(m.Span, present)
		isLast := i+1 == len(d.Messages)
		switch {
		case isLast && d.HoldsSlot():
			text = d.fill(m.Span, present, question)
		case isLast:
			text = question
		case !m.empty() && strings.TrimSpace(text) == "" && !d.keepsShotAt(m, present):
			dropped = true
			continue
		}
		turn := Turn{Role: m.Role, Name: m.Name, Content: m.Lead + text + m.Trail}
		if last := len(turns) - 1; dropped && last >= 0 && turns[last].Role == User && turn.Role == User {
			// An instruction has outlived the shot in its message, and many templates refuse two turns of the user.
			turns[last].Content += blankLineAfter(turns[last].Content) + turn.Content
		} else {
			turns = append(turns, turn)
		}
		dropped = false
	}
	return turns
}

// keepsShotAt reports whether a message answers a question that is still there.
func (d *Demo) keepsShotAt(m Message, present func(int) bool) bool {
	return slices.ContainsFunc(d.Shots, func(s Shot) bool {
		return m.Holds(s.Answer) && !m.Holds(s.Question) && d.render(s.Question, present) != ""
	})
}

// writeOutEnding makes a part of the text of how a problem is asked. No prompt changes by that.
func (d *Demo) writeOutEnding() {
	d.Text += blankLineAfter(d.Text)
	if d.Messages == nil {
		d.appendEnding(d.Asking())
		return
	}
	d.Messages = slices.Clone(d.Messages)
	last := &d.Messages[len(d.Messages)-1]
	d.appendEnding(last.Lead, last.Trail)
	*last = Message{Role: last.Role, Name: last.Name, Span: Span{d.Ending.Start, len(d.Text)}}
}
