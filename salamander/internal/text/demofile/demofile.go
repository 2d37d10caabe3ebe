// Package demofile reads a prompt from the file in which its owner keeps it, and writes one for other tools.
//
// A file's prompt is sent as that tool would send it. A setting that cannot be kept is named in a warning.
package demofile

import (
	"errors"
	"regexp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// notHonoured is the code of a warning.
const notHonoured = "not-honoured"

// WarningCodes are the codes of all the warnings that reading a demo can give.
var WarningCodes = []string{notHonoured, prompt.Unfilled, prompt.OwnBrackets}

var hasSettings = regexp.MustCompile(`\b(?:doc_to_text|messages|signature)"?\s*:`)

// A Reader holds what the user says of a file.
type Reader struct {
	Players   string
	Labels    string
	Predictor string // which of a DSPy program's
	AsText    bool   // a DSPy program's shots get plain labels, and not its own messages

	Dir  string                                       // where the files are that this one names
	Rows func(name string) ([]dataset.Problem, error) // of a named data set; may be nil
}

// Parse reads a file's text. Its format is one of package dataset's, or "" for plain text.
func (r Reader) Parse(text, format string) (*prompt.Demo, error) {
	if format == "" {
		return prompt.ParseLabelled(text, r.Players, r.Labels)
	}
	// The reader of rows is more lenient, and names the line of an error. It would drop a file's settings, though.
	document, err := decode(text, format)
	if errors.Is(err, errAliases) || err != nil && hasSettings.MatchString(text) {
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
	records, err := dataset.Records(text, format)
	if err != nil {
		return nil, err
	}
	if messages := messagesOf(records); messages != nil {
		return r.chat(messages, fields)
	}
	return r.shots("", records)
}

// shots lays out rows under the default labels.
func (r Reader) shots(instruction string, records []dataset.Record) (*prompt.Demo, error) {
	pairs, err := dataset.Shots(records)
	if err != nil {
		return nil, err
	}
	return prompt.Build(instruction, pairs, prompt.DefaultLayout, r.Players)
}
