package demofile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// isCompletionRequest tells a request body from a row that calls its question "prompt".
func isCompletionRequest(fields object) bool {
	_, hasPrompt := fields["prompt"].(string)
	return hasPrompt && fields["answer"] == nil && (fields["model"] != nil || fields["max_tokens"] != nil)
}

func (r Reader) completionRequest(body object) (*prompt.Demo, error) {
	d, err := prompt.ParseLabelled(textOf(body["prompt"]), r.Players, r.Labels)
	if err != nil {
		return nil, err
	}
	return d, takeBody(d, without(body, "prompt"))
}

// takeBody makes the demo's settings of a request's fields.
func takeBody(d *prompt.Demo, file object) error {
	body, err := requestBody(file)
	if err != nil {
		return err
	}
	if _, err := json.Marshal(body); err != nil {
		return fmt.Errorf("the settings cannot be sent: %w", err)
	}
	maxTokens, badCap := number(body, "max_tokens")
	maxCompletion, badOtherCap := number(body, "max_completion_tokens")
	temperature, badTemperature := number(body, "temperature")
	if err := cmp.Or(badCap, badOtherCap, badTemperature); err != nil {
		return err
	}
	if stops := body["stop_sequences"]; stops != nil {
		body = with(body, object{"stop": stops})
	}
	// Only --model chooses the model, each request gets one reply, and the last five say how that is delivered.
	body = without(body, "max_tokens", "max_completion_tokens", "temperature", "model", "n", "stop_sequences",
		"stream", "stream_options", "logprobs", "top_logprobs", "echo")
	for _, name := range slices.Sorted(maps.Keys(body)) {
		if _, keys := secret.Hide(object{name: body[name]}); keys != nil { // a demo is saved with each result
			return fmt.Errorf("%s holds a key, which would be saved with each result; move it to --extra-body", name)
		}
	}
	d.Settings = prompt.Settings{MaxTokens: int(cmp.Or(maxCompletion, maxTokens)), Temperature: temperature}
	if len(body) > 0 {
		d.Settings.Body = body
	}
	return nil
}

// without returns a copy of the fields that lacks some.
func without(fields object, names ...string) object {
	rest := with(fields, nil)
	for _, name := range names {
		delete(rest, name)
	}
	return rest
}
