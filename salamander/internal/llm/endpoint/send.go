package endpoint

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// Send generates a reply, or scores the request's Target if it has one. [Decode] accepts the reply's Raw.
func (c *Client) Send(ctx context.Context, p Profile, r model.Request) (model.Reply, error) {
	reply, err := c.answer(ctx, p, r)
	if err != nil {
		return reply, err
	}
	return compact(r, reply), p.Check(reply)
}

func (c *Client) answer(ctx context.Context, p Profile, r model.Request) (model.Reply, error) {
	if r.IsScoring() {
		return c.score(ctx, p, r)
	}
	post, err := c.requestFor(ctx, p, r)
	if err != nil {
		return model.Reply{}, err
	}
	generated, err := p.dialect().generate(ctx, c, p, r, post)
	return generated.Reply, err
}

func (c *Client) requestFor(ctx context.Context, p Profile, r model.Request) (request, error) {
	if r.Continues {
		return c.continuing(ctx, p, r)
	}
	return p.request(r), nil
}

// complete posts a request when the limiter has room, and again while it fails in a way that may pass.
func (c *Client) complete(ctx context.Context, r request) (completion, error) {
	body, err := r.encode()
	if err != nil {
		return completion{}, err
	}
	post := call{url: c.URL() + r.path(), body: body, readStream: r.readStream}

	var reply completion
	err = c.retry(ctx, c.config.Retries, c.Limiter, func(ctx context.Context) error {
		return c.attempt(ctx, post, func(got payload) (err error) {
			reply, err = got.completion()
			return err
		})
	})
	return reply, err
}
