package endpoint

import (
	"context"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// ByEcho is the standard way to score a text: send it as part of the prompt, whose log-probabilities are echoed.
const ByEcho = "echo"

// echoScorer is for a server that can also tokenise messages.
var echoScorer = scorer{name: ByEcho, text: scoreTextByEcho, chat: scoreChatByEcho}

var errNoEcho = badReply("the server did not echo the prompt's log-probabilities")

// echo returns the prompt's tokens. One more is generated, since not every server takes max_tokens 0.
func (c *Client) echo(ctx context.Context, p Profile, r model.Request, prompt any) (model.Reply, error) {
	request := p.scoringRequest(r, prompt, 1)
	request.text.Echo = true
	reply, err := c.complete(ctx, request)
	return reply.Reply, err
}

// scoreChatByEcho needs a /tokenize that takes messages.
func scoreChatByEcho(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error) {
	text, err := c.tokenise(ctx, p, r)
	if err != nil {
		return model.Reply{}, err
	}
	reply, err := c.echo(ctx, p, r, text.ids)
	if err != nil {
		return model.Reply{}, err
	}
	if len(reply.Tokens) < len(text.ids) {
		return model.Reply{}, errNoEcho
	}
	reply.Tokens = reply.Tokens[text.start:len(text.ids)]
	return reply, nil
}

// echoText returns the tokens of a text, without the one that was generated.
func (c *Client) echoText(ctx context.Context, p Profile, r model.Request, text string) (model.Reply, error) {
	reply, err := c.echo(ctx, p, r, text)
	generated := reply.Text != text || reply.Usage.Completion > 0
	if generated && len(reply.Tokens) > 0 {
		reply.Tokens = reply.Tokens[:len(reply.Tokens)-1]
	}
	return reply, err
}

// scoreTextByEcho finds the target in the tokens' text, since SGLang's offsets are all −1.
func scoreTextByEcho(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error) {
	before := r.Prompt + r.Given
	reply, err := c.echoText(ctx, p, r, before+r.Target)
	if err != nil {
		return model.Reply{}, err
	}
	// Other characters may come back garbled, so ASCII is compared first.
	start, ok := startOfEnding(reply.Tokens, r.Target, visibleASCII)
	if !ok {
		return model.Reply{}, errNoEcho
	}
	if opening := trimLeft(r.Target); opening != "" && !answer.IsASCII(opening[:1]) {
		start, ok = startOutsideASCII(reply.Tokens, start, before, r.Target)
	}
	if !ok { // the prompt's end is garbled too, so only its own tokens tell where it ends
		alone, err := c.echoText(ctx, p, r, strings.TrimRight(before, " "))
		if err != nil {
			return model.Reply{}, err
		}
		reply.Usage = reply.Usage.Plus(alone.Usage)
		start = afterSpaces(reply.Tokens, sharedTokens(alone.Tokens, reply.Tokens))
	}
	if start == len(reply.Tokens) {
		return model.Reply{}, errNoEcho
	}
	reply.Tokens = reply.Tokens[start:]
	return reply, nil
}

// startOfEnding returns the index from which the tokens spell a target, by the characters that visible leaves.
func startOfEnding(tokens []answer.Token, target string, visible func(string) string) (int, bool) {
	target = visible(target)
	ending := ""
	for i, t := range slices.Backward(tokens) {
		ending = visible(t.Text) + ending
		if len(ending) >= len(target) {
			return i, strings.HasSuffix(ending, target)
		}
	}
	return 0, false
}

// startOutsideASCII moves start, the token with the target's first ASCII, back over the characters before that.
// It needs the tokens to spell either the target, or the end of what comes before it.
func startOutsideASCII(tokens []answer.Token, start int, before, target string) (int, bool) {
	if start, ok := startOfEnding(tokens, target, withoutSpaces); ok {
		for start > 0 && tokens[start-1].Text == "" { // it starts a character that a later token ends
			start--
		}
		return start, true
	}
	for start > 0 && visibleASCII(tokens[start-1].Text) == "" {
		start--
	}
	ending := withoutSpaces(before[strings.LastIndexFunc(before, isVisibleASCII)+1:])
	for ; ending != "" && start < len(tokens); start++ {
		var spelled bool
		if ending, spelled = strings.CutPrefix(ending, withoutSpaces(tokens[start].Text)); !spelled {
			return 0, false
		}
	}
	return afterSpaces(tokens, start), ending == ""
}

// afterSpaces passes over spaces that are tokens of their own, which are no part of a target.
func afterSpaces(tokens []answer.Token, i int) int {
	for i < len(tokens) && tokens[i].Text != "" && withoutSpaces(tokens[i].Text) == "" {
		i++
	}
	return i
}

func sharedTokens(a, b []answer.Token) int {
	n := 0
	for n < min(len(a), len(b)) && a[n].Text == b[n].Text {
		n++
	}
	return n
}

var withoutSpaces = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace

func isVisibleASCII(r rune) bool { return ' ' < r && r <= '~' }

// visibleASCII drops spaces and all but ASCII.
func visibleASCII(token string) string {
	return strings.Map(func(r rune) rune {
		if !isVisibleASCII(r) {
			return -1
		}
		return r
	}, token)
}
