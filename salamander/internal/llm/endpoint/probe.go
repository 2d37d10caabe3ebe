package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Probe finds out what the server supports, with a few short requests that have the settings of like.
// An empty api means chat if that works, else completions.
func (c *Client) Probe(ctx context.Context, s Server, api string, like model.Request) (Profile, error) {
	if api != "" {
		return c.probeAPI(ctx, s, api, like)
	}
	p, err := c.probeAPI(ctx, s, Chat, like)
	if IsRefusal(err) && like.Reasoning == "" {
		if p, err := c.probeAPI(ctx, s, Completions, like); err == nil {
			return p, nil
		}
	}
	return p, err
}

func (c *Client) probeAPI(ctx context.Context, s Server, api string, like model.Request) (Profile, error) {
	p := Profile{Server: s, API: api, Logprobs: true}
	r := p.probeRequest(like)
	reply, err := c.completeSwitched(ctx, &p, r)
	if err != nil {
		return Profile{}, err
	}
	p.ReplyModel = reply.Model
	p.Finishes = reply.Finish != ""
	p.NoStop = slices.Contains(p.Refused, "stop")
	// A model that hides all signs of its thinking is still known by its taking the setting.
	p.Thinks = showsThinking(reply.Reply) || p.NoStop && like.Reasoning != "" && like.Reasoning != "off"
	if !p.Thinks && api == Chat && reply.Truncated() {
		p.Thinks = c.startsInThought(ctx, p, r)
	}
	p.Routed = reply.routed
	if p.Routed && !slices.ContainsFunc(reply.Tokens, hasScore) {
		// Another provider may give log-probabilities. The request is refused if there is none.
		if other, _ := c.complete(ctx, p.routed(p.request(r), true)); slices.ContainsFunc(other.Tokens, hasScore) {
			reply = other
		}
	}
	p.Provider = reply.Provider
	if s.Kind == Other {
		if err := c.findQuirks(ctx, &p, r, reply.Reply); err != nil {
			return Profile{}, err
		}
	}
	p.Logprobs = slices.ContainsFunc(reply.Tokens, hasScore)
	p.Logits = hasLogits(reply.Tokens)
	if err := p.dialect().describeLoaded(ctx, c, &p.Server); err != nil {
		return p, err
	}
	if p.Logprobs && !p.Logits {
		p.Scoring, err = c.probeScoring(ctx, p, r)
	}
	return p, err
}

func (p Profile) probeRequest(like model.Request) model.Request {
	r := like
	r.Stop = "\nQuestion:"
	if p.API == Chat {
		r.Messages = []prompt.Turn{{Role: "user", Content: "What is 2 + 3? Reply with the number only."}}
		r.MaxTokens = 400 // leaves room for thinking to end, which may be the only sign of it
	} else {
		r.Prompt = "1, 2, 3, 4,"
		r.MaxTokens = 8
	}
	if p.Context > 0 {
		r.MaxTokens = min(r.MaxTokens, p.Context/2)
	}
	return r
}

func showsThinking(reply model.Reply) bool {
	from, ended := answer.Visible(reply.Text)
	return reply.Thinking != "" || reply.Usage.Reasoning > 0 || from > 0 || !ended
}

// startsInThought is for a probe that was cut off with no sign of thinking. There is none before the thinking ends,
// if the template opens it. So the template is read, or else the model is given room to finish.
func (c *Client) startsInThought(ctx context.Context, p Profile, r model.Request) bool {
	if end, err := p.dialect().promptEnd(ctx, c, p, r); err == nil && end != "" {
		_, closed := answer.Visible(end[max(0, len(end)-40):])
		return !closed
	}
	r.MaxTokens = 4096
	if p.Context > 0 {
		r.MaxTokens = min(r.MaxTokens, p.Context/2)
	}
	reply, err := c.complete(ctx, p.request(r))
	return err == nil && showsThinking(reply.Reply)
}

// completeWithoutRefused asks again for as long as the server refuses a default, and adds each to p.Refused.
func (c *Client) completeWithoutRefused(ctx context.Context, p *Profile, r model.Request) (completion, error) {
	for {
		reply, err := c.complete(ctx, p.request(r))
		refusal, ok := errors.AsType[*Failure](err)
		if !ok || !IsRefusal(refusal) {
			return reply, err
		}
		sent, err := p.sentFields(r)
		if err != nil {
			return completion{}, err
		}
		name := refusedDefault(refusal, r, sent)
		if name == "" {
			return completion{}, refusal
		}
		p.Refused = append(p.Refused, name)
		if name == "logprobs" {
			p.Refused = append(p.Refused, "top_logprobs")
		}
	}
}

func (p Profile) sentFields(r model.Request) (fields, error) {
	body, err := p.Body(r)
	if err != nil {
		return nil, err
	}
	var sent fields
	err = json.Unmarshal(body, &sent)
	return sent, err
}

// defaultField matches the name of a field that may be sent unasked. Its group is any other word for logprobs.
var defaultField = regexp.MustCompile(
	`\b(?:max_tokens|temperature|stop|top_logprobs|logprobs|seed|prompt_cache_options|\w+_penalty)\b|((?i:log ?prob))`)

// refusedDefault returns the first default that was sent and that the refusal names, or "".
// What the user set is no default.
func refusedDefault(refusal *Failure, r model.Request, sent fields) string {
	for _, match := range defaultField.FindAllStringSubmatch(refusal.Message, -1) {
		name := match[0]
		if match[1] != "" {
			name = "logprobs"
		}
		_, isExtra := r.Extra[name]
		isUsers := isExtra || name == "temperature" && r.Temperature != 0
		blamesPrompt := name == "max_tokens" && refusal.fix == shortenPrompt
		if sent[name] != nil && !isUsers && !blamesPrompt {
			return name
		}
	}
	return ""
}

// probeScoring returns the name of the dialect's first scorer that works, or "".
// One that disagrees with a later, plainer way does not work.
func (c *Client) probeScoring(ctx context.Context, p Profile, r model.Request) (string, error) {
	r.Target = " 7, 9"
	best := ""
	var values []answer.Token
	for _, s := range slices.Backward(p.dialect().scorers()) {
		score := s.funcFor(r)
		if score == nil {
			continue
		}
		reply, err := score(ctx, c, p, r)
		f, failed := errors.AsType[*Failure](err)
		// A passing fault must not be remembered as a missing feature, but a slower way will do.
		if failed && f.passing && best == "" || ctx.Err() != nil {
			return s.name, err
		}
		sound := err == nil && len(reply.Tokens) > 0 && !hasGaps(reply.Tokens)
		if sound && (best == "" || slices.EqualFunc(values, reply.Tokens, scoreAlike)) {
			best = s.name
			values = reply.Tokens
		}
	}
	return best, nil
}

// scoreAlike allows for the rounding of 16-bit sums, which differs with what was cached.
func scoreAlike(a, b answer.Token) bool { return math.Abs(a.Score-b.Score) <= 0.5 }
