package endpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// ByGrammar is llama-server's way to score a text: force its tokens, one decode step each.
const ByGrammar = "grammar"

var errNoGrammar = errors.New("llama-server did not follow a grammar of token ids; upgrade it")

// scoreByGrammar stands in for echo, which llama-server ignores.
// A grammar of token ids forces the text, and the values are from before the grammar.
func scoreByGrammar(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error) {
	text, err := llamaTokens(ctx, c, p, r)
	if err != nil {
		return model.Reply{}, err
	}
	ids, next := text.ids, text.start
	var scored model.Reply
	step := len(ids)
	for next < len(ids) {
		forced := ids[next:min(next+step, len(ids))]
		request := p.scoringRequest(r, ids[:next], len(forced))
		request.patch["grammar"] = grammar(forced)
		reply, err := c.complete(ctx, request)
		if err != nil {
			return model.Reply{}, err
		}
		scored.Model = reply.Model
		scored.Usage = scored.Usage.Plus(reply.Usage)

		strayed := slices.ContainsFunc(reply.ids, func(id int) bool { return !slices.Contains(forced, id) })
		if strayed || len(reply.ids) == 0 && step > 1 {
			return model.Reply{}, errNoGrammar
		}
		// Speculated tokens have no values, but a reply's first token is never speculated.
		if step > 1 && hasGaps(reply.Tokens) {
			step = 1
			continue
		}
		if len(reply.ids) < len(forced) && !answer.IsASCII(r.Target) {
			reply.Reply, err = withWithheld(ctx, c, p, r, tokenised{ids[:next+len(forced)], next}, reply)
			if err != nil {
				return model.Reply{}, err
			}
			scored.Usage = scored.Usage.Plus(reply.Usage)
		}
		scored.Tokens = append(scored.Tokens, reply.Tokens...)
		next += len(forced)
	}
	return scored, nil
}

// withWithheld adds the tokens that end inside a character, for which llama-server gives no values.
// The usage that it returns is that of its own requests.
func withWithheld(
	ctx context.Context, c *Client, p Profile, r model.Request, text tokenised, given completion,
) (model.Reply, error) {
	var whole model.Reply
	known := placesOf(given.ids, text.target())
	for i := range text.target() {
		if k, ok := known[i]; ok {
			whole.Tokens = append(whole.Tokens, given.Tokens[k])
			continue
		}
		one, err := lookUp(ctx, c, p, r, text.ids[:text.start+i], text.ids[text.start+i])
		if err != nil {
			return whole, err
		}
		whole.Tokens = append(whole.Tokens, one.Tokens...)
		whole.Usage = whole.Usage.Plus(one.Usage)
	}
	return whole, nil
}

// placesOf maps indices of all to those of some, which is all with gaps. It leaves out an id that fits two places.
func placesOf(some, all []int) map[int]int {
	earliest := make([]int, len(some))
	at := 0
	for k, id := range some {
		i := slices.Index(all[at:], id)
		if i < 0 {
			return nil
		}
		earliest[k] = at + i
		at += i + 1
	}
	places := map[int]int{}
	latest := len(all)
	for k, id := range slices.Backward(some) {
		latest--
		for all[latest] != id {
			latest--
		}
		if latest == earliest[k] {
			places[latest] = k
		}
	}
	return places
}

// lookUp forces a digit in a token's place, and finds the token among the alternatives to that.
// It asks for more of them until it has the whole vocabulary.
func lookUp(ctx context.Context, c *Client, p Profile, r model.Request, before []int, id int) (model.Reply, error) {
	var found model.Reply
	for _, alternatives := range []int{64, 4096, 1 << 20} {
		request := p.scoringRequest(r, before, 1)
		request.text.LogProbs = alternatives
		request.patch["grammar"] = `root ::= "0"`
		reply, err := c.complete(ctx, request)
		if err != nil {
			return found, err
		}
		found.Usage = found.Usage.Plus(reply.Usage)
		if token, ok := alternative(reply.Raw, id); ok {
			found.Tokens = []answer.Token{token}
			return found, nil
		}
	}
	return found, errNotScored
}

// alternative finds a token among those that a reply could have started with.
func alternative(data []byte, id int) (answer.Token, bool) {
	var raw rawReply
	if Unmarshal(data, &raw) != nil || len(raw.Choices) == 0 || len(raw.Choices[0].LogProbs.Content) == 0 {
		return answer.Token{}, false
	}
	for _, entry := range raw.Choices[0].LogProbs.Content[0].Top {
		var t rawToken
		if Unmarshal(entry, &t) == nil && t.ID != nil && *t.ID == id {
			return newToken(t.Token, t.Value), true
		}
	}
	return answer.Token{}, false
}

// llamaTokens names the model in each request, which a server of several models insists on.
func llamaTokens(ctx context.Context, c *Client, p Profile, r model.Request) (tokenised, error) {
	text := r.Prompt + r.Given
	if isChat(r) {
		rendered, err := llamaCpp{}.promptEnd(ctx, c, p, r) // which is all of it here
		if err != nil {
			return tokenised{}, err
		}
		text = rendered + following(rendered, r.Given)
	}
	before, err := c.tokenIDs(ctx, fields{"model": p.Model, "content": text, "add_special": true})
	if err != nil {
		return tokenised{}, err
	}
	ids, err := c.tokenIDs(ctx, fields{"model": p.Model, "content": text + r.Target, "add_special": true})
	return splitAfter(before, ids), err
}

// grammar allows only these tokens, in this order.
func grammar(ids []int) string {
	var rule strings.Builder
	rule.WriteString("root ::=")
	for _, id := range ids {
		fmt.Fprintf(&rule, " <[%d]>", id)
	}
	return rule.String()
}
