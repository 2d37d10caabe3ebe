package trace

import (
	"context"
	"maps"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
)

// An attempt is one reply to a problem. It has a place of its own in a round, so that any cap lets a run get further.
type attempt struct {
	problem *sample.Problem
	// A rollout goes on from the prefix of so many steps of a solution. An attempt without one writes a solution.
	solution *solution
	steps    int
	seed     int64
}

// An outcome is an attempt's reply, less the prefix that it went on from.
type outcome struct {
	attempt
	text    string
	verdict reward.Verdict
}

const (
	openThought  = "<think>\n"
	closeThought = "</think>"
)

// draw asks for an attempt.
func (s *search) draw(a attempt, abilities model.Abilities, ask run.Ask) func() outcome {
	var text, prefix string
	trial := run.Trial{Demo: s.Demo, Reward: reward.Correct, Text: &text}
	// A solution is asked for as in any other study, so that one may have paid for it. But a server that sets thinking
	// apart drops its tags, so a model that thinks writes on from an empty reply.
	adapt := func(r *model.Request) { r.Continues = abilities.Thinks && abilities.Chat }
	if a.solution != nil {
		prefix, trial.Temperature = a.solution.prefix(a.steps), s.temperature
		adapt = func(r *model.Request) {
			r.Continues, r.Given, r.Seed = true, prefix, a.seed
			r.Own = maps.Clone(r.Own)
			delete(r.Own, "seed")
			r.NoLogprobs, r.AnswerTokens = true, nil
		}
	}
	trial.Via = func(backend model.Backend) model.Backend { return whole(backend, adapt) }
	got := ask(trial)
	return func() outcome {
		return outcome{attempt: a, text: strings.TrimPrefix(text, prefix), verdict: got.Verdict}
	}
}

// whole adapts each request, and shows the grader its reply whole, as if the model had written it in one go.
func whole(backend model.Backend, adapt func(*model.Request)) model.Func {
	return func(ctx context.Context, r model.Request) (model.Reply, error) {
		if r.ToJudge {
			return backend.Send(ctx, r)
		}
		adapt(&r)
		if cut := r.Cut; cut != nil {
			r.Cut = func(text string) string { return cut(r.Given + text) }
		}
		reply, err := backend.Send(ctx, r)
		if reply.Thinking != "" {
			reply.Text = openThought + strings.TrimSpace(reply.Thinking) + "\n" + closeThought + "\n\n" + reply.Text
		}
		reply.Text = r.Given + reply.Text
		return reply, err
	}
}
