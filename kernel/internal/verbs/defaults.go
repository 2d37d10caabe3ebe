package verbs

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// excludes has, for a flag, the default that it cannot go with.
var excludes = map[string]string{
	"same-problems": "held-out", "held-out": "same-problems", "grader": "judge", "judge": "grader",
}

// resolve is a [kong.ResolverFunc]. It returns nil for a flag that has no default on this line.
func (s *Settings) resolve(line *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if s == nil || line.Selected() == nil {
		return nil, nil
	}
	if value, ok := s.Defaults[flag.Name]; ok && s.holdsFor(line, flag.Name) {
		return value, nil
	}
	return nil, nil
}

// holdsFor reports whether the default of a flag was meant for a line.
func (s *Settings) holdsFor(line *kong.Context, flag string) bool {
	verb, given := line.Selected().Name, givenFlags(line)
	gave := func(names ...string) bool {
		return slices.ContainsFunc(given, func(f *kong.Flag) bool { return slices.Contains(names, f.Name) })
	}
	switch {
	case verb == "use":
		return false
	case verb == "quickstart" && flag == "limit": // it stays quick
		return false
	case verb == "trace" && (flag == "within" || flag == "absent"): // those are about a demo's players
		return false
	case verb == "trace" && slices.Contains([]string{"limit", "skip", "shard"}, flag):
		return !gave("problem")
	case isSize(flag) && hasSize(given), gave(excludes[flag]):
		return false
	case verb == "attribute" && flag == "within":
		return !gave(notWithin...)
	case verb == "attribute" && slices.Contains(notWithin, flag):
		return !gave("within") && (s.Defaults["within"] == "" || gave(notWithin...))
	case slices.Contains(readingNames, flag):
		return !givesOther(line, "data", s.Defaults["data"])
	case s.BelongsToServer(flag):
		return !givesOther(line, "url", s.Endpoint.URL)
	}
	return true
}

// givesOther reports whether a line itself gives a flag another value than this one.
func givesOther(line *kong.Context, flag, value string) bool {
	return slices.ContainsFunc(givenFlags(line), func(f *kong.Flag) bool {
		return f.Name == flag && line.FlagValue(f) != value
	})
}

// takenFlags names those that got their values from a notebook's defaults.
func takenFlags(line *kong.Context) (taken []string) {
	for _, path := range line.Path {
		if path.Flag != nil && path.Resolved {
			taken = append(taken, path.Flag.Name)
		}
	}
	return taken
}

func hasFlag(line *kong.Context, name string) bool {
	return slices.ContainsFunc(line.Flags(), func(f *kong.Flag) bool { return f.Name == name })
}

// checkReady stops a verb that depends on settings which the notebook lacks.
func (c *call) checkReady(line *kong.Context) error {
	switch verb := line.Selected().Name; {
	case verb == "use", verb == "demo" && c.cell != nil:
		return nil
	case hasFlag(line, "url"), verb == "grade", verb == "suite", verb == "fetch":
		return salamander.NotebookFolder(c.session).Ready()
	}
	return nil
}

// otherLimits are the verbs in which --limit means something else than in attribute.
var otherLimits = map[string]string{
	"refine": "it is all the problems, of which a third choose the edits and the rest check them. Its own default is 1500",
	"choose": "it is the problems that the search works on. Its own default is 500",
}

// saySettings tells which of the notebook's defaults a study takes, and which it leaves.
func (c *call) saySettings(line *kong.Context) {
	verb := line.Selected().Name
	if !hasFlag(line, "url") || slices.Contains([]string{"use", "demo", "doctor"}, verb) {
		return
	}
	taken, left := newSettings(), newSettings()
	if !c.gave("url") {
		taken.Endpoint.URL = c.settings.Endpoint.URL
	}
	if !c.gave("model") && !givesOther(line, "url", c.settings.Endpoint.URL) {
		taken.Endpoint.Model = c.settings.Endpoint.Model
	}
	for name, value := range c.settings.Defaults {
		if slices.Contains(c.taken, name) {
			taken.Defaults[name] = value
		} else if !c.gave(name) {
			left.Defaults[name] = value
		}
	}
	if text := taken.String(); text != "" {
		c.screen.note("From use: " + text)
	}
	if text := left.String(); text != "" {
		c.screen.note("Not taken from use, since it does not apply to this " + verb + ": " + text)
	}

	limit, ok := taken.Defaults["limit"]
	switch {
	case ok && otherLimits[verb] != "":
		c.screen.note(fmt.Sprintf("Mind use's --limit %s: for %s, %s. A --limit on this line overrides it.",
			limit, verb, otherLimits[verb]))
	case ok && verb != "trace" && c.has("within"):
		c.screen.note(fmt.Sprintf("Mind use's --limit %s: without it, this run could go on through all the data. "+
			"A --limit on this line overrides it.", limit))
	}
}
