package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// A Record is one row of any file format. Values are strings, lists of values, or maps of them.
type Record struct {
	Line   int
	Fields map[string]any // by folded name

	object map[string]any // by the file's own names, if the row is an object
	header []string       // if it is a table's
	byID   bool           // its fields are rows
	cells  []any          // by position, if the row is a table's or a list
	parent *Record        // the object that holds the row among others
	err    error          // why the row could not be taken apart

	habits
}

// habits are what a whole file tells about how to read each of its answers.
type habits struct {
	anyGold     bool   // see [Reading]
	asksNothing bool   // no row has a question, so a prompt must place their fields
	answerPath  string // as the user gave it, if they did

	// Signs that it may write 3.5 as "3,5", and that it may mean 3 and 5 by that.
	semicolons       bool
	decimalCommaLine int
	latexLine        int

	numbering     numbering
	saysNumbering bool // the user did
}

var (
	errNoRows    = errors.New("no rows")
	errNotObject = errors.New("want an object with named fields")
)

// Records reads the rows of a text. A table is the default format.
func Records(text, format string) ([]Record, error) {
	records, err := scheme{}.records(text, format)
	if err != nil {
		return nil, err
	}
	for i, r := range records {
		if r.err == nil && r.Fields == nil {
			r.err = errNotObject
		}
		if r.err != nil {
			return nil, fmt.Errorf("line %d: %w", r.Line, r.err)
		}
		records[i] = r.flattened()
	}
	noteHabits(records)
	return records, nil
}

// records returns the rows as the file has them, with those that cannot be taken apart.
func (s scheme) records(text, format string) (records []Record, err error) {
	switch format {
	case JSON:
		records, err = s.jsonRecords(text)
	case YAML:
		records, err = s.yamlRecords(text)
	default:
		records, err = s.csvRecords(text)
	}
	if err == nil && len(records) == 0 {
		err = errNoRows
	}
	return records, err
}

func noteHabits(records []Record) {
	noteCommas(records)
	noteNumbering(records)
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

// recordOf takes an object by its names, and a list by its positions.
func recordOf(line int, value any) Record {
	r := Record{Line: line}
	switch value := value.(type) {
	case map[string]any:
		r.object = value
		r.Fields = make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			r.Fields[fold(name)] = value[name]
		}
	case []any:
		r.cells = value
	default:
		r.err = errNotObject
	}
	return r
}

// fieldsOf returns an object's fields by folded name, and nil for any other value.
func fieldsOf(value any) map[string]any { return recordOf(0, value).Fields }

// Text returns the first of the named fields that is not blank.
func (r Record) Text(names ...string) string {
	for _, name := range names {
		if s := scalar(r.Fields[name]); s != "" {
			return s
		}
	}
	return ""
}

// scalar returns the text of a string, a number, or a list of just one. Other values give "".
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

// isBlank reports whether a value is empty, or what a data frame writes for that.
func isBlank(v any) bool {
	text := passage(v)
	return text == "" || text == "nan" || text == "NaN" || text == "<NA>"
}

// items returns the texts of a list's items, or that of a single value. Blanks are left out.
func items(v any) (texts []string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			texts = append(texts, items(item)...)
		}
	case bool:
		texts = append(texts, strconv.FormatBool(v))
	default:
		if text := scalar(v); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// lookUp finds a field by its name, its position from 1, or a path such as "qa.question" or "turns.0.text".
// What a row lacks is sought in the object that holds it.
func (r Record) lookUp(path string) (value any, found bool) {
	if n := position(path); n > 0 && n <= len(r.cells) {
		return r.cells[n-1], true
	}
	if value, found = follow(r.Fields, path); found {
		return value, true
	}
	if value, found = r.Fields[fold(path)]; found { // its name may hold a dot
		return value, true
	}
	if r.parent != nil {
		return r.parent.lookUp(path)
	}
	return nil, false
}

// position is the number that a path consists of, or 0.
func position(path string) int {
	n, _ := strconv.Atoi(path)
	return max(n, 0)
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return strings.ContainsRune(`.[]'"`, c) })
}

func follow(fields map[string]any, path string) (value any, found bool) {
	value = fields
	for _, step := range steps(path) {
		if list, ok := value.([]any); ok {
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(list) {
				return nil, false
			}
			value, found = list[i], true
		} else if value, found = fieldsOf(value)[fold(step)]; !found {
			return nil, false
		}
	}
	return value, found
}

// names lists the record's fields, and those just inside them, for an error.
func (r Record) names() string {
	if len(r.Fields) == 0 && len(r.cells) > 0 {
		return fmt.Sprint("the positions 1 to ", len(r.cells))
	}
	var names []string
	for name, value := range r.Fields {
		name, inner := r.spelt(name), recordOf(0, value).object
		if len(inner) == 0 || len(inner) > 12 {
			names = append(names, name)
			continue
		}
		for part := range inner {
			names = append(names, name+"."+part)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// spelt returns a folded name as the file writes it.
func (r Record) spelt(name string) string {
	for _, own := range slices.Concat(r.header, slices.Sorted(maps.Keys(r.object))) {
		if fold(own) == name {
			return strings.TrimSpace(own)
		}
	}
	return name
}
