package connection

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
)

// A match is what a comparison of replies says of the model that is served now.
type match int

const (
	unknown match = iota // there was nothing to compare, or the server samples
	agrees
	differs
)

// signsByChat is false where plain text can be completed. That keeps a model's thinking out of its signature,
// and its chat template, which may hold today's date. But without log-probabilities, chat tells models apart better.
func signsByChat(p endpoint.Profile) bool {
	return p.API == endpoint.Chat && (!p.CompletesText() || !p.Logprobs)
}

// signatureLike has the settings that could have a gateway or a server choose another model.
func (c *Connection) signatureLike(p endpoint.Profile) model.Request {
	like := model.Request{Extra: withoutDecoding(c.Like.Extra)}
	if signsByChat(p) {
		like.Reasoning = c.Like.Reasoning
	} else {
		delete(like.Extra, "chat_template_kwargs")
	}
	return like
}

// withoutDecoding drops the extra fields that would make a reply long or random.
func withoutDecoding(extra map[string]any) map[string]any {
	kept := maps.Clone(extra)
	for _, name := range []string{"max_tokens", "max_completion_tokens", "n_predict", "min_tokens", "temperature"} {
		delete(kept, name)
	}
	return kept
}

func (c *Connection) signatureRequests(chat bool) []model.Request {
	like := c.signatureLike(c.Profile)
	return lists.Map(signature.Requests(chat), func(r model.Request) model.Request {
		r.Extra, r.Reasoning = like.Extra, like.Reasoning
		return r
	})
}

// sign returns the signature of the model that is served now.
func (c *Connection) sign(ctx context.Context) (signature.Signature, error) {
	s, err := c.ask(ctx, c.signatureRequests(signsByChat(c.Profile)))
	isRefused := !slices.ContainsFunc(s, func(start signature.Start) bool { return start.Text != "" || start.Cut })
	if err == nil && isRefused && c.Profile.API == endpoint.Chat && !signsByChat(c.Profile) { // a proxy hides completions
		c.signedByChat = true
		return c.ask(ctx, c.signatureRequests(true))
	}
	return s, err
}

// matchSignature compares the present signature with a record's.
func (c *Connection) matchSignature(ctx context.Context, r *record, now signature.Signature) (match, error) {
	if r.Sampled && signature.Between(r.Signature, now).ByText() {
		return unknown, nil
	}
	requests := c.signatureRequests(c.signedByChat || signsByChat(c.Profile))
	found, err := c.match(ctx, requests[:mostRepeats], r.Signature, now)
	r.Sampled = r.Sampled || found == unknown && !now.IsBlank()
	return found, err
}

// match compares present replies with earlier ones.
func (c *Connection) match(ctx context.Context, first []model.Request, was, now signature.Signature) (match, error) {
	switch d := signature.Between(was, now); {
	case d.ByText() && math.IsNaN(d.Forks):
		return unknown, nil
	case !d.Differs():
		return agrees, nil
	case !d.ByText():
		return differs, nil
	}
	return c.differsUnlessSampled(ctx, first, now)
}

// differsUnlessSampled is for texts that differ from earlier ones. That proves nothing if the server samples,
// so the first requests are sent again, to see whether it agrees with itself.
func (c *Connection) differsUnlessSampled(
	ctx context.Context, first []model.Request, now signature.Signature,
) (match, error) {
	again, err := c.ask(ctx, first)
	if err != nil || signature.Between(now, again).Differs() {
		return unknown, err
	}
	return differs, nil
}

// repeatStored asks again for the starts of a few of the run's stored replies. With a Unix time, only replies that
// were stored by then count. No signature vouches for those, so a doubt about them is worth a few more.
//
// Models that copy a demo's style may differ only in their results. Noise changes one of those now and then.
func (c *Connection) repeatStored(ctx context.Context, name string, by int64) (match, error) {
	requests, stored := c.findStored(name, by)
	was := lists.Map(stored, c.startOf)
	now, err := c.ask(ctx, lists.First(requests, mostRepeats))
	if err == nil && by > 0 && signature.Between(was, now).Results == 1 {
		var more signature.Signature
		more, err = c.ask(ctx, requests[len(now):])
		now = append(now, more...)
	}
	if err != nil || len(now) == 0 {
		return unknown, err
	}
	if signature.Between(was, now).Results > 1 {
		return c.differsUnlessSampled(ctx, requests[:1], now)
	}
	return c.match(ctx, requests[:1], was, now)
}

// findStored returns a few of the run's likely requests that have stored replies. Wrong answers come first,
// since two models seldom make the same mistake.
func (c *Connection) findStored(name string, by int64) (requests []model.Request, stored []model.Reply) {
	const mostLookedUp, enoughFound = 20_000, 32
	if c.Likely == nil || c.Like.Temperature > 0 {
		return nil, nil
	}
	disk := replies.Disk{File: c.file, Identity: name, Decode: endpoint.Decode}
	looked := 0
	for r, isRight := range c.Likely {
		if looked++; looked > mostLookedUp || len(requests) == enoughFound {
			break
		}
		key, _ := r.Key(name)       // the extra fields have been checked
		reply, err := disk.Get(key) // the run reports a cache that is damaged
		if err != nil || c.Profile.Fault(r, reply) != nil || by > 0 && !c.file.WasStoredBy(key, by) {
			continue
		}
		at := 0
		if isRight(reply) {
			at = len(requests)
		}
		requests, stored = slices.Insert(requests, at, r), slices.Insert(stored, at, reply)
	}
	return lists.First(requests, 2*mostRepeats), lists.First(stored, 2*mostRepeats)
}

// ask sends short, greedy forms of some requests, all at once. One that the server refuses gives a zero start:
// a model that reasons may not take so small a cap.
func (c *Connection) ask(ctx context.Context, requests []model.Request) (signature.Signature, error) {
	if len(requests) == 0 {
		return nil, nil
	}
	config := c.Config
	config.OnRetry = func(cause error, wait time.Duration) { c.announceRetry(cause, wait) }
	config.Header = map[string]string{"Cache-Control": "no-cache"} // a proxy must not answer in the model's place
	maps.Copy(config.Header, c.Header)
	client, err := endpoint.New(config)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	client.Limiter = endpoint.NewLimiter(cmp.Or(c.Concurrency, len(requests)), len(requests), 0)
	profile := c.Profile
	profile.ReplyModel = "" // another name is a finding here, and no failure

	starts := make(signature.Signature, len(requests))
	group, ctx := errgroup.WithContext(ctx)
	for i, r := range requests {
		r.MaxTokens = min(r.MaxTokens, signature.MostTokens)
		r.Extra, r.Own = withoutDecoding(r.Extra), withoutDecoding(r.Own)
		group.Go(func() error {
			reply, err := client.Send(ctx, profile, r)
			if endpoint.IsRefusal(err) || errors.Is(err, model.ErrUnanswerable) {
				return nil
			}
			starts[i] = c.startOf(reply)
			return cmp.Or(err, c.checkProvider(reply))
		})
	}
	return starts, group.Wait()
}

// startOf keeps a reply's name for its model where the server offers nothing better. Others let users choose it.
func (c *Connection) startOf(reply model.Reply) signature.Start {
	start := signature.StartOf(reply)
	if c.Profile.IsNamedByHost() {
		start.Model = reply.Model
	}
	return start
}
