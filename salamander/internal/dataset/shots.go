package dataset

import (
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// Shot returns the problem as a worked example.
func (p Problem) Shot() prompt.Pair {
	return prompt.Pair{Question: prompt.Question(p.Question, p.Choices), Answer: p.Worked()}
}

// Demo reads a structured file of shots or of chat messages. A task of lm-evaluation-harness keeps its own labels and description.
func Demo(text, format, players string) (*prompt.Demo, error) {
	var settings map[string]any
	if format == YAML {
		_, settings, _ = yamlRecords(text) // Records reports any error
	}
	records, err := Records(text, format)
	if err != nil && (!errors.Is(err, errNoRows) || settings["doc_to_text"] == nil) {
		return nil, err
	} else if err == nil && isChat(records) {
		return chatDemo(records, players)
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
	description, layout, err := taskLayout(settings)
	if err != nil {
		return nil, err
	}
	return prompt.Build(description, pairs, layout, players)
}
