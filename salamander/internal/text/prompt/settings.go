package prompt

import "maps"

// Settings are what a prompt's own file says of its requests.
type Settings struct {
	MaxTokens   int            `json:"max_tokens,omitempty"`
	Temperature float64        `json:"temperature,omitempty"`
	Body        map[string]any `json:"body,omitempty"` // other fields, as a server takes them
}

// IsZero reports whether the file said nothing.
func (s Settings) IsZero() bool { return s.MaxTokens == 0 && s.Temperature == 0 && len(s.Body) == 0 }

// changesTemplate tells the fields that change how a server renders a prompt, and so whether its model thinks.
func changesTemplate(name string) bool {
	return name == "chat_template_kwargs" || name == "reasoning_effort"
}

// OfTemplate returns the fields that probes and scoring need too.
func (s Settings) OfTemplate() map[string]any {
	fields := maps.Clone(s.Body)
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !changesTemplate(name) })
	return fields
}

// OfGeneration returns the others. A probe could not take them: a response_format may need a prompt that asks for JSON.
func (s Settings) OfGeneration() map[string]any {
	fields := maps.Clone(s.Body)
	maps.DeleteFunc(fields, func(name string, _ any) bool { return changesTemplate(name) })
	return fields
}
