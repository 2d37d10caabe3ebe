package endpoint

import (
	"regexp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// From GPT-5.6 on, OpenAI bills extra for what it writes to its prompt cache, and reads back only a prefix that ends at
// a breakpoint. Its implicit breakpoint follows the problem, so every request would write, and none would read.
var billsCacheWrites = regexp.MustCompile(`(?i)\bgpt-(?:5\.(?:[6-9]|\d\d)|[6-9])\b`)

const cacheOptionsField = "prompt_cache_options"

// setBreakpoint has only the start that a request shares with others cached, where cache writes are billed.
func (p Profile) setBreakpoint(patch fields, r model.Request) {
	bills := p.Kind == Other && billsCacheWrites.MatchString(p.Model+" "+p.ReplyModel+" "+p.Provider)
	if !bills || !isChat(r) || slices.Contains(p.Refused, cacheOptionsField) {
		return
	}
	patch[cacheOptionsField] = fields{"mode": "explicit"}
	if r.Shared >= model.LeastCached {
		patch["messages"] = withBreakpoint(r.Messages, r.Shared)
	}
}

// A partedTurn is a message whose content is a list of parts.
type partedTurn struct {
	prompt.Turn
	Content []fields `json:"content"`
}

// withBreakpoint marks the end of the first n bytes of the messages. One in an assistant's turn moves to the turn
// before, since not every API takes it there.
func withBreakpoint(turns []prompt.Turn, n int) []any {
	messages := make([]any, len(turns))
	marked, end := -1, 0
	for i, turn := range turns {
		messages[i] = turn
		if n > 0 && turn.Role != prompt.Assistant && turn.Content != "" {
			marked, end = i, min(n, len(turn.Content))
		}
		n -= len(turn.Content)
	}
	if marked < 0 {
		return messages
	}
	text := turns[marked].Content
	parts := []fields{{"type": "text", "text": text[:end], "prompt_cache_breakpoint": fields{"mode": "explicit"}}}
	if end < len(text) {
		parts = append(parts, fields{"type": "text", "text": text[end:]})
	}
	messages[marked] = partedTurn{turns[marked], parts}
	return messages
}
