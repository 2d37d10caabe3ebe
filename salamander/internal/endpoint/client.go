// Package endpoint talks to OpenAI-compatible servers, in each one's dialect.
package endpoint

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// Config says how to reach a server.
type Config struct {
	URL     string
	APIKey  string
	Header  map[string]string
	Timeout time.Duration // for one attempt; none if 0
	Retries int
	OnRetry func(cause error, wait time.Duration) // may be nil
}

// A Client is safe for concurrent use.
type Client struct {
	// Limiter, if not nil, holds back completions. It must be set before they are sent.
	Limiter *Limiter

	config  Config
	base    *url.URL
	api     *openai.Client
	http    *http.Client
	secrets []string
	fits    atomic.Int64 // the longest prompt, in bytes, known to fit Ollama's context
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	base, err := ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, 4096
	transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	c := &Client{config: config, base: base, http: &http.Client{Transport: transport, CheckRedirect: sameOrigin}}

	password, _ := base.User.Password()
	c.secrets = []string{config.APIKey, password}
	if base.User != nil { // as basic authentication sends it
		c.secrets = append(c.secrets, base64.RawStdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)))
	}
	for _, value := range config.Header {
		c.secrets = append(c.secrets, strings.TrimPrefix(strings.TrimPrefix(value, "Bearer "), "Basic "))
	}
	for name, values := range base.Query() {
		if name != "api-version" {
			for _, value := range values {
				c.secrets = append(c.secrets, value, url.QueryEscape(value))
			}
		}
	}

	settings := openai.DefaultConfig("")
	settings.BaseURL, settings.HTTPClient = c.URL(), patcher{c}
	c.api = openai.NewClientWithConfig(settings)
	return c, nil
}

// ParseURL accepts a base URL with or without "/v1", or the URL of one of its routes.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		// The text is not repeated, since it may hold a password.
		return nil, errors.New("the URL must look like http://localhost:8000/v1")
	}
	u.Path, u.RawPath, u.Fragment = strings.TrimRight(u.Path, "/"), "", ""
	for _, route := range []string{"/chat/completions", "/completions", "/models"} {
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

var errRedirect = errors.New("the server redirects to another host")

func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 5 {
		return fmt.Errorf("%w (%s://%s); keys are not sent on, so pass that address as --url if you trust it", errRedirect, next.URL.Scheme, next.URL.Host)
	}
	return nil
}

func (c *Client) authorise(r *http.Request) {
	r.URL.RawQuery = c.base.RawQuery
	switch key := c.config.APIKey; {
	case key != "" && isAzure(c.base):
		r.Header.Set(openai.AzureAPIKeyHeader, key)
	case key != "":
		r.Header.Set("Authorization", "Bearer "+key)
	case c.base.User != nil:
		password, _ := c.base.User.Password()
		r.SetBasicAuth(c.base.User.Username(), password)
	}
	for name, value := range c.config.Header {
		r.Header.Set(name, value)
	}
}

// scrub hides secrets, which servers like to quote in errors. Hiding very short ones would garble other text.
func (c *Client) scrub(text string) string {
	for _, secret := range c.secrets {
		if len(secret) >= 6 {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
