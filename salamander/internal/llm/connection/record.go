package connection

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
)

// A description is all that a server says of its model, with the settings that could choose another.
// Two models may have the same one.
type description struct {
	Weights  string `json:"weights"` // their path, or else the model's name
	Build    string `json:"build,omitempty"`
	Logits   bool   `json:"logits,omitempty"`
	Tag      string `json:"tag,omitempty"`
	Settings string `json:"settings"` // a hash
}

// name is what the replies are stored under, unless another model or an address tells them apart.
func (d description) name() string {
	name := d.Weights
	if d.Build != "" {
		name += " (" + d.Build + ")"
	}
	if d.Logits {
		name += " (logits)"
	}
	if d.Tag != "" {
		name += " #" + d.Tag
	}
	return name
}

// A record says which stored replies belong to the model at an address. Its JSON is part of the stored format.
// Replies that no record with a signature vouches for, such as a batch's, are orphans.
type record struct {
	description
	Address string `json:"address"`
	Name    string `json:"name"` // what the replies are stored under
	// Aliases are the names that the same model had in caches that were merged in.
	Aliases   []string            `json:"aliases,omitempty"`
	Signature signature.Signature `json:"signature"`
	Sampled   bool                `json:"sampled,omitempty"` // the texts of its signature do not repeat
	Provider  string              `json:"provider,omitempty"`
	// Inherited, if not 0, is the Unix time at which the model took over orphans.
	// Proven says that it has since repeated some of them.
	Inherited int64 `json:"inherited,omitempty"`
	Proven    bool  `json:"proven,omitempty"`
}

// recordNotes starts the key of every record.
const recordNotes = "served "

func (r record) key() string {
	return fmt.Sprintf("%s%s\n%s\n%s", recordNotes, r.name(), r.Settings, r.Address)
}

func (r record) isSigned() bool { return r.Signature != nil }
