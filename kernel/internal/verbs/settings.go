package verbs

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// Settings are what a notebook's use has set.
type Settings struct{ salamander.NotebookSettings }

func newSettings() Settings {
	return Settings{salamander.NotebookSettings{Defaults: map[string]string{}}}
}

// ReadSettings returns those in a kernel's folder.
func ReadSettings(session string) Settings {
	return Settings{salamander.NotebookFolder(session).Use().Settings}
}

// Write puts the settings in a kernel's folder, with the values that they give the Lab of a Go cell.
func (s Settings) Write(session string) error {
	lab, err := s.lab()
	if err != nil {
		return err
	}
	return salamander.NotebookFolder(session).SetUse(s.NotebookSettings, &lab)
}

// forget removes a flag's default. Another server has other models and keys, so those go with the URL.
func (s *Settings) forget(flag string) {
	switch flag {
	case "url":
		maps.DeleteFunc(s.Defaults, func(name, _ string) bool { return s.BelongsToServer(name) })
		s.Endpoint.URL, s.Endpoint.Model, s.Endpoint.Header = "", "", nil
	case "model":
		s.Endpoint.Model = ""
	case "header":
		s.Endpoint.Header = nil
	default:
		delete(s.Defaults, flag)
	}
}

// lab returns what the defaults give on a line that has no flags of its own.
func (s Settings) lab() (salamander.Lab, error) {
	var flags labFlags
	defaults := func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if text, ok := s.Defaults[flag.Name]; ok {
			return text, nil
		}
		return nil, nil
	}
	if _, err := kong.Must(&flags, kong.Resolvers(kong.ResolverFunc(defaults))).Parse(nil); err != nil {
		return salamander.Lab{}, err
	}
	return flags.quietLab()
}

// Without returns the settings that may be stored, and names the flags that it left out: those that may hold a key,
// those that would run a program or tell a key where to go, and any whose value isSecret.
func (s Settings) Without(isSecret func(string) bool) (public Settings, withheld []string) {
	public = newSettings()
	if len(s.Endpoint.Header) > 0 {
		withheld = append(withheld, "header")
	}
	u, err := url.Parse(s.Endpoint.URL)
	if err != nil || u.User != nil || u.RawQuery != "" || isSecret(s.Endpoint.URL+" "+s.Endpoint.Model) {
		withheld = append(withheld, "url")
		if s.Endpoint.Model != "" {
			withheld = append(withheld, "model")
		}
	} else {
		public.Endpoint.URL, public.Endpoint.Model = s.Endpoint.URL, s.Endpoint.Model
	}
	for name, text := range s.Defaults {
		if slices.Contains([]string{"extra-body", "grader", "judge-url"}, name) || isSecret(text) {
			withheld = append(withheld, name)
		} else {
			public.Defaults[name] = text
		}
	}
	return public, withheld
}

// String gives the settings as flags, without the values of headers and body fields, which may be keys.
func (s Settings) String() string {
	var parts []string
	if s.Endpoint.URL != "" {
		parts = append(parts, "--url "+salamander.Lab{URL: s.Endpoint.URL}.PublicURL())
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
		} else if name == "judge-url" {
			parts = append(parts, "--judge-url "+salamander.Lab{URL: s.Defaults[name]}.PublicURL())
		} else {
			parts = append(parts, "--"+name+" "+shellquote.Join(s.Defaults[name]))
		}
	}
	return strings.Join(parts, " ")
}
