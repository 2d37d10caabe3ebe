package run

import (
	"context"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// Stops are the stop strings of a prompt's own file. A server may refuse them, take only a few, or ignore them.
type Stops []string

// StopsOf returns those among the fields of a prompt's file, unless the user's extra fields replace them.
func StopsOf(own, extra map[string]any) Stops {
	if _, replaced := extra["stop"]; replaced {
		return nil
	}
	given, isList := own["stop"].([]any)
	if !isList {
		given = []any{own["stop"]}
	}
	var stops Stops
	for _, item := range given {
		if stop, _ := item.(string); stop != "" {
			stops = append(stops, stop)
		}
	}
	return stops
}

// Cut returns a reply's text up to the first stop string after its thinking.
func (s Stops) Cut(text string) (before string, found bool) {
	from, thoughtEnded := answer.Visible(text)
	if !thoughtEnded {
		return text, false
	}
	if from > 0 { // the blank line after a thought does not end the reply
		from = len(text) - len(strings.TrimLeft(text[from:], "\n"))
	}
	end := len(text)
	for _, stop := range s {
		if at := strings.Index(text[from:], stop); at >= 0 {
			end = min(end, from+at)
		}
	}
	return text[:end], end < len(text)
}

// apply returns the reply as a server that takes the stop strings would have given it.
func (s Stops) apply(reply model.Reply) model.Reply {
	if text, found := s.Cut(reply.Text); found {
		reply.Text = text
		reply.Finish = model.Stopped
	}
	return reply
}

// enforce returns a backend whose replies end at the stop strings, for all who grade them.
func (s Stops) enforce(backend model.Backend) model.Backend {
	if len(s) == 0 {
		return backend
	}
	return model.Func(func(ctx context.Context, r model.Request) (model.Reply, error) {
		if r.ToJudge {
			return backend.Send(ctx, r)
		}
		if needs := r.NeedsLogprobs; needs != nil {
			r.NeedsLogprobs = func(reply model.Reply) bool { return needs(s.apply(reply)) }
		}
		if tokens := r.AnswerTokens; tokens != nil {
			r.AnswerTokens = func(reply model.Reply) []answer.Token { return tokens(s.apply(reply)) }
		}
		reply, err := backend.Send(ctx, r)
		return s.apply(reply), err
	})
}
