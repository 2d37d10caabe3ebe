package dataset

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// Shot returns the problem as a worked example.
func (p Problem) Shot() prompt.Pair {
	return prompt.Pair{Question: prompt.Question(p.Question, p.Choices), Answer: p.Worked()}
}

var questionSlot = regexp.MustCompile(`(?s)^([^{]*)\{\{ *\w+ *\}\}([^{]*)$`)

// Demo reads a structured file of shots. A task of lm-evaluation-harness keeps its own labels and description.
func Demo(text, format, players string) (*prompt.Demo, error) {
	records, err := Records(text, format)
	if err != nil {
		return nil, err
	}
	var pairs []prompt.Pair
	for _, r := range records {
		p, written, err := r.parts()
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.Line, err)
		}
		// A shot's answer is the user's text. Only a separate bare answer or equation is added to it.
		pair := prompt.Pair{Question: prompt.Question(p.Question, p.Choices), Answer: written}
		if p.Solution != written && (p.Solution != "" || r.Text("equation", "lequations") != "") {
			if p, err = r.problem(); err != nil {
				return nil, fmt.Errorf("line %d: %w", r.Line, err)
			}
			pair = p.Shot()
		}
		pairs = append(pairs, pair)
	}
	var settings map[string]any
	if format == YAML {
		_, settings, _ = yamlRecords(text) // Records has checked it
	}
	layout := prompt.DefaultLayout
	if template, ok := settings["doc_to_text"].(string); ok {
		m := questionSlot.FindStringSubmatch(template)
		if m == nil {
			return nil, errors.New("doc_to_text must be text around one {{question}}; save other templates' output as a text file")
		}
		delimiter, ok := settings["target_delimiter"].(string)
		if !ok {
			delimiter = " "
		}
		layout = prompt.Layout{Before: m[1], After: m[2] + delimiter}
	}
	description, _ := settings["description"].(string)
	return prompt.Build(description, pairs, layout, players)
}
