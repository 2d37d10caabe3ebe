package demofile

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var endsInOption = regexp.MustCompile(`(?i)(?:answer|option|choice|####)(?: is)?[\s:*(]*\b[a-e]\b\W*$`)

// dspyReply matches a shot that came from DSPy. Its groups are the reasoning and the answer.
var dspyReply = regexp.MustCompile(`(?s)^(?:\[\[ ## reasoning ## \]\]|<plan>|<reasoning>)\s*(.*?)\s*` +
	`(?:\[\[ ## \w+ ## \]\]|</\w+>\s*<\w+>)\s*(.*?)\s*(?:\[\[ ## completed|</\w+>$)`)

// DSPy writes the shots as JSON Lines, with the fields of ChainOfThought("question -> answer").
func DSPy(d *prompt.Demo) (string, error) {
	type example struct {
		Question  string `json:"question"`
		Reasoning string `json:"reasoning"`
		Answer    string `json:"answer"`
	}
	if len(d.Shots) == 0 {
		return "", errors.New("it has no shots")
	}
	var examples []any
	for i, s := range d.Shots {
		working := d.Slice(s.Answer)
		if m := dspyReply.FindStringSubmatch(working); m != nil {
			examples = append(examples, example{Question: d.Slice(s.Question), Reasoning: m[1], Answer: m[2]})
			continue
		}
		kind := ""
		if endsInOption.MatchString(working) {
			kind = answer.Choice
		}
		final, err := answer.ParseGold(working, kind, nil)
		if err != nil {
			return "", fmt.Errorf("shot %d: %w", i+1, err)
		}
		examples = append(examples, example{Question: d.Slice(s.Question), Reasoning: working, Answer: final.Text})
	}
	return encode("", examples...), nil
}
