package replies

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Usage counts the replies of a run.
type Usage struct {
	Requests  int // that were sent, and not turned down
	CacheHits int
	Tokens    model.Usage    // of the requests
	Providers map[string]int // of all replies that name one

	// Estimated counts the requests whose tokens the server did not report, since it counts none or the reply
	// was lost. Unseen is what they may have cost beyond their part of Tokens.
	Estimated int
	Unseen    float64
}

// A Ledger counts what a run spends, and keeps that within its caps. Its zero value has no price and no caps.
// It is safe for concurrent use.
type Ledger struct {
	Price result.Price
	Caps  Spend // a field of 0 is no cap
	// DefaultCap, if not 0, ends a run at so many requests. Unlike Caps, it has no say in a study's size or order.
	DefaultCap int
	Progress   notice.Listener
	// Sample, if not nil, is shown each stored reply that is used.
	Sample *Sample

	mu       sync.Mutex
	usage    Usage
	reserved Spend // by requests under way
	released sync.Cond
	seen     experience
	traffic  traffic

	foreseen, saidWaiting atomic.Bool
}

// Usage returns the counts so far.
func (l *Ledger) Usage() Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	usage := l.usage
	usage.Providers = maps.Clone(usage.Providers)
	return usage
}

// Spent returns what has been paid for so far.
func (l *Ledger) Spent() Spend {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.spent()
}

func (l *Ledger) spent() Spend { return Spend{l.usage.Requests, Cost(l.Price, l.usage.Tokens)} }

func (l *Ledger) countHit(r model.Request, reply model.Reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.usage.CacheHits++
	l.seen.add(r, reply)
	l.countProvider(reply)
	if l.Sample != nil {
		l.Sample.add(r, reply)
	}
}

func (l *Ledger) countPaid(r model.Request, reply model.Reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.add(r, reply)
	l.countProvider(reply)
	if reply.Usage.Prompt == 0 {
		l.countEstimated(r, tokensOf(r, reply))
		return
	}
	l.usage.Requests++
	l.usage.Tokens = l.usage.Tokens.Plus(reply.Usage)
}

// countLost takes a reply that never came to be as long as the others.
func (l *Ledger) countLost(r model.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	completion := min(l.seen.meanCompletion(), r.MostCompletionTokens())
	l.countEstimated(r, model.Usage{Prompt: model.GuessTokens(r.Size()), Completion: completion})
}

func (l *Ledger) countEstimated(r model.Request, guess model.Usage) {
	l.usage.Requests++
	l.usage.Estimated++
	l.usage.Tokens = l.usage.Tokens.Plus(guess)
	l.usage.Unseen += max(0, l.worst(r).Cost-Cost(l.Price, guess))
}

// tokensOf returns a reply's usage, or a guess from its text if the server does not count.
func tokensOf(r model.Request, reply model.Reply) model.Usage {
	used := reply.Usage
	if used.Prompt == 0 {
		used.Prompt = model.GuessTokens(r.Size())
		used.Completion = max(used.Completion, model.GuessTokens(len(reply.Text)+len(reply.Thinking)))
	}
	return used
}

func (l *Ledger) countProvider(reply model.Reply) {
	if reply.Provider == "" {
		return
	}
	if l.usage.Providers == nil {
		l.usage.Providers = map[string]int{}
	}
	l.usage.Providers[reply.Provider]++
}
