package prompt

import "strings"

// Noun is the word for one player of a kind: "expression", "step", "shot", "rule", or else "player".
func Noun(kind string) string {
	switch kind {
	case Steps, Shots, Rules:
		return strings.TrimSuffix(kind, "s")
	case Expressions, Marked, "":
		return "expression"
	}
	return "player"
}

// PlayerTexts returns the text of each player.
func (d *Demo) PlayerTexts() []string {
	texts := make([]string, len(d.Players))
	for i, span := range d.Players {
		texts[i] = d.Slice(span)
	}
	return texts
}

// Everyone says that every player is present.
func Everyone(int) bool { return true }

// A Named is a demo with the name that results give it.
type Named struct {
	*Demo
	Name string
}

// Unnamed returns the demos alone.
func Unnamed(named []Named) []*Demo {
	demos := make([]*Demo, len(named))
	for i, n := range named {
		demos[i] = n.Demo
	}
	return demos
}
