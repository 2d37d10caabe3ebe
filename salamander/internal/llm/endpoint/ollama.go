package endpoint

import (
	"context"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Ollama is the kind of Ollama's server.
const Ollama = "ollama"

// latestTag ends the name of a model that was pulled with no tag.
const latestTag = ":latest"

type ollama struct{ standard }

func (ollama) traits() traits {
	return traits{
		kind:          Ollama,
		startInFlight: 4,
		mostInFlight:  16,
		defaultTag:    latestTag,
		runsLocally:   true,
		templatesText: true,
	}
}

func (o ollama) recognises(ctx context.Context, c *Client, models []listedModel) bool {
	// Ollama gives each model's namespace as its owner, and each name a tag.
	if len(models) > 0 && !strings.Contains(models[0].ID, ":") && models[0].Owner != "library" {
		return false
	}
	version, err := o.version(ctx, c)
	return err == nil && version != ""
}

func (ollama) version(ctx context.Context, c *Client) (string, error) {
	var about struct{ Version string }
	err := c.getOptional(ctx, "/api/version", &about)
	return about.Version, err
}

func (o ollama) describe(ctx context.Context, c *Client, s *Server, _ listedModel) error {
	version, err := o.version(ctx, c)
	if err != nil {
		return err
	}
	s.Version = version

	var pulled struct {
		Models []struct{ Name, Digest string }
	}
	if err := c.getOptional(ctx, "/api/tags", &pulled); err != nil {
		return err
	}
	for _, m := range pulled.Models {
		if m.Name == s.Model && m.Digest != "" {
			s.Identity = "ollama:" + m.Digest
		}
	}
	return nil
}

// describeLoaded reads the context's size, which Ollama chooses as it loads the model.
func (ollama) describeLoaded(ctx context.Context, c *Client, s *Server) error {
	var loaded struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	err := c.getOptional(ctx, "/api/ps", &loaded)
	for _, m := range loaded.Models {
		if m.Name == s.Model {
			s.Context = m.Context
		}
	}
	return err
}

func (ollama) warn(p Profile, warn notice.Warn) {
	if p.API == Completions {
		warn("refused-setting", "Ollama adds the chat template to completions too, "+
			"and returns no log-probabilities there. Prefer --api chat.")
	}
}

// generate guards against Ollama's silent dropping of what does not fit its context.
func (o ollama) generate(
	ctx context.Context, c *Client, p Profile, r model.Request, post request,
) (completion, error) {
	if err := o.checkFit(ctx, c, p, r); err != nil {
		return completion{}, err
	}
	reply, err := c.complete(ctx, post)
	if err != nil {
		return completion{}, err
	}
	if p.Context > 0 && reply.Usage.Prompt+reply.Usage.Completion > p.Context {
		err := fmt.Errorf("a reply outgrew Ollama's context of %d tokens, which drops the start of the prompt; %s",
			p.Context, shortenPrompt)
		return reply, notice.Mark(err, model.ErrUnanswerable)
	}
	return reply, nil
}

// checkFit tries a long prompt on Ollama's own API, which can be told to refuse it instead of cutting it.
func (ollama) checkFit(ctx context.Context, c *Client, p Profile, r model.Request) error {
	size := int64(r.Size())
	if r.MostPromptTokens() <= p.Context || size <= c.longestFit.Load() {
		return nil
	}
	messages := r.Messages
	if messages == nil {
		messages = []prompt.Turn{{Role: "user", Content: r.Prompt}}
	}
	body := fields{
		"model":    p.Model,
		"messages": messages,
		"stream":   false,
		"truncate": false,
		"shift":    false,
		"options":  fields{"num_predict": 1},
	}
	if err := c.post(ctx, "/api/chat", body, &struct{}{}); err != nil {
		return err
	}
	c.longestFit.Store(size)
	return nil
}

func (ollama) scorers() []scorer { return nil }
