package demofile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Chat writes a demo as OpenAI's messages, within a request body if it has settings.
// The last message holds the place of the question.
func Chat(d *prompt.Demo) string {
	slot := d.Placeholder()
	if !d.HoldsSlot() {
		slot = cmp.Or(slot, prompt.Slot)
	}
	turns := d.Chat(prompt.Everyone, slot)
	if d.Messages == nil {
		turns = d.Turns(prompt.Everyone, slot)
		if d.System > 0 {
			turns = slices.Insert(turns, 0, prompt.Turn{Role: prompt.System, Content: d.SystemPrompt(prompt.Everyone)})
		}
	}
	turns = d.AsWritten(turns...)
	if d.Settings.IsZero() {
		return encode("  ", turns)
	}
	body := with(d.Settings.Body, object{"messages": turns, "temperature": d.Settings.Temperature})
	if d.Settings.MaxTokens > 0 {
		body["max_tokens"] = d.Settings.MaxTokens
	}
	return encode("  ", body)
}

// messagesIn finds the messages of a list, a request body, or a file with a conversation on each line.
func messagesIn(document any) (messages []object) {
	if body, ok := document.(object); ok {
		document = []any{body}
	}
	for _, item := range objects(document) {
		switch conversation := objects(item["messages"]); {
		case item["role"] != nil && item["question"] == nil:
			messages = append(messages, item)
		case conversation == nil || conversation[0]["role"] == nil:
			return nil
		case len(messages) > 0 && isSameSystem(messages[0], conversation[0]):
			messages = append(messages, conversation[1:]...)
		default:
			messages = append(messages, conversation...)
		}
	}
	return messages
}

func isSameSystem(a, b object) bool {
	return a["role"] == prompt.System && b["role"] == prompt.System && textOf(a["content"]) == textOf(b["content"])
}

// messagesOf is for a table, or for fields with other capitals.
func messagesOf(records []dataset.Record) (messages []object) {
	for _, r := range records {
		if r.Text("role") == "" || r.Fields["content"] == nil {
			return nil
		}
		messages = append(messages, object{"role": r.Text("role"), "content": r.Fields["content"]})
	}
	return messages
}

// chat reads messages, and the rest of their request body.
func (r Reader) chat(messages []object, body object) (*prompt.Demo, error) {
	if len(messages) == 1 && body["messages"] == nil { // the file is that message
		body = nil
	}
	if system := body["system"]; system != nil { // as Anthropic's API has it
		messages = slices.Insert(messages, 0, object{"role": prompt.System, "content": system})
	}
	var turns []prompt.Turn
	for i, m := range messages {
		turn, err := turnOf(m)
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		turns = append(turns, turn)
	}
	d, err := prompt.ParseChat(turns, r.Players, r.Labels)
	if err != nil {
		return nil, err
	}
	if body["testData"] != nil {
		d.Problems.Data = r.Path
	}
	return d, takeBody(d, without(body, "messages", "Messages", "system"))
}

var roles = []string{prompt.System, "developer", prompt.User, prompt.Assistant}

// turnOf joins a message's parts by line ends. Keys such as cache_control and weight are no part of the prompt.
func turnOf(m object) (turn prompt.Turn, err error) {
	turn = prompt.Turn{Role: strings.ToLower(strings.TrimSpace(textOf(m["role"]))), Name: textOf(m["name"])}
	if !slices.Contains(roles, turn.Role) {
		return turn, fmt.Errorf("the role is %q; only %s can be sent", turn.Role, strings.Join(roles, ", "))
	}
	if m["tool_calls"] != nil || m["function_call"] != nil {
		return turn, errors.New("it calls a tool, and only text can be sent")
	}
	parts := objects(m["content"])
	if _, isObject := m["content"].(object); parts == nil && !isObject {
		turn.Content = strings.Join(texts(m["content"]), "\n")
	}
	var partTexts []string
	for _, part := range parts {
		text, ok := part["text"].(string)
		if !ok {
			return turn, fmt.Errorf("it has a part of the type %v, and only text can be sent", part["type"])
		}
		partTexts = append(partTexts, text)
		turn.Content = strings.Join(partTexts, "\n")
	}
	isBlank := strings.TrimSpace(turn.Content) == ""
	if isBlank && (turn.Role != prompt.System || m["content"] == nil) { // an empty one replaces a template's own
		return turn, fmt.Errorf(`the %s's message has no text in "content"`, turn.Role)
	}
	return turn, nil
}
