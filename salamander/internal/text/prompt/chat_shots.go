package prompt

import (
	"errors"
	"fmt"
	"strings"
)

// withShotsAsTurns writes the turns as one text, which `--shots-as text` sends.
// If they carry no labels of their own, that text has the default ones between the messages.
func (c chat) withShotsAsTurns() (*Demo, []Span, error) {
	d, w := c.transcribe(Layout{})
	if w.err != nil {
		return nil, nil, w.err
	}
	labelled := d.takeOwnLabels(c)
	if !labelled {
		d, w = c.transcribe(DefaultLayout)
	}
	if len(d.Shots) == 0 {
		return nil, nil, errors.New("the messages hold no shot: an assistant's turn must follow a user's")
	}

	asking := draft{players: c.players}
	last := asking.message(c.asking)
	text := asking.text.String()
	slot, found := c.slotOf(text)
	if asking.err != nil || !found {
		return nil, nil, errors.Join(asking.err, fmt.Errorf("the last message needs %s outside any marks", Slot))
	}
	before, after := text[:slot.Start], text[slot.End:]
	if !labelled {
		d.narrowQuestions(before, after)
	}
	last.Lead += before
	last.Trail = after + last.Trail
	if labelled && c.madeUp {
		last.Lead, last.Trail = d.ownLabels()
	}
	last.Span = Span{len(d.Text), len(d.Text)}
	d.Messages = append(d.Messages, last)

	endOfShots := d.Shots[len(d.Shots)-1].Answer.End
	followed := len(d.Text) > endOfShots // by messages that are in no shot
	d.keepSlotName(text[slot.Start:slot.End])
	if asking.marks == nil && !followed && inputs(before+after) == nil && !c.isOpen {
		return d, w.marks, nil
	}
	if written := text[slot.Start:slot.End]; nameIn(written) != "" {
		d.SlotName = written
	}
	d.writeOutEnding()
	if c.isOpen {
		d.Text = d.Text[:d.Ending.Slot.Start]
		d.endOpenly(d.Ending.Start)
		d.Messages[len(d.Messages)-1].End = len(d.Text)
	}
	for _, m := range asking.marks {
		if m.Start < slot.End {
			w.marks = append(w.marks, m.shifted(d.Ending.Slot.Start-slot.Start))
		} else {
			w.marks = append(w.marks, m.shifted(d.Ending.Slot.End-slot.End))
		}
	}
	if followed {
		d.Ending.Start = endOfShots + len(paragraph)
	}
	return d, w.marks, nil
}

// transcribe writes each pair of turns as a shot, and any other turn as a paragraph.
func (c chat) transcribe(labels Layout) (*Demo, *draft) {
	d := &Demo{Layout: labels}
	w := &draft{players: c.players}
	for i := 0; i < len(c.turns); i++ {
		w.startParagraph()
		if i+1 == len(c.turns) || !isQuestion(c.turns[i]) || !isAnswer(c.turns[i+1]) {
			d.Messages = append(d.Messages, w.message(c.turns[i]))
			continue
		}
		start := w.text.Len()
		w.text.WriteString(labels.Before)
		question := w.message(c.turns[i])
		switch {
		case labels.After != "":
			w.text.WriteString(labels.After)
		case strings.HasSuffix(w.text.String(), ":"): // the question ends in a label such as "A:"
			w.text.WriteString(" ")
		default:
			w.text.WriteString("\n")
		}
		i++
		answer := w.message(c.turns[i])
		d.Messages = append(d.Messages, question, answer)
		d.Shots = append(d.Shots, Shot{start, question.Span, answer.Span})
	}
	d.Text = w.text.String()
	if isSystem(c.turns[0]) {
		d.System = d.Messages[0].End
	}
	return d, w
}

// takeOwnLabels reports whether the turns read as a text with as many shots, and if so takes those and their layout.
func (d *Demo) takeOwnLabels(c chat) bool {
	body := d.body()
	text := d.Slice(body)
	withSlot := text + paragraph + strings.TrimSpace(Unmarked(c.asking.Content))
	o, err := usualLabels.outline(withSlot)
	if o.slotLabel >= 0 && !c.madeUp {
		text = withSlot
	} else {
		o, err = usualLabels.outline(text)
	}
	if err != nil || len(o.shots) != len(d.Shots) || len(o.shots) == 0 {
		return false
	}
	d.Layout = o.demo(text, nil).Layout
	for i, s := range o.shots {
		d.Shots[i] = Shot{s.Start + body.Start, s.Question.shifted(body.Start), s.Answer.shifted(body.Start)}
	}
	return true
}

// ownLabels returns what the last shot's first turn has round its question, as a problem gets it.
func (d *Demo) ownLabels() (before, after string) {
	question := d.Shots[len(d.Shots)-1].Question
	for _, m := range d.Messages {
		if m.Holds(question) {
			after = numbered(d.Text[question.End:m.End], len(d.Shots), len(d.Shots)+1) + m.Trail
		}
	}
	return d.Layout.Before, after
}

// narrowQuestions leaves out of the shots' questions the text that stands round every problem too.
func (d *Demo) narrowQuestions(before, after string) {
	for i, s := range d.Shots {
		rest, _ := strings.CutPrefix(d.Slice(s.Question), before)
		closing, _, _ := strings.Cut(after, paragraph) // a problem may get a reminder that the shots lack
		if inner := strings.TrimSuffix(strings.TrimSuffix(rest, after), closing); inner != "" {
			d.Shots[i].Question = Span{0, len(inner)}.shifted(s.Question.End - len(rest))
		}
	}
}
