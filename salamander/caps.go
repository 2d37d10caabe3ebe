package salamander

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// ErrCapped matches the error of a run that [Lab.MaxRequests], [Lab.MaxTime] or [Lab.MaxCost] ended with work left.
// Without any of those, a run on an endpoint other than the local model ends so at 20,000 requests.
var ErrCapped = model.ErrCapped

func (l Lab) checkCaps() error {
	p := l.Price
	switch {
	case l.MaxCost > 0 && p == Price{}:
		return option.Bad("--max-cost needs --price, such as --price 0.15,0.60 for a million prompt and completion tokens")
	case l.MaxCost > 0 && model.Request{Extra: l.ExtraBody}.LiftsCap():
		return option.Bad("--max-cost needs a cap on each reply, and --extra-body removes it")
	case p.CachedPrompt > p.Prompt && p.Prompt >= 0:
		return option.Bad("--price has cached prompt tokens dearer than others; the order is prompt, completion, cached")
	}
	return cmp.Or(
		option.NotNegative("--max-requests", l.MaxRequests),
		option.NotNegative("--max-time", l.MaxTime),
		option.NotNegative("--max-cost", l.MaxCost),
		option.NotNegative("--price", p.Prompt),
		option.NotNegative("--price", p.Completion),
		option.NotNegative("--price", p.CachedPrompt),
	)
}

// defaultCap is the number of requests at which a run on an endpoint stops, if it has no cap.
var defaultCap = 20_000

func (s *session) newLedger() *replies.Ledger {
	l := s.lab
	caps := replies.Spend{Requests: l.MaxRequests, Cost: l.MaxCost}
	ledger := &replies.Ledger{Price: l.Price, Caps: caps, Progress: s.Progress}
	isFree := s.conn.IsLocal() && cmp.Or(l.JudgeURL, l.URL) == l.URL
	if !ledger.HasCaps() && l.MaxTime == 0 && !l.Offline && !isFree {
		ledger.DefaultCap = defaultCap
	}
	return ledger
}
