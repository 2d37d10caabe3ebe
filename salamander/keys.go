package salamander

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
)

func checkExtraBody(extra map[string]any) error {
	for _, name := range []string{"model", "prompt", "messages", "stream", "echo", "n"} {
		if _, ok := extra[name]; ok {
			return option.Bad("--extra-body cannot set %q", name)
		}
	}
	if _, err := json.Marshal(extra); err != nil {
		return option.Bad("--extra-body: %w", err)
	}
	if _, keys := secret.Hide(extra); slices.Contains(keys, secret.Hidden) {
		return option.Bad("--extra-body has %s where a result left out something private; "+
			"put your own key or address there", secret.Hidden)
	}
	return nil
}

// PublicURL returns the URL that [Lab.URL] stands for, as a result has it: without a password or a query.
// It is empty if the settings are wrong.
func (l Lab) PublicURL() string {
	l.IgnoreUse = true // only the endpoint matters
	l, err := l.resolve()
	if err != nil {
		return ""
	}
	if u, err := endpoint.ParseURL(l.URL); err == nil {
		return endpoint.Public(u)
	}
	return l.URL
}

// endpointConfig is how to reach the server, for a Lab that has been resolved.
func (l Lab) endpointConfig() endpoint.Config {
	c := endpoint.Config{URL: l.URL, Header: l.Header, Timeout: l.Timeout, Retries: l.Retries}
	_, c.Secrets = secret.Hide(l.ExtraBody)
	c.APIKey = strings.TrimSpace(l.APIKey)
	if c.APIKey == "" && l.URL != connection.LocalURL {
		addEnvironmentKey(&c, l.Home)
	}
	return c
}

// judgeConfig is how to reach the judge. It has the model's key and headers only if it is on the model's server.
func (l Lab) judgeConfig() endpoint.Config {
	url := cmp.Or(l.JudgeURL, l.URL)
	c := endpoint.Config{Timeout: l.Timeout, Retries: l.Retries}
	if originOf(url) == originOf(l.URL) {
		c = l.endpointConfig()
	}
	c.URL = url
	key := l.JudgeAPIKey
	if l.JudgeURL != "" { // else it would go to a server that it was not meant for
		key = cmp.Or(key, os.Getenv("SALAMANDER_JUDGE_API_KEY"))
	}
	switch key = strings.TrimSpace(key); {
	case url == connection.LocalURL:
	case key != "":
		c.APIKey, c.Withheld, c.OnAccepted = key, "", nil
	case c.APIKey == "":
		addOpenAIKey(&c)
	}
	return c
}

// addEnvironmentKey gives a server the key that belongs to it, or else notes why it gets none.
//
// SALAMANDER_API_KEY belongs to the environment's URL. Without one it belongs to the server that last accepted it,
// and until one has, to any. OPENAI_API_KEY belongs to OPENAI_BASE_URL, or else to OpenAI.
func addEnvironmentKey(c *endpoint.Config, home string) {
	origin := originOf(c.URL)
	if key := strings.TrimSpace(os.Getenv("SALAMANDER_API_KEY")); key != "" {
		record := fmt.Sprintf("%.8x", sha256.Sum256([]byte(key)))
		accepter, _ := os.ReadFile(filepath.Join(home, keyOrigins, record)) // there may be none yet
		owner, why := cmp.Or(string(accepter), origin), "has accepted it before"
		for _, variable := range []string{"OPENAI_BASE_URL", "SALAMANDER_URL"} {
			if url := os.Getenv(variable); url != "" && url != connection.LocalURL {
				owner, why = originOf(url), variable+" names"
			}
		}
		if owner == origin {
			c.APIKey = key
			if string(accepter) != origin {
				// A home that cannot be written stops the run by itself.
				c.OnAccepted = func() { _ = files.WritePrivate(home, keyOrigins, record, []byte(origin)) }
			}
			return
		}
		c.Withheld = fmt.Sprintf("SALAMANDER_API_KEY was not sent, since it is for another server, which %s; "+
			"set SALAMANDER_URL to this server and SALAMANDER_API_KEY to its key", why)
	}
	addOpenAIKey(c)
}

func addOpenAIKey(c *endpoint.Config) {
	switch key, base := strings.TrimSpace(os.Getenv("OPENAI_API_KEY")), os.Getenv("OPENAI_BASE_URL"); {
	case key == "":
	case originOf(c.URL) == originOf(cmp.Or(base, "https://api.openai.com")):
		c.APIKey, c.Withheld = key, ""
	case c.Withheld == "":
		c.Withheld = "OPENAI_API_KEY was not sent, since it is for OPENAI_BASE_URL, or without that for OpenAI; " +
			"set SALAMANDER_API_KEY to a key for this server"
	}
}

// keyOrigins is the folder of a home that has, under a hash of each key, the origin that accepted it.
const keyOrigins = "key-origins"

// originOf returns a URL's scheme, host and port. It is empty for one that is not valid.
func originOf(url string) string {
	u, err := endpoint.ParseURL(url)
	if err != nil {
		return ""
	}
	usualPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), usualPort))
}

func checkURL(url string) error {
	if _, err := endpoint.ParseURL(url); err != nil && url != connection.LocalURL {
		return option.Bad("%w", err)
	}
	return nil
}
