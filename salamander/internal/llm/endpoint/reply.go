package endpoint

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A completion is a reply, with the ids of its tokens if the server gives them.
type completion struct {
	model.Reply
	ids    []int
	routed bool // OpenRouter chose its provider
}

// Decode reads a raw chat or completions reply, in any server's dialect. The reply keeps raw as its Raw.
func Decode(raw []byte) (model.Reply, error) {
	decoded, err := decode(raw)
	return decoded.Reply, err
}

func decode(data []byte) (completion, error) {
	var raw rawReply
	if err := Unmarshal(data, &raw); err != nil {
		return completion{}, fmt.Errorf("the reply is not a completion (%w)", err)
	}
	return raw.completion(data)
}

// completion spares a streamed reply from being parsed a second time.
func (p payload) completion() (completion, error) {
	if p.gathered != nil {
		return p.gathered.completion(p.body)
	}
	return decode(p.body)
}

// completion reads the reply's values. data is its JSON.
func (raw *rawReply) completion(data []byte) (completion, error) {
	if len(raw.Choices) == 0 {
		return completion{}, errors.New("the reply has no choices")
	}
	choice := &raw.Choices[0]
	if choice.FinishReason == "error" { // the body may say which
		return completion{}, errors.New("the reply ended with error")
	}

	reply := model.Reply{
		Finish:   choice.finish(),
		Tokens:   choice.LogProbs.tokens(),
		Model:    raw.Model,
		Provider: cmp.Or(raw.Provider, raw.Deployment),
		Usage:    readUsage(raw.Usage),
		Raw:      data,

		Fingerprint: raw.Fingerprint,
	}
	if message := choice.Message; message != nil {
		reply.Text = string(message.Content)
		reply.Thinking = string(cmp.Or(message.ReasoningContent, message.Reasoning))
	} else if choice.Text != nil {
		reply.Text = *choice.Text
	} else if reply.Finish == "" || reply.Finish == model.Stopped || reply.Truncated() {
		return completion{}, errors.New("the reply has no text or message")
	}
	if kept := choice.LogProbs.Kept; kept != nil {
		reply.Tokens = kept.tokens(reply.Text)
	}
	if message := choice.Message; message != nil {
		reply = withCalls(reply, message.calls())
	}
	return completion{Reply: reply, ids: choice.LogProbs.ids(), routed: raw.Provider != ""}, nil
}

// withCalls makes the arguments of any calls the reply's text, since what leads up to them is no answer.
func withCalls(reply model.Reply, calls []model.Call) model.Reply {
	if calls == nil {
		return reply
	}
	reply.Calls, reply.Tokens = calls, nil
	reply.Text = strings.Join(lists.Map(calls, func(c model.Call) string { return cmp.Or(c.Arguments, "{}") }), "\n")
	if slices.Contains([]string{"tool_calls", "function_call", "tool_use", "tool_call"}, strings.ToLower(reply.Finish)) {
		reply.Finish = model.Stopped
	}
	return reply
}

func readUsage(raw *rawUsage) model.Usage {
	if raw == nil {
		return model.Usage{}
	}
	usage := model.Usage{
		Prompt:       int(raw.Prompt),
		CachedPrompt: int(raw.PromptDetails.Cached),
		CacheWrites:  int(raw.PromptDetails.CacheWrites),
		Completion:   int(raw.Completion),
		Reasoning:    int(raw.CompletionDetails.Reasoning),
	}
	// Some servers bill reasoning tokens that only their total shows.
	hidden := int(raw.Total) - usage.Prompt - usage.Completion
	if hidden > 0 && usage.Prompt > 0 {
		usage.Reasoning = max(usage.Reasoning, hidden)
		usage.Completion += hidden
	}
	return usage
}

func writeUsage(usage model.Usage) *rawUsage {
	raw := &rawUsage{Prompt: count(usage.Prompt), Completion: count(usage.Completion)}
	raw.PromptDetails.Cached = count(usage.CachedPrompt)
	raw.PromptDetails.CacheWrites = count(usage.CacheWrites)
	raw.CompletionDetails.Reasoning = count(usage.Reasoning)
	return raw
}

func (l *rawLogProbs) tokens() []answer.Token {
	tokens := slices.Grow([]answer.Token(nil), len(l.Content))
	for _, t := range l.Content {
		token := newToken(cmp.Or(string(t.Bytes), t.Token), t.Value)
		if t.ID != nil && token.Score == 0 && len(t.Top) == 0 { // llama-server's filler for a speculated token
			token.Score = math.NaN()
		}
		tokens = append(tokens, token)
	}
	if len(tokens) == 0 && len(l.Tokens) == len(l.Values) {
		for i, text := range l.Tokens {
			tokens = append(tokens, newToken(text, l.Values[i]))
		}
	}
	return tokens
}

func (l *rawLogProbs) ids() []int {
	var ids []int
	for _, t := range l.Content {
		if t.ID != nil {
			ids = append(ids, *t.ID)
		}
	}
	return ids
}

// Vocabularies write a space or a newline as one of these symbols.
const spaceSymbols = "▁ĠĊ"

var restoreSpaces = strings.NewReplacer("▁", " ", "Ġ", " ", "Ċ", "\n")

var (
	// A token that is part of a character may be spelled "<0xE4>", "bytes:\xe4\xb8" or "\xe4\xb8".
	byteToken   = regexp.MustCompile(`^(?:<0x[[:xdigit:]]{2}>|bytes:.*\\x.*| ?(?:\\x[89a-f][[:xdigit:]])+)$`)
	spelledByte = regexp.MustCompile(`<0x[[:xdigit:]]{2}>|\\x[[:xdigit:]]{2}`)
)

func restoreBytes(text string) string {
	if len(text) < len(`\xe4`) || !strings.ContainsAny(text, `<\`) || !byteToken.MatchString(text) {
		return text
	}
	return spelledByte.ReplaceAllStringFunc(strings.TrimPrefix(text, "bytes:"), func(spelled string) string {
		_, digits, _ := strings.Cut(strings.TrimSuffix(spelled, ">"), "x")
		raw, _ := hex.DecodeString(digits) // the pattern has checked them
		return string(raw)
	})
}

// newToken has a score of NaN where the server has no value, for which it writes null or -9999.
func newToken(text string, value *float64) answer.Token {
	if strings.ContainsAny(text, spaceSymbols) { // Replace allocates even if it finds nothing
		text = restoreSpaces.Replace(text)
	}
	text = restoreBytes(text)
	if value == nil || *value <= -9999 {
		return answer.Token{Text: text, Score: math.NaN()}
	}
	return answer.Token{Text: text, Score: *value}
}

func hasScore(t answer.Token) bool { return !math.IsNaN(t.Score) }

func hasGaps(tokens []answer.Token) bool {
	return slices.ContainsFunc(tokens, func(t answer.Token) bool { return !hasScore(t) })
}

// hasLogits goes by the sign: a log-probability is above 0 only by rounding.
func hasLogits(tokens []answer.Token) bool {
	return slices.ContainsFunc(tokens, func(t answer.Token) bool { return t.Score > 0.01 })
}

// encodeScores writes scored tokens in the shape that [Decode] reads.
func encodeScores(r model.Reply) ([]byte, error) {
	choice := rawChoice{Text: new("")}
	choice.FinishReason = model.Stopped
	for _, t := range r.Tokens {
		token := rawToken{LogProb: openai.LogProb{Token: t.Text}}
		if hasScore(t) {
			token.Value = &t.Score
		}
		choice.LogProbs.Content = append(choice.LogProbs.Content, token)
	}
	raw := rawReply{Choices: []rawChoice{choice}, Provider: r.Provider}
	raw.Model = r.Model
	raw.Usage = writeUsage(r.Usage)
	return json.Marshal(raw)
}
