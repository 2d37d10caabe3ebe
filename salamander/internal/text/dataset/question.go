package dataset

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// Names of what a question is about, folded, in the order that it is sent.
var contextNames = []string{
	"taskprefix", "instruction", "pretext", "body", "context", "passage", "article", "story", "paragraph", "paragraphs",
	"text", "tabletitle", "table", "posttext",
}

// Fields that only [scheme.arrange] sets. No folded name looks like them.
const (
	chosenContext = "-context"
	chosenUnit    = "-unit"
)

var summaryNames = []string{"total", "totals", "grandtotal", "sum", "average", "mean", "count"}

// question returns the question, after the text and tables that belong to it.
func (r Record) question() (string, error) {
	question := r.Text(questionNames...)
	if question == "" {
		return "", missingError{fmt.Errorf(`no question: want a "question" field with text, among %s`, r.names())}
	}
	if slices.Contains(summaryNames, fold(question)) {
		return "", fmt.Errorf("%q looks like a summary of the rows, not a question; delete it", question)
	}
	var parts []string
	for _, text := range r.context() {
		if text != "" && !strings.Contains(question, text) && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if len(parts) == 1 && parts[0] == r.Text("body", "context", "passage") { // the question goes on from it
		if !strings.ContainsAny(parts[0][len(parts[0])-1:], ".?!,:") {
			parts[0] += "."
		}
		question = parts[0] + " " + question
	} else {
		question = strings.Join(append(parts, question), "\n")
	}
	if unit := r.Text(chosenUnit); unit != "" {
		question += " (Unit: " + unit + ")"
	}
	return r.withNumbers(question), nil
}

// context returns the texts that go before the question. Some may be blank.
func (r Record) context() []string {
	if chosen, ok := r.Fields[chosenContext].([]any); ok {
		return lists.Map(chosen, passage)
	}
	var texts []string
	for _, name := range contextNames {
		if r.isContext(name) {
			texts = append(texts, passage(r.inherited(name)))
		}
	}
	return texts
}

// isContext leaves out two names that mean other things too, unless the fields beside them tell.
func (r Record) isContext(name string) bool {
	switch name {
	case "instruction":
		return r.Text("input") == r.Text(questionNames...)
	case "text": // it may be the question with its answer, ready for training
		return r.inherited("table") != nil && !strings.Contains(r.Text("text"), r.Text(questionNames...))
	}
	return true
}

// inherited returns a field of the row, or else of an object that holds it.
func (r Record) inherited(name string) any {
	if value := r.Fields[name]; value != nil || r.parent == nil {
		return value
	}
	if name == "paragraphs" && r.Fields["qas"] != nil {
		return nil // those of its parent are itself and its siblings
	}
	return r.parent.inherited(name)
}

// passage writes a value for a model to read: a line for each item of a list, and bars between a table's cells.
func passage(value any) string {
	switch value := value.(type) {
	case []any:
		lines := lists.Filter(lists.Map(value, line), func(text string) bool { return text != "" })
		return strings.Join(lines, "\n")
	case map[string]any:
		return objectText(value)
	}
	return strings.Join(items(value), "")
}

func line(item any) string {
	if cells, ok := item.([]any); ok {
		return strings.Join(lists.Map(cells, passage), " | ")
	}
	return passage(item)
}

// objectText returns the text or table in an object that otherwise only identifies it. Any other comes as JSON.
func objectText(object map[string]any) string {
	fields := fieldsOf(object)
	for _, name := range []string{"id", "uid", "order", "type"} {
		delete(fields, name)
	}
	var parts []any
	for _, name := range []string{"title", "caption", "text", "table", "header", "rows"} {
		value, ok := fields[name]
		delete(fields, name)
		switch {
		case name == "header" && ok:
			parts = append(parts, line(value))
		case ok:
			parts = append(parts, passage(value))
		}
	}
	if len(fields) == 0 {
		return passage(parts)
	}
	return jsonLine(object)
}

func jsonLine(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was read from a file, and holds only what JSON can
	return strings.TrimSpace(out.String())
}

var placeholder = regexp.MustCompile(`\bnumber(\d+)\b`)

// withNumbers puts the row's numbers in place of "number0", "number1" and so on.
func (r Record) withNumbers(text string) string {
	numbers := strings.Fields(strings.Join(items(r.Fields["numbers"]), " "))
	if len(numbers) == 0 {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		i, err := strconv.Atoi(strings.TrimPrefix(name, "number"))
		if err != nil || i >= len(numbers) {
			return name
		}
		return strings.TrimSuffix(numbers[i], ".0")
	})
}
