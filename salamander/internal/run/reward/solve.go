package reward

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A solution is a model's graded reply to a question.
type solution struct {
	Result
	request model.Request
	reply   model.Reply
	answer  answer.Answer
}

// solve has the model write its own solution, and grades it.
func solve(ctx context.Context, backend model.Backend, q Question) (solution, error) {
	request := q.Request
	request.AnswerTokens = func(reply model.Reply) []answer.Token { return graded(q, q.Request, reply).answerTokens() }
	if !q.Model.Thinks {
		request.Cut = q.whenToCut
	}
	sent, reply, err := q.finish(ctx, backend, request)
	if err == nil && request.Stop != "" && stoppedWhileThinking(reply) {
		request.Stop = ""
		sent, reply, err = q.finish(ctx, backend, request)
	}
	if err != nil {
		return solution{}, err
	}
	return graded(q, sent, reply), nil
}

func graded(q Question, request model.Request, reply model.Reply) solution {
	s := solution{request: request, reply: reply}
	s.Text = reply.Text
	s.Graded = true
	s.Truncated = reply.Truncated()
	s.Looping = reply.Finish == model.Looping
	if q.Problem.IsText {
		s.gradeAsText(q)
	} else {
		s.grade(q)
	}
	return s
}

// gold is the problem's, under the study's rules.
func (q Question) gold() answer.Gold {
	gold := q.Problem.Gold
	gold.Rules = q.Request.Grading
	return gold
}

// whenToCut ends a reply whose verdict can no longer change.
func (q Question) whenToCut(text string) (finish string) {
	switch {
	case !q.Problem.IsText && q.gold().Settled(text, q.Request.Stop):
		return model.Stopped
	case q.Request.Temperature == 0 && answer.Loops(text):
		return model.Looping
	}
	return ""
}

// stoppedWhileThinking happens to a model that seldom thinks, and so is sent a stop string.
func stoppedWhileThinking(reply model.Reply) bool {
	if reply.Truncated() {
		return false
	}
	_, thoughtEnded := answer.Visible(reply.Text)
	onlyThought := reply.Thinking != "" && strings.TrimSpace(reply.Text) == ""
	return !thoughtEnded || onlyThought
}

func (s *solution) grade(q Question) {
	gold := q.gold()
	s.answer, _ = gold.Find(s.Text, s.ending(q))
	s.Answer = strings.Clone(s.answer.Text) // lets go of the reply's text
	s.Correct = gold.Accepts(s.answer)
	s.PromptTokens = int32(cmp.Or(s.reply.Usage.Prompt, model.GuessTokens(s.request.Size())))
}

func (s *solution) ending(q Question) answer.Ending {
	// A server that sets the thinking apart, or hides it, leaves none in the text.
	setApart := s.reply.Thinking != "" || s.reply.Usage.Reasoning > 0
	return answer.Ending{Truncated: s.Truncated, Stop: q.Stop, InThought: q.Model.Thinks && !setApart}
}

// gradeAsText is for a gold that the grader cannot read: the reply's last line must end in it.
func (s *solution) gradeAsText(q Question) {
	start, ok := s.ending(q).Visible(s.Text)
	if !ok {
		return
	}
	visible := strings.TrimSpace(s.Text[start:])
	lastLine := visible[strings.LastIndex(visible, "\n")+1:]
	bare := func(text string) string { return " " + strings.ToLower(strings.Trim(text, ` .!*"'`)) }
	s.Answer = strings.Clone(lastLine)
	s.Correct = strings.HasSuffix(bare(lastLine), bare(q.Problem.Answer))
}

var errNoScore = notice.Mark(
	errors.New("the server gave no true log-probabilities for the answer's tokens; --reward correct needs none"),
	model.ErrUnanswerable)

// meanScore is the mean log-probability or logit of some tokens. It fails if there are none, or if one has no score.
func meanScore(tokens []answer.Token) (float64, error) {
	sum := 0.0
	for _, t := range tokens {
		sum += t.Score
	}
	mean := sum / float64(len(tokens))
	if math.IsNaN(mean) {
		return 0, errNoScore
	}
	return mean, nil
}

func (s solution) answerTokens() []answer.Token {
	if s.answer.End == 0 {
		return nil
	}
	return s.answer.Tokens(s.Text, s.reply.Thinking, s.reply.Tokens)
}

// answerScore is the mean score of the tokens that spell the answer.
func (s solution) answerScore(ctx context.Context, backend model.Backend, q Question) (float64, error) {
	if q.Problem.IsText {
		return 0, nil // no tokens stand for such an answer, so it counts as certain
	}
	score, err := meanScore(s.answerTokens())
	// llama-server leaves out each token that ends inside a character.
	mayLackSome := !answer.IsASCII(s.Text[s.answer.Start:s.answer.End]) && len(s.reply.Tokens) < s.reply.Usage.Completion
	if err == nil && !q.Model.Tempered && !mayLackSome || !q.Model.Scores {
		return score, err
	}
	// The scores may not have been asked for, and speculation and stop strings can lose them.
	// Scoring recovers them, and takes out the temperature.
	given := s.Text[:s.answer.Start]
	if s.reply.Thinking != "" {
		given = "<think>\n" + strings.TrimSpace(s.reply.Thinking) + "\n</think>\n\n" + given
	}
	scored, err := backend.Send(ctx, s.request.Scoring(given, s.Text[s.answer.Start:s.answer.End]))
	if err != nil {
		return 0, err
	}
	return meanScore(scored.Tokens)
}

// ofAnswerScore evaluates the mean score of a right answer's tokens. A wrong answer gets 0.
func ofAnswerScore(ctx context.Context, backend model.Backend, q Question) (Result, error) {
	if !q.Model.Scores && !q.Problem.IsText {
		q.Request.NeedsLogprobs = func(reply model.Reply) bool { return graded(q, q.Request, reply).Correct }
	}
	s, err := solve(ctx, backend, q)
	if err != nil || !s.Correct {
		return s.Result, err
	}
	s.Value, err = s.answerScore(ctx, backend, q)
	return s.Result, err
}
