package endpoint

import (
	"encoding/json"
	"errors"
	"math"
	"regexp"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A rawReply is a reply of either API as it is sent and stored.
// It and its parts are go-openai's types. A field of theirs is shadowed where they would lose or refuse a value.
type rawReply struct {
	openai.CompletionResponse
	Choices  []rawChoice `json:"choices"`
	Provider string      `json:"provider,omitempty"` // from OpenRouter
	Usage    *rawUsage   `json:"usage,omitempty"`

	Fingerprint string `json:"system_fingerprint,omitempty"`
	Deployment  string `json:"deployment,omitempty"` // see [withDeployment]

	ID      unread `json:"id,omitzero"`
	Object  unread `json:"object,omitzero"`
	Created unread `json:"created,omitzero"`
}

// A rawUsage stands in for go-openai's, which takes only integers.
type rawUsage struct {
	Prompt        count `json:"prompt_tokens"`
	Completion    count `json:"completion_tokens"`
	Total         count `json:"total_tokens,omitempty"`
	PromptDetails struct {
		Cached      count `json:"cached_tokens,omitempty"`
		CacheWrites count `json:"cache_write_tokens,omitempty"`
	} `json:"prompt_tokens_details,omitzero"`
	CompletionDetails struct {
		Reasoning count `json:"reasoning_tokens,omitempty"`
	} `json:"completion_tokens_details,omitzero"`
}

// A count is a number of tokens. Some servers write it as a float, and some only estimate it, so it is rounded up.
type count int

func (c *count) UnmarshalJSON(data []byte) error {
	var n float64
	err := json.Unmarshal(data, &n)
	*c = count(min(max(math.Ceil(n), 0), math.MaxInt32))
	return err
}

// A rawChoice has a Text or a Message, by its API.
type rawChoice struct {
	openai.CompletionChoice
	Text     *string     `json:"text,omitempty"` // an empty text is a reply, and a missing one is not
	Message  *rawMessage `json:"message,omitempty"`
	LogProbs rawLogProbs `json:"logprobs"`
	Index    unread      `json:"index,omitzero"`

	Gateway struct {
		Finish string `json:"native_finish_reason"`
	} `json:"provider_specific_fields,omitzero"` // from LiteLLM
}

// A rawMessage stands in for go-openai's, whose own decoder drops reasoning and cannot be added to.
type rawMessage struct {
	Content          content `json:"content"`
	Reasoning        content `json:"reasoning,omitempty"`
	ReasoningContent content `json:"reasoning_content,omitempty"`
	Refusal          content `json:"refusal,omitempty"`

	Calls []rawCall    `json:"tool_calls,omitempty"`
	Call  *rawFunction `json:"function_call,omitempty"` // in the older API
}

// A rawCall is a call of a tool, or in a stream a piece of one.
type rawCall struct {
	Index    int         `json:"index,omitempty"`
	Function rawFunction `json:"function"`
}

type rawFunction struct {
	Name      string    `json:"name"`
	Arguments arguments `json:"arguments"`
}

// arguments are JSON in a string. Some servers leave the string out.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

func (m *rawMessage) calls() (calls []model.Call) {
	all := m.Calls
	if all == nil && m.Call != nil {
		all = []rawCall{{Function: *m.Call}}
	}
	for _, c := range all {
		if c.Function.Name != "" {
			calls = append(calls, model.Call{Name: c.Function.Name, Arguments: string(c.Function.Arguments)})
		}
	}
	return calls
}

// rawLogProbs come as Content, or else as Tokens and their Values. Servers use either form in either API.
type rawLogProbs struct {
	Content []rawToken `json:"content"`
	Tokens  []string   `json:"tokens,omitempty"`
	Values  []*float64 `json:"token_logprobs,omitempty"` // go-openai rounds these to float32, and reads null as 0

	Kept *keptTokens `json:"kept,omitempty"` // in their place, in a long reply as it is stored
}

type rawToken struct {
	openai.LogProb
	ID    *int              `json:"id,omitempty"`           // from llama-server
	Value *float64          `json:"logprob"`                // go-openai reads null as 0
	Top   []json.RawMessage `json:"top_logprobs,omitempty"` // seldom needed, so decoded then
}

// unread is a field that nothing uses, so that a value of any type passes.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// content is a string or a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct {
		openai.ChatMessagePart
		ImageURL unread `json:"image_url"`
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == openai.ChatMessagePartTypeText {
			*c += content(part.Text)
		}
	}
	return err
}

// Python writes these, and JSON has no such words. The first branch passes over strings.
var nonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|NaN`)

// Unmarshal is [json.Unmarshal], with Python's NaN and Infinity read as null.
func Unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, invalid := errors.AsType[*json.SyntaxError](err); !invalid {
		return err
	}
	mended := nonFinite.ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return []byte("null")
	})
	return json.Unmarshal(mended, v)
}
