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
	request.AnswerTokens = func(reply model.Reply) []answer.Token { return answerTokens(q.builtIn(reply).Answer, reply) }
	if !q.Model.Thinks {
		request.Cut = q.whenToCut
	}
	sent, reply, err := q.finish(ctx, backend, request)
	if err == nil && request.Stop != "" && stoppedWhileThinking(reply) {
		request.Stop = ""
		sent, reply, err = q.finish(ctx, backend, request)
	}
	if judge, isJudged := q.Grader.(*Judge); isJudged && errors.Is(err, model.ErrMissing) {
		judge.foresee(ctx, backend, q.Problem, request)
	}
	if err := cmp.Or(err, q.checkCalls(reply)); err != nil {
		return solution{}, err
	}
	if q.Grader != nil && reply.Calls != nil {
		reply.Text = spellCalls(reply.Calls)
	}
	mark, err := Or(q.Grader, request.Grading).Grade(ctx, backend, q.submission(reply))
	v := mark.Verdict()
	v.Truncated, v.Looping = reply.Truncated(), reply.Finish == model.Looping
	v.PromptTokens = int32(cmp.Or(reply.Usage.Prompt, model.GuessTokens(sent.Size())))
	return solution{Result{Outcome{Graded: true, Verdict: v}, reply.Text}, sent, reply, mark.Answer}, err
}

func (q Question) submission(reply model.Reply) Submission {
	// A server that sets the thinking apart, or hides it, leaves none in the text.
	setApart := reply.Thinking != "" || reply.Usage.Reasoning > 0
	ending := answer.Ending{Truncated: reply.Truncated(), Stop: q.Stop, InThought: q.Model.Thinks && !setApart}
	return Submission{Problem: q.Problem, Text: reply.Text, Ending: ending}
}

// builtIn marks a reply as the built-in grader does, which decides the log-probabilities that are needed and stored.
func (q Question) builtIn(reply model.Reply) Mark {
	return BuiltIn(q.Request.Grading).mark(q.submission(reply))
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
	case q.Grader == nil && !q.Problem.IsText && q.gold().Settled(text, q.Request.Stop):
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

func answerTokens(a answer.Answer, reply model.Reply) []answer.Token {
	if a.End == 0 {
		return nil
	}
	return a.Tokens(reply.Text, reply.Thinking, reply.Tokens)
}

// answerScore is the mean score of the tokens that spell the answer.
func (s solution) answerScore(ctx context.Context, backend model.Backend, q Question) (float64, error) {
	if q.Problem.IsText {
		return 0, nil // no tokens stand for such an answer, so it counts as certain
	}
	score, err := meanScore(answerTokens(s.answer, s.reply))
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
		q.Request.NeedsLogprobs = func(reply model.Reply) bool { return q.builtIn(reply).Score == 1 }
	}
	s, err := solve(ctx, backend, q)
	if err != nil || !s.Correct {
		return s.Result, err
	}
	s.Value, err = s.answerScore(ctx, backend, q)
	return s.Result, err
}
