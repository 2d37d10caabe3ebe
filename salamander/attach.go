package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// material is what a session's studies are made of, which tells some of their requests before they run.
type material struct {
	prompts   []*prompt.Demo // besides the user's demos
	questions []Problem
}

// learn finds out what the model can do, and which stored replies are its own.
func (s *session) learn(ctx context.Context, scoring bool) error {
	return s.conn.Learn(ctx, scoring)
}

// attach puts the connected model's stored replies in front of the studies.
func (s *session) attach() {
	s.studies.Cache.Identity = s.conn.Identity()
	s.studies.Cache.Store = s.conn.Replies(s.file)
	s.studies.Cache.Fault = s.conn.Profile.Fault
	s.studies.Prompter = s.prompter()
}
