package prompt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Turn is one message of a chat.
type Turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Name    string `json:"name,omitempty"`
}

// Render returns the demo with only the players that are present.
func (d *Demo) Render(present func(player int) bool) string {
	return d.render(Span{0, len(d.Text)}, present)
}

// render copies a part of the text, less the players that are absent.
func (d *Demo) render(part Span, present func(int) bool) string {
	var out strings.Builder
	out.Grow(part.End - part.Start)
	at := part.Start // what comes before this is copied or left out
	copiedTo := 0    // where the last copied text ends
	for i := firstEndingAfter(d.Players, part.Start); i < len(d.Players) && d.Players[i].Start < part.End; i++ {
		if present(i) {
			continue
		}
		p := d.omission(i, present)
		if p.End <= at { // it went with its step
			continue
		}
		if at < p.Start {
			writeFilled(&out, d.Text, Span{at, p.Start}, d.fills)
			copiedTo = p.Start
		}
		at = min(p.End, part.End)
		if p.Text != "" {
			out.WriteString(p.Text)
			copiedTo = at
			continue
		}
		at = min(at+d.blankRowAfter(p.Span), part.End)
		lineEnd := lineEndToKeep(out.String(), d.Text[max(p.Start, part.Start):at])
		if lineEnd > 0 && !d.startsAnswer(copiedTo) { // a label such as "A." is no sentence
			at -= lineEnd
		}
		if at < part.End && d.Text[at] == ' ' && strings.HasSuffix(out.String(), " ") {
			at++ // one space is enough
		}
	}
	writeFilled(&out, d.Text, Span{at, part.End}, d.fills)
	return out.String()
}

func (d *Demo) startsAnswer(offset int) bool {
	_, found := slices.BinarySearchFunc(d.Shots, offset, func(s Shot, at int) int { return s.Answer.Start - at })
	return found
}

// lineEndToKeep is the length of a deleted step's line end, if a sentence stays before it on that line.
func lineEndToKeep(before, deleted string) int {
	n := len(before)
	afterSentence := n >= 2 && before[n-1] == ' ' && strings.Contains(`.!?")`, before[n-2:n-1])
	if !afterSentence && !strings.HasSuffix(before, "。") {
		return 0
	}
	return len(trailing(deleted, "\n"))
}

// Prompt returns the demo and then the question, as one text.
func (d *Demo) Prompt(present func(int) bool, question string) string {
	return d.finish("", d.body().Start, present, question)
}

// finish adds to a text all of the demo from an offset on, with the question in its place.
func (d *Demo) finish(text string, from int, present func(int) bool, question string) string {
	if d.HoldsSlot() {
		return text + d.fill(Span{from, len(d.Text)}, present, question)
	}
	text += d.render(Span{from, len(d.Text)}, present)
	return text + blankLineAfter(text) + d.ask(question)
}

// SystemPrompt is empty if the demo has none, or if that is absent.
func (d *Demo) SystemPrompt(present func(int) bool) string {
	return d.render(Span{0, d.System}, present)
}

// PlainText is the demo's text, and a slot for the question where the shots do not show how to ask it.
func (d *Demo) PlainText() string {
	if d.HoldsSlot() {
		return d.AsWritten(Turn{Content: d.Text})[0].Content
	}
	back, err := Parse(d.Text, Expressions)
	if err == nil && back.Layout == d.Layout && !back.HoldsSlot() && d.SlotName == "" && !d.Doubled {
		return d.Text
	}
	return d.AsWritten(Turn{Content: d.Text + blankLineAfter(d.Text) + d.ask(cmp.Or(d.SlotName, Slot))})[0].Content
}

// AsWritten readies the turns of a file. It doubles their braces if the demo's own file had them so,
// or if they would be read back as a template for str.format.
func (d *Demo) AsWritten(turns ...Turn) []Turn {
	if !d.Doubled && !isFormat(contents(turns)) {
		return turns
	}
	return lists.Map(turns, func(t Turn) Turn { return Turn{t.Role, doubled(t.Content), t.Name} })
}

// Turns returns each shot as a user's and an assistant's turn, and then the question.
func (d *Demo) Turns(present func(int) bool, question string) []Turn {
	var turns []Turn
	at := d.body().Start
	user := "" // the text of the user's next turn so far
	for _, s := range d.Shots {
		user += d.render(Span{at, s.Answer.Start}, present)
		assistant := d.render(s.Answer, present)
		at = s.Answer.End
		if assistant == "" && d.render(Span{s.Start, s.Answer.Start}, present) == "" {
			continue // the shot is absent, and the instruction moves down
		}
		turns = append(turns, Turn{Role: User, Content: strings.TrimSpace(user)}, Turn{Role: Assistant, Content: assistant})
		user = ""
	}
	user = d.finish(user, at, present, question)
	return append(turns, Turn{Role: User, Content: strings.TrimSpace(user)})
}

// WithoutShots keeps the system prompt, the instruction and the labels only.
func (d *Demo) WithoutShots() *Demo {
	bare := d.Apply(Change{Span: d.AllShots()})
	bare.Players = nil
	return bare
}

// ask puts the labels round a question. It leaves out the last space, which would split the reply's first token.
func (d *Demo) ask(question string) string {
	return d.Layout.Before + question + strings.TrimRight(d.Layout.After, " \t")
}

// Gap is the space that Prompt leaves for the reply to start with.
func (d *Demo) Gap() string {
	if d.HoldsSlot() {
		gap, _ := strings.CutPrefix(trailing(d.Layout.After, " \t\n"), trailing(d.Text, " \t\n"))
		return gap
	}
	return trailing(d.Layout.After, " \t")
}

// Stop is the start of a line that opens the next question. It takes more lines if an answer holds the first,
// as "#### 8" holds "###", and is empty if none will do.
func (d *Demo) Stop() string {
	opening := strings.TrimLeft(d.Layout.Before, "\n")
	if strings.Contains(opening, "{") {
		if fields := inputs(opening); fields != nil {
			opening = opening[:fields[0].Start]
		}
	}
	problem := len(d.Shots) + 1
	lines := "\n"
	for line := range strings.Lines(opening) {
		lines += numbered(line, problem, problem+1)
		if stop := strings.TrimRight(lines, " \t\n"); stop == "" || !d.cutsAnswers(stop) {
			return stop
		}
	}
	return ""
}

// cutsAnswers reports whether a stop string occurs in the shots' answers, or in the "####" that the text asks for.
func (d *Demo) cutsAnswers(stop string) bool {
	if strings.HasPrefix("\n####", stop) && strings.Contains(d.Text+d.Layout.After, "####") && stop != "\n####" {
		return true
	}
	return slices.ContainsFunc(d.Shots, func(s Shot) bool {
		return strings.Contains(d.Text[max(0, s.Answer.Start-1):s.Answer.End], stop)
	})
}

// blankLineAfter returns the line ends that a text lacks to end in a blank line.
func blankLineAfter(text string) string {
	switch {
	case text == "" || strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, "\n\r\n"):
		return ""
	case strings.HasSuffix(text, "\n"):
		return "\n"
	}
	return "\n\n"
}
