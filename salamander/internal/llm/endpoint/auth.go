package endpoint

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
)

var errRedirect = errors.New("the server redirects to another host")

const mostRedirects = 5

// sameOrigin follows a redirect only if that keeps the keys with the server that they are for.
func sameOrigin(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	if next.URL.Host == first.Host && next.URL.Scheme == first.Scheme && len(via) <= mostRedirects {
		return nil
	}
	return fmt.Errorf("%w (%s://%s); keys are not sent on, so pass that address as --url if you trust it",
		errRedirect, next.URL.Scheme, next.URL.Host)
}

// authorise adds the URL's query, the key or password, and the user's headers.
func (c *Client) authorise(r *http.Request) {
	r.URL.RawQuery = strings.Trim(r.URL.RawQuery+"&"+c.base.RawQuery, "&")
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

// keyAdvice says what to do about a server that wants another key.
func (c *Client) keyAdvice() string {
	return cmp.Or(c.config.Withheld, "set SALAMANDER_API_KEY to a key for this server")
}

// A watcher tells of a transport's first completion that succeeds.
type watcher struct {
	*http.Transport
	accepted func()
}

func watched(transport *http.Transport, accepted func()) http.RoundTripper {
	if accepted == nil {
		return transport
	}
	return watcher{transport, sync.OnceFunc(accepted)}
}

// RoundTrip implements [http.RoundTripper].
func (w watcher) RoundTrip(r *http.Request) (*http.Response, error) {
	got, err := w.Transport.RoundTrip(r)
	if err == nil && r.Method == http.MethodPost && got.StatusCode == http.StatusOK { // a list of models may be public
		w.accepted()
	}
	return got, err
}

// secrets returns whatever may be a credential, in each form in which it is sent.
func secrets(config Config, base *url.URL) []string {
	found := append([]string{config.APIKey}, config.Secrets...)
	if base.User != nil {
		password, _ := base.User.Password()
		basic := base64.RawStdEncoding.EncodeToString([]byte(base.User.Username() + ":" + password))
		found = append(found, password, basic)
	}
	for _, value := range config.Header {
		value = strings.TrimPrefix(value, "Bearer ")
		value = strings.TrimPrefix(value, "Basic ")
		found = append(found, value)
	}
	for pair := range strings.SplitSeq(base.RawQuery, "&") {
		name, raw, _ := strings.Cut(pair, "=")
		if name == "api-version" {
			continue
		}
		withSpaces, _ := url.QueryUnescape(raw)
		withPluses, _ := url.PathUnescape(raw)
		found = append(found, raw, withSpaces, withPluses, url.QueryEscape(withSpaces), url.QueryEscape(withPluses))
	}
	return found
}

// scrub hides secrets, which servers like to quote in errors. Hiding very short ones would garble other text.
func (c *Client) scrub(text string) string {
	for _, key := range c.secrets {
		if len(key) >= 6 {
			text = strings.ReplaceAll(text, key, secret.Hidden)
		}
	}
	return text
}
