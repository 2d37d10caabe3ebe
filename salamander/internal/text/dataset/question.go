package dataset

import (
	"crypto/sha256"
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
	chosenGroup   = "-group"
)

var summaryNames = []string{"total", "totals", "grandtotal", "sum", "average", "mean", "count"}

// question finds the question, and the text and tables that belong to it.
func (r Record) question() (*origin, error) {
	question := r.Text(questionNames...)
	_, choseContext := r.Fields[chosenContext]
	if r.asksNothing {
		return &origin{choseContext: choseContext}, nil
	}
	if isBlank(question) {
		return nil, r.noQuestion()
	}
	if slices.Contains(summaryNames, fold(question)) {
		return nil, fmt.Errorf("%q looks like a summary of the rows, not a question; delete it", question)
	}
	o := &origin{numbers: r.numbers(), unit: r.Text(chosenUnit), choseContext: choseContext}
	o.question = withNumbers(question, o.numbers)
	o.runsOn = withNumbers(r.Text("body", "context", "passage"), o.numbers)
	for _, text := range r.context() {
		text = withNumbers(text, o.numbers)
		if !isBlank(text) && !strings.Contains(o.question, text) && !slices.Contains(o.context, text) {
			o.context = append(o.context, text)
		}
	}
	o.whole = o.asked(func(string) bool { return false })
	return o, nil
}

// hasQuestionField counts one that is empty.
func (r Record) hasQuestionField() bool { return r.firstOf(questionNames) != "" }

// firstOf returns the first of some names that the row has, or "".
func (r Record) firstOf(names []string) string {
	for _, name := range names {
		if _, found := r.Fields[name]; found {
			return name
		}
	}
	return ""
}

func (r Record) noQuestion() error {
	return r.lacks(roleQuestion, questionNames, `a "question" field with text`)
}

// lacks is the error for a part that none of its names gives.
func (r Record) lacks(role string, names []string, want string) error {
	if name := r.firstOf(names); name != "" && isBlank(r.Fields[name]) {
		return blankError(role, []string{r.spelt(name)})
	}
	return missingError{fmt.Errorf("no %s: want %s, among %s", role, want, r.names())}
}

// group is the value of the column that the user named, or else stands for the texts that the question is about.
// An instruction is no such text.
func (r Record) group(o *origin) string {
	if value, chosen := r.Fields[chosenGroup]; chosen && !isBlank(value) {
		return passage(value)
	} else if chosen {
		return ""
	}
	instructions := []string{passage(r.inherited("taskprefix")), passage(r.inherited("instruction"))}
	isPassage := func(text string) bool { return !isBlank(text) && !slices.Contains(instructions, text) }
	texts := lists.Filter(r.context(), isPassage)
	if len(texts) == 0 {
		texts = lists.Map(lists.Filter(o.needed, need.isPassage), func(n need) string { return n.text })
		if o.question == "" && len(texts) > 1 { // one of them is the question
			texts = []string{slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) })}
		}
	}
	if len(texts) == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(texts, "\n"))))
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

func (r Record) numbers() []string {
	return strings.Fields(strings.Join(items(r.Fields["numbers"]), " "))
}

// withNumbers puts a row's numbers in place of "number0", "number1" and so on.
func withNumbers(text string, numbers []string) string {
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
