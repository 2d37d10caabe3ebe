// Package batch writes a plan's missing requests as files for OpenAI's Batch API or `vllm run-batch`,
// and stores the replies that come back.
package batch

import (
	"encoding/base64"
	"encoding/json"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// A note is what reading a batch's replies needs to know of their requests. Its JSON is part of the stored format.
type note struct {
	Identity string           `json:"identity"`
	Probe    connection.Probe `json:"probe"`
	// ProbeKey is where to store the probe if it was assumed, so that an offline run finds it.
	ProbeKey string `json:"probe_key,omitempty"`

	refused bool // some of the replies that were read are refusals
}

// noteKey is where the cache keeps the note of a tag.
func noteKey(tag string) string { return "batch " + tag }

// A line of a batch file is a request, which has a Method, or else a reply.
type line struct {
	ID       string          `json:"custom_id"`
	Method   string          `json:"method"`
	Error    json.RawMessage `json:"error"`
	Response struct {
		Status int             `json:"status_code"`
		Body   json.RawMessage `json:"body"`
	} `json:"response"`
}

// customID joins a reply's key and its note's tag. OpenAI allows 64 characters.
func customID(key store.Key, tag string) string {
	return base64.RawURLEncoding.EncodeToString(key[:]) + "-" + tag
}

func parseCustomID(id string) (key store.Key, tag string, ok bool) {
	length := base64.RawURLEncoding.EncodedLen(len(key))
	if len(id) <= length || id[length] != '-' {
		return key, "", false
	}
	n, err := base64.RawURLEncoding.Decode(key[:], []byte(id[:length]))
	return key, id[length+1:], err == nil && n == len(key)
}
