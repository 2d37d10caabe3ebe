package replies

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// writeSurcharge is what OpenAI and Anthropic add to the price of a prompt token that goes into their cache.
const writeSurcharge = 0.25

// Cost returns that of some tokens. It is 0 without a price.
func Cost(p result.Price, u model.Usage) float64 {
	read := p.Prompt * (float64(u.Prompt-u.CachedPrompt) + writeSurcharge*float64(u.CacheWrites))
	cached := cmp.Or(p.CachedPrompt, p.Prompt) * float64(u.CachedPrompt)
	written := p.Completion * float64(u.Completion)
	return (read + cached + written) / 1e6
}

// A Spend is a number of requests and their cost.
type Spend struct {
	Requests int
	Cost     float64
}

// Plus returns the sum.
func (a Spend) Plus(b Spend) Spend { return Spend{a.Requests + b.Requests, a.Cost + b.Cost} }

// Minus returns the difference.
func (a Spend) Minus(b Spend) Spend { return Spend{a.Requests - b.Requests, a.Cost - b.Cost} }
