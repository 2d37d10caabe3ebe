package result

import (
	"errors"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Demo is one or more worked examples. Its expressions are the players, and the rest is the whiteboard.
// Make one with ParseDemo, NewDemo or Lab.LoadDemo. Offsets count bytes of Text.
type Demo struct {
	Header
	Name        string       `json:"name"`
	Source      string       `json:"source,omitempty"` // what it was loaded by, if that is not its Name
	Text        string       `json:"text"`
	Shots       []Shot       `json:"shots"`
	Expressions []Expression `json:"expressions"`
	// Before and After are put around each problem: "Question: " and "\nAnswer: ".
	Before string `json:"before"`
	After  string `json:"after"`
	// Players is the kind of the Expressions, as in DemoOptions.
	Players string `json:"players"`
	// Chosen says that the expressions were asked for by name, so that a study leaves the shots and the rules alone.
	Chosen bool `json:"chosen,omitempty"`
	// System, if any, is the first paragraph of Text, and is sent as the system prompt.
	System string `json:"system,omitempty"`
	// Labels are those of DemoOptions.
	Labels string `json:"labels,omitempty"`

	// Ending, if not nil, says that Text itself holds the place of each problem, and Before and After are not added.
	Ending *Ending `json:"ending,omitempty"`
	// Slot is what a prompt without an Ending had in the place of the question, if that names a field: "{{ review }}".
	Slot string `json:"slot,omitempty"`
	// Doubled says that the prompt was written for Python's str.format. Text has its doubled braces as single ones.
	Doubled bool `json:"doubled,omitempty"`
	// Problems are those that the prompt's file names, if any, and Columns says how to read them.
	Problems string `json:"problems,omitempty"`
	Columns  string `json:"columns,omitempty"`
	// Messages, if any, make it a chat prompt, which is sent as these turns.
	Messages []Message `json:"messages,omitempty"`
	// Settings, if not nil, are the prompt's own. A Lab's settings override them.
	Settings *Settings `json:"settings,omitempty"`
}

// An Ending is the part of a demo's text that follows its shots. A problem's question replaces its slot.
// An empty slot says that the text's own fields may be all of a problem.
type Ending struct {
	Start     int `json:"start"`
	SlotStart int `json:"slot_start"`
	SlotEnd   int `json:"slot_end"`
}

// A Message is a turn of a chat prompt. Its content is Lead, the demo's text from Start to End, and Trail.
// The last has the problem's question in place of that text, or of the slot in it.
type Message struct {
	Role  string `json:"role"`
	Name  string `json:"name,omitempty"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Lead  string `json:"lead,omitempty"`
	Trail string `json:"trail,omitempty"`
}

// Settings are what a request body, or another tool's file, says of a prompt's requests.
type Settings struct {
	MaxTokens   int            `json:"max_tokens,omitempty"`
	Temperature float64        `json:"temperature,omitempty"`
	Body        map[string]any `json:"body,omitempty"` // other fields, such as response_format and stop
}

// A Shot is one worked example.
type Shot struct {
	Question      string `json:"question"`
	Answer        string `json:"answer"`
	Start         int    `json:"start"` // of its labels
	QuestionStart int    `json:"question_start"`
	AnswerStart   int    `json:"answer_start"`
}

// An Expression is a player.
type Expression struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// DemoOf returns the result that shows a parsed prompt. It is for the studies, as [PromptOf] is.
func DemoOf(p prompt.Named) *Demo {
	d := &Demo{
		Header:      NewHeader("demo"),
		Name:        p.Name,
		Text:        p.Text,
		Shots:       []Shot{},
		Expressions: []Expression{},
		Before:      p.Layout.Before,
		After:       p.Layout.After,
		Players:     p.Kind,
		Chosen:      p.Chosen,
		System:      p.Text[:p.System],
		Labels:      p.Labels,
		Slot:        p.SlotName,
		Doubled:     p.Doubled,
		Problems:    p.Problems.Data,
		Columns:     p.Problems.Columns,
	}
	if p.HoldsSlot() {
		d.Ending = &Ending{p.Ending.Start, p.Ending.Slot.Start, p.Ending.Slot.End}
	}
	for _, m := range p.Messages {
		d.Messages = append(d.Messages, Message{m.Role, m.Name, m.Start, m.End, m.Lead, m.Trail})
	}
	if !p.Settings.IsZero() {
		d.Settings = new(Settings(p.Settings))
	}
	for _, s := range p.Shots {
		d.Shots = append(d.Shots, Shot{p.Slice(s.Question), p.Slice(s.Answer), s.Start, s.Question.Start, s.Answer.Start})
	}
	for _, s := range p.Players {
		d.Expressions = append(d.Expressions, Expression{p.Slice(s), s.Start, s.End})
	}
	if p.HasCode() {
		d.Warn("code-not-run", "The shots answer in code. A reply's code is never run, so accuracy counts only an answer "+
			"that the reply states.")
	}
	if len(p.Players) == 0 && !hasOuter(p.Demo) {
		d.Warn("no-expressions", "%v.", ErrNoPlayers)
	}
	return d
}

// Check reports a demo whose parts do not match its text, as may happen when fields are edited.
func (d *Demo) Check() error {
	_, err := PromptOf(d)
	return err
}

// PromptOf is the inverse of [DemoOf].
func PromptOf(d *Demo) (*prompt.Demo, error) {
	if d == nil {
		return nil, errors.New("there is no prompt")
	}
	layout := prompt.Layout{Before: d.Before, After: d.After}
	p := &prompt.Demo{Text: d.Text, Layout: layout, Kind: d.Players, System: len(d.System), Labels: d.Labels}
	p.Chosen, p.SlotName, p.Doubled = d.Chosen, d.Slot, d.Doubled
	p.Problems = prompt.Problems{Data: d.Problems, Columns: d.Columns}
	if d.Settings != nil {
		p.Settings = prompt.Settings(*d.Settings)
	}
	if e := d.Ending; e != nil {
		p.Ending = prompt.Ending{Start: e.Start, Slot: prompt.Span{Start: e.SlotStart, End: e.SlotEnd}}
	}
	for _, m := range d.Messages {
		message := prompt.Message{Role: m.Role, Name: m.Name, Lead: m.Lead, Trail: m.Trail}
		message.Start, message.End = m.Start, m.End
		p.Messages = append(p.Messages, message)
	}
	matches := strings.HasPrefix(d.Text, d.System)
	span := func(start int, text string) prompt.Span {
		matches = matches && start >= 0 && start <= len(d.Text) && strings.HasPrefix(d.Text[start:], text)
		return prompt.Span{Start: start, End: start + len(text)}
	}
	for _, s := range d.Shots {
		question, answer := span(s.QuestionStart, s.Question), span(s.AnswerStart, s.Answer)
		p.Shots = append(p.Shots, prompt.Shot{Start: s.Start, Question: question, Answer: answer})
	}
	for _, e := range d.Expressions {
		p.Players = append(p.Players, span(e.Start, e.Text))
		matches = matches && e.End == e.Start+len(e.Text)
	}
	if !matches {
		return nil, errors.New("the demo's shots or expressions do not match its text; parse the edited text again")
	}
	return p, p.Check()
}

// Render returns the text with only the given expressions, which count from 0.
func (d *Demo) Render(coalition []int) (string, error) {
	p, err := PromptOf(d)
	if err != nil {
		return "", err
	}
	if n := len(p.Players); slices.ContainsFunc(coalition, func(i int) bool { return i < 0 || i >= n }) {
		return "", option.Bad("the coalition names a part that the prompt lacks; it has %d", n)
	}
	return p.Render(func(i int) bool { return slices.Contains(coalition, i) }), nil
}

func (d *Demo) held() []HeldDemo { return []HeldDemo{{Demo: d}} }

// ErrNoPlayers is the error of a demo that has nothing to attribute.
var ErrNoPlayers = errors.New(
	"no calculation was found in the prompt's answers; try --players rules for its instructions, " +
		"--players steps or shots, or mark each part like [[this]]")

// Noun is the word for one of its players: "calculation", "step", "example", "rule", or else "part".
func (d *Demo) Noun() string {
	if d.Players == prompt.Marked {
		return "part"
	}
	return NounOf(prompt.Noun(d.Players))
}

// hasOuter reports whether a study of the whole prompt would find shots or rules.
func hasOuter(p *prompt.Demo) bool {
	outer, _ := p.Outer("")
	return outer != nil
}
