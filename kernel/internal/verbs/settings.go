package verbs

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Files in the kernel's folder. The library reads them too, so that they hold for Go cells.
const (
	defaultsFile = "defaults.json"
	endpointFile = "endpoint.json"
	unreadyFile  = "unready.json"
	// OwnFolder has a copy of all that the notebook has saved under a name.
	OwnFolder = "own"
)

// Settings are what a notebook's use has set.
type Settings struct {
	Endpoint notebookEndpoint
	Defaults notebookDefaults
}

type notebookEndpoint struct {
	URL, Model string
	Header     map[string]string
}

// notebookDefaults are values by flag name.
type notebookDefaults map[string]string

// ReadSettings returns those in a kernel's folder.
func ReadSettings(session string) (s Settings) {
	readSessionFile(session, defaultsFile, &s.Defaults)
	readSessionFile(session, endpointFile, &s.Endpoint)
	if s.Defaults == nil {
		s.Defaults = notebookDefaults{}
	}
	return s
}

// Write puts the settings in a kernel's folder.
func (s Settings) Write(session string) error {
	return cmp.Or(writeSessionFile(session, defaultsFile, s.Defaults), writeSessionFile(session, endpointFile, s.Endpoint))
}

// Without returns the settings that may be stored, and names the flags that it left out: those that may hold a key,
// and any whose value isSecret.
func (s Settings) Without(isSecret func(string) bool) (public Settings, withheld []string) {
	public = Settings{notebookEndpoint{URL: s.Endpoint.URL, Model: s.Endpoint.Model}, notebookDefaults{}}
	if len(s.Endpoint.Header) > 0 {
		withheld = append(withheld, "header")
	}
	if s.Endpoint.URL != publicURL(s.Endpoint.URL) || isSecret(s.Endpoint.URL+" "+s.Endpoint.Model) {
		public.Endpoint = notebookEndpoint{}
		withheld = append(withheld, "url")
		if s.Endpoint.Model != "" {
			withheld = append(withheld, "model")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Defaults)) {
		if name == "extra-body" || isSecret(s.Defaults[name]) {
			withheld = append(withheld, name)
		} else {
			public.Defaults[name] = s.Defaults[name]
		}
	}
	return public, withheld
}

// publicURL leaves out the parts that may hold a key.
func publicURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.User == nil && u.RawQuery == "" {
		return address
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}

// String gives the settings as flags, without the values of headers and body fields, which may be keys.
func (s Settings) String() string {
	var parts []string
	if s.Endpoint.URL != "" {
		parts = append(parts, "--url "+publicURL(s.Endpoint.URL))
	}
	if s.Endpoint.Model != "" {
		parts = append(parts, "--model "+s.Endpoint.Model)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Endpoint.Header)) {
		parts = append(parts, "--header '"+name+": [hidden]'")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Defaults)) {
		if slices.Contains([]string{"offline", "skip-bad", "same-problems"}, name) {
			parts = append(parts, "--"+name)
		} else if name == "extra-body" {
			parts = append(parts, "--extra-body …")
		} else {
			parts = append(parts, "--"+name+" "+shellquote.Join(s.Defaults[name]))
		}
	}
	return strings.Join(parts, " ")
}

// SetUnready gives the reason why no study may start, in a magic or in Go. An empty one lets them start again.
func SetUnready(session, reason string) error {
	if reason != "" {
		return writeSessionFile(session, unreadyFile, reason)
	}
	if err := os.Remove(filepath.Join(session, unreadyFile)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func readSessionFile(session, name string, into any) {
	if data, err := os.ReadFile(filepath.Join(session, name)); err == nil && session != "" {
		_ = json.Unmarshal(data, into) // this package wrote it
	}
}

func writeSessionFile(session, name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(session, name), data, 0o600)
}
