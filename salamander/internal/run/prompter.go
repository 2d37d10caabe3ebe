package run

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Trial is one way to put a problem to the model.
type Trial struct {
	Demo   *prompt.Demo
	Absent shapley.Set // the players that it leaves out
	Reward *reward.Reward
	// KeepLogprobs asks for them though the reward ignores them, since an attribution is likely to want this reply.
	KeepLogprobs bool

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
	Base model.Request

	withStandIns sync.Map // from a demo to its copy that has them, since finding them takes a while
}

// Evaluate puts a problem to the model.
func (p *Prompter) Evaluate(
	ctx context.Context, backend model.Backend, t Trial, problem *sample.Problem,
) (reward.Result, error) {
	request := p.Request(t.Demo, t.Absent, t.Demo.Question(problem.Question, problem.Choices))
	// Where an answer can be scored later, leaving them out loses nothing.
	request.NoLogprobs = t.Reward.IgnoresLogprobs && !t.KeepLogprobs && p.Model.Scores
	request.Shared = t.shared(request.Messages, problem.Question)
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
	})
}

// LongestRequest returns the request for the whole demo and the longest of the problems' questions.
func (p *Prompter) LongestRequest(d *prompt.Demo, problems []sample.Problem) model.Request {
	question := func(q sample.Problem) string { return d.Question(q.Question, q.Choices) }
	longest := slices.MaxFunc(problems, func(a, b sample.Problem) int { return len(question(a)) - len(question(b)) })
	return p.Request(d, "", question(longest))
}

// Request returns the request that has the model answer a question after the demo.
func (p *Prompter) Request(d *prompt.Demo, absent shapley.Set, question string) model.Request {
	d = p.readied(d)
	r := p.Base
	r.Own = d.Settings.OfGeneration()
	if r.Seed != 0 { // the user has given one
		delete(r.Own, "seed")
	}
	if p.Turns && d.Messages != nil {
		r.Messages = p.withSystem(d, d.Chat(absent.Lacks, question))
		return r
	}
	if !p.Model.Thinks && !p.Model.NoStop { // a thought may well hold the stop string
		r.Stop = d.Stop()
	}
	system := p.systemPrompt(d, absent)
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

func (p *Prompter) readied(d *prompt.Demo) *prompt.Demo {
	if p.StandIn == "" {
		return d
	}
	ready, found := p.withStandIns.Load(d)
	if !found {
		ready, _ = d.WithStandIns(p.StandIn)
		p.withStandIns.Store(d, ready)
	}
	return ready.(*prompt.Demo)
}

// CheckStandIn refuses a stand-in that none of a demo's players can have, and warns of any that cannot.
func CheckStandIn(way string, d *prompt.Demo, warn notice.Warn) error {
	if way == "" || way == prompt.Delete || len(d.Players) == 0 {
		return nil
	}
	ready, deleted := d.WithStandIns(way)
	noun := prompt.Noun(d.Kind)
	if !ready.HasStandIns() {
		return option.Bad("--absent %s suits none of the demo's %ss; use --absent delete, or other --players", way, noun)
	}
	if deleted != nil {
		warn("no-stand-in", "--absent %s does not suit %s, so there it deletes.", way, words.Numbered(noun, deleted))
	}
	return nil
}

// systemPrompt joins the study's system prompt and the demo's own.
func (p *Prompter) systemPrompt(d *prompt.Demo, absent shapley.Set) string {
	if d.System == 0 {
		return p.System
	}
	own := d.SystemPrompt(absent.Lacks)
	if d.HasSystem(p.System) {
		return own
	}
	return strings.TrimSpace(p.System + "\n\n" + own)
}

// withSystem puts the study's system prompt above a chat prompt's own messages.
func (p *Prompter) withSystem(d *prompt.Demo, turns []prompt.Turn) []prompt.Turn {
	switch {
	case p.System == "" || d.HasSystem(p.System):
	case turns[0].Role == prompt.System && turns[0].Name == "":
		turns[0].Content = p.System + "\n\n" + turns[0].Content
	default:
		turns = slices.Insert(turns, 0, prompt.Turn{Role: prompt.System, Content: p.System})
	}
	return turns
}
