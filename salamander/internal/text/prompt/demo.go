// Package prompt parses demos, finds their players and renders coalitions of them.
package prompt

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A Span is a range of bytes in a demo's text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Holds reports whether another span lies within this one.
func (s Span) Holds(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

func (s Span) overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

func (s Span) empty() bool { return s.Start == s.End }

func (s Span) shifted(by int) Span { return Span{s.Start + by, s.End + by} }

// firstEndingAfter searches spans that are in order and do not overlap.
func firstEndingAfter(spans []Span, at int) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > at })
}

// A Shot is one worked example. Start is where its labels begin.
type Shot struct {
	Start            int
	Question, Answer Span
}

// A Layout is the text that a demo puts around each question.
type Layout struct {
	Before string `json:"before"` // "Question: "
	After  string `json:"after"`  // "\nAnswer: "
}

// DefaultLayout is used for shots that come without labels.
var DefaultLayout = Layout{Before: "Question: ", After: "\nAnswer: "}

// A Demo is a text with its shots and players, both in reading order.
type Demo struct {
	Text    string
	Layout  Layout
	Shots   []Shot
	Players []Span
	Kind    string // of the players
	Chosen  bool   // a user asked for the expressions alone
	System  int    // the length of the system prompt, which starts Text as a paragraph of its own

	Ending   Ending    // zero if a problem follows Text after a blank line, within Layout
	SlotName string    // without an Ending, what the prompt had in the place of the question, if that matters
	Doubled  bool      // it was written for Python's str.format, so {{name}} is text unless a row has that field
	Messages []Message // nil unless the demo is a chat prompt
	Settings Settings
	Labels   string   // as they were given to [ParseLabelled]
	Problems Problems // those that its file names

	standIns []standIn // for each player; nil if absent ones are deleted
	fills    []Change  // what is rendered in the place of each field
}

// Problems say where a prompt's problems are, as --data and --columns would.
type Problems struct{ Data, Columns string }

// Check reports spans that are out of order or outside the shots, as those of an edited file may be.
func (d *Demo) Check() error {
	if len(d.Shots) == 0 && d.Layout == (Layout{}) && !d.HoldsSlot() && d.Messages == nil {
		return errors.New("the prompt has no examples")
	}
	if !d.systemFits() {
		return errors.New("the system prompt does not fit the demo's text")
	}
	at := d.body().Start
	for i, s := range d.Shots {
		for _, next := range []int{s.Start, s.Question.Start, s.Question.End, s.Answer.Start, s.Answer.End} {
			if next < at || next > len(d.Text) {
				return fmt.Errorf("shot %d does not fit the demo's text", i+1)
			}
			at = next
		}
	}
	slot := d.Ending.Slot
	if d.HoldsSlot() && !slices.IsSorted([]int{at, d.Ending.Start, slot.Start, slot.End, len(d.Text)}) {
		return errors.New("the place of the question does not fit the demo's text")
	}
	at = 0
	for i, p := range d.Players {
		if p.Start < at || p.End <= p.Start || p.End > len(d.Text) {
			return fmt.Errorf("player %d overlaps another or lies outside the text", i+1)
		}
		if p.overlaps(slot) {
			return fmt.Errorf("player %d holds the place of the question, which cannot be left out", i+1)
		}
		at = p.End
	}
	return d.checkMessages()
}

// systemFits reports whether the system prompt, if there is one, is a paragraph of the text.
func (d *Demo) systemFits() bool {
	if d.System < 0 || d.System > len(d.Text) {
		return false
	}
	return d.System == 0 || strings.HasPrefix(d.Text[d.System:], paragraph)
}

// Slice returns the text of a span.
func (d *Demo) Slice(s Span) string { return d.Text[s.Start:s.End] }

// trim returns a span without the space at its ends.
func trim(text string, s Span) Span {
	s.End = s.Start + len(strings.TrimRightFunc(text[s.Start:s.End], unicode.IsSpace))
	s.Start = s.End - len(strings.TrimLeftFunc(text[s.Start:s.End], unicode.IsSpace))
	return s
}

// trailing returns what [strings.TrimRight] would take off.
func trailing(text, cutset string) string { return text[len(strings.TrimRight(text, cutset)):] }
