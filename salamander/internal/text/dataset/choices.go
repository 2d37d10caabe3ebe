package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

const maxChoices = 10

// optionLabels[i] matches the label of option i, even doubled as in "A)A)59".
var optionLabels = func() (labels [maxChoices]*regexp.Regexp) {
	for i := range labels {
		labels[i] = regexp.MustCompile(fmt.Sprintf(`(?i)(?:^\[?|[\s,;|]+)['"]?(?:\(? ?%c ?(?:\)|[.:] ) ?)+`, 'a'+i))
	}
	return labels
}()

// options are a problem's, with the keys that its file gives them, if any.
type options struct{ texts, keys []string }

func (o *options) add(key, text string) {
	o.keys = append(o.keys, key)
	o.texts = append(o.texts, text)
}

// keyed returns the place of the option that has a key, or −1.
func (o options) keyed(key string) int {
	bare := func(s string) string { return strings.Trim(s, "(). ") }
	return slices.IndexFunc(o.keys, func(k string) bool { return strings.EqualFold(bare(k), bare(key)) })
}

// valued returns the place of the option that has a text or a value, or −1.
func (o options) valued(written string) int {
	if i := slices.Index(o.texts, written); i >= 0 {
		return i
	}
	if _, isNumber := placeIn(written); !isNumber {
		return -1
	}
	gold, err := answer.ParseGold(written, answer.Choice, o.texts)
	if err != nil {
		return -1
	}
	return int(gold.Text[0] - 'A')
}

// options reads them from a list, an object, one string, or columns A, B, ….
func (r Record) options() (o options, err error) {
	switch value := r.choicesField().(type) {
	case []any:
		o = listedOptions(withoutBlankEnd(value))
	case map[string]any:
		o = keyedOptions(value)
	case string:
		o, err = writtenOptions(strings.TrimSpace(value))
	case nil:
		o = r.choiceColumns()
	}
	if len(o.texts) > maxChoices {
		return o, fmt.Errorf("more than %d options", maxChoices)
	}
	if i := slices.Index(o.texts, ""); i >= 0 {
		return o, fmt.Errorf("option %c is empty", 'A'+i)
	}
	return o, err
}

// choicesField returns the value of the field that holds all the options, or nil.
func (r Record) choicesField() any {
	for _, name := range choiceNames {
		if value := r.Fields[name]; value != nil {
			return value
		}
	}
	if scored, _ := r.scoredOptions(); scored != nil {
		return scored
	}
	return nil
}

// scoredOptions reads BIG-bench's options, and the letters of those with the highest score.
// They are sorted, since its files often put the right one first.
func (r Record) scoredOptions() (texts []any, best []string) {
	scores, _ := r.Fields["targetscores"].(map[string]any)
	highest := 0.0
	for i, text := range slices.Sorted(maps.Keys(scores)) {
		texts = append(texts, text)
		score, _ := strconv.ParseFloat(scalar(scores[text]), 64)
		if score > highest {
			highest, best = score, nil
		}
		if score == highest && score > 0 {
			best = append(best, letter(i))
		}
	}
	return texts, best
}

// listedOptions reads ["1", "2"] and [{"label": "A", "text": "1"}, …].
func listedOptions(list []any) (o options) {
	for i, item := range list {
		r := recordOf(0, item)
		text := cmp.Or(scalar(item), r.Text("text", "value", "content"))
		if key := r.Text("label", "key"); key != "" {
			o.add(key, text)
		} else {
			o.texts = append(o.texts, withoutLabel(text, min(i, maxChoices-1)))
		}
	}
	if len(o.keys) < len(o.texts) {
		o.keys = nil
	}
	return o
}

// keyedOptions reads {"A": "1", "B": "2"} and {"label": ["A", "B"], "text": ["1", "2"]}.
func keyedOptions(object map[string]any) (o options) {
	fields := fieldsOf(object)
	if texts, ok := fields["text"].([]any); ok {
		o.texts = lists.Map(texts, scalar)
		if keys := items(fields["label"]); len(keys) == len(texts) {
			o.keys = keys
		}
		return o
	}
	for _, key := range slices.SortedFunc(maps.Keys(object), inNumberOrder) {
		if object[key] != nil && scalar(object[key]) != "nan" { // Parquet gives each row the keys of all
			o.add(key, scalar(object[key]))
		}
	}
	return o
}

// inNumberOrder puts "9" before "10".
func inNumberOrder(a, b string) int {
	return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a, b))
}

// writtenOptions reads "A) 1, B) 2", and a list that was saved as text.
func writtenOptions(text string) (options, error) {
	if texts := splitChoices(text); len(texts) >= 2 {
		return options{texts: texts}, nil
	}
	if list := savedList(text); list != nil || isBlank(text) || text == "[]" {
		return listedOptions(withoutBlankEnd(list)), nil
	}
	return options{}, fmt.Errorf(`cannot split the options %.60q; write them like "A) 1, B) 2"`, text)
}

const quotedItem = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	pythonItem  = regexp.MustCompile(quotedItem)
	pythonList  = regexp.MustCompile(`^\[(?:(?:` + quotedItem + `)[,\s]*)+\]$`)
	trailingNaN = regexp.MustCompile(`(?:[, ]+(?:nan|None))+\]$`)
	unescape    = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n")
)

// savedList reads a list as JSON, Python or NumPy writes it into a cell. It is nil for any other text.
func savedList(text string) (list []any) {
	if json.Valid([]byte(text)) && jsonDecoder(text).Decode(&list) == nil && len(list) > 0 {
		return list
	}
	if text = trailingNaN.ReplaceAllString(text, "]"); !pythonList.MatchString(text) {
		return nil
	}
	for _, item := range pythonItem.FindAllString(text, -1) {
		list = append(list, unescape.Replace(item[1:len(item)-1]))
	}
	return list
}

// choiceColumns reads options that have a column each, by letter or by number.
// A column A without a column B is the answer, and no option.
func (r Record) choiceColumns() (o options) {
	var lettered []any
	for i := range maxChoices {
		key := strings.ToLower(letter(i))
		lettered = append(lettered, r.Text(key, "option"+key, "choice"+key))
	}
	_, written := r.answerField()
	areVariables := r.asksNothing && r.Text("b") != "" && !bareLetter.MatchString(written) // as in "{a} plus {b}"
	if lettered[1] != "" && !areVariables && r.firstOf([]string{"a", "optiona", "choicea"}) != "" {
		for i, text := range withoutBlankEnd(lettered) {
			if !isBlank(text) {
				o.add(strings.ToLower(letter(i)), scalar(text))
			}
		}
		return o
	}
	var numbered []any
	for n := range maxChoices + 1 {
		text := r.Text("option"+strconv.Itoa(n), "choice"+strconv.Itoa(n))
		if text != "" || n > 0 { // they may start from 0 or from 1
			numbered = append(numbered, text)
		}
	}
	return listedOptions(withoutBlankEnd(numbered))
}

// withoutLabel drops the label that option i starts with, unless that is all it has.
func withoutLabel(text string, i int) string {
	m := optionLabels[i].FindStringIndex(text)
	if m == nil || m[0] > 0 || m[1] == len(text) {
		return text
	}
	return strings.TrimSpace(text[m[1]:])
}

// splitChoices cuts at labels in alphabetical order, since options may hold commas.
func splitChoices(s string) []string {
	var choices []string
	for i, label := range optionLabels {
		m := label.FindStringIndex(s)
		if m == nil || (i == 0) != (m[0] == 0) { // only the first label has no option before it
			break
		}
		if i > 0 {
			choices = append(choices, strings.Trim(s[:m[0]], `'" `))
		}
		s = s[m[1]:]
	}
	if strings.HasSuffix(s, `']`) || strings.HasSuffix(s, `"]`) { // the end of a list as Python prints it
		s = strings.TrimSuffix(s, "]")
	}
	return append(choices, strings.Trim(s, `'" `))
}
