package endpoint

import (
	"encoding/json"
	"io"
	"strings"

	openai "github.com/sashabaranov/go-openai"
	sse "github.com/tmaxmax/go-sse"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// cutStream returns a reader of llama-server's stream, which stops as soon as cut gives a reason to finish.
func cutStream(cut func(text string) (finish string)) streamReader {
	return func(stream io.Reader) (payload, error) {
		var reply growingReply
		for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: MaxReplySize}) {
			if err != nil {
				return payload{}, err
			}
			if !strings.HasPrefix(event.Data, "{") { // such as [DONE]
				continue
			}
			data := []byte(event.Data)
			var next chunk
			if err := json.Unmarshal(data, &next); err != nil {
				return payload{}, err
			}
			if next.Error != nil {
				return payload{body: data}, nil // the caller explains any body that is no reply
			}

			added := reply.add(next)
			if reply.finish != "" {
				_, _ = io.Copy(io.Discard, stream) // lets the server end the stream itself
				return reply.whole()
			}
			if strings.ContainsAny(added, "\n.:") {
				reply.finish = cut(reply.text.String())
			}
			if reply.finish != "" {
				return reply.whole()
			}
		}
		return payload{}, io.ErrUnexpectedEOF
	}
}

// A chunk is one event of the stream.
type chunk struct {
	Model   string          `json:"model"`
	Error   json.RawMessage `json:"error"`
	Choices []struct {
		rawChoice
		Delta *rawMessage `json:"delta"`
	} `json:"choices"`
	Timings struct {
		Cached    int `json:"cache_n"`
		Read      int `json:"prompt_n"`
		Generated int `json:"predicted_n"`
	} `json:"timings"`
}

// A growingReply is the sum of the chunks so far.
type growingReply struct {
	model, finish  string
	isChat         bool
	text, thinking strings.Builder
	tokens         []rawToken
	calls          []rawCall
	usage          model.Usage
}

// add takes in a chunk, and returns the text that it brought.
func (g *growingReply) add(c chunk) (text string) {
	if c.Timings.Read > 0 {
		g.usage.Prompt = c.Timings.Cached + c.Timings.Read
		g.usage.CachedPrompt = c.Timings.Cached
		g.usage.Completion = c.Timings.Generated
	}
	if len(c.Choices) == 0 {
		return ""
	}
	choice := &c.Choices[0]
	tokens := choice.LogProbs.Content
	switch {
	case choice.Delta != nil:
		g.isChat = true
		text = string(choice.Delta.Content)
		g.thinking.WriteString(string(choice.Delta.ReasoningContent))
		g.tokens = append(g.tokens, withheld(text, tokens)...)
		g.addCalls(choice.Delta.Calls)
	case choice.Text != nil:
		text = *choice.Text
	}
	g.text.WriteString(text)
	g.tokens = append(g.tokens, tokens...)
	g.model = c.Model
	g.finish = choice.FinishReason
	return text
}

func (g *growingReply) addCalls(pieces []rawCall) {
	for _, piece := range pieces {
		if last := len(g.calls) - 1; last >= 0 && g.calls[last].Index == piece.Index {
			g.calls[last].Function.Arguments += piece.Function.Arguments
		} else {
			g.calls = append(g.calls, piece)
		}
	}
}

// withheld stands for text that might have begun the stop string.
// In chat it comes with the next token, and without its values.
func withheld(text string, tokens []rawToken) []rawToken {
	if len(tokens) != 1 {
		return nil
	}
	before, ok := strings.CutSuffix(text, tokens[0].Token)
	if !ok || before == "" {
		return nil
	}
	return []rawToken{{LogProb: openai.LogProb{Token: before}}}
}

// whole returns the reply as it would have come, were it not streamed.
func (g *growingReply) whole() (payload, error) {
	var choice rawChoice
	choice.FinishReason = g.finish
	choice.LogProbs.Content = g.tokens
	if g.isChat {
		choice.Message = &rawMessage{Content: content(g.text.String()), ReasoningContent: content(g.thinking.String())}
		choice.Message.Calls = g.calls
	} else {
		choice.Text = new(g.text.String())
	}

	raw := &rawReply{Choices: []rawChoice{choice}}
	raw.Model = g.model
	raw.Usage = writeUsage(g.usage)
	body, err := json.Marshal(raw)
	return payload{body: body, gathered: raw}, err
}
