// Package endpoint talks to OpenAI-compatible servers over HTTP.
//
// [Client.Discover] asks a server what it is, [Client.Probe] finds what it can do, and [Client.Send] gets replies.
// Requests and replies are go-openai's types. What one kind of server does differently is its dialect, which has
// its own file and a line in the table in dialect.go.
package endpoint

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// Config says how to reach a server.
type Config struct {
	URL     string
	APIKey  string
	Header  map[string]string
	Secrets []string      // any others that errors must not repeat
	Timeout time.Duration // for one attempt; none if 0
	Retries int
	OnRetry func(cause error, wait time.Duration) // may be nil

	Withheld   string // why a key that the user has is not sent, and what to do about it
	OnAccepted func() // is called after the first completion that succeeds; may be nil
}

// A Client is safe for concurrent use.
type Client struct {
	// Limiter, if not nil, holds back completions. It must be set before they are sent.
	Limiter *Limiter

	config  Config
	base    *url.URL
	http    *http.Client
	secrets []string

	largeReplies chan struct{} // a value for each that is being read

	longestFit atomic.Int64 // the longest prompt, in bytes, known to fit the context, for a dialect that checks
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	base, err := ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns = 0 // no limit
	transport.MaxIdleConnsPerHost = 4096
	transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	return &Client{
		config:  config,
		base:    base,
		http:    &http.Client{Transport: watched(transport, config.OnAccepted), CheckRedirect: sameOrigin},
		secrets: secrets(config, base),

		largeReplies: make(chan struct{}, largeRepliesRead),
	}, nil
}

// ParseURL accepts a base URL with or without "/v1", or the URL of one of its routes.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		// The text is not repeated, since it may hold a password.
		return nil, errors.New("the URL must look like http://localhost:8000/v1")
	}
	u.RawPath = ""
	u.Fragment = ""
	u.Path = strings.TrimRight(u.Path, "/")
	for _, route := range []string{chatPath, textPath, modelsPath} {
		u.Path = strings.TrimSuffix(u.Path, route)
	}
	if u.Path == "" && isAzure(u) {
		u.Path = "/openai/v1"
	}
	u.Path = cmp.Or(u.Path, "/v1")
	return u, nil
}

// URL is the base URL without a password or query.
func (c *Client) URL() string { return Public(c.base) }

// Public leaves out a URL's password and query.
func Public(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

const azureDeployments = "/openai/deployments/"

func isAzure(u *url.URL) bool {
	return strings.HasSuffix(u.Hostname(), ".azure.com") || strings.Contains(u.Path, azureDeployments)
}
