package replies

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A spread is a likely number and its range.
type spread struct{ low, likely, high float64 }

func (a spread) plus(b spread) spread {
	return spread{a.low + b.low, a.likely + b.likely, a.high + b.high}
}

func (a spread) scaled(n float64) spread { return spread{n * a.low, n * a.likely, n * a.high} }

// times multiplies independent forecasts, which are seldom both at their ends.
func (a spread) times(b spread) spread {
	likely := a.likely * b.likely
	if likely == 0 {
		return spread{high: a.high * b.high}
	}
	far := func(x, y float64) float64 { return math.Exp(math.Hypot(math.Log(x/a.likely), math.Log(y/b.likely))) }
	return spread{likely / far(a.low, b.low), likely, likely * far(a.high, b.high)}
}

// within rounds a range outwards, to no more than a bound.
func (a spread) within(most float64) result.Range {
	const noise = 1e-9
	return result.Range{Low: min(most, math.Floor(a.low*(1+noise))), High: min(most, math.Ceil(a.high*(1-noise)))}
}

// A Forecast is what a count's missing requests take, with the requests that their replies lead to.
type Forecast struct {
	Requests, Prompt, Completion, Cost result.Range

	MostRequests int
	// Most has the tokens that cannot be passed, if the server keeps to each request's cap.
	// Capless says that it has been seen not to, or that there is none.
	Most    model.Usage
	Capless bool
}

// demand is what the mean missing request takes, with its follow-ups.
type demand struct {
	requests, prompt, completion spread
	reasoning                    float64
}

func (c *Count) demand(guess Length, a model.Abilities) demand {
	const (
		mostBytes, fewestBytes = 5, 2 // of a token
		template               = 40   // tokens
		drift                  = 0.15 // of the bytes of a token, and of a prompt
	)
	s, n := &c.Stored, float64(max(1, c.Missing))
	length := guess
	if s.generations > 0 {
		length = s.length(len(c.problems))
	}
	d := demand{
		requests:   spread{1, 1, 1},
		completion: spread{length.Range.Low, length.Completion, length.Range.High}.scaled(c.generations / n),
		reasoning:  length.Reasoning * c.generations / n,
	}
	d.completion.high = max(d.completion.high, d.completion.likely)

	bytes := c.bytes / n
	d.prompt = spread{bytes / mostBytes, bytes / model.BytesPerToken, bytes/fewestBytes + template}
	if s.bytes > 0 {
		d.prompt = spread{1 - drift, 1, 1 + drift}.scaled(bytes * float64(s.tokens.Prompt) / s.bytes)
	}
	if c.continuations > 0 { // a search may dwell on any part of a reply, which is then in the prompt
		d.prompt.high += d.completion.high
		d.completion.low /= 2
		if s.continuations == 0 {
			d.prompt.likely += d.completion.likely / 2
			d.completion = spread{d.completion.low / 2, d.completion.likely / 2, d.completion.high}
			d.reasoning /= 2
		}
	}

	rescores := c.mayRescore && a.Scores
	if c.mayGrow || rescores && s.requests > s.generations {
		d.requests = d.requests.plus(s.followUps(len(c.problems)).scaled(c.generations / n))
	}
	if rescores && a.Tempered && s.generations == 0 { // each right answer is scored
		d.requests.high++
	}
	d.prompt = d.prompt.times(d.requests)
	return d
}

// Tokens estimates what the missing requests take: at the rates of the stored replies, or else by the guess.
func (c *Count) Tokens(guess Length) model.Usage {
	d, n := c.demand(guess, model.Abilities{}), float64(c.Missing)
	whole := func(each float64) int { return int(math.Ceil(n * each * (1 - 1e-9))) }
	used := model.Usage{Prompt: whole(d.prompt.likely), Completion: whole(d.completion.likely)}
	used.Reasoning = whole(d.reasoning)
	cached, written := c.caching()
	used.CachedPrompt, used.CacheWrites = whole(d.prompt.likely*cached), whole(d.prompt.likely*written)
	return used
}

// caching is the shares of the prompt tokens that the server is likely to read from its cache, and to write to it.
// It is taken to have the starts that requests share, unless its replies so far show no cache.
func (c *Count) caching() (cached, written float64) {
	seen := c.Stored.tokens
	if seen.Prompt > 0 {
		cached = float64(seen.CachedPrompt) / float64(seen.Prompt)
		written = float64(seen.CacheWrites) / float64(seen.Prompt)
	}
	if c.shared > 0 && (seen.Prompt == 0 || cached > 0) {
		if start := c.bytes/float64(c.Missing) - c.ownBytes/c.shared; start >= model.LeastCached {
			cached = max(cached, c.shared*start/c.bytes)
		}
	}
	return cached, min(written, 1-cached)
}

// Forecast gives the ranges and the bounds that go with [Count.Tokens].
func (c *Count) Forecast(guess Length, a model.Abilities, price result.Price) Forecast {
	most := c.most.sent
	if a.Scores {
		most = most.plus(c.most.rescoring)
	}
	most.prompt += most.requests * float64(c.Stored.seen.addedPrompt)
	f := Forecast{
		MostRequests: int(most.requests),
		Most:         model.Usage{Prompt: int(most.prompt), CacheWrites: int(most.prompt), Completion: int(most.completion)},
		Capless:      c.most.lifted || c.Stored.seen.overran && most.requests > 0,
	}
	mostCost := Cost(price, f.Most)
	if f.Capless {
		most.completion, mostCost = math.Inf(1), math.Inf(1)
	}

	d := c.demand(guess, a)
	if !f.Capless && !c.mayGrow { // a reply is no longer than the user's cap
		d.completion.high = min(d.completion.high, c.most.sent.completion/max(1, c.most.sent.requests))
		d.completion.likely = min(d.completion.likely, d.completion.high)
		d.completion.low = min(d.completion.low, d.completion.high)
	}
	n := spread{float64(max(0, c.Missing-c.fewer)), float64(c.Missing), float64(c.Missing + c.more)}
	f.Requests = n.times(d.requests).within(most.requests)
	f.Prompt = n.times(d.prompt).within(most.prompt)
	f.Completion = n.times(d.completion).within(most.completion)
	cost := n.times(c.costOf(d, price))
	f.Cost = result.Range{Low: min(mostCost, cost.low), High: min(mostCost, cost.high)}
	return f
}

// costOf prices a demand. How much of a prompt the server will have cached is hard to tell from a few requests.
func (c *Count) costOf(d demand, p result.Price) spread {
	const (
		tokens     = 1_000_000
		mostCached = 0.95
	)
	perToken := func(cached, written float64) float64 {
		u := model.Usage{Prompt: tokens, CachedPrompt: int(cached * tokens), CacheWrites: int(written * tokens)}
		return Cost(p, u) / tokens
	}
	cached, written := c.caching()
	leastCached, mostWritten := 0.0, 1.0
	if seen := c.Stored.tokens; seen.Prompt > 0 {
		leastCached = float64(seen.CachedPrompt) / float64(seen.Prompt) / 2
		mostWritten = min(1, float64(seen.CacheWrites)) * (1 - leastCached)
	}
	prompt := spread{
		d.prompt.low * perToken(max(cached, mostCached), 0),
		d.prompt.likely * perToken(cached, written),
		d.prompt.high * perToken(leastCached, mostWritten),
	}
	return prompt.plus(d.completion.scaled(p.Completion / tokens))
}
