package model

import "github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"

// A Reply is a model's answer to a [Request], in any server's dialect.
type Reply struct {
	Text, Thinking  string
	Finish          string // why it ended
	Tokens          []answer.Token
	Model, Provider string
	Fingerprint     string // of the server's settings, if it gives one
	Usage           Usage
	// Calls are those of tools. If there are any, Text is their arguments.
	Calls []Call

	// Raw is the reply in the form that the cache keeps.
	Raw []byte
}

// A Call is a reply's call of a tool. Its Arguments are JSON, as the model wrote it.
type Call struct{ Name, Arguments string }

// Usage counts a reply's tokens. Prompt is 0 if the server does not count.
type Usage struct {
	Prompt       int
	CachedPrompt int // of Prompt, those that the server did not read again
	CacheWrites  int // of Prompt, those that it bills for adding to its cache
	Completion   int
	Reasoning    int // of Completion
}

// Plus returns the sum.
func (u Usage) Plus(more Usage) Usage {
	u.Prompt += more.Prompt
	u.CachedPrompt += more.CachedPrompt
	u.CacheWrites += more.CacheWrites
	u.Completion += more.Completion
	u.Reasoning += more.Reasoning
	return u
}

// Values of [Reply.Finish].
const (
	Stopped = "stop"
	TooLong = "length"
	Looping = "repetition" // it was cut off for repeating itself
)

// Truncated reports whether the reply was cut off.
func (r Reply) Truncated() bool { return r.Finish == TooLong || r.Finish == Looping }
