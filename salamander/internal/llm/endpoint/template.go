package endpoint

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func (tokenising) promptEnd(ctx context.Context, c *Client, p Profile, r model.Request) (string, error) {
	ids, err := c.tokenIDs(ctx, p.templateFields(r))
	if err != nil {
		return "", err
	}
	return c.lastText(ctx, p, ids)
}

// lastText spells the last few of some tokens.
func (c *Client) lastText(ctx context.Context, p Profile, ids []int) (string, error) {
	var reply struct{ Prompt, Text string } // vLLM gives the one, and SGLang the other
	err := c.post(ctx, "/detokenize", fields{"model": p.Model, "tokens": ids[max(0, len(ids)-8):]}, &reply)
	return reply.Prompt + reply.Text, err
}
