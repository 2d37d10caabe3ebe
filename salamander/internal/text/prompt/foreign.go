package prompt

import (
	"fmt"
	"regexp"
	"strings"
)

// foreignSyntax matches what other tools' templates have besides plain fields.
var foreignSyntax = regexp.MustCompile(anyOf(
	`\{%-? *[a-z]+\b[^\n]*?%\}`,                                                 // {% if x %}
	`\{#-?\s[^{}]*\s-?#\}`,                                                      // {# a comment #}
	`\{\{[-~]? *(?:[#/>^!]-* ?\pL|(?:if|range|with) )[^{}]*\}\}`,                // {{#each x}}
	`\{\{-? *[$.]?\pL\w[\w.\[\]'"]*(?: *\| *\pL|\(| if | ~ | +["'$])[^{}]*\}\}`, // {{ x | trim }}
	`(?m:^|\s)\{\pL\w+(?:![rsa]|\.\w+\(\))\}`,                                   // {x!r}, {x.strip()}
	`[\[<](?i:(?:insert|paste) (?:\w+ )?(?:question|problem|input|text)(?: here)?)[\]>]`,
))

// checkSyntax refuses a template's logic, which would be sent as it stands.
func checkSyntax(text string) error {
	if m := foreignSyntax.FindStringIndex(text); m != nil {
		return fmt.Errorf("the prompt holds %.60q, and only plain fields such as {name} or {{ name }} are filled; "+
			"write out the text that it makes, or put that text in a field of the problems",
			strings.TrimSpace(text[m[0]:m[1]]))
	}
	return nil
}

// chatToken matches what a chat template puts between turns.
var chatToken = regexp.MustCompile(`<[|｜](?:im_start|start_header_id|start|system|user|User|assistant)[|｜]>|` +
	`<start_of_turn>|\[INST\]`)

func chatTokenError(token string) error {
	return fmt.Errorf("the text holds a chat template's tokens, such as %s, and a chat server adds its own; "+
		"save the turns as a JSON list of messages, or write %s in the text and give --api completions", token, Slot)
}
