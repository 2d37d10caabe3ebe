package salamander

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func (s *session) prompter() *game.Prompter {
	base := s.conn.Like
	base.MaxTokens = s.decoding().MaxTokens
	if s.decoding().Grows {
		base.Ceiling = s.conn.Abilities().Ceiling()
	}
	base.StoredOnly = s.lab.Offline
	base.Grading = s.lab.grading()
	if base.Temperature > 0 {
		base.Seed = s.seed
	}
	return &game.Prompter{
		Model:   s.conn.Abilities(),
		System:  s.lab.System,
		Turns:   s.lab.ShotsAs == asTurns,
		StandIn: s.standIn(),
		Base:    base,
	}
}

// standIn is empty for delete, so that saved parts are found whether or not that was spelled out.
func (s *session) standIn() string {
	if s.lab.Absent == prompt.Delete {
		return ""
	}
	return s.lab.Absent
}

// parse checks a demo whose players the session will leave out.
func (s *session) parse(d *Demo) (*prompt.Demo, error) {
	parsed, err := d.parsed()
	if err != nil {
		return nil, err
	}
	return parsed, s.checkStandIn(parsed)
}

func (s *session) checkStandIn(d *prompt.Demo) error {
	return cmp.Or(s.lab.checkRanges(), game.CheckStandIn(s.lab.Absent, d, s.warn))
}

func (s *session) decoding() model.Decoding {
	return model.Decoding{
		System:      s.lab.System,
		ShotsAs:     s.lab.ShotsAs,
		Temperature: s.conn.Temperature(),
		MaxTokens:   cmp.Or(s.lab.MaxTokens, s.conn.Abilities().DefaultMaxTokens()),
		Grows:       s.lab.MaxTokens == 0 && !s.conn.Like.SetsCap(),
		Reasoning:   s.lab.Reasoning,
		ExtraBody:   s.lab.ExtraBody,
		Absent:      s.standIn(),
		AnswerField: s.lab.AnswerField,
		Tolerance:   s.lab.Tolerance,
	}
}
