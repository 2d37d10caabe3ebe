package endpoint

import (
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// HasBuilds reports whether servers of this kind can serve one path in ways whose replies differ.
func (s Server) HasBuilds() bool { return s.traits().hasBuilds }

// BuildsInReplies reports whether only the server's replies tell its [Server.Build].
func (s Server) BuildsInReplies() bool { return s.traits().buildInReplies }

// AskBuild returns the build of a server that gives it only in replies. It costs a token.
func (c *Client) AskBuild(ctx context.Context, s Server) (string, error) {
	reply, err := c.complete(ctx, Profile{Server: s}.request(model.Request{Prompt: "1", MaxTokens: 1}))
	if IsRefusal(err) || err == nil && reply.Fingerprint == "" {
		return s.Build, nil
	}
	return reply.Fingerprint, err
}

// CheckBuild fails if a reply came from another build, as after a restart with other settings.
func (s Server) CheckBuild(r model.Reply) error {
	if !s.BuildsInReplies() || s.Build == s.Kind || r.Fingerprint == "" || r.Fingerprint == s.Build {
		return nil
	}
	return fmt.Errorf("the server now answers as the build %s, not %s; run the command again to keep their replies "+
		"apart, or add --build %[2]s if the model's numbers are the same", r.Fingerprint, s.Build)
}
