package endpoint

import (
	"context"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A tokenised request is the ids of its whole text, and the index at which its target starts.
type tokenised struct {
	ids   []int
	start int
}

func (t tokenised) target() []int { return t.ids[t.start:] }

// splitAfter finds the target in ids, given the ids of the text before it.
// The target's first token may swallow the space before it, so it starts where the two lists part.
func splitAfter(before, ids []int) tokenised {
	start := 0
	for start < min(len(before), len(ids)-1) && before[start] == ids[start] {
		start++
	}
	return tokenised{ids, start}
}

// tokenise uses the /tokenize that vLLM and SGLang share.
func (c *Client) tokenise(ctx context.Context, p Profile, r model.Request) (tokenised, error) {
	if isChat(r) {
		return c.tokeniseChat(ctx, p, r)
	}
	// A space that is a token of its own is no part of the target, as when a text is echoed.
	text := r.Prompt + r.Given + r.Target
	before, err := c.tokenIDs(ctx, fields{"model": p.Model, "prompt": strings.TrimSuffix(text, trimLeft(r.Target))})
	if err != nil {
		return tokenised{}, err
	}
	ids, err := c.tokenIDs(ctx, fields{"model": p.Model, "prompt": text})
	return splitAfter(before, ids), err
}

func trimLeft(text string) string { return strings.TrimLeft(text, " \t\r\n") }

func (c *Client) tokeniseChat(ctx context.Context, p Profile, r model.Request) (tokenised, error) {
	// What is given is tokenised without the space that the target's first token may hold.
	given := r.Given
	r.Given = strings.TrimRight(given, " ")
	before, err := tokenising{}.replyIDs(ctx, c, p, r)
	if err != nil {
		return tokenised{}, err
	}
	targetIDs, err := c.plainIDs(ctx, p, given[len(r.Given):]+r.Target)
	return tokenised{slices.Concat(before, targetIDs), len(before)}, err
}

func (tokenising) replyIDs(ctx context.Context, c *Client, p Profile, r model.Request) ([]int, error) {
	messageIDs, err := c.tokenIDs(ctx, p.templateFields(r))
	if err != nil {
		return nil, err
	}
	given := r.Given
	if strings.HasPrefix(given, thinkTag) {
		ending, err := c.lastText(ctx, p, messageIDs)
		if err != nil {
			return nil, err
		}
		given = following(ending, given)
	}
	givenIDs, err := c.plainIDs(ctx, p, given)
	return slices.Concat(messageIDs, givenIDs), err
}

// plainIDs are those of a text in the middle of a prompt.
func (c *Client) plainIDs(ctx context.Context, p Profile, text string) ([]int, error) {
	if text == "" {
		return nil, nil
	}
	return c.tokenIDs(ctx, fields{"model": p.Model, "prompt": text, "add_special_tokens": false})
}

const thinkTag = "<think>"

// following returns the start of a reply as it must follow a rendered prompt. Some templates open the thinking
// themselves, and it must not be opened twice.
func following(rendered, given string) string {
	thought, opens := strings.CutPrefix(given, thinkTag)
	switch {
	case !opens || !strings.HasSuffix(strings.TrimSpace(rendered), thinkTag):
		return given
	case strings.HasSuffix(rendered, thinkTag):
		return thought
	}
	return trimLeft(thought)
}

func (c *Client) tokenIDs(ctx context.Context, body fields) ([]int, error) {
	var reply struct{ Tokens []int }
	err := c.post(ctx, "/tokenize", body, &reply)
	return reply.Tokens, err
}

// templateFields ask a server to apply its chat template as it would for generation.
func (p Profile) templateFields(r model.Request) fields {
	body := fields{"model": p.Model, "messages": r.Messages}
	if _, settings := p.reasoning(r.Reasoning); settings != nil {
		body[templateSettingsField] = settings
	}
	if settings, given := r.Extra[templateSettingsField]; given {
		body[templateSettingsField] = settings
	}
	return body.withoutNils()
}
