package salamander

import (
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// material is what a session's studies are made of, which tells some of their requests before they run.
type material struct {
	prompts   []*prompt.Demo // besides the user's demos
	questions []Problem
}

// learn finds out what the model can do, and which stored replies are its own.
func (s *session) learn(ctx context.Context, scoring bool) error {
	s.conn.Likely = s.likelyRequests
	return s.conn.Learn(ctx, scoring)
}

// attach puts the connected model's stored replies in front of the studies.
func (s *session) attach() {
	s.studies.Cache.Identity = s.conn.Identity()
	s.studies.Cache.Store = s.conn.Replies(s.file)
	s.studies.Cache.Fault = s.conn.Fault
	s.studies.Cache.Aliases = s.conn.Aliases
	s.studies.HasRefusals = s.conn.HasRefusals()
	s.studies.Prompter = s.prompter()
}

// likelyRequests yields those that nearly every study makes: each whole demo with each problem.
func (s *session) likelyRequests(yield func(model.Request, func(model.Reply) bool) bool) {
	prompts := slices.Clone(s.prompts)
	for _, d := range s.demos {
		if parsed, err := d.parsed(); err == nil {
			prompts = append(prompts, parsed)
		}
	}
	prompter := s.prompter()
	for _, d := range prompts {
		for _, p := range s.questions {
			isRight := func(reply model.Reply) bool {
				verdict, _ := s.lab.grade(reply.Text, p.Answer, "", p.Choices) // a gold that it cannot read is never met
				return verdict.Correct
			}
			if !yield(prompter.Request(d, "", d.Question(p.Question, p.Choices)), isRight) {
				return
			}
		}
	}
}

// confirmed returns a study's result and its error, unless the model has changed under it.
func confirmed[R any](ctx context.Context, s *session, result *R, err error) (*R, error) {
	if changed := s.conn.Confirm(ctx); changed != nil {
		return nil, changed
	}
	return result, err
}
