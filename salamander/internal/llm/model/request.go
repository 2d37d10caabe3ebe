package model

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Request has Messages for the chat API, or else a Prompt. Its JSON is what the cache key hashes,
// so a field may be added only if it is omitted when zero.
type Request struct {
	Prompt   string        `json:"prompt,omitempty"`
	Messages []prompt.Turn `json:"messages,omitempty"`

	MaxTokens   int            `json:"max_tokens,omitempty"`
	Temperature float64        `json:"temperature,omitempty"`
	Seed        int64          `json:"seed,omitempty"` // used above temperature 0
	Stop        string         `json:"stop,omitempty"`
	Reasoning   string         `json:"reasoning,omitempty"`
	Extra       map[string]any `json:"extra,omitempty"`
	// Own are the fields that the prompt's own file sets. Extra overrides them, and they matter only to generation.
	Own map[string]any `json:"own,omitempty"`

	// With a Target, nothing is generated: its tokens are scored as the reply, or as what follows Given in it.
	Given  string `json:"given,omitempty"`
	Target string `json:"target,omitempty"`
	// Continues makes Given, which may be empty, the start of the reply. The model writes the rest, thinking and all,
	// as one text.
	Continues bool `json:"continues,omitempty"`

	// The rest does not change what the model says, so it is no part of the key.
	NoLogprobs bool `json:"-"`
	// ToJudge says that the request is for the model that grades replies, and not for the one under study.
	ToJudge bool `json:"-"`
	// Unseen is the most tokens that the prompt has besides its text, in a request that stands in for a later one.
	Unseen int `json:"-"`
	// Ceiling is how far MaxTokens may be raised for a reply that it cuts off. It is 0 if the cap is the user's.
	Ceiling int `json:"-"`
	// StoredOnly says that no reply can be had but those that are stored.
	StoredOnly bool `json:"-"`
	// Shared is how many bytes at the start of the messages many other requests have too, or 0.
	Shared int `json:"-"`
	// Grading is how the reply will be read.
	Grading answer.Rules `json:"-"`
	// NeedsLogprobs, if not nil, reports whether a reply that lacks them is of no use.
	NeedsLogprobs func(Reply) bool `json:"-"`
	// AnswerTokens, if not nil, returns the tokens that spell a reply's answer. A long reply keeps few others.
	AnswerTokens func(Reply) []answer.Token `json:"-"`
	// Cut, if not nil, may be shown a reply as it grows. It ends the reply by returning a Finish.
	Cut func(text string) (finish string) `json:"-"`
}

// IsScoring reports whether the request scores a given text, and generates nothing.
func (r Request) IsScoring() bool { return r.Target != "" }

// Scoring returns the request that scores target, as what follows given in a reply to r.
// It drops the settings that only matter to generation, so that changing them costs no new scores.
func (r Request) Scoring(given, target string) Request {
	return Request{
		Prompt:    r.Prompt,
		Messages:  r.Messages,
		Reasoning: r.Reasoning,
		Extra:     r.Extra,
		Given:     given,
		Target:    target,
	}
}

// Longer returns the request to send after a reply that r's cap cut off, or false if the cap cannot be raised.
// The cap grows fourfold, so the replies that are cut off cost about a third of the last one's cap at most.
func (r Request) Longer() (Request, bool) {
	if r.IsScoring() || r.MaxTokens >= r.Ceiling {
		return r, false
	}
	r.MaxTokens = min(4*r.MaxTokens, r.Ceiling)
	return r, true
}

// Key names the reply that a model gives to the request.
//
// It is a SHA-256, but for four bytes that come from the prompt's end alone. A problem's keys are then neighbours
// in the cache's index, so a run writes to few of its pages, however large it is.
func (r Request) Key(identity string) ([32]byte, error) {
	data, err := json.Marshal([]any{identity, r})
	key := sha256.Sum256(data)
	binary.BigEndian.PutUint32(key[:], r.EndChecksum())
	return key, err
}

// EndChecksum tells problems apart by the ends of their prompts. It is part of every stored key, so it must not change.
func (r Request) EndChecksum() uint32 {
	last := r.Prompt
	if len(r.Messages) > 0 {
		last = r.Messages[len(r.Messages)-1].Content
	}
	end := last[max(0, len(last)-80):]
	return crc32.ChecksumIEEE([]byte(end))
}

// Size is the prompt's length in bytes.
func (r Request) Size() int {
	n := len(r.Prompt) + len(r.Given) + len(r.Target)
	for _, m := range r.Messages {
		n += len(m.Content)
	}
	return n
}

// BytesPerToken is the usual rate of arithmetic prose, for where no server has counted.
const BytesPerToken = 3.0

// GuessTokens estimates the tokens in so many bytes.
func GuessTokens(bytes int) int { return int(math.Ceil(float64(bytes) / BytesPerToken)) }

// A chat template is taken to add no more tokens than this.
const templateTokens = 200

// MostPromptTokens is an upper bound: a text has no more tokens than bytes.
func (r Request) MostPromptTokens() int { return r.Size() + templateTokens + r.Unseen }

// LongestReply is the most tokens of a reply, with all the room that it may be given.
func (r Request) LongestReply() int { return max(r.MostCompletionTokens(), r.Ceiling) }

// MostCompletionTokens is an upper bound, which a cap among the extra fields may raise, unless they lift the cap.
func (r Request) MostCompletionTokens() int {
	most, _ := r.extraCap()
	return max(r.MaxTokens, len(r.Target), most)
}

// LiftsCap reports whether the extra fields let a reply be of any length.
func (r Request) LiftsCap() bool {
	_, lifted := r.extraCap()
	return lifted
}

// SetsCap reports whether the extra fields decide how long a reply may be.
func (r Request) SetsCap() bool {
	most, lifted := r.extraCap()
	return most > 0 || lifted
}

// extraCap returns the largest cap among the extra fields. A cap of 0 or less, or a null, means none.
func (r Request) extraCap() (most int, lifted bool) {
	removed := false
	for _, name := range []string{"max_tokens", "max_completion_tokens", "n_predict"} {
		value, given := r.Extra[name]
		if !given {
			continue
		}
		if value == nil {
			removed = true
			continue
		}
		limit, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
		most = max(most, int(limit))
		lifted = lifted || limit <= 0
	}
	return most, lifted || removed && most == 0
}
