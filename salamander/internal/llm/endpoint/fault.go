package endpoint

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// Fault says why a reply, new or stored, must not be graded, or is nil.
// The error matches [model.ErrBadReply] if asking again may help, and else [model.ErrUnanswerable].
func (p Profile) Fault(r model.Request, reply model.Reply) error {
	switch {
	case strings.HasPrefix(reply.Finish, filtered): // Gemini adds the filter's name
		return notice.Mark(fmt.Errorf("the reply ended with %s", shorten(reply.Finish)), model.ErrUnanswerable)
	case reply.Finish == refused:
		return notice.Mark(errors.New("the model refused to answer"), model.ErrUnanswerable)
	case reply.Finish == fmt.Sprint(overflowed, p.Context):
		err := fmt.Errorf("%s; %s", strings.TrimRight(reply.Text, "."), shortenPrompt)
		return notice.Mark(notice.Mark(err, model.ErrOverflow), model.ErrUnanswerable)
	case strings.HasPrefix(reply.Finish, overflowed):
		return badReply("the prompt did not fit the context that the server had before")
	case reply.Finish != model.Stopped && !reply.Truncated() && reply.Finish != "":
		return badReply("the reply ended with " + shorten(reply.Finish))
	case reply.Finish == "" && p.Finishes && nullFinish.Match(reply.Raw):
		return badReply("the reply does not say why it ended")
	case p.filledContext(r, reply): // as a batch gives it
		_, err := p.OrRefusal(r, reply, nil)
		return err
	case holdsNaN(reply.Raw):
		return badReply("the reply holds NaN")
	case r.IsScoring() && (len(reply.Tokens) == 0 || hasGaps(reply.Tokens)):
		return errNotScored
	case !r.IsScoring() && p.isEmpty(r, reply) && !hadNothingToAdd(r, reply):
		return badReply("the reply is empty")
	case r.NeedsLogprobs != nil && !slices.ContainsFunc(reply.Tokens, hasScore) && r.NeedsLogprobs(reply):
		return badReply("the reply lacks the log-probabilities that were asked for; --reward correct needs none")
	}
	return nil
}

// Reasons to finish that say nothing of the model's skill.
const (
	filtered = "content_filter"
	refused  = "refusal"
)

// nullFinish is how a reply says that it has not ended. One that merely lacks the field is taken as it comes.
var nullFinish = regexp.MustCompile(`"finish_reason":\s*null`)

func badReply(message string) error { return notice.Mark(errors.New(message), model.ErrBadReply) }

// filledContext reports a reply that was shortened to fit the context. vLLM and llama-server do that without an error.
// Grading such stumps as wrong would count against the longest prompts.
func (p Profile) filledContext(r model.Request, reply model.Reply) bool {
	const slack = 2 // servers differ in whether the last tokens count
	used := reply.Usage
	belowCap := used.Completion < r.MostCompletionTokens() || r.LiftsCap()
	isFull := p.Context > 0 && used.Prompt+used.Completion >= p.Context-slack
	return !r.IsScoring() && reply.Finish == model.TooLong && belowCap && isFull && !answer.Loops(reply.Text)
}

// isEmpty reports a reply that has no content, and no sign that the model chose to give none.
func (p Profile) isEmpty(r model.Request, reply model.Reply) bool {
	if strings.TrimSpace(reply.Text+reply.Thinking) != "" || reply.Truncated() {
		return false
	}
	// A small model may end its reply at once. A hosted chat model does not.
	mayEndAtOnce := reply.Usage.Completion > 0 && (p.API == Completions || !p.IsNamedByHost())
	return lostText(r, reply) || !mayEndAtOnce && !slices.ContainsFunc(reply.Tokens, hasScore)
}

// lostText reports a blank reply that was billed for more than ending at once takes: its spaces,
// and one token or those of the stop string.
func lostText(r model.Request, reply model.Reply) bool {
	return reply.Usage.Completion > len(reply.Text)+max(1, model.GuessTokens(len(r.Stop)))
}

// hadNothingToAdd reports a continuation of a reply that may have been complete. Not every server counts its one token.
func hadNothingToAdd(r model.Request, reply model.Reply) bool {
	return r.Continues && r.Given != "" && reply.Finish == model.Stopped && !lostText(r, reply)
}

// holdsNaN reports a sum that went wrong in the server, after which the text is noise too.
func holdsNaN(raw []byte) bool {
	isNaN := func(match []byte) bool { return string(match) == "NaN" }
	return bytes.Contains(raw, []byte("NaN")) && slices.ContainsFunc(nonFinite.FindAll(raw, -1), isNaN)
}
