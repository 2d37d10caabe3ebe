package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Trial is one way to put a problem to the model.
type Trial struct {
	Demo   *prompt.Demo
	Absent shapley.Set // the players that it leaves out
	Reward *reward.Reward
	// KeepLogprobs asks for them though the reward ignores them, since an attribution is likely to want this reply.
	KeepLogprobs bool
	// InBlock says that several problems get this prompt, though the demo has many players.
	InBlock bool

	// Temperature, if not 0, takes the place of the prompter's.
	Temperature float64
	// Via, if not nil, puts something between the trial and the model. Text, if not nil, receives the reply's text.
	Via  func(model.Backend) model.Backend
	Text *string
}

// Count adds the trial's verdict to a tally.
func (t Trial) Count(tally *reward.Tally, v reward.Verdict) {
	tally.Count(v)
	if t.Absent != "" {
		tally.Partial.Count(v)
	} else if len(t.Demo.Shots) > 0 {
		tally.Whole.Count(v)
	}
}

// A Prompter holds the settings that all of a study's requests share.
type Prompter struct {
	Model  model.Abilities
	System string
	Turns  bool // each shot is a pair of chat turns, and a chat prompt goes as it is
	// StandIn is one of [prompt.StandIns], or empty to delete absent players.
	StandIn string
	// Base is every request, less its prompt and stop string.
	Base   model.Request
	Grader reward.Grader // nil for the built-in one

	templates sync.Map // by demo, since finding its fields and stand-ins takes a while
}

// Evaluate puts a problem to the model.
func (p *Prompter) Evaluate(
	ctx context.Context, backend model.Backend, t Trial, problem *sample.Problem,
) (reward.Result, error) {
	filled := problem.Fill(p.template(t.Demo))
	request := p.request(filled, t.Absent)
	// Where an answer can be scored later, leaving them out loses nothing.
	request.NoLogprobs = t.Reward.IgnoresLogprobs && !t.KeepLogprobs && p.Model.Scores
	request.Shared = p.shared(t, filled, request.Messages)
	request.Temperature = cmp.Or(t.Temperature, request.Temperature)
	if t.Via != nil {
		backend = t.Via(backend)
	}
	backend = StopsOf(request.Own, request.Extra).enforce(backend)
	return t.Reward.Evaluate(ctx, backend, reward.Question{
		Problem: problem,
		Request: request,
		Model:   p.Model,
		Stop:    t.Demo.Stop(),
		Gap:     t.Demo.Gap(),
		Grader:  p.Grader,
	})
}

// LongestRequest returns the request for the whole demo and the problem that adds the most to it.
func (p *Prompter) LongestRequest(d *prompt.Demo, problems []sample.Problem) model.Request {
	t := p.template(d)
	filled := lists.Map(problems, func(q sample.Problem) prompt.Filled { return q.Fill(t) })
	return p.request(slices.MaxFunc(filled, func(a, b prompt.Filled) int { return a.Added() - b.Added() }), "")
}

// Ask returns the request that has the model answer a problem after the demo.
func (p *Prompter) Ask(d *prompt.Demo, absent shapley.Set, problem dataset.Problem) model.Request {
	return p.request(problem.Fill(p.template(d)), absent)
}

// Request is [Prompter.Ask] for a question that comes from no row.
func (p *Prompter) Request(d *prompt.Demo, absent shapley.Set, question string) model.Request {
	return p.Ask(d, absent, dataset.Problem{Question: question})
}

func (p *Prompter) request(f prompt.Filled, absent shapley.Set) model.Request {
	d, question := f.Demo, f.Question
	r := p.Base
	r.Own = d.Settings.OfGeneration()
	if r.Seed != 0 { // the user has given one
		delete(r.Own, "seed")
	}
	if p.Turns && d.Messages != nil {
		r.Messages = withSystem(f.System, d.Chat(absent.Lacks, question))
		return r
	}
	if !p.Model.Thinks && !p.Model.NoStop { // a thought may well hold the stop string
		r.Stop = f.Template.Demo().Stop()
	}
	system := systemPrompt(f, absent)
	if !p.Model.Chat {
		r.Prompt = d.Prompt(absent.Lacks, question)
		if system != "" {
			r.Prompt = system + "\n\n" + r.Prompt
		}
		return r
	}
	if system != "" {
		r.Messages = []prompt.Turn{{Role: "system", Content: system}}
	}
	if p.Turns {
		r.Messages = append(r.Messages, d.Turns(absent.Lacks, question)...)
	} else {
		r.Messages = append(r.Messages, prompt.Turn{Role: "user", Content: d.Prompt(absent.Lacks, question)})
	}
	return r
}

func (p *Prompter) template(d *prompt.Demo) *prompt.Template {
	t, found := p.templates.Load(d)
	if !found {
		ready, _ := d.WithStandIns(p.StandIn)
		t = ready.Template(p.System)
		p.templates.Store(d, t)
	}
	return t.(*prompt.Template)
}

// Check refuses problems that do not fit the demos, before any is asked. With no demo, a question goes alone.
func (p *Prompter) Check(demos []*prompt.Demo, problems []dataset.Problem) error {
	if len(demos) == 0 {
		demos = []*prompt.Demo{{}}
	}
	for _, d := range demos {
		t := p.template(d)
		if err := t.Check(p.Model.Chat); err != nil {
			return err
		}
		for i, problem := range problems {
			if err := problem.Check(t); err != nil {
				return fmt.Errorf("problem %s: %w", cmp.Or(problem.ID, strconv.Itoa(i+1)), err)
			}
		}
	}
	return nil
}

// CheckStandIn refuses a stand-in that none of a demo's players can have, and warns of any that cannot.
func CheckStandIn(way string, d *prompt.Demo, warn notice.Warn) error {
	if way == "" || way == prompt.Delete || len(d.Players) == 0 {
		return nil
	}
	ready, deleted := d.WithStandIns(way)
	noun := prompt.Noun(d.Kind)
	if !ready.HasStandIns() {
		return option.Bad("--absent %s suits none of the prompt's %ss; use --absent delete, or other --players", way, noun)
	}
	if deleted != nil {
		warn("no-stand-in", "--absent %s does not suit %s, so there it deletes.", way, words.Numbered(noun, deleted))
	}
	return nil
}

// systemPrompt joins the study's system prompt and the demo's own.
func systemPrompt(f prompt.Filled, absent shapley.Set) string {
	switch {
	case f.Demo.System == 0:
		return f.System
	case f.System == "":
		return f.SystemPrompt(absent.Lacks)
	}
	return strings.TrimSpace(f.System + "\n\n" + f.SystemPrompt(absent.Lacks))
}

// withSystem puts the study's system prompt above a chat prompt's own messages.
func withSystem(system string, turns []prompt.Turn) []prompt.Turn {
	switch {
	case system == "":
	case turns[0].Role == prompt.System && turns[0].Name == "":
		turns[0].Content = system + "\n\n" + turns[0].Content
	default:
		turns = slices.Insert(turns, 0, prompt.Turn{Role: prompt.System, Content: system})
	}
	return turns
}
