package endpoint

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Other is the kind of any OpenAI-compatible server that has no dialect of its own, such as a hosted API.
const Other = "openai-compatible"

type other struct{ standard }

func (o other) traits() traits {
	t := o.standard.traits()
	t.kind = Other
	t.takesUnlisted = true
	t.namedByHost = true
	return t
}

func (other) warn(p Profile, warn notice.Warn) {
	if p.WrapsText {
		warn("refused-setting", "The server puts completions in the chat template too, as a user's message. "+
			"Prefer --api chat.")
	}
}

func (other) generate(ctx context.Context, c *Client, p Profile, r model.Request, post request) (completion, error) {
	p.Routed = p.Routed || c.base.Hostname() == "openrouter.ai"
	// A provider that the probe chose is known to give log-probabilities, though it may ignore some other field.
	strict := p.Provider == "" && p.Logprobs && r.NeedsLogprobs != nil
	return c.complete(ctx, p.routed(post, strict))
}
