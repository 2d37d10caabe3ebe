package endpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A refusal that would come again is stored in a reply's place, so that it is not bought twice. Its reason to finish
// is filtered, refused, or this, which the size of the context follows.
const overflowed = "context_overflow: "

var flagged = regexp.MustCompile(`(?i)content[_ ](?:filter|management|policy)|\bflagged\b|usage polic|moderation`)

var capTooLarge = regexp.MustCompile(
	`(?i)max_(?:completion_|output_)?tokens.*(?:too large|at most|maximum|less than|range)`)

// OrRefusal passes on the outcome of a request. If the prompt was flagged or did not fit the context, it gives
// the reply that records this, with its fault.
func (p Profile) OrRefusal(r model.Request, reply model.Reply, err error) (model.Reply, error) {
	f, failed := errors.AsType[*Failure](err)
	turnedDown := failed && !f.passing && f.Status >= http.StatusBadRequest && f.Status != http.StatusUnauthorized
	choice := rawChoice{Text: new("")}
	switch {
	case err == nil && p.filledContext(r, reply):
		*choice.Text = fmt.Sprintf("the prompt left the reply only %d of the context's %d tokens",
			reply.Usage.Completion, p.Context)
		choice.FinishReason = fmt.Sprint(overflowed, p.Context)
	case turnedDown && (f.fix == shortenPrompt || r.Ceiling > 0 && capTooLarge.MatchString(f.Message)):
		*choice.Text = f.Message
		choice.FinishReason = fmt.Sprint(overflowed, p.Context)
	case turnedDown && flagged.MatchString(f.Message):
		choice.FinishReason = filtered + ": " + strings.TrimRight(f.Message, ".")
	default:
		return reply, err
	}
	raw := rawReply{Choices: []rawChoice{choice}, Usage: writeUsage(reply.Usage)}
	data, _ := json.Marshal(raw) // plain fields always encode
	refusal, _ := Decode(data)
	return refusal, p.Fault(r, refusal)
}

// BatchFailure is [Profile.OrRefusal] for the error in a line of a batch's output.
func (p Profile) BatchFailure(status int, body []byte) (model.Reply, error) {
	f := &Failure{Status: status, Message: ErrorMessage(body), passing: status != http.StatusBadRequest}
	if tooLong.MatchString(f.Message) {
		f.fix = shortenPrompt
	}
	if refusal, err := p.OrRefusal(model.Request{}, model.Reply{}, f); refusal.Finish != "" {
		return refusal, err
	}
	return model.Reply{}, errors.New(f.Message)
}

// IsOutage reports a failure of the kind that a restart causes.
func IsOutage(err error) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && slices.Contains([]int{0, http.StatusBadGateway, http.StatusServiceUnavailable}, f.Status)
}
