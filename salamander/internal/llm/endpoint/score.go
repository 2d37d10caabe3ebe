package endpoint

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A scorer is one way to get the log-probabilities of a given text.
type scorer struct {
	name string    // as stored in [Profile.Scoring]
	text scoreFunc // scores after a prompt; nil if it cannot
	chat scoreFunc // scores after messages; nil if it cannot
}

// A scoreFunc returns a reply whose tokens are those of the request's target.
type scoreFunc func(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error)

// funcFor returns nil if the scorer cannot take such a request.
func (s scorer) funcFor(r model.Request) scoreFunc {
	if isChat(r) {
		return s.chat
	}
	return s.text
}

// ByPrefix is the way to score a text through a server's own route, which takes the prompt from its prefix cache.
const ByPrefix = "prefix"

var (
	errOnlyEcho  = errors.New("the server's own route cannot take this request")
	errNotScored = badReply("the server did not score every token of the text")
)

// score uses the way that the probe found to work. A restart may have taken that away, which leaves the later ways.
func (c *Client) score(ctx context.Context, p Profile, r model.Request) (model.Reply, error) {
	ways := p.dialect().scorers()
	found := slices.IndexFunc(ways, func(s scorer) bool { return s.name == p.Scoring && s.funcFor(r) != nil })
	if found < 0 {
		return model.Reply{}, errors.New("this endpoint cannot score a given text")
	}
	var reply model.Reply
	var err error
	for _, way := range ways[found:] {
		if score := way.funcFor(r); score != nil {
			reply, err = score(ctx, c, p, r)
		}
		if !IsRefusal(err) || errors.Is(err, model.ErrUnanswerable) {
			break
		}
	}
	if err != nil {
		return reply, err
	}
	reply.Raw, err = encodeScores(reply)
	return reply, err
}

// scoringRequest asks the completions API for log-probabilities, whatever the extra fields say of those.
// The prompt is a text or token ids.
func (p Profile) scoringRequest(r model.Request, prompt any, maxTokens int) request {
	scoring := p.request(model.Request{MaxTokens: maxTokens, Extra: r.Extra})
	scoring.text.Prompt = prompt
	scoring.text.LogProbs = 1
	delete(scoring.patch, "logprobs")
	delete(scoring.patch, templateSettingsField)
	return scoring
}

// hasOwnFields reports extra fields that only OpenAI's routes would be given, and that might choose another model.
func hasOwnFields(r model.Request) bool {
	for name := range r.Extra {
		if name != templateSettingsField {
			return true
		}
	}
	return false
}
