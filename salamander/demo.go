package salamander

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/home/saved"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// DemoOptions say how to read a demo.
type DemoOptions struct {
	// Players is "expressions", "steps" for the answers' sentences, "shots", "marked" for text between [[ and ]],
	// or by default "auto": marked if there are marks, else expressions, to which [Lab.Attribute] adds the shots
	// and the rules. "rules" are the items or sentences of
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
		return nil, option.Bad("--labels is for a prompt that is written as text, and this one's examples are known already")
	}
	p, err = p.WithSystem(options.System, options.Players)
	if err != nil {
		return nil, err
	}
	if option.WithoutAuto(options.Players) != "" {
		p.Chosen = p.Kind == prompt.Expressions
	}
	return result.DemoOf(prompt.Named{Demo: p}), nil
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
		return nil, errors.New("the prompt has no examples")
	}
	var pairs []prompt.Pair
	for _, s := range shots {
		pairs = append(pairs, prompt.Pair{Question: s.Question, Answer: s.Answer})
	}
	return options.build(func(players string) (*prompt.Demo, error) {
		return prompt.Build("", pairs, prompt.DefaultLayout, players)
	})
}

// LoadDemo reads a file (text, JSON Lines, JSON, YAML or CSV), a name given to [Lab.Save],
// or rows such as "gsm8k:train:1126" or "starter:demos:3,8".
// A result stands for its demo, which for [Lab.Refine] and [Lab.Choose] is the one that they recommend.
// The demo takes in the system prompt that the result was measured with, unless another is given.
// Of one that holds several, "FILE.json#2" or "NAME#2" is the second.
func (l Lab) LoadDemo(ctx context.Context, source string, options *DemoOptions) (*Demo, error) {
	l, _ = l.withUse()
	o := orDefault(options)
	if prompt.PlaysIn(l.System, o.Players) {
		o.System = cmp.Or(o.System, l.System)
	}
	var from saved.Origin
	var loading result.Header
	d, err := o.build(func(players string) (p *prompt.Demo, err error) {
		data := l.catalogue(loading.Warn)
		reader := demofile.Reader{Players: players, Labels: o.Labels, AsText: l.ShotsAs == asText}
		reader.Rows = func(name string) ([]dataset.Problem, error) { return data.Problems(ctx, name) }
		p, from, err = saved.Home(l.Home).Demo(ctx, source, reader, data)
		if err == nil && p.System == 0 && prompt.HasFields(l.System) { // its fields tell problems apart
			return p.WithSystem(l.System, players)
		}
		if err != nil || l.System != "" || o.System != "" {
			return p, err
		}
		return from.WithSystem(p, players, source)
	})
	if err != nil {
		return nil, err
	}
	d.Name = cmp.Or(from.Name, source)
	if source != d.Name {
		d.Source = source
	}
	d.Header = result.NewHeader("demo", slices.Concat(d.Warnings, loading.Warnings)...)
	return d, nil
}
