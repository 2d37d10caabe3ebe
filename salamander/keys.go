package salamander

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/secret"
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
		return option.Bad("--extra-body has %s where a result left out a key; put your own key there", secret.Hidden)
	}
	return nil
}

// keyFor returns the given key, or else the environment's. OpenAI's goes only where it is meant for.
func keyFor(url, given string) (string, error) {
	u, err := endpoint.ParseURL(url)
	if err != nil {
		return "", option.Bad("%w", err)
	}
	key := cmp.Or(given, os.Getenv("SALAMANDER_API_KEY"))
	base, unset := endpoint.ParseURL(os.Getenv("OPENAI_BASE_URL"))
	if u.Scheme == "https" && u.Host == "api.openai.com" || unset == nil && u.String() == base.String() {
		key = cmp.Or(key, os.Getenv("OPENAI_API_KEY"))
	}
	return strings.TrimSpace(key), nil
}
