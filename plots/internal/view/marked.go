package view

import "image/color"

// A MarkedText is a text in which some spans are numbered and coloured.
type MarkedText struct {
	Spans []Span
	Key   *Key // nil if the colours stand for no values
	// Legend has a sample of each way in which spans are marked, whose text says what that means.
	Legend []Span
}

// A Span is a stretch of a [MarkedText].
type Span struct {
	Text   string
	Number int     // from 1; 0 for text that is not marked
	Share  float64 // sets the colour, as in [Shade]
	Open   bool    // nothing is known of it yet, so it has an outline and no colour
	Tip    string  // shown on hover
	Change string  // in a diff, Deleted or Inserted
	Part   int     // if not 0, it is the same in the bar of this part of a prompt
	Cases  string  // shown on a click
}

// The changes of a diff, as a terminal writes them.
const (
	Deleted  = "-"
	Inserted = "+"
)

// Add appends a span, with its text made [Printable].
func (m *MarkedText) Add(s Span) {
	s.Text = Printable(s.Text)
	m.Spans = append(m.Spans, s)
}

// IsMarked reports whether the span has a number and a colour.
func (s Span) IsMarked() bool { return s.Number > 0 }

// IsDeleted reports whether the span is struck out.
func (s Span) IsDeleted() bool { return s.Change == Deleted }

// Colour is a marked span's background.
func (s Span) Colour() color.NRGBA {
	c := Shade(s.Share, BehindText)
	if s.Share == 0 && !s.Open { // it must show on a dark page too
		c.A *= 2
	}
	return c
}
