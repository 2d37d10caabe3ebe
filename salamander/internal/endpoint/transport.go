package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// MaxReplySize is the largest reply that is read.
const MaxReplySize = 64 << 20

var errTooLarge = fmt.Errorf("the reply is larger than the limit of %d MB", MaxReplySize>>20)

// An exchange carries what go-openai cannot: fields that it would drop or refuse, and the raw reply.
type exchange struct {
	request map[string]any // nil for a GET
	cut     func(string) string
	status  int
	header  http.Header
	body    []byte
}

type exchangeKey struct{}

func (x *exchange) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

// patcher is go-openai's HTTPDoer.
type patcher struct{ client *Client }

func (p patcher) Do(request *http.Request) (*http.Response, error) {
	x := request.Context().Value(exchangeKey{}).(*exchange)
	if err := p.client.roundTrip(request.Context(), x, request.URL.String(), x.request); err != nil {
		return nil, err
	}
	// go-openai loses or fails on log-probabilities, so it gets to decode errors only.
	shown := x.body
	if x.status < http.StatusBadRequest {
		shown = []byte("{}")
	}
	return &http.Response{StatusCode: x.status, Header: x.header, Body: io.NopCloser(bytes.NewReader(shown))}, nil
}

// roundTrip posts body, or gets url if body is nil.
func (c *Client) roundTrip(ctx context.Context, x *exchange, url string, body map[string]any) error {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	c.authorise(request)
	request.Close = body["stream"] == true // llama-server hangs up after a stream without saying so, which would fail the next request
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	limited := &io.LimitedReader{R: response.Body, N: MaxReplySize + 1}
	if x.cut != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		x.body, err = gather(limited, x.cut)
	} else {
		x.body, err = io.ReadAll(limited)
	}
	if limited.N == 0 {
		return errTooLarge
	} else if err != nil {
		return err
	}
	x.status, x.header = response.StatusCode, response.Header
	return nil
}

// native calls a server's own route, beside /v1, and decodes the reply into out.
func (c *Client) native(ctx context.Context, retries int, route string, body map[string]any, out any) error {
	return c.retry(ctx, retries, nil, func(ctx context.Context) error {
		var x exchange
		if err := c.roundTrip(ctx, &x, strings.TrimSuffix(c.URL(), "/v1")+route, body); err != nil {
			return c.failure(&x, err)
		}
		if x.status >= http.StatusBadRequest {
			return c.failure(&x, nil)
		}
		if err := json.Unmarshal(x.body, out); err != nil {
			return c.failure(&x, fmt.Errorf("%s: %w", route, err))
		}
		return nil
	})
}
