package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Turn is one message of a chat.
type Turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Render returns the demo with only the players that are present.
func (d *Demo) Render(present func(player int) bool) string {
	return d.render(Span{0, len(d.Text)}, present)
}

func (d *Demo) render(part Span, present func(int) bool) string {
	var out strings.Builder
	out.Grow(part.End - part.Start)
	at, written := part.Start, 0
	for i := firstEndingAfter(d.Players, part.Start); i < len(d.Players) && d.Players[i].Start < part.End; i++ {
		if present(i) {
			continue
		}
		p := d.Players[i]
		if at < p.Start {
			out.WriteString(d.Text[at:p.Start])
			written = p.Start
		}
		at = min(p.End, part.End)
		if n := lineEndToKeep(out.String(), d.Text[max(p.Start, part.Start):at]); n > 0 && !d.startsAnswer(written) { // a label such as "A." is no sentence
			at -= n
		}
		if at < part.End && d.Text[at] == ' ' && strings.HasSuffix(out.String(), " ") {
			at++
		}
	}
	out.WriteString(d.Text[at:part.End])
	return out.String()
}

func (d *Demo) startsAnswer(offset int) bool {
	_, found := slices.BinarySearchFunc(d.Shots, offset, func(s Shot, offset int) int { return s.Answer.Start - offset })
	return found
}

// lineEndToKeep is the length of a deleted step's line end, if a sentence stays before it on that line.
func lineEndToKeep(before, deleted string) int {
	if n := len(before); n < 2 || before[n-1] != ' ' || !strings.Contains(`.!?")`, before[n-2:n-1]) {
		return 0
	}
	return len(deleted) - len(strings.TrimRight(deleted, "\n"))
}

// Prompt returns the demo and then the question, as one text.
func (d *Demo) Prompt(present func(int) bool, question string) string {
	text := d.render(d.body(), present)
	return text + blankLineAfter(text) + d.ask(question)
}

// SystemPrompt is empty if the demo has none, or if that is absent.
func (d *Demo) SystemPrompt(present func(int) bool) string {
	return d.render(Span{0, d.System}, present)
}

// Slot marks the place of a problem's question.
const Slot = "{question}"

// PlainText is the demo's text, and a slot for the question where the shots do not show how to ask it.
func (d *Demo) PlainText() string {
	if back, err := Parse(d.Text, Expressions); err == nil && back.Layout == d.Layout {
		return d.Text
	}
	return d.Text + blankLineAfter(d.Text) + d.ask(Slot)
}

// Turns returns each shot as a user's and an assistant's turn, and then the question.
func (d *Demo) Turns(present func(int) bool, question string) []Turn {
	var turns []Turn
	at, above := d.body().Start, ""
	for _, s := range d.Shots {
		user, assistant := d.render(Span{at, s.Answer.Start}, present), d.render(s.Answer, present)
		if at = s.Answer.End; assistant == "" && d.render(Span{s.Start, s.Answer.Start}, present) == "" {
			above += user // the shot is absent, and the instruction moves down
			continue
		}
		turns, above = append(turns, Turn{"user", strings.TrimSpace(above + user)}, Turn{"assistant", assistant}), ""
	}
	above += d.render(Span{at, len(d.Text)}, present)
	return append(turns, Turn{"user", strings.TrimSpace(above + blankLineAfter(above) + d.ask(question))})
}

// WithoutShots keeps the system prompt, the instruction and the labels only.
func (d *Demo) WithoutShots() *Demo {
	return &Demo{Text: d.Text[:d.instruction().End], Layout: d.Layout, System: d.System}
}

// A prompt that ends in a space splits the reply's first token.
func (d *Demo) ask(question string) string {
	return d.Layout.Before + question + strings.TrimRight(d.Layout.After, " \t")
}

// Gap is the space that Prompt leaves for the reply to start with.
func (d *Demo) Gap() string {
	return d.Layout.After[len(strings.TrimRight(d.Layout.After, " \t")):]
}

// Stop is the start of a line that opens the next question.
func (d *Demo) Stop() string {
	first, _, _ := strings.Cut(strings.TrimLeft(d.Layout.Before, "\n"), "\n")
	if first = strings.TrimRight(first, " \t"); first == "" {
		return ""
	}
	return "\n" + renumber(first, len(d.Shots)+1)
}

func blankLineAfter(text string) string {
	switch {
	case text == "" || strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, "\n\r\n"):
		return ""
	case strings.HasSuffix(text, "\n"):
		return "\n"
	}
	return "\n\n"
}

// The groups are the heading, the first option's label in three parts, and the separator.
var optionStyle = regexp.MustCompile(`(\s+(?i:answer choices|options|choices) ?:\s*|\n)(\(? ?)([Aa])( ?[).:] ?).+?( ?,? ?\n|( ?,)? +)\(? ?[Bb] ?[).:]`)

// HasOptions reports whether a question is multiple choice.
func HasOptions(question string) bool { return optionStyle.MatchString(question) }

// Question writes a question and its options as the demo's own shots do.
func (d *Demo) Question(question string, choices []string) string {
	if len(choices) == 0 {
		return question
	}
	for _, s := range d.Shots {
		if m := optionStyle.FindStringSubmatch(d.Slice(s.Question)); m != nil {
			return question + options(choices, m[1], m[2], m[3][0], m[4], m[5])
		}
	}
	return Question(question, choices)
}

// Question writes a question and its options in the default style.
func Question(question string, choices []string) string {
	return question + options(choices, "\nAnswer Choices: ", "(", 'A', ") ", " ")
}

func options(choices []string, heading, opening string, first byte, closing, separator string) string {
	if len(choices) == 0 {
		return ""
	}
	labelled := make([]string, len(choices))
	for i, choice := range choices {
		labelled[i] = fmt.Sprintf("%s%c%s%s", opening, int(first)+i, closing, choice)
	}
	return heading + strings.Join(labelled, separator)
}
