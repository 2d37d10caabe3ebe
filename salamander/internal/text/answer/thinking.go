package answer

import (
	"slices"
	"strings"
)

// thinkingTags are how models open and close their thinking.
var thinkingTags = [][2]string{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<seed:think>", "</seed:think>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|START_THINKING|>", "<|END_THINKING|>"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
	{"<|channel>thought", "<channel|>"},
	{"<longcat_think>", "</longcat_think>"},
	{"<|inner_prefix|>", "<|inner_suffix|>"},
	{"<unused94>thought", "<unused95>"},
	{"assistantanalysis", "assistantfinal"}, // gpt-oss, where a server drops its special tokens
}

// Visible returns where the text after a model's thinking starts, and false if the thinking never ends.
func Visible(text string) (int, bool) {
	from := 0
	for _, tags := range thinkingTags {
		if strings.Contains(text, tags[1]) { // far quicker than LastIndex
			from = max(from, strings.LastIndex(text, tags[1])+len(tags[1]))
		}
	}
	return from, !slices.ContainsFunc(thinkingTags, func(tags [2]string) bool {
		return strings.Contains(text[from:], tags[0])
	})
}

// Visible is [Visible] for a reply that ended in this way. Thinking that the template opened has no tag at its start.
func (e Ending) Visible(text string) (int, bool) {
	from, ok := Visible(text)
	return from, ok && (from > 0 || !e.InThought || !e.Truncated)
}

// A structured reply keeps its thinking in a field with one of these names.
var workingFields = []string{"reasoning", "thinking", "thought", "thoughts", "scratchpad", "analysis", "working"}

// beforeCutWorking returns where a field of thinking starts that was never finished, or else to.
func beforeCutWorking(fields []field, to int, truncated bool) int {
	for _, f := range fields {
		if f.open && (truncated || !f.unbounded) && slices.Contains(workingFields, f.path[len(f.path)-1]) {
			to = min(to, f.start)
		}
	}
	return to
}
