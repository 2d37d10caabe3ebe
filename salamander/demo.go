package salamander

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Demo is one or more worked examples. Its expressions are the players, and the rest is the whiteboard.
// Make one with [ParseDemo], [NewDemo] or [Lab.LoadDemo]. Offsets count bytes of Text.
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
	// Players is the kind of the Expressions, as in [DemoOptions].
	Players string `json:"players"`
	// System, if any, is the first paragraph of Text, and is sent as the system prompt.
	System string `json:"system,omitempty"`
	// Labels are those of [DemoOptions].
	Labels string `json:"labels,omitempty"`

	// Ending, if not nil, says that Text itself holds the place of each problem, and Before and After are not added.
	Ending *Ending `json:"ending,omitempty"`
	// Messages, if any, make it a chat prompt, which is sent as these turns.
	Messages []Message `json:"messages,omitempty"`
	// Settings, if not nil, are the prompt's own. A [Lab]'s settings override them.
	Settings *Settings `json:"settings,omitempty"`
}

// An Ending is the part of a demo's text that follows its shots. A problem's question replaces its slot.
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

// DemoOptions say how to read a demo.
type DemoOptions struct {
	// Players is "expressions", "steps" for the answers' sentences, "shots", "marked" for text between [[ and ]],
	// or by default "auto": marked if there are marks, else expressions. "rules" are the items or sentences of
	// the instructions. They may be added to another kind, as may the whole text above the first shot and the whole system
	// prompt: "steps,rules" or "steps,instruction,system".
	Players string
	// Labels name the question's and the answer's, as in "Frage,Antwort", where those cannot be told by their repeating.
	Labels string
	// System makes a system prompt part of the demo, so that it can play. [Lab.LoadDemo] takes the Lab's if it must.
	System string
}

// build makes a demo with these options.
func (o *DemoOptions) build(parse func(players string) (*prompt.Demo, error)) (*Demo, error) {
	options := orDefault(o)
	_, badPlayers := prompt.ParseChoice(options.Players)
	_, badLabels := prompt.ParseLabels(options.Labels)
	if err := cmp.Or(badPlayers, badLabels); err != nil {
		return nil, option.Bad("%w", err)
	}
	p, err := parse(options.Players)
	if err != nil {
		return nil, err
	}
	if options.Labels != "" && p.Labels != options.Labels {
		return nil, option.Bad("--labels is for a prompt that is written as text, and this demo's shots are known already")
	}
	p, err = p.WithSystem(options.System, options.Players)
	if err != nil {
		return nil, err
	}
	return demoOf(prompt.Named{Demo: p}), nil
}

func demoOf(p prompt.Named) *Demo {
	d := &Demo{
		Header:      newHeader("demo"),
		Name:        p.Name,
		Text:        p.Text,
		Shots:       []Shot{},
		Expressions: []Expression{},
		Before:      p.Layout.Before,
		After:       p.Layout.After,
		Players:     p.Kind,
		System:      p.Text[:p.System],
		Labels:      p.Labels,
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
	for _, w := range p.Warnings {
		d.warn(w.Code, "%s", w.Message)
	}
	if p.HasCode() {
		d.warn("code-not-run", "The shots answer in code. A reply's code is never run, so accuracy counts only an answer "+
			"that the reply states.")
	}
	if len(p.Players) == 0 {
		d.warn("no-expressions", "%v.", estimator.ErrNoPlayers)
	}
	return d
}

// ParseDemo reads a pasted prompt, such as "Question: …\nAnswer: …", or chat messages as JSON.
func ParseDemo(text string, options *DemoOptions) (*Demo, error) {
	return options.build(func(players string) (*prompt.Demo, error) {
		reader := demofile.Reader{Players: players, Labels: orDefault(options).Labels}
		return reader.Parse(text, dataset.FormatOf("", text))
	})
}

// NewDemo lays out the questions and answers of shots under "Question:" and "Answer:".
func NewDemo(shots []Shot, options *DemoOptions) (*Demo, error) {
	if len(shots) == 0 {
		return nil, errors.New("the demo has no shots")
	}
	var pairs []prompt.Pair
	for _, s := range shots {
		pairs = append(pairs, prompt.Pair{Question: s.Question, Answer: s.Answer})
	}
	return options.build(func(players string) (*prompt.Demo, error) {
		return prompt.Build("", pairs, prompt.DefaultLayout, players)
	})
}

// Check reports a demo whose parts do not match its text, as may happen when fields are edited.
func (d *Demo) Check() error {
	_, err := d.parsed()
	return err
}

// parsed is the inverse of demoOf.
func (d *Demo) parsed() (*prompt.Demo, error) {
	if d == nil {
		return nil, errors.New("there is no demo")
	}
	layout := prompt.Layout{Before: d.Before, After: d.After}
	p := &prompt.Demo{Text: d.Text, Layout: layout, Kind: d.Players, System: len(d.System), Labels: d.Labels}
	p.Settings = prompt.Settings(orDefault(d.Settings))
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
	p, absent, err := d.with(coalition)
	if err != nil {
		return "", err
	}
	return p.Render(absent.Keeps), nil
}

// with returns the parsed demo, and the players that a coalition lacks.
func (d *Demo) with(coalition []int) (*prompt.Demo, game.Absent, error) {
	p, err := d.parsed()
	if err != nil {
		return nil, "", err
	}
	n := len(p.Players)
	if slices.ContainsFunc(coalition, func(i int) bool { return i < 0 || i >= n }) {
		return nil, "", option.Bad("the coalition names an expression that the demo lacks; it has %d", n)
	}
	return p, game.Outside(n, func(i int) bool { return slices.Contains(coalition, i) }), nil
}

// Noun is the word for one of its players: "expression", "step", "shot", "rule", or else "player".
func (d *Demo) Noun() string { return prompt.Noun(d.Players) }
