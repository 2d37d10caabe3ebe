package salamander

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

// A trial is one way to put a problem to the model.
type trial struct {
	demo      *prompt.Demo
	coalition shapley.Coalition
	reward    string
	// bare is for a reply whose log-probabilities no attribution is likely to want.
	bare bool
}

// everyone stands for the whole demo, however many players it has.
const everyone = ^shapley.Coalition(0)

func (t trial) present(player int) bool { return t.coalition == everyone || t.coalition.Has(player) }

type outcome struct {
	reward    float64
	answer    string
	graded    bool // false for a scored reference solution
	correct   bool
	truncated bool
	looping   bool // it was cut off for repeating itself

	promptTokens int32
}

// errNoScore means that a right answer cannot be rewarded, however often the problem is tried.
var errNoScore = errors.New("the server gave no true log-probabilities for the answer's tokens; --reward correct needs none")

func (s *session) request(t trial, p problem) endpoint.Request {
	r := s.generation(t.demo, t.present, t.demo.Question(p.Question, p.Choices))
	if t.reward != answer.Likelihood {
		// Where the answer can be scored later, leaving them out loses nothing.
		if r.NoLogprobs = t.bare && s.profile.Scoring != ""; !s.profile.Thinks {
			r.Cut = func(text string) string { return whenToCut(text, p, r) }
		}
		return r
	}
	solution := dataset.Problem(p.Problem).Worked()
	if r.Messages == nil {
		solution = t.demo.Gap() + solution
	}
	return scoring(r, "", solution)
}

// whenToCut ends a reply whose verdict can no longer change.
func whenToCut(text string, p problem, r endpoint.Request) (finish string) {
	switch {
	case !p.isText && p.gold.Settled(text, r.Stop):
		return "stop"
	case r.Temperature == 0 && answer.Loops(text):
		return endpoint.Looping
	}
	return ""
}

func (s *session) generation(d *prompt.Demo, present func(int) bool, question string) endpoint.Request {
	r := s.like()
	if r.MaxTokens = s.maxTokens(); r.Temperature > 0 {
		r.Seed = s.seed
	}
	if !s.profile.Thinks {
		r.Stop = d.Stop()
	}
	system := s.lab.System
	if d.System > 0 && strings.TrimSpace(system) == d.Text[:d.System] { // the demo has taken it over
		system = d.SystemPrompt(present)
	} else if d.System > 0 {
		system = strings.TrimSpace(system + "\n\n" + d.SystemPrompt(present))
	}
	if s.profile.API == endpoint.Completions {
		if r.Prompt = d.Prompt(present, question); system != "" {
			r.Prompt = system + "\n\n" + r.Prompt
		}
		return r
	}
	if system != "" {
		r.Messages = []prompt.Turn{{Role: "system", Content: system}}
	}
	if s.lab.ShotsAs == asTurns {
		r.Messages = append(r.Messages, d.Turns(present, question)...)
	} else {
		r.Messages = append(r.Messages, prompt.Turn{Role: "user", Content: d.Prompt(present, question)})
	}
	return r
}

// scoring drops the settings that only matter to generation, so that changing them costs no new scores.
func scoring(r endpoint.Request, given, target string) endpoint.Request {
	return endpoint.Request{Prompt: r.Prompt, Messages: r.Messages, Reasoning: r.Reasoning, Extra: r.Extra, Given: given, Target: target}
}

// evaluate returns a trial's outcome, and the text of its reply.
func (s *session) evaluate(t trial, p problem, ask asker) (o outcome, text string, err error) {
	r := s.request(t, p)
	reply, err := ask(r)
	if err != nil {
		return o, "", err
	}
	if t.reward != answer.Likelihood {
		if reply, err = s.grade(t, p, r, reply, ask, &o); err != nil {
			return o, "", err
		}
	}
	if o.reward = answer.Reward(t.reward, o.correct, reply.Tokens); math.IsNaN(o.reward) {
		return o, "", errNoScore
	} else if s.custom != nil {
		o.reward, err = s.custom.score(p, reply.Text, o)
	}
	return o, reply.Text, err
}

// grade fills in the verdict, and returns the reply with only the tokens that spell the answer.
func (s *session) grade(t trial, p problem, r endpoint.Request, reply endpoint.Reply, ask asker, o *outcome) (_ endpoint.Reply, err error) {
	// A model that seldom thinks may have met the stop string while thinking.
	if _, ended := answer.Visible(reply.Text); r.Stop != "" && !reply.Truncated() && (!ended || reply.Thinking != "" && strings.TrimSpace(reply.Text) == "") {
		r.Stop = ""
		if reply, err = ask(r); err != nil {
			return reply, err
		}
	}
	if p.isText {
		start, _ := answer.Visible(reply.Text)
		*o = gradeAsText(p, reply.Text[start:])
		o.truncated, reply.Tokens = reply.Truncated(), []answer.Token{{}} // its confidence is 1 or 0
		return reply, nil
	}
	a, _ := p.gold.Find(reply.Text, answer.Ending{Truncated: reply.Truncated(), Stop: t.demo.Stop()})
	// The clone lets go of the reply's text.
	*o = outcome{graded: true, answer: strings.Clone(a.Text), correct: p.gold.Accepts(a), truncated: reply.Truncated(), looping: reply.Finish == endpoint.Looping,
		promptTokens: int32(cmp.Or(reply.Usage.Prompt, guessTokens(r.Size())))}
	if !o.correct || t.reward == answer.Correct {
		return reply, nil
	}
	reply.Tokens = a.Tokens(reply.Text, reply.Thinking, reply.Tokens)
	// The answer's values may not have been asked for, and speculation and stop strings can lose them. Scoring it recovers them.
	if math.IsNaN(answer.Reward(t.reward, true, reply.Tokens)) && s.profile.Scoring != "" {
		given := reply.Text[:a.Start]
		if reply.Thinking != "" {
			given = "<think>\n" + strings.TrimSpace(reply.Thinking) + "\n</think>\n\n" + given
		}
		scored, err := ask(scoring(r, given, reply.Text[a.Start:a.End]))
		reply.Tokens = scored.Tokens
		return reply, err
	}
	return reply, nil
}
