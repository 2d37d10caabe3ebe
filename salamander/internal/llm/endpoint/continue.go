package endpoint

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

const canContinue = "llama-server, vLLM and SGLang can, and with --api completions so can any server " +
	"that completes plain text"

var errCannotContinueChat = fmt.Errorf("%w: this server cannot continue a partial chat reply; %s",
	errors.ErrUnsupported, canContinue)

// CheckContinues fails if servers of this kind cannot go on from the start of a reply. An empty api stands for chat.
func (s Server) CheckContinues(api string) error {
	switch t := s.traits(); {
	case t.templatesText:
		return fmt.Errorf("%w: %s cannot continue a partial reply, since it puts every prompt in the chat template; "+
			"serve the model with llama-server, vLLM or SGLang", errors.ErrUnsupported, t.kind)
	case api != Completions && !t.continuesChat:
		return errCannotContinueChat
	}
	return nil
}

// CheckContinuesText fails if the probe found that the completions API does not go on from a text.
func (p Profile) CheckContinuesText() error {
	if !p.WrapsText {
		return nil
	}
	return fmt.Errorf("%w: this server cannot continue a partial reply, since it gives %s each text as a user's message; "+
		"give the URL of a llama-server, vLLM or SGLang itself", errors.ErrUnsupported, p.Model)
}

// CheckTemplateRoutes fails if a router or a proxy hides the routes that continuing a chat reply needs.
// It generates nothing.
func (c *Client) CheckTemplateRoutes(ctx context.Context, s Server) error {
	r := model.Request{Messages: []prompt.Turn{{Role: prompt.User, Content: "What is 2 + 3?"}}, Given: thinkTag}
	ids, err := s.dialect().replyIDs(ctx, c, Profile{Server: s}, r)
	if err == nil && len(ids) == 0 {
		err = errNoIDs
	}
	if IsRefusal(err) || errors.Is(err, errNoIDs) {
		// The cause is not wrapped: as a refusal, it would be taken for that of a probe.
		return fmt.Errorf("%w: continuing a partial reply needs the server's routes for its chat template and tokens (%s); "+
			"give the URL of the server itself, not a router's, or use --api completions", errors.ErrUnsupported, err.Error())
	}
	return err
}

var errNoIDs = errors.New("the server's /tokenize gave no tokens")

// continuing returns the request that has the completions API go on from what is given of a reply.
//
// The chat API's own ways to do this differ with the server and its version, and most cannot go on inside thinking.
// So the server applies its template to the messages alone, and the start of the reply is added to those tokens.
func (c *Client) continuing(ctx context.Context, p Profile, r model.Request) (request, error) {
	text := r
	text.Messages = nil
	text.Prompt += r.Given
	request := p.request(text)
	if p.Thinks && p.traits().continuesChat { // some models mark their thinking with special tokens
		request.patch["skip_special_tokens"] = false
	}
	if isChat(r) {
		ids, err := p.dialect().replyIDs(ctx, c, p, r)
		if err != nil {
			return request, err
		}
		request.text.Prompt = ids
		delete(request.patch, templateSettingsField)
		if room := p.Context - len(ids) - 1; room > 0 && room < r.MaxTokens { // a longer cap would be refused
			request.text.MaxTokens = room
		}
	}
	return request, nil
}
