package refine

import (
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func (s *Search) rules(d *prompt.Demo) (*attribute.Rules, error) {
	r := &attribute.Rules{Demo: d, Name: s.Given.Name, Reward: s.reward, Seed: s.Seed, Margin: s.Design.Within}
	return r, r.Size(attribute.Estimator(s.Design))
}

// values attributes a demo. With a margin, it stops in time to leave the search and its check their share of the caps.
func (s *Search) values(ctx context.Context, d *prompt.Demo) (values, error) {
	rules, err := s.rules(d)
	if err != nil {
		return values{}, err
	}
	problems := s.valued
	if s.byDecisions() {
		rest := s.mostRequests() - s.valuesCost(d)
		problems, rules.Affords = s.Working, func(requests int) bool { return s.affords(requests + rest) }
	}
	a, err := rules.Values(ctx, s.model, "Attributing", problems)
	s.attributions = append(s.attributions, a)
	return values{a}, err
}

// valuesCost is the least number of requests that a demo's values take, or 0 if it cannot be attributed.
func (s *Search) valuesCost(d *prompt.Demo) int {
	rules, err := s.rules(d)
	switch {
	case err != nil:
		return 0
	case s.byDecisions():
		return sequential.FirstEvaluations(len(d.Players), s.Working.Used)
	}
	return rules.Round("", s.valued.Problems).Size()
}

// measure puts the original and some edited demos to the same problems. The original's column comes first.
func (s *Search) measure(
	ctx context.Context, step string, problems []sample.Problem, edited ...*prompt.Demo,
) ([]sample.Problem, []accuracy.Column, error) {
	if s.sheets == nil {
		s.sheets = map[*prompt.Demo]*accuracy.Sheet{}
	}
	sheets := lists.Map(append([]*prompt.Demo{s.Original}, edited...), func(d *prompt.Demo) *accuracy.Sheet {
		if s.sheets[d] == nil {
			s.sheets[d] = accuracy.NewSheet(accuracy.Trial(d))
		}
		return s.sheets[d]
	})
	return accuracy.Measure(ctx, s.model, step, problems, sheets...)
}

// write has the model do a task as a guide's shots show it. The text is empty if the model cannot.
func (s *Search) write(ctx context.Context, guide *prompt.Demo, task string) (string, error) {
	const longestStep = 128 // tokens
	request := s.model.Prompter.Request(guide, "", task)
	if !s.model.Prompter.Model.Thinks {
		request.MaxTokens = min(request.MaxTokens, longestStep)
	}
	s.model.Progress.Notice("Rewriting a step")
	reply, err := s.model.Cache.Send(ctx, request)
	switch {
	case errors.Is(err, model.ErrMissing):
		return "", errors.New("the rewritten step is not stored; run it on a server without --offline")
	case errors.Is(err, model.ErrUnanswerable):
		return "", nil
	}
	return reply.Text, err
}
