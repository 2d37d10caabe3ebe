package salamander

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
)

// Usage counts the replies behind a result.
type Usage struct {
	Requests  int `json:"requests"` // sent in this run, less those that the server turned down
	CacheHits int `json:"cache_hits"`
	// Tokens and cost are those of this run's requests. Prompt tokens include those that
	// the server had cached, and completion tokens include reasoning tokens.
	PromptTokens       int   `json:"prompt_tokens"`
	CachedPromptTokens int   `json:"cached_prompt_tokens"`
	CompletionTokens   int   `json:"completion_tokens"`
	ReasoningTokens    int   `json:"reasoning_tokens"`
	Cost               Float `json:"cost"` // undefined without a [Lab.Price]
	// Estimated counts the requests whose tokens are estimates, since their replies were lost or the server counts
	// none. If there are any, MaxCost is the most that the run may be billed.
	Estimated int     `json:"estimated,omitempty"`
	MaxCost   float64 `json:"max_cost,omitempty"`
	// The rest count stored replies too.
	Graded     int            `json:"graded"`
	Truncated  int            `json:"truncated"`
	Looping    int            `json:"looping"`
	Unanswered int            `json:"unanswered"`
	Providers  map[string]int `json:"providers,omitempty"`
}

func usageOf(spent replies.Usage, tally reward.Tally, price Price) Usage {
	u := Usage{
		Requests:           spent.Requests,
		CacheHits:          spent.CacheHits,
		PromptTokens:       spent.Tokens.Prompt,
		CachedPromptTokens: spent.Tokens.CachedPrompt,
		CompletionTokens:   spent.Tokens.Completion,
		ReasoningTokens:    spent.Tokens.Reasoning,
		Cost:               price.of(spent.Tokens),
		Graded:             tally.Graded,
		Truncated:          tally.Truncated,
		Looping:            tally.Looping,
		Unanswered:         tally.Unanswered,
		Providers:          spent.Providers,
		Estimated:          spent.Estimated,
	}
	if spent.Estimated > 0 && price != (Price{}) {
		u.MaxCost = float64(u.Cost) + spent.Unseen
	}
	return u
}

// usage is the run's, for its result.
func (s *session) usage() Usage {
	s.billed = true
	return usageOf(s.studies.Cache.Ledger.Usage(), s.studies.Tally, s.lab.Price)
}

// sayBill tells what a run with no result has spent.
func (s *session) sayBill() {
	ledger := s.studies.Cache.Ledger
	spent := ledger.Usage()
	if s.billed || spent.Requests == 0 {
		return
	}
	text := fmt.Sprintf("This run sent %s, with %d prompt and %d completion tokens",
		words.Count(spent.Requests, "request"), spent.Tokens.Prompt, spent.Tokens.Completion)
	if spent.Estimated > 0 {
		text += fmt.Sprintf(" (estimated for %d)", spent.Estimated)
	}
	s.studies.Progress.Send(notice.Progress{Step: text, Cost: ledger.Spent().Cost})
}

// NeedsRoom reports whether over a twentieth of the replies were cut off, which more problems do not make up for.
func (u Usage) NeedsRoom() bool { return 20*u.Truncated > u.Graded }
