package salamander

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/reward"
)

// Usage counts the replies behind a result.
type Usage struct {
	Requests  int `json:"requests"` // answered by the server in this run
	CacheHits int `json:"cache_hits"`
	// Tokens and cost are those of this run's requests. Prompt tokens include those that
	// the server had cached, and completion tokens include reasoning tokens.
	PromptTokens       int   `json:"prompt_tokens"`
	CachedPromptTokens int   `json:"cached_prompt_tokens"`
	CompletionTokens   int   `json:"completion_tokens"`
	ReasoningTokens    int   `json:"reasoning_tokens"`
	Cost               Float `json:"cost"` // undefined without a [Lab.Price]
	// The rest count stored replies too.
	Graded     int            `json:"graded"`
	Truncated  int            `json:"truncated"`
	Looping    int            `json:"looping"`
	Unanswered int            `json:"unanswered"`
	Providers  map[string]int `json:"providers,omitempty"`
}

func usageOf(spent replies.Usage, tally reward.Tally, price Price) Usage {
	return Usage{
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
	}
}
