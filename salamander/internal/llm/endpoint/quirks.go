package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Quirks are what a probe finds of a hosted API or a gateway that its replies do not announce.
// Their JSON is stored in the cache, as part of a [Profile].
type Quirks struct {
	// Switch is how reasoning is turned on or off, if not by OpenAI's levels of effort.
	Switch string `json:"switch,omitempty"`
	// WrapsText means that a prompt for the completions API reaches the model as a user's message.
	WrapsText bool `json:"wraps_text,omitempty"`
}

// findQuirks examines a server that has no dialect of its own, given its reply to the probe's request r.
func (c *Client) findQuirks(ctx context.Context, p *Profile, r model.Request, reply model.Reply) (err error) {
	if p.API == Completions {
		if p.WrapsText, err = c.wrapsText(ctx, *p, r, reply); err != nil {
			return err
		}
	}
	if slices.Contains(p.Refused, "temperature") {
		return nil
	}
	ignored, err := c.ignoresTemperature(ctx, *p, r)
	if !ignored {
		return err
	}
	if r.Temperature != 0 {
		return fmt.Errorf("%w: %s ignores the temperature for %s with these settings; give none",
			errors.ErrUnsupported, c.URL(), p.Model)
	}
	p.Refused = append(p.Refused, "temperature")
	return nil
}

// wrapsText reports a completions API that is only a front for a chat model.
func (c *Client) wrapsText(ctx context.Context, p Profile, r model.Request, reply model.Reply) (bool, error) {
	// A text has no more tokens than bytes, bar one to begin it and one for a leading space. The rest are a template's.
	if reply.Usage.Prompt > len(r.Prompt)+2 {
		return true, nil
	}
	if reply.Provider == "" || strings.HasPrefix(reply.Text, " ") {
		return false, nil
	}
	// Not every provider counts its template, and not every tokenizer keeps a leading space.
	// But only a model that continues the text starts with the comma that was taken off it.
	r.Prompt = strings.TrimSuffix(r.Prompt, ",")
	next, err := c.complete(ctx, p.routed(p.request(r), false))
	return !strings.HasPrefix(next.Text, ","), err
}

// ignoresTemperature reports a server that takes a temperature, and is documented to do nothing with it.
// Replies cannot show that, since those of a hosted API vary at temperature 0 too.
func (c *Client) ignoresTemperature(ctx context.Context, p Profile, r model.Request) (bool, error) {
	if p.Thinks && c.isDeepSeek(ctx, p) {
		return true, nil
	}
	if !p.Routed {
		return false, nil
	}
	// OpenRouter drops a field that its provider lacks, unless told to require it. So no other is sent.
	bare := model.Request{Prompt: r.Prompt, Messages: r.Messages, MaxTokens: r.MaxTokens, NoLogprobs: true}
	request := p.request(bare)
	request.patch[routingField] = r.Extra[routingField]
	delete(request.patch, cacheOptionsField)
	_, err := c.complete(ctx, p.routed(request, true))
	if f, ok := errors.AsType[*Failure](err); ok && IsRefusal(f) {
		return f.Status == http.StatusNotFound, nil
	}
	return false, err
}

// isDeepSeek reports DeepSeek's own API, also behind a gateway, and not another host of its models.
func (c *Client) isDeepSeek(ctx context.Context, p Profile) bool {
	const name = "deepseek"
	if p.Provider != "" {
		provider, _, _ := strings.Cut(p.Provider, "/")
		return strings.EqualFold(provider, name)
	}
	if c.base.Hostname() == "api.deepseek.com" {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	models, _ := c.listModels(ctx) // not every server has a list
	return slices.ContainsFunc(models, func(m listedModel) bool {
		return m.ID == p.Model && m.Owner == name && !strings.Contains(m.ID, "/")
	})
}
