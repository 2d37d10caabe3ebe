package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// MaxReplySize is the largest reply that is read.
const MaxReplySize = 64 << 20

// lookUpTimeout bounds a request that only asks a server about itself.
const lookUpTimeout = 30 * time.Second

var errTooLarge = fmt.Errorf("the reply is larger than the limit of %d MB", MaxReplySize>>20)

// A call is one HTTP request.
type call struct {
	url        string
	body       []byte       // nil for a GET
	readStream streamReader // nil unless a stream was asked for
}

// A streamReader turns an event stream into the body of a whole reply.
type streamReader func(stream io.Reader) (payload, error)

// A payload is what a response holds.
type payload struct {
	body     []byte
	gathered *rawReply // what body encodes, if it was put together from a stream
}

// A response has been read to its end.
type response struct {
	status int
	header http.Header
	payload
}

// attempt makes the call once, and gives read the payload of a good response. Any error is a [*Failure].
func (c *Client) attempt(ctx context.Context, call call, read func(payload) error) error {
	turn := &largeTurn{ctx: ctx, places: c.largeReplies}
	defer turn.end()
	got, err := c.roundTrip(ctx, call, turn)
	if err != nil {
		return c.unreachable(err)
	}
	if got.status >= http.StatusBadRequest {
		return c.failure(got, nil)
	}
	if err := read(got.payload); err != nil {
		return c.failure(got, err)
	}
	return nil
}

func (c *Client) roundTrip(ctx context.Context, call call, turn *largeTurn) (response, error) {
	method := http.MethodGet
	if call.body != nil {
		method = http.MethodPost
	}
	sent, err := http.NewRequestWithContext(ctx, method, call.url, bytes.NewReader(call.body))
	if err != nil {
		return response{}, err
	}
	sent.Header.Set("Content-Type", "application/json")
	c.authorise(sent)
	// A server may hang up after a stream without saying so, as llama-server does. That would fail the next request.
	sent.Close = call.readStream != nil

	got, err := c.http.Do(sent)
	if err != nil {
		return response{}, err
	}
	defer got.Body.Close()

	read := turn.readWhole
	if call.readStream != nil && strings.HasPrefix(got.Header.Get("Content-Type"), "text/event-stream") {
		read = call.readStream
	}
	limited := &io.LimitedReader{R: got.Body, N: MaxReplySize + 1}
	held, err := read(limited)
	if limited.N == 0 {
		return response{}, errTooLarge
	}
	held.body = withDeployment(held.body, got.Header)
	return response{status: got.StatusCode, header: got.Header, payload: held}, err
}

// post sends body to one of a server's own routes, and decodes the reply into out.
func (c *Client) post(ctx context.Context, route string, body fields, out any) error {
	return c.postWithin(ctx, nil, route, body, out)
}

// compute is post for a route that runs the model, and so waits for the limiter.
func (c *Client) compute(ctx context.Context, route string, body fields, out any) error {
	return c.postWithin(ctx, c.Limiter, route, body, out)
}

func (c *Client) postWithin(ctx context.Context, limiter *Limiter, route string, body fields, out any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.retry(ctx, c.config.Retries, limiter, c.ownRoute(route, data, out))
}

// getOptional reads one of a server's own routes into out. A proxy may hide it, which leaves out as it was.
func (c *Client) getOptional(ctx context.Context, route string, out any) error {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	err := c.retry(ctx, 0, nil, c.ownRoute(route, nil, out))
	if isUnavailable(err) {
		return nil
	}
	return err
}

// ownRoute returns an attempt at a route that lies beside /v1.
func (c *Client) ownRoute(route string, body []byte, out any) func(context.Context) error {
	own := call{url: strings.TrimSuffix(c.URL(), "/v1") + route, body: body}
	read := func(got payload) error {
		if err := Unmarshal(got.body, out); err != nil {
			return fmt.Errorf("%s: %w", route, err)
		}
		return nil
	}
	return func(ctx context.Context) error { return c.attempt(ctx, own, read) }
}
