package salamander

import (
	"context"
	"errors"
	"fmt"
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
}

// everyone stands for the whole demo, however many players it has.
const everyone = ^shapley.Coalition(0)

func (t trial) present(player int) bool { return t.coalition == everyone || t.coalition.Has(player) }

type outcome struct {
	reward    float64
	answer    string
	text      string
	graded    bool // false for a scored reference solution
	correct   bool
	truncated bool
	paid      bool // the server was asked
}

// errNoScore means that a right answer cannot be rewarded, however often the problem is tried.
var errNoScore = errors.New("the server gave no true log-probabilities for the answer's tokens; --reward correct needs none")

func (s *session) request(t trial, p problem) endpoint.Request {
	r := s.generation(t.demo, t.present, t.demo.Question(p.Question, p.Choices))
	if t.reward != answer.Likelihood {
		return r
	}
	solution := dataset.Problem(p.Problem).Worked()
	if r.Messages == nil {
		solution = t.demo.Gap() + solution
	}
	return scoring(r, "", solution)
}

func (s *session) generation(d *prompt.Demo, present func(int) bool, question string) endpoint.Request {
	r := s.like()
	if r.MaxTokens = s.maxTokens(); r.Temperature > 0 {
		r.Seed = s.seed
	}
	if !s.profile.Thinks {
		r.Stop = d.Stop()
	}
	if s.profile.API == endpoint.Completions {
		if r.Prompt = d.Prompt(present, question); s.lab.System != "" {
			r.Prompt = s.lab.System + "\n\n" + r.Prompt
		}
		return r
	}
	if s.lab.System != "" {
		r.Messages = []prompt.Turn{{Role: "system", Content: s.lab.System}}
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

func (s *session) evaluate(ctx context.Context, t trial, p problem) (o outcome, err error) {
	r := s.request(t, p)
	reply, err := s.ask(ctx, r, &o)
	if err != nil {
		return o, err
	}
	tokens := reply.Tokens
	if t.reward != answer.Likelihood {
		if tokens, err = s.grade(ctx, t, p, r, reply, &o); err != nil {
			return o, err
		}
	}
	if o.reward = answer.Reward(t.reward, o.correct, tokens); math.IsNaN(o.reward) {
		return o, errNoScore
	}
	return o, nil
}

// grade fills in the verdict, and returns the tokens that spell the answer.
func (s *session) grade(ctx context.Context, t trial, p problem, r endpoint.Request, reply endpoint.Reply, o *outcome) (_ []answer.Token, err error) {
	// A model that seldom thinks may have met the stop string while thinking.
	if _, ended := answer.Visible(reply.Text); r.Stop != "" && !reply.Truncated() && (!ended || reply.Thinking != "" && strings.TrimSpace(reply.Text) == "") {
		r.Stop = ""
		if reply, err = s.ask(ctx, r, o); err != nil {
			return nil, err
		}
	}
	a, _ := p.gold.Find(reply.Text, answer.Ending{Truncated: reply.Truncated(), Stop: t.demo.Stop()})
	o.graded, o.text, o.answer, o.correct, o.truncated = true, reply.Text, a.Text, p.gold.Accepts(a), reply.Truncated()
	if !o.correct || t.reward == answer.Correct {
		return nil, nil
	}
	tokens := a.Tokens(reply.Text, reply.Thinking, reply.Tokens)
	// Speculation and stop strings can lose the answer's values. Scoring it again recovers them.
	if math.IsNaN(answer.Reward(t.reward, true, tokens)) && s.profile.Scoring != "" {
		given := reply.Text[:a.Start]
		if reply.Thinking != "" {
			given = "<think>\n" + strings.TrimSpace(reply.Thinking) + "\n</think>\n\n" + given
		}
		reply, err = s.ask(ctx, scoring(r, given, reply.Text[a.Start:a.End]), o)
		tokens = reply.Tokens
	}
	return tokens, err
}

var errOffline = errors.New("a reply that this run needs is not stored; run it without --offline, or see what is missing with --plan")

// ask returns the stored reply to a request, fetching and storing it first if need be.
func (s *session) ask(ctx context.Context, r endpoint.Request, o *outcome) (endpoint.Reply, error) {
	key, err := r.Key(s.identity())
	if err != nil {
		return endpoint.Reply{}, err
	}
	paid := false
	// Equal expressions or questions make equal requests, which are paid for once.
	raw, err, _ := s.inFlight.Do(string(key[:]), func() (any, error) {
		raw, err := s.store.Get(ctx, key)
		if raw != nil || err != nil {
			return raw, err
		}
		if raw, err = s.send(ctx, r); err != nil {
			return nil, err
		}
		paid = true
		return s.store.Put(ctx, key, s.identity(), raw)
	})
	if err != nil {
		return endpoint.Reply{}, err
	}
	reply, err := endpoint.Decode(raw.([]byte))
	o.paid = o.paid || paid
	s.count(reply, paid)
	return reply, err
}

func (s *session) send(ctx context.Context, r endpoint.Request) ([]byte, error) {
	if s.lab.Offline {
		return nil, errOffline
	}
	client, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	if s.server != nil && s.server.Identity != s.profile.Identity {
		return nil, fmt.Errorf("the local model changed to %s during the run; run the command again", s.server.Identity)
	}
	return client.Send(ctx, s.profile, r)
}

func (s *session) count(reply endpoint.Reply, paid bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := &s.usage
	if reply.Provider != "" {
		if u.Providers == nil {
			u.Providers = map[string]int{}
		}
		u.Providers[reply.Provider]++
	}
	if !paid {
		u.CacheHits++
		return
	}
	u.Requests++
	u.PromptTokens += reply.Usage.Prompt
	u.CompletionTokens += reply.Usage.Completion
	u.ReasoningTokens += reply.Usage.Details.Reasoning
}
