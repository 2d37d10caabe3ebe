package demofile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// render gives a setting's text for a row, as lm-evaluation-harness does. The setting is a field's name or a template.
func (r *renderer) render(settings object, name string, row object) (text string, err error) {
	source := textOf(settings[name])
	if value, isField := row[source]; isField {
		text = textOf(value)
		return text, r.add(float64(len(text)))
	}
	if strings.HasPrefix(source, function) {
		return "", fmt.Errorf("%s is a function in Python, which is not run; %s", name, saveAsText)
	}
	text, err = r.execute(source, row)
	if err == nil {
		err = r.add(float64(len(text)))
	}
	if err != nil && !errors.Is(err, errLimit) {
		err = fmt.Errorf("%.300s", err.Error()) // gonja may quote a whole value
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be filled in (%w); %s", name, err, saveAsText)
	}
	return text, nil
}

const saveAsText = "save the prompt that the harness builds as a text file, with " + prompt.Slot + " in it"

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

// askingLayout returns the text that doc_to_text puts round a question, and the field that holds the question.
func (r *renderer) askingLayout(settings object) (layout prompt.Layout, field string, err error) {
	const mark = "\x00"
	source := textOf(settings["doc_to_text"])
	if strings.HasPrefix(source, function) {
		_, err = r.render(settings, "doc_to_text", nil)
		return layout, "", err
	}
	tried := map[string]bool{}
	for _, field := range identifier.FindAllString(source, 1000) {
		if tried[field] {
			continue
		}
		tried[field] = true
		text, err := r.render(settings, "doc_to_text", object{field: mark})
		if errors.Is(err, errLimit) {
			return layout, "", err
		}
		if before, after, found := strings.Cut(text, mark); err == nil && found && !strings.Contains(after, mark) {
			return prompt.Layout{Before: before, After: after}, field, nil
		}
	}
	return layout, "", fmt.Errorf("doc_to_text must be text round one field, such as {{question}}; %s", saveAsText)
}
