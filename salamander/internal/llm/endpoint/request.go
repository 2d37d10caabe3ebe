package endpoint

import (
	"encoding/json"
	"maps"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// APIs.
const (
	Chat        = "chat"
	Completions = "completions"
)

// The APIs' paths, below the base URL.
const (
	chatPath = "/chat/completions"
	textPath = "/completions"
)

// mostStops is how many stop strings OpenAI takes, and many other hosts.
const mostStops = 4

const templateSettingsField = "chat_template_kwargs"

func isChat(r model.Request) bool { return r.Messages != nil }

// Route is the path that takes the request.
func Route(r model.Request) string {
	if isChat(r) {
		return "/v1" + chatPath
	}
	return "/v1" + textPath
}

// Body returns the request as it is sent to the profile's server, bar the fields that stream the reply.
// Its keys are sorted.
func (p Profile) Body(r model.Request) (json.RawMessage, error) {
	data, err := p.request(r).encode()
	if err != nil {
		return nil, err
	}
	return rewrite(data, nil)
}

// A request is what is posted for a completion: one of go-openai's requests, and a patch for what that cannot say.
//
// It is not sent through go-openai's client. That refuses token ids as a prompt, and refuses settings by the
// model's name alone, which a self-hosted model may share with one of OpenAI's.
type request struct {
	chat *chatRequest // exactly one of chat and text is set
	text *textRequest

	patch      fields       // a server's own fields, those that it refuses, and the user's
	readStream streamReader // nil unless the reply is streamed
}

// A chatRequest is go-openai's, but for the fields that it would change.
type chatRequest struct {
	openai.ChatCompletionRequest
	Messages    []prompt.Turn `json:"messages"`           // it drops an empty content
	Temperature float64       `json:"temperature"`        // it drops 0, and rounds to float32
	Thinking    fields        `json:"thinking,omitempty"` // it has none
}

// A textRequest is the same for the completions API.
type textRequest struct {
	openai.CompletionRequest
	Temperature float64 `json:"temperature"`
}

// request puts r in the dialect of the profile's server.
func (p Profile) request(r model.Request) request {
	var stop []string
	if r.Stop != "" {
		stop = []string{r.Stop}
	}
	var seed *int
	if r.Temperature > 0 {
		seed = new(int(r.Seed))
	}
	alternatives := 0 // for each token; asking for one is what brings log-probabilities
	if p.Logprobs && !r.NoLogprobs {
		alternatives = 1
	}

	if !isChat(r) {
		text := openai.CompletionRequest{
			Model:     p.Model,
			Prompt:    r.Prompt,
			MaxTokens: r.MaxTokens,
			Stop:      stop,
			Seed:      seed,
			LogProbs:  alternatives,
		}
		return request{text: &textRequest{text, r.Temperature}, patch: p.patch(r)}
	}
	chat := openai.ChatCompletionRequest{
		Model:       p.Model,
		MaxTokens:   r.MaxTokens,
		Stop:        stop,
		Seed:        seed,
		LogProbs:    alternatives > 0,
		TopLogProbs: alternatives,
	}
	chat.ReasoningEffort, chat.ChatTemplateKwargs = p.reasoning(r.Reasoning)
	return request{chat: &chatRequest{chat, r.Messages, r.Temperature, p.thinking(r.Reasoning)}, patch: p.patch(r)}
}

// patch returns what must change in go-openai's request. The user's extra fields have the last word.
func (p Profile) patch(r model.Request) fields {
	patch := fields{}
	if r.MaxTokens == 0 { // go-openai drops it, which would lift the cap
		patch["max_tokens"] = 0
	}
	if name := p.traits().penaltyField; name != "" { // a model's own generation settings may carry a penalty
		patch[name] = 1
	}
	for _, name := range p.Refused {
		patch[name] = nil
		if name == "max_tokens" {
			patch["max_completion_tokens"] = r.MaxTokens
		}
	}
	p.setBreakpoint(patch, r)
	maps.Copy(patch, r.Own)
	// A reply is cut at its file's stop strings before it is graded, so those that cannot be sent cost only tokens.
	if slices.Contains(p.Refused, "stop") {
		patch["stop"] = nil
	} else if stops, _ := patch["stop"].([]any); p.Kind == Other && len(stops) > mostStops {
		patch["stop"] = stops[:mostStops]
	}
	maps.Copy(patch, r.Extra)
	return patch
}

// stream asks for the reply as an event stream, to be taken in by read.
func (r *request) stream(read streamReader) {
	r.readStream = read
	if r.chat != nil {
		r.chat.Stream = true
	} else {
		r.text.Stream = true
	}
}

func (r request) path() string {
	if r.chat != nil {
		return chatPath
	}
	return textPath
}

func (r request) encode() ([]byte, error) {
	if r.chat != nil {
		return marshalPatched(r.chat, r.patch)
	}
	return marshalPatched(r.text, r.patch)
}
