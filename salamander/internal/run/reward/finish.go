package reward

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// finish sends a request, and again with a larger cap for as long as a default cap cuts the reply off.
// It returns the last request that had a reply.
func (q Question) finish(
	ctx context.Context, backend model.Backend, r model.Request,
) (model.Request, model.Reply, error) {
	reply, err := backend.Send(ctx, r)
	for err == nil {
		reply.Finish = q.whyEnded(r, reply)
		longer, allowed := r.Longer()
		if used := reply.Usage.Prompt; q.Model.Context > 0 && used > 0 { // some servers refuse a cap that does not fit
			longer.MaxTokens = min(longer.MaxTokens, q.Model.Context-used)
		}
		if reply.Finish != model.TooLong || !allowed || longer.MaxTokens <= r.MaxTokens {
			break
		}
		longer, more, failure := q.sendWhatFits(ctx, backend, longer, r.MaxTokens)
		if errors.Is(failure, model.ErrUnanswerable) || errors.Is(failure, model.ErrMissing) && r.StoredOnly {
			break
		}
		r, reply, err = longer, more, failure
	}
	return r, reply, err
}

// sendWhatFits is for a cap that may be more than a hosted model takes, since few tell their limits.
// While the request is turned down, which costs nothing, the cap moves halfway to one that was taken.
func (q Question) sendWhatFits(
	ctx context.Context, backend model.Backend, r model.Request, taken int,
) (model.Request, model.Reply, error) {
	for tries := 3; ; tries-- {
		reply, err := backend.Send(ctx, r)
		if tries == 0 || q.Model.Context > 0 || !errors.Is(err, model.ErrOverflow) {
			return r, reply, err
		}
		r.MaxTokens = (r.MaxTokens + taken + 1) / 2
		r.Ceiling = r.MaxTokens
	}
}

// longSolution is a cap that no sound solution fills with one calculation. Small models that run away do.
const longSolution = 2048

// whyEnded corrects a server's reason for the end of a reply. Some call the cap a stop, or give no reason.
// And more room would change nothing if the reply loops, or has gone on to a new question.
func (q Question) whyEnded(r model.Request, reply model.Reply) (finish string) {
	used := reply.Usage.Completion
	if !q.Problem.IsText && !reply.Truncated() && used > 0 && used == r.MostCompletionTokens() && !r.LiftsCap() {
		if _, stated := q.gold().Find(reply.Text+"\n", answer.Ending{Truncated: true, Stop: q.Stop}); !stated {
			reply.Finish = model.TooLong
		}
	}
	switch {
	case reply.Finish != model.TooLong:
		return reply.Finish
	case answer.Loops(cmp.Or(reply.Text, reply.Thinking)):
		return model.Looping
	case !q.Model.Thinks && r.MaxTokens >= longSolution && answer.RunsAway(reply.Text):
		return model.Looping
	case !q.Model.Thinks && q.whenToCut(reply.Text) == model.Stopped:
		return model.Stopped
	}
	return model.TooLong
}
