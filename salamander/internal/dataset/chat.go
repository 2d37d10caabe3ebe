package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

func everyPlayer(int) bool { return true }

func encode(indent string, values ...any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	for _, v := range values {
		_ = encoder.Encode(v) // they hold only strings
	}
	return out.String()
}

// Chat writes a demo as OpenAI's messages. The last one holds the place of the question.
func Chat(d *prompt.Demo) string {
	turns := d.Turns(everyPlayer, prompt.Slot)
	if d.System > 0 {
		turns = append([]prompt.Turn{{Role: "system", Content: d.SystemPrompt(everyPlayer)}}, turns...)
	}
	return encode("  ", turns)
}

func isChat(records []Record) bool {
	return records[0].role() != "" && records[0].Text(questionNames...) == ""
}

func (r Record) role() string { return fold(r.Text("role")) }

// content is a message's text, which may come in parts.
func (r Record) content() string {
	parts, _ := r.Fields["content"].([]any)
	texts := []string{}
	for _, part := range parts {
		if p, err := newRecord(r.Line, part); err == nil {
			texts = append(texts, p.Text("text"))
		}
	}
	if len(texts) == 0 {
		return r.Text("content")
	}
	return strings.Join(texts, "\n")
}

// chatDemo reads messages: perhaps a system prompt, then pairs of a user's and an assistant's, then perhaps a place for the question.
func chatDemo(messages []Record, players string) (*prompt.Demo, error) {
	system := ""
	if role := messages[0].role(); role == "system" || role == "developer" {
		system, messages = messages[0].content(), messages[1:]
	}
	var pairs []prompt.Pair
	var text strings.Builder
	for i, m := range messages {
		want := []string{"user", "assistant"}[i%2]
		if m.role() != want {
			return nil, fmt.Errorf("line %d: want the role %s, and found %q", m.Line, want, m.Text("role"))
		} else if m.content() == "" {
			return nil, fmt.Errorf(`line %d: the message has no text in "content"`, m.Line)
		} else if i%2 == 1 {
			pairs = append(pairs, prompt.Pair{Question: messages[i-1].content(), Answer: m.content()})
			gap := "\n"
			if strings.HasSuffix(pairs[i/2].Question, ":") {
				gap = " "
			}
			text.WriteString(pairs[i/2].Question + gap + m.content() + "\n\n")
		}
	}
	if last := len(messages) - 1; last%2 == 0 && last >= 0 {
		if text.WriteString(messages[last].content()); !strings.Contains(messages[last].content(), "{") {
			return nil, fmt.Errorf("line %d: the last question has no answer; remove it, or write %s in its place", messages[last].Line, prompt.Slot)
		}
	}
	// The turns may carry labels of their own.
	d, err := prompt.Parse(strings.TrimSpace(text.String()), players)
	if err != nil || len(d.Shots) != len(pairs) {
		if len(pairs) == 0 {
			return nil, errors.New("the messages hold no shot")
		}
		if d, err = prompt.Build("", pairs, prompt.DefaultLayout, players); err != nil {
			return nil, err
		}
	}
	return d.WithSystem(system, false)
}
