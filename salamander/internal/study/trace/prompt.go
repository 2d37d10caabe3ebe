package trace

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// NoDemo returns the prompt for a problem on its own. A model that completes text needs labels to know what to write.
func NoDemo(chat bool) *prompt.Demo {
	if !chat {
		return &prompt.Demo{Layout: prompt.DefaultLayout}
	}
	return &prompt.Demo{Text: prompt.Slot, Ending: prompt.Ending{Slot: prompt.Span{End: len(prompt.Slot)}}}
}

// CheckFields refuses the fields of a request that would spoil its rollouts: the user's extra ones, and a demo's own.
func CheckFields(extra, own map[string]any) error {
	for _, name := range []string{"seed", "temperature"} {
		if _, given := extra[name]; given {
			return option.Bad("trace sets %q for each rollout, so give it as --%s, and not in --extra-body", name, name)
		}
	}
	if fmt.Sprint(extra["top_k"]) == "1" || extra["top_k"] == nil && fmt.Sprint(own["top_k"]) == "1" {
		return option.Bad("with a top_k of 1 every continuation is the same, so there is no chance to measure")
	}
	// A server applies these to the new text alone, as if the reply started there.
	forms := []string{
		"response_format", "json_schema", "grammar", "regex", "ebnf", "structured_outputs", "guided_json", "tools",
	}
	for _, name := range forms {
		if extra[name] != nil || own[name] != nil {
			return option.Bad("a reply under %q cannot be continued from its middle; trace the prompt without that field", name)
		}
	}
	return nil
}
