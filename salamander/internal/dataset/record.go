package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

// A Record is one row of any file format. Values are strings, lists of values, or maps of them.
type Record struct {
	Line   int
	Fields map[string]any // by folded name

	// Signs that its file may write 3.5 as "3,5".
	semicolons       bool
	decimalCommaLine int
}

// Formats of structured files.
const (
	JSON = "json" // JSON Lines too
	YAML = "yaml"
	CSV  = "csv"
)

// FormatOf tells a file's format from its name, or else its first character. It is "" for plain text.
func FormatOf(path, text string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".csv", ".tsv":
		return CSV
	}
	if start := strings.Join(strings.Fields(text[:min(len(text), 200)]), ""); strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, `[{`) {
		return JSON
	}
	return ""
}

var errNoRows = errors.New("no rows")

// Records reads the rows of a text. A table is the default format.
func Records(text, format string) (records []Record, err error) {
	switch format {
	case JSON:
		records, err = jsonRecords(text)
	case YAML:
		records, _, err = yamlRecords(text)
	default:
		records, err = csvRecords(text)
	}
	if err == nil && len(records) == 0 {
		err = errNoRows
	}
	noteDecimalComma(records)
	return records, err
}

// fold makes "Final Answer", "final_answer" and "finalAnswer" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func newRecord(line int, value any) (Record, error) {
	object, ok := value.(map[string]any)
	if !ok {
		return Record{}, fmt.Errorf("line %d: want an object with named fields", line)
	}
	r := Record{Line: line, Fields: make(map[string]any, len(object))}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		r.Fields[fold(name)] = object[name]
	}
	return r, nil
}

// Text returns the first of the named fields that is not blank.
func (r Record) Text(names ...string) string {
	for _, name := range names {
		if s := scalar(r.Fields[name]); s != "" {
			return s
		}
	}
	return ""
}

func scalar(v any) string {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(files.Uncoloured(strings.ReplaceAll(v, "\r\n", "\n")))
	case json.Number:
		return v.String()
	case []any:
		if len(v) == 1 {
			return scalar(v[0])
		}
	}
	return ""
}

func (r Record) names() string { return strings.Join(slices.Sorted(maps.Keys(r.Fields)), ", ") }

// jsonRecords reads JSON Lines, an array of objects, or an object that holds such an array.
func jsonRecords(text string) ([]Record, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		_, _ = decoder.Token() // the bracket
	}
	var records []Record
	line, counted := 1, 0
	for decoder.More() {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\n"))
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		var value any
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("line %d: bad JSON: %w", line, err)
		}
		rows, ok := wrappedRows(value)
		if !ok {
			rows = []any{value}
		}
		for _, row := range rows {
			r, err := newRecord(line, row)
			if err != nil {
				return nil, err
			}
			records = append(records, r)
		}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		if _, err := decoder.Token(); err != nil {
			return nil, fmt.Errorf("after line %d: bad JSON: the array is not closed", line)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("after line %d: bad JSON: text follows the last row", line)
	}
	return records, nil
}

var wrapperNames = []string{"samples", "shots", "examples", "problems", "questions", "data", "rows", "items", "records", "messages", "demos"}

// wrappedRows finds the rows in {"data": [{…}, …]}.
func wrappedRows(value any) ([]any, bool) {
	r, err := newRecord(0, value)
	if err != nil || r.Text(questionNames...) != "" {
		return nil, false
	}
	if predictor, ok := r.Fields["predict"]; ok { // a saved DSPy program
		return wrappedRows(predictor)
	}
	for _, name := range wrapperNames {
		if rows, ok := r.Fields[name].([]any); ok {
			return rows, true
		}
	}
	return nil, false
}
