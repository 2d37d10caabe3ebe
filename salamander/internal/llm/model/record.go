package model

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
)

// Decoding is how a model was asked and graded. Its JSON is part of the stored format,
// and names a folder of the archive.
type Decoding struct {
	System      string         `json:"system,omitempty"`
	ShotsAs     string         `json:"shots_as"`
	Temperature *float64       `json:"temperature"` // nil if the server refused it
	MaxTokens   int            `json:"max_tokens"`
	Grows       bool           `json:"-"` // MaxTokens is only the first cap
	Reasoning   string         `json:"reasoning,omitempty"`
	ExtraBody   map[string]any `json:"extra_body,omitempty"`
	Absent      string         `json:"absent,omitempty"` // empty for delete
	AnswerField string         `json:"answer_field,omitempty"`
	Tolerance   float64        `json:"tolerance,omitempty"`
}

// Public returns what may be saved or shown.
func (d Decoding) Public() Decoding {
	d.ExtraBody, _ = secret.Hide(d.ExtraBody)
	return d
}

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
