// Package demofile reads a prompt from the file in which its owner keeps it, and writes one for other tools.
//
// A file's prompt is sent as that tool would send it. What would change the prompt and cannot be kept is an error.
package demofile

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var hasSettings = regexp.MustCompile(`\b(?:doc_to_text|messages|signature)"?\s*:`)

// A Reader holds what the user says of a file.
type Reader struct {
	Players   string
	Labels    string
	Predictor string // which of a DSPy program's
	AsText    bool   // a DSPy program's shots get plain labels, and not its own messages

	Path string                                       // of the file, beside which are those that it names
	Rows func(name string) ([]dataset.Problem, error) // of a named data set; may be nil
}

// Parse reads a file's text. Its format is one of package dataset's, or "" for plain text.
func (r Reader) Parse(text, format string) (*prompt.Demo, error) {
	if err := dataset.CheckUnfenced(text); err != nil {
		return nil, err
	}
	if m := foreignText.FindStringSubmatch(text); m != nil {
		return nil, foreignFormat(strings.Join(m[1:], ""))
	}
	if format == "" {
		return r.text(text)
	}
	// The reader of rows is more lenient, and names the line of an error. It would drop a file's settings, though.
	document, err := decode(text, format)
	if errors.Is(err, errAliases) || err != nil && hasSettings.MatchString(text) {
		return nil, err
	}
	if err := dataset.CheckEscapes(document); err != nil {
		return nil, err
	}
	fields, _ := document.(object)
	predictors := findPredictors(fields)
	switch {
	case len(predictors) > 0:
		return r.program(fields, predictors)
	case r.Predictor != "":
		return nil, errors.New("only a saved DSPy program has predictors to name after a #")
	case fields["doc_to_text"] != nil || fields["include"] != nil:
		return r.task(fields)
	case isCompletionRequest(fields):
		return r.completionRequest(fields)
	}
	if messages := messagesIn(document); messages != nil {
		return r.chat(messages, fields)
	}
	if key := foreignKey(fields); key != "" {
		return nil, foreignFormat(key)
	}
	records, err := dataset.Records(text, format)
	if err != nil {
		return nil, err
	}
	if messages := messagesOf(records); messages != nil {
		return r.chat(messages, fields)
	}
	return r.shots("", records)
}

// foreignFormat is the error for a file that is known by a key, or by some of its text, as another tool's.
func foreignFormat(sign string) error {
	return fmt.Errorf("this is another tool's saved prompt, going by its %q, and that format is not read; "+
		"save its template as a text file, or its turns as a JSON list of messages, with {name} for each field", sign)
}

// foreignText matches the start of a file that is no prompt itself: Python or TOML that holds one in a string,
// front matter in TOML, or a list of roles and texts in pairs. One of its groups is the telling part.
var foreignText = regexp.MustCompile(`^(?:(?:[#\[]|import |from |[\w.-]+ *=).*\n|\n)*?` +
	`([\w.]+(?:: *\w+)? *= *(?:[\w.]+\()?\s*[rf]*(?:"""|'''))|^(\+\+\+)\n|^\s*\[\s*([\[(]\s*["']system["'],)`)

// foreignKey returns a key by which a file is neither a shot nor a plain list of them, or "".
func foreignKey(fields object) string {
	telling := []string{
		"template", "prompttemplate", "prompts", "prefix", "suffix", "exampleprompt", "systemprompt", "userprompt",
		"system", "user", "instructions", "inputvariables", "lc", "messages", "contents",
	}
	if fields["answer"] != nil {
		return ""
	}
	keys := slices.Sorted(maps.Keys(fields))
	for _, name := range telling {
		for _, key := range keys {
			if lettersOf(key) == name && (name != "messages" || key == name) {
				return key
			}
		}
	}
	for _, key := range keys {
		if text, _ := fields[key].(string); prompt.HasFields(text) {
			return key
		}
	}
	return ""
}

// shots lays out rows under the default labels.
func (r Reader) shots(instruction string, records []dataset.Record) (*prompt.Demo, error) {
	pairs, err := dataset.Shots(records)
	if err != nil {
		return nil, err
	}
	return prompt.Build(instruction, pairs, prompt.DefaultLayout, r.Players)
}
