package model

import (
	"cmp"
)

// The default caps on a reply, in tokens.
const (
	PlainMaxTokens    = 512
	ThinkingMaxTokens = 8192
)

// LongestReply is the most tokens that a default cap is raised to.
const LongestReply = 32768

// DefaultMaxTokens is the cap on a reply where none is given. It leaves half of the context to the prompt.
func (a Abilities) DefaultMaxTokens() int {
	limit := PlainMaxTokens
	if a.Thinks {
		limit = ThinkingMaxTokens
	}
	if a.Context > 0 {
		limit = min(limit, a.Context/2)
	}
	return limit
}

// Ceiling is how far a default cap may be raised.
func (a Abilities) Ceiling() int { return min(LongestReply, cmp.Or(a.Context, LongestReply)) }
