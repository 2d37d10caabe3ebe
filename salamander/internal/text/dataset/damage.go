package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var fenced = regexp.MustCompile("(?s)^\\s*(?:```|~~~)[\\w-]*[ \\t]*\\n(.*)\\n(?:```|~~~)\\s*$")

// CheckUnfenced refuses a file that was pasted with the Markdown round it.
func CheckUnfenced(text string) error {
	start := strings.TrimSpace(text[:min(len(text), 100)])
	if !strings.HasPrefix(start, "```") && !strings.HasPrefix(start, "~~~") {
		return nil
	}
	if m := fenced.FindStringSubmatch(text); m != nil && !strings.Contains(m[1], "\n```") {
		return errors.New("the whole text is inside a Markdown code fence; delete the lines with ``` round it")
	}
	return nil
}

const doubleBackslashes = "each backslash must be doubled, as in \\\\boxed"

// BadJSON is the error for the value that starts at an offset. It names the line of the fault.
func BadJSON(text string, start int) error {
	err := json.NewDecoder(strings.NewReader(text[start:])).Decode(new(json.RawMessage))
	at := len(strings.TrimRight(text, " \t\n"))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = min(at, start+max(0, int(syntax.Offset)-1))
	}
	return fmt.Errorf("line %d: %w", 1+strings.Count(text[:at], "\n"), badJSON(err))
}

func badJSON(err error) error {
	if err != nil && strings.Contains(err.Error(), "escape") {
		return fmt.Errorf("bad JSON: %w; %s", err, doubleBackslashes)
	}
	return fmt.Errorf("bad JSON: %w", cmp.Or(err, errors.New("a comma is missing or stray")))
}

// lostBackslash matches what JSON and YAML make of LaTeX such as \frac, \times or \neq.
var lostBackslash = regexp.MustCompile(`[\a\x08\f\v][a-z]{2,}|\t(?:imes|heta|riangle|o)\b(?: ?[\d({$\\]|\$)|\times\b|` +
	`\t(?:ext[a-z]*|frac)\{|\r(?:ight(?:arrow|[)\]|.\\])|angle\b|ho\b)|` +
	`[ \d)}$]\n(?:eq|abla|otin)(?: ?[\d({\\]| [a-zA-Z]\b)`)

// CheckEscapes refuses a value in which LaTeX's backslashes have become control characters.
func CheckEscapes(value any) error {
	var inside []any
	switch value := value.(type) {
	case string:
		has := func(command string) bool { return strings.Contains(value, command) }
		if !strings.ContainsAny(value, "\a\b\f\v\t\r") && !has("\neq") && !has("\nabla") && !has("\notin") {
			return nil
		}
		if found := lostBackslash.FindString(value); found != "" {
			return fmt.Errorf("%s was read as a control character; %s",
				strings.Trim(strconv.Quote(found), `" `), doubleBackslashes)
		}
	case []any:
		inside = value
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			inside = append(inside, value[name])
		}
	}
	for _, item := range inside {
		if err := CheckEscapes(item); err != nil {
			return err
		}
	}
	return nil
}
