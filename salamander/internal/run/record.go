package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Record returns the header and the account of a study of a kind, which ended with err.
// covered says what its result rests on.
func (m *Model) Record(kind string, data result.Sample, covered string, err error) (result.Header, result.Run) {
	if err != nil {
		m.Warn("stopped-early",
			"The run stopped early, so this covers %s. Its replies are stored for the next run.", covered)
	}
	m.WarnOfReplies(m.Tally, m.Warn)
	leftOut := m.reportLeftOut(data.Used)
	m.billed = true
	return m.Header(kind), result.Run{
		Status:   Status(err, m.Partial),
		Version:  Version,
		Started:  m.started.UTC().Truncate(time.Second),
		Seconds:  time.Since(m.started).Round(time.Millisecond).Seconds(),
		Endpoint: m.Endpoint(),
		Decoding: Public(m.Decoding()),
		Data:     data,
		Seed:     m.settings.Seed,
		Usage:    Usage(m.Ledger.Usage(), m.Tally, m.Ledger.Price),
		Price:    m.Ledger.Price,
		LeftOut:  leftOut,
	}
}

// RecordHeldOut is [Model.Record] for a result that rests on some of a split's held-out problems.
func (m *Model) RecordHeldOut(
	kind string, split sample.Split, checked []sample.Problem, err error,
) (_ result.Header, _ result.Run, heldOut result.Sample) {
	header, account := m.Record(kind, split.Working.Record, words.Count(len(checked), "held-out problem"), err)
	return header, account, split.HeldOut.Of(checked)
}

// Status is that of a run that ended with err.
func Status(err error, partial bool) string {
	switch {
	case errors.Is(err, model.ErrCapped):
		return result.Capped
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return result.Interrupted
	case err != nil:
		return result.Failed
	case partial:
		return result.Partial
	}
	return result.Complete
}

// Usage is the account of some replies.
func Usage(spent replies.Usage, tally reward.Tally, price result.Price) result.Usage {
	u := result.Usage{
		Requests:           spent.Requests,
		CacheHits:          spent.CacheHits,
		PromptTokens:       spent.Tokens.Prompt,
		CachedPromptTokens: spent.Tokens.CachedPrompt,
		CompletionTokens:   spent.Tokens.Completion,
		ReasoningTokens:    spent.Tokens.Reasoning,
		Cost:               costOf(price, spent.Tokens),
		Graded:             tally.Graded,
		Truncated:          tally.Truncated,
		Looping:            tally.Looping,
		Unanswered:         tally.Unanswered,
		Providers:          spent.Providers,
		Estimated:          spent.Estimated,
	}
	if spent.Estimated > 0 && price != (result.Price{}) {
		u.MaxCost = float64(u.Cost) + spent.Unseen
	}
	return u
}

// sayBill tells what a run with no result has spent.
func (r *Run) sayBill() {
	spent := r.Ledger.Usage()
	if r.billed || spent.Requests == 0 {
		return
	}
	text := fmt.Sprintf("This run sent %s, with %d prompt and %d completion tokens",
		words.Count(spent.Requests, "request"), spent.Tokens.Prompt, spent.Tokens.Completion)
	if spent.Estimated > 0 {
		text += fmt.Sprintf(" (estimated for %d)", spent.Estimated)
	}
	r.Progress.Send(notice.Progress{Step: text, Cost: r.Ledger.Spent().Cost})
}

// costOf is undefined without a price.
func costOf(p result.Price, tokens model.Usage) result.Float {
	if p == (result.Price{}) {
		return result.NaN()
	}
	return result.Float(replies.Cost(p, tokens))
}
