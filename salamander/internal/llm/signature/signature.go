// Package signature tells one model from another by how its greedy replies start. It does no I/O.
//
// Good models agree on a question that has an answer, so the prompts here have none. A model does not quite agree
// with itself either, since batching changes its sums, so replies are compared with a tolerance.
// docs/results.md has the distances that were measured on real servers.
package signature

import (
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// The caps on a reply: to a prompt of a signature, and to any other that is compared.
const (
	Tokens     = 24
	MostTokens = 64
)

// prompts are part of the stored format, since a stored signature is the replies to them.
var prompts = []struct{ text, chat string }{
	{"Twelve unrelated nouns: anchor,", "List twelve unrelated nouns on one line, and nothing else."},
	{"The strangest thing in the attic was", "Make up an odd sentence with rare words. Write only that."},
	{"A word problem about money. Priya", "Make up a word problem about money. Write only the problem."},
	{"Some random numbers: 83, 7,", "Write ten random numbers below 1000, and nothing else."},
}

// Requests returns those whose replies make a model's signature, for the chat API or else for completions.
func Requests(chat bool) []model.Request {
	requests := make([]model.Request, len(prompts))
	for i, p := range prompts {
		requests[i].MaxTokens = Tokens
		if chat {
			requests[i].Messages = []prompt.Turn{{Role: prompt.User, Content: p.chat}}
		} else {
			requests[i].Prompt = p.text
		}
	}
	return requests
}

// A Signature is how a model starts its replies to some requests. Its JSON is part of the stored format.
type Signature []Start

// A Start is the first tokens of a reply. It is zero if the server gave none.
type Start struct {
	Model    string  `json:"model,omitempty"`    // as the reply names it, where that tells anything
	Provider string  `json:"provider,omitempty"` // behind a gateway
	Text     string  `json:"text"`               // with any thinking
	Cut      bool    `json:"cut,omitempty"`      // the model would have gone on
	Tokens   []Token `json:"tokens,omitempty"`
}

// A Token has the log-probability that the model gave it.
type Token struct {
	Text    string  `json:"text"`
	Logprob float64 `json:"logprob"`
}

// StartOf takes a reply's tokens for as long as they have log-probabilities.
func StartOf(r model.Reply) Start {
	s := Start{Provider: r.Provider, Text: strings.TrimSpace(r.Thinking + r.Text), Cut: r.Truncated()}
	if slices.ContainsFunc(r.Tokens, func(t answer.Token) bool { return t.Score > 0.01 }) { // they are logits
		return s
	}
	for _, t := range r.Tokens[:min(len(r.Tokens), MostTokens)] {
		if math.IsNaN(t.Score) {
			break
		}
		s.Tokens = append(s.Tokens, Token{Text: strings.ToValidUTF8(t.Text, "?"), Logprob: t.Score})
	}
	return s
}

// IsBlank reports a signature that cannot tell models apart, since all its replies read the same.
// They are empty if a model spends its first tokens on hidden thinking.
func (s Signature) IsBlank() bool {
	return !slices.ContainsFunc(s, func(start Start) bool { return start.Text != s[0].Text })
}
