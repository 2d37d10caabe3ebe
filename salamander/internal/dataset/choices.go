package dataset

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const maxChoices = 10

// optionLabels[i] matches the label of option i, even doubled as in "A)A)59".
var optionLabels = func() (labels [maxChoices]*regexp.Regexp) {
	for i := range labels {
		labels[i] = regexp.MustCompile(fmt.Sprintf(`(?i)(?:^\[?|[\s,;|]+)['"]?(?:\(? ?%c ?(?:\)|[.:] ) ?)+`, 'a'+i))
	}
	return labels
}()

// choices reads options from a list, an object by letter, one string, or columns A, B, ….
func (r Record) choices() ([]string, error) {
	var value any
	for _, name := range choiceNames {
		if value = r.Fields[name]; value != nil {
			break
		}
	}
	var choices []string
	switch value := value.(type) {
	case []any:
		for i, item := range value[:min(len(value), maxChoices)] {
			text := scalar(item)
			if m := optionLabels[i].FindStringIndex(text); m != nil && m[0] == 0 && m[1] < len(text) {
				text = strings.TrimSpace(text[m[1]:])
			}
			choices = append(choices, text)
		}
		if len(value) > maxChoices {
			return nil, fmt.Errorf("more than %d options", maxChoices)
		}
	case map[string]any:
		for _, letter := range slices.Sorted(maps.Keys(value)) {
			choices = append(choices, scalar(value[letter]))
		}
	case string:
		if choices = splitChoices(strings.TrimSpace(value)); len(choices) < 2 && strings.TrimSpace(value) != "" {
			return nil, fmt.Errorf(`cannot split the options %.60q; write them like "A) 1, B) 2"`, value)
		}
	case nil:
		for letter := 'a'; r.Text("b", "optionb", "choiceb") != "" && letter < 'a'+maxChoices; letter++ {
			if text := r.Text(string(letter), "option"+string(letter), "choice"+string(letter)); text != "" {
				choices = append(choices, text)
			}
		}
	}
	if slices.Contains(choices, "") {
		return nil, fmt.Errorf("option %c is empty", 'A'+slices.Index(choices, ""))
	}
	return choices, nil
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
	if trimmed, ok := strings.CutSuffix(s, "]"); ok && strings.ContainsAny(trimmed[max(0, len(trimmed)-1):], `'"`) {
		s = trimmed
	}
	return append(choices, strings.Trim(s, `'" `))
}
