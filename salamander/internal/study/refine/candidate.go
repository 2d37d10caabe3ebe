package refine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A proposal is some edits of the original.
type proposal struct {
	name    string
	edits   []result.Edit   // as they are reported
	changes []prompt.Change // as they are made
	// backed is for edits that rest on a decision or a wrong sum. A few unlucky problems do not end them.
	backed bool
}

// A Candidate is the original demo after a proposal's edits.
type Candidate struct {
	Demo *prompt.Demo

	proposal
	tried *result.Tried
	place int // in the list of those tried
}

// Edits returns the candidate's edits in reading order.
func (c *Candidate) Edits() []result.Edit {
	return slices.SortedFunc(slices.Values(c.edits), func(a, b result.Edit) int { return a.Start - b.Start })
}

func (s *Search) edit(kind string, span prompt.Span, text, evidence string) proposal {
	e := result.Edit{
		Kind:     kind,
		Start:    span.Start,
		End:      span.End,
		Before:   s.Original.Slice(span),
		After:    text,
		Evidence: evidence,
	}
	return proposal{edits: []result.Edit{e}, changes: []prompt.Change{{Span: span, Text: text}}}
}

// join makes one proposal of several. Where edits overlap, the one that comes first stands.
func join(name string, parts ...proposal) proposal {
	whole := proposal{name: name}
	for _, part := range parts {
		clashes := func(e result.Edit) bool {
			overlaps := func(other result.Edit) bool { return e.Start < other.End && other.Start < e.End }
			return slices.ContainsFunc(part.edits, overlaps)
		}
		if !slices.ContainsFunc(whole.edits, clashes) {
			whole.edits = append(whole.edits, part.edits...)
			whole.changes = append(whole.changes, part.changes...)
		}
	}
	return whole
}

// enter makes the proposals' edits, and drops those that repeat a prompt or leave an answer empty.
func (s *Search) enter(proposals ...proposal) []*Candidate {
	var entered []*Candidate
	seen := map[string]bool{strings.TrimSpace(s.Original.Text): true}
	for _, p := range proposals {
		d := s.apply(p)
		text := strings.TrimSpace(d.Text)
		isBlank := func(shot prompt.Shot) bool { return strings.TrimSpace(d.Slice(shot.Answer)) == "" }
		if seen[text] || slices.ContainsFunc(d.Shots, isBlank) || d.Check() != nil {
			continue
		}
		seen[text] = true
		place := len(s.tried)
		entered = append(entered, &Candidate{Demo: d, proposal: p, tried: s.note(p.name, notNeeded), place: place})
	}
	return entered
}

func (s *Search) apply(p proposal) *prompt.Demo {
	d := s.Original.Apply(p.changes...)
	if strings.Contains(d.Kind, prompt.Marked) {
		return d
	}
	// New text brings new players.
	choice, _ := prompt.ParseChoice(d.Kind) // the original's has been checked
	if choice.Rules {
		return withPlayers(d, strings.TrimPrefix(choice.Main+","+prompt.Rules, ","))
	}
	return withPlayers(d, cmp.Or(choice.Main, prompt.Expressions))
}

// note lists a candidate that has not been run.
func (s *Search) note(name, fate string) *result.Tried {
	tried := &result.Tried{Name: name, Gain: result.Undefined(), Fate: fate}
	s.tried = append(s.tried, tried)
	return tried
}

func withPlayers(d *prompt.Demo, kind string) *prompt.Demo {
	copied := *d
	_ = copied.ChoosePlayers(nil, kind) // only marks and an instruction can be missing
	return &copied
}
