package endpoint

import (
	"context"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// The values of [Quirks.Switch].
const (
	byDefaultEffort = "default"  // Groq's Qwen3 has no levels, but "none" and "default"
	byThinkingField = "thinking" // DeepSeek and Zhipu have a field for it
)

// reasoning returns the reasoning_effort and the chat template's settings that ask for a level of reasoning.
// The level is "off", "on", an effort, or "" for the model's default. Only the chat API has one.
func (p Profile) reasoning(level string) (effort string, template map[string]any) {
	if level == "" || p.Switch == byThinkingField {
		return "", nil
	}
	if !p.traits().thinksByTemplate {
		switch {
		case level == "off":
			return openai.ReasoningEffortNone, nil
		case level == "on" && p.Switch == byDefaultEffort:
			return "default", nil
		case level == "on":
			return openai.ReasoningEffortMedium, nil
		}
		return level, nil
	}
	// Templates differ in the name that they read.
	thinks := level != "off"
	template = map[string]any{"enable_thinking": thinks, "thinking": thinks}
	if level == "off" || level == "on" {
		return "", template
	}
	template["reasoning_effort"] = level
	return level, template
}

// thinking returns the field of that name, for a server that is switched by it.
func (p Profile) thinking(level string) fields {
	switch {
	case level == "" || p.Switch != byThinkingField:
		return nil
	case level == "off":
		return fields{"type": "disabled"}
	}
	return fields{"type": "enabled"}
}

// completeSwitched is [Client.completeWithoutRefused] for a request that may switch reasoning on or off.
// If OpenAI's way to do that is refused or has no effect, it tries those of other hosts, and keeps one that works.
func (c *Client) completeSwitched(ctx context.Context, p *Profile, r model.Request) (completion, error) {
	first, err := c.completeWithoutRefused(ctx, p, r)
	wanted := r.Reasoning == "on"
	switches := p.Kind == Other && isChat(r) && (wanted || r.Reasoning == "off")
	if !switches || err == nil && showsThinking(first.Reply) == wanted || err != nil && !IsRefusal(err) {
		return first, err
	}
	ways := []string{byThinkingField}
	if wanted && err != nil {
		ways = []string{byDefaultEffort, byThinkingField}
	}
	for _, way := range ways {
		tried := *p
		tried.Switch = way
		reply, err := c.completeWithoutRefused(ctx, &tried, r)
		if err != nil && !IsRefusal(err) {
			return reply, err
		}
		if err == nil && showsThinking(reply.Reply) == wanted {
			*p = tried
			return reply, nil
		}
	}
	return first, err
}
