package verbs

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func helpOf(t *testing.T, args ...string) string {
	var help strings.Builder
	if code := Run(t.Context(), args, &help, &help); code != 0 {
		t.Fatalf("%s: exit code %d: %s", args, code, &help)
	}
	return help.String()
}

func TestHelpIsShortAndHelpAllIsWhole(t *testing.T) {
	flagLine := regexp.MustCompile(`(?m)^ {2,6}--([a-z-]+)`)
	flagsIn := func(help string) (names []string) {
		for _, m := range flagLine.FindAllStringSubmatch(help, -1) {
			names = append(names, m[1])
		}
		return names
	}
	for _, verb := range must(newParser(io.Discard, func(int) {}, nil)).Model.Leaves(true) {
		path := strings.Fields(verb.Path())
		help := helpOf(t, append(path, "--help")...)
		shown, all := flagsIn(help), flagsIn(helpOf(t, append(path, "--help-all")...))
		if brief := splitList(verb.Tag.Get("brief")); len(shown) > 15 || len(brief) > 0 && !slices.Equal(shown, brief) {
			t.Errorf("%s --help shows %v", path, shown)
		}
		if (len(shown) < len(verb.Flags)) != strings.Contains(help, "--help-all shows") {
			t.Errorf("%s --help shows %d of %d flags:\n%s", path, len(shown), len(verb.Flags), help)
		}
		for _, f := range verb.Flags {
			if !slices.Contains(all, f.Name) || f.Required && !slices.Contains(shown, f.Name) {
				t.Errorf("the help of %s lacks --%s", path, f.Name)
			}
		}
	}
}

func TestHelpListsTheEverydayVerbsFirstInEverydayWords(t *testing.T) {
	everyday, rest, _ := strings.Cut(helpOf(t), "The paper's experiments")
	if !strings.Contains(everyday, "attribute") || strings.Contains(everyday, "correlate") || !strings.Contains(rest, "correlate") {
		t.Errorf("got\n%s\nbefore\n%s", everyday, rest)
	}
	if word := regexp.MustCompile(`(?i)player|coalition|whiteboard|SSV|NoE|expression`).FindString(everyday); word != "" {
		t.Errorf("the everyday verbs' help says %q", word)
	}
}
