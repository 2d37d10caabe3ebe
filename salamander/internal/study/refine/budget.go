package refine

import (
	"cmp"
	"context"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A budget counts a study's evaluations against the caps. It counts stored replies as if they were paid for,
// so that a repeat takes the same course, and one with a higher cap goes on from where that ended.
type budget struct {
	caps  replies.Spend // zero if there are none, or if they do not matter
	price result.Price
	guess replies.Spend // for one evaluation, before any reply

	evaluations int
	others      int // evaluations that the study made before its search
	used        usage
}

// usage is that of some replies, whether they were stored or not.
type usage struct {
	requests int
	tokens   model.Usage
}

func newBudget(m *run.Model, longest model.Request) *budget {
	b := &budget{caps: m.Ledger.Caps, price: m.Ledger.Price}
	usual := model.Usage{Prompt: model.GuessTokens(longest.Size()), Completion: int(math.Ceil(m.GuessLength().Completion))}
	b.guess = replies.Spend{Requests: m.Cache.PerEvaluation(), Cost: replies.Cost(b.price, usual)}
	return b
}

// meter counts one evaluation's replies. It starts anew each time, since an evaluation may be rehearsed.
func (u *usage) meter(backend model.Backend) model.Backend {
	*u = usage{}
	return model.Func(func(ctx context.Context, r model.Request) (model.Reply, error) {
		reply, err := backend.Send(ctx, r)
		if err == nil {
			u.add(usage{1, reply.Usage})
		}
		return reply, err
	})
}

func (u *usage) add(more usage) { *u = usage{u.requests + more.requests, u.tokens.Plus(more.tokens)} }

// total is the number of evaluations that the caps allow the search and its check, at their mean cost so far.
// It leaves a little for requests that are made again, and for the most that those in flight could cost.
func (b *budget) total() int {
	requests, cost, total := float64(b.guess.Requests), b.guess.Cost, float64(sample.All)
	if n := float64(b.evaluations); b.used.requests > 0 && n > 0 {
		requests = max(1, float64(b.used.requests)/n)
		cost = cmp.Or(replies.Cost(b.price, b.used.tokens)/n, cost) // a server may count no tokens
	}
	if b.caps.Requests > 0 {
		total = 0.98 * float64(b.caps.Requests) / requests
	}
	if b.caps.Cost > 0 && cost > 0 {
		total = min(total, 0.9*b.caps.Cost/cost)
	}
	return int(total) - b.others
}

func (b *budget) left() int { return max(0, b.total()-b.evaluations) }
