package trace

import (
	"context"
	"maps"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// An attempt is one reply to a problem. It is a [schedule.Task] of its own, so that any cap lets a run get further.
type attempt struct {
	prompter *game.Prompter
	demo     *prompt.Demo
	problem  *sample.Problem
	// adapt changes the problem's usual request.
	adapt func(*model.Request)
	reply Example
}

func (a *attempt) Size() int { return 1 }

func (a *attempt) Prefix(int) schedule.Prefix { return schedule.Prefix{Group: a.demo} }

func (a *attempt) Conclude() {}

// Evaluate shows the grader the reply whole, as if the model had written it in one go.
func (a *attempt) Evaluate(ctx context.Context, backend model.Backend, _ int) error {
	var start string
	whole := func(ctx context.Context, r model.Request) (model.Reply, error) {
		a.adapt(&r)
		start = r.Given
		if cut := r.Cut; cut != nil {
			r.Cut = func(text string) string { return cut(r.Given + text) }
		}
		reply, err := backend.Send(ctx, r)
		if reply.Thinking != "" {
			reply.Text = openThought + strings.TrimSpace(reply.Thinking) + "\n" + closeThought + "\n\n" + reply.Text
		}
		reply.Text = start + reply.Text
		return reply, err
	}
	trial := game.Trial{Demo: a.demo, Reward: reward.Correct}
	result, err := a.prompter.Evaluate(ctx, model.Func(whole), trial, a.problem)
	a.reply = Example{strings.TrimPrefix(result.Text, start), result.Verdict}
	return err
}

const (
	openThought  = "<think>\n"
	closeThought = "</think>"
)

// solving asks for the model's own solution, as any other study would, so that one may have paid for it.
// But a server that sets thinking apart drops its tags, so a model that thinks writes on from an empty reply.
func (r *Rules) solving(p *game.Prompter, problem *sample.Problem) *attempt {
	adapt := func(request *model.Request) { request.Continues = p.Model.Thinks && p.Model.Chat }
	return &attempt{prompter: p, demo: r.Demo, problem: problem, adapt: adapt}
}

// A rollout is an attempt that goes on from the prefix of so many steps.
type rollout struct {
	*attempt
	solution *Solution
	steps    int
}

// rollouts returns the next n of a prefix.
func (r *Rules) rollouts(p *game.Prompter, s *Solution, steps, n int) []rollout {
	prefix := s.prefix(steps)
	next := firstSeed(r.Seed, s.Problem, prefix) + int64(s.Counts[steps].Rollouts)
	var all []rollout
	for i := range int64(n) {
		adapt := func(request *model.Request) {
			request.Continues = true
			request.Given = prefix
			request.Seed = next + i
			request.Own = maps.Clone(request.Own)
			delete(request.Own, "seed")
			request.NoLogprobs = true
			request.AnswerTokens = nil
		}
		all = append(all, rollout{&attempt{prompter: p, demo: r.Demo, problem: s.Problem, adapt: adapt}, s, steps})
	}
	return all
}

func workOf(step string, attempts []*attempt) schedule.Work {
	return schedule.Work{
		Step: step,
		IDs:  lists.Map(attempts, func(a *attempt) string { return a.problem.ID }),
		Task: func(k int) schedule.Task { return attempts[k] },
	}
}
