package dataset

import "github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"

// demoOf lays out a file's rows as shots.
func demoOf(text, format string) (*prompt.Demo, error) {
	records, err := Records(text, format)
	if err != nil {
		return nil, err
	}
	pairs, err := Shots(records)
	if err != nil {
		return nil, err
	}
	return prompt.Build("", pairs, prompt.DefaultLayout, prompt.Auto)
}
