package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Pair is a shot before it is laid out.
type Pair struct{ Question, Answer string }

// An Example is a shot with all of the text round it.
type Example struct {
	Pair
	Layout
	Gap string // what follows the answer
}

// A draft is a demo's text as it is being written.
type draft struct {
	players string
	text    strings.Builder
	marks   []Span
	err     error // the first
}

// write adds a text without its marks, and returns where that then is.
func (w *draft) write(part string) Span {
	part, found, err := takeMarks(part, w.players)
	w.err = cmp.Or(w.err, err)
	at := w.text.Len()
	for _, m := range found {
		w.marks = append(w.marks, m.shifted(at))
	}
	w.text.WriteString(part)
	if w.text.Len() > maxSize {
		w.err = errTooLarge
	}
	return Span{at, w.text.Len()}
}

func (w *draft) startParagraph() { w.text.WriteString(blankLineAfter(w.text.String())) }

// shot writes the shot of that number.
func (w *draft) shot(number int, pair Pair, layout Layout) Shot {
	if w.err != nil {
		return Shot{}
	}
	if strings.TrimSpace(pair.Question) == "" || strings.TrimSpace(pair.Answer) == "" {
		w.err = fmt.Errorf("shot %d needs both a question and an answer%s", number, rightForm)
		return Shot{}
	}
	s := Shot{Start: w.text.Len()}
	w.text.WriteString(layout.Before)
	s.Question = w.write(pair.Question)
	w.text.WriteString(layout.After)
	s.Answer = w.write(pair.Answer)
	if w.err != nil {
		w.err = fmt.Errorf("shot %d: %w", number, w.err)
	}
	return s
}

// Build lays out shots under the given labels, after an optional instruction, with blank lines between them.
func Build(instruction string, pairs []Pair, layout Layout, players string) (*Demo, error) {
	d := &Demo{Layout: layout}
	w := draft{players: players}
	w.write(instruction)
	for i, pair := range pairs {
		w.startParagraph()
		d.Shots = append(d.Shots, w.shot(i+1, pair, layout))
	}
	if w.err != nil {
		return nil, w.err
	}
	d.Text = w.text.String()
	return d, d.ChoosePlayers(w.marks, players)
}

// Assemble puts an instruction, examples and a problem's labels together, and adds nothing between them.
// field names the question in a row, and the reply is expected to start with gap.
func Assemble(instruction string, examples []Example, asking Layout, field, gap, players string) (*Demo, error) {
	d := &Demo{}
	w := draft{players: players}
	w.write(instruction)
	for i, e := range examples {
		d.Shots = append(d.Shots, w.shot(i+1, e.Pair, e.Layout))
		w.text.WriteString(e.Gap)
	}
	end, written := w.text.Len(), "{"+field+"}"
	before, slot, after := w.write(asking.Before), w.write(written), w.write(asking.After)
	if w.err != nil {
		return nil, w.err
	}
	d.Text = w.text.String()
	d.Layout = Layout{Before: d.Slice(before), After: d.Slice(after) + gap}

	shots := d.Text[:end]
	marksEnding := slices.ContainsFunc(w.marks, func(m Span) bool { return m.End > end })
	layoutWillDo := blankLineAfter(shots) == "" && d.ask(written) == d.Text[end:] && d.Layout != Layout{} && !marksEnding
	switch {
	case !layoutWillDo:
		d.Ending = Ending{end, slot}
	case len(examples) > 0 && trailing(shots, "\n") == paragraph && examples[len(examples)-1].Gap == paragraph:
		d.Text = strings.TrimSuffix(shots, paragraph) // as [Build] leaves it
	default:
		d.Text = shots
	}
	if layoutWillDo {
		d.keepSlotName(written)
	}
	return d, d.ChoosePlayers(w.marks, players)
}
