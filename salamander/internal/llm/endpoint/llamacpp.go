package endpoint

import (
	"cmp"
	"context"
	"net/url"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// LlamaCpp is the kind of llama.cpp's llama-server.
const LlamaCpp = "llama.cpp"

type llamaCpp struct{ standard }

func (llamaCpp) traits() traits {
	return traits{
		kind:             LlamaCpp,
		owner:            "llamacpp",
		startInFlight:    16,
		mostInFlight:     1024,
		penaltyField:     "repeat_penalty",
		thinksByTemplate: true,
		continuesChat:    true,
		takesAnyName:     true,
		runsLocally:      true,
	}
}

// checkLoaded is needed since some builds list the model while they load it.
func (llamaCpp) checkLoaded(ctx context.Context, c *Client) error {
	return c.getOptional(ctx, "/health", &struct{}{})
}

type llamaProps struct {
	Role     string `json:"role"`
	Build    string `json:"build_info"`
	Path     string `json:"model_path"`
	Slots    int    `json:"total_slots"`
	Defaults struct {
		Context int `json:"n_ctx"`
	} `json:"default_generation_settings"`
}

func (llamaCpp) describe(ctx context.Context, c *Client, s *Server, _ listedModel) error {
	var props llamaProps
	if err := c.getOptional(ctx, "/props", &props); err != nil {
		return err
	}
	s.Version = props.Build
	s.identifyByPath(props.Path)
	// A server of several models has these facts for each. Its replies stay under the model's name.
	if props.Role == "router" {
		if err := c.getOptional(ctx, "/props?model="+url.QueryEscape(s.Model), &props); err != nil {
			return err
		}
	}
	s.Context = cmp.Or(s.Context, props.Defaults.Context)

	// A router passes on one server's slots, but answers for its own health.
	var health struct{ Status string }
	if err := c.getOptional(ctx, "/health", &health); err == nil && health.Status == "ok" {
		s.Slots = props.Slots
	}
	return nil
}

// generate reads a reply as it comes, so that it can be cut short. That needs a server that stops when the client
// hangs up, and counts tokens as it goes. Behind a router, where there are no Slots, neither is known.
func (llamaCpp) generate(
	ctx context.Context, c *Client, p Profile, r model.Request, post request,
) (completion, error) {
	if r.Cut != nil && p.Slots > 0 {
		post.stream(cutStream(r.Cut))
		post.patch["timings_per_token"] = true
	}
	return c.complete(ctx, post)
}

func (llamaCpp) promptEnd(ctx context.Context, c *Client, p Profile, r model.Request) (string, error) {
	var rendered struct{ Prompt string }
	err := c.post(ctx, "/apply-template", p.templateFields(r), &rendered)
	return rendered.Prompt, err
}

func (llamaCpp) replyIDs(ctx context.Context, c *Client, p Profile, r model.Request) ([]int, error) {
	rendered, err := llamaCpp{}.promptEnd(ctx, c, p, r) // which is all of it here
	if err != nil {
		return nil, err
	}
	text := rendered + following(rendered, r.Given)
	return c.tokenIDs(ctx, fields{"model": p.Model, "content": text, "add_special": true})
}

func (llamaCpp) scorers() []scorer {
	return []scorer{{name: ByGrammar, text: scoreByGrammar, chat: scoreByGrammar}}
}
