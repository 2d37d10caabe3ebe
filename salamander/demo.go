package salamander

import (
	"errors"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// A Demo is one or more worked examples. Its expressions are the players, and the rest is the whiteboard.
// Make one with [ParseDemo], [NewDemo] or [Lab.LoadDemo]. Offsets count bytes of Text.
type Demo struct {
	Header
	Name        string       `json:"name"`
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
	// or by default "auto": marked if there are marks, else expressions. The text above the first shot and the system
	// prompt play too if they are listed, as in "steps,instruction,system".
	Players string
	// System makes a system prompt part of the demo, so that it can play. [Lab.LoadDemo] takes the Lab's if it must.
	System string
}

// build makes a demo with these options.
func (o *DemoOptions) build(parse func(players string) (*prompt.Demo, error)) (*Demo, error) {
	options := orDefault(o)
	choice, err := prompt.ParseChoice(options.Players)
	if err != nil {
		return nil, optionError(err)
	}
	p, err := parse(options.Players)
	if err != nil {
		return nil, err
	}
	return newDemo(p.WithSystem(options.System, choice.System))
}

// ParseDemo reads a pasted prompt, such as "Question: …\nAnswer: …".
func ParseDemo(text string, options *DemoOptions) (*Demo, error) {
	return options.build(func(players string) (*prompt.Demo, error) { return prompt.Parse(text, players) })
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

func newDemo(p *prompt.Demo, err error) (*Demo, error) {
	if err != nil {
		return nil, err
	}
	d := &Demo{Header: newHeader("demo"), Text: p.Text, Before: p.Layout.Before, After: p.Layout.After, Shots: []Shot{}, Expressions: []Expression{},
		Players: p.Kind, System: p.Text[:p.System]}
	for _, s := range p.Shots {
		d.Shots = append(d.Shots, Shot{p.Slice(s.Question), p.Slice(s.Answer), s.Start, s.Question.Start, s.Answer.Start})
	}
	for _, s := range p.Players {
		d.Expressions = append(d.Expressions, Expression{p.Slice(s), s.Start, s.End})
	}
	if len(p.Players) == 0 {
		d.warn("no-expressions", "%v.", errNoExpressions)
	}
	return d, nil
}

var errNoExpressions = errors.New("no expression was found in the demo's answers; try --players steps or shots, or mark each player like [[this]]")

// Check reports a demo whose parts do not match its text, as may happen when fields are edited.
func (d *Demo) Check() error {
	_, err := d.parsed()
	return err
}

func (d *Demo) parsed() (*prompt.Demo, error) {
	if d == nil {
		return nil, errors.New("there is no demo")
	}
	p := &prompt.Demo{Text: d.Text, Layout: prompt.Layout{Before: d.Before, After: d.After}, Kind: d.Players, System: len(d.System)}
	matches := strings.HasPrefix(d.Text, d.System)
	span := func(start int, text string) prompt.Span {
		matches = matches && start >= 0 && start <= len(d.Text) && strings.HasPrefix(d.Text[start:], text)
		return prompt.Span{Start: start, End: start + len(text)}
	}
	for _, s := range d.Shots {
		p.Shots = append(p.Shots, prompt.Shot{Start: s.Start, Question: span(s.QuestionStart, s.Question), Answer: span(s.AnswerStart, s.Answer)})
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
	p, present, err := d.with(coalition)
	if err != nil {
		return "", err
	}
	return p.Render(present), nil
}

func (d *Demo) with(coalition []int) (*prompt.Demo, func(int) bool, error) {
	p, err := d.parsed()
	if err != nil {
		return nil, nil, err
	}
	present := make([]bool, len(p.Players))
	for _, i := range coalition {
		if i < 0 || i >= len(present) {
			return nil, nil, badOption("the coalition names an expression that the demo lacks; it has %d", len(present))
		}
		present[i] = true
	}
	return p, func(i int) bool { return present[i] }, nil
}

func (d *Demo) expressionTexts() []string {
	texts := make([]string, len(d.Expressions))
	for i, e := range d.Expressions {
		texts[i] = e.Text
	}
	return texts
}

// Noun is the word for one of its players: "expression", "step", "shot", or else "player".
func (d *Demo) Noun() string {
	switch d.Players {
	case prompt.Steps, prompt.Shots:
		return strings.TrimSuffix(d.Players, "s")
	case prompt.Expressions, prompt.Marked, "":
		return "expression"
	}
	return "player"
}
