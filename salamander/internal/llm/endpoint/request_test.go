package endpoint

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func TestEachServerGetsItsOwnFields(t *testing.T) {
	for kind, extra := range map[string]string{
		VLLM:     "repetition_penalty",
		SGLang:   "repetition_penalty",
		LlamaCpp: "repeat_penalty",
		Other:    "",
	} {
		var sent object
		c := mock(t, Config{}, routes{chatRoute: func(w http.ResponseWriter, _ *http.Request, body object) {
			sent = body
			fmt.Fprint(w, five)
		}})
		// go-openai refuses these settings for a model of this name.
		p := Profile{Server: Server{Kind: kind, Model: "o1-mini"}, Logprobs: true}
		if _, err := c.Send(t.Context(), p, question); err != nil {
			t.Fatal(err)
		}
		want := object{"model": "o1-mini", "messages": []any{object{"role": "user", "content": "q"}},
			"stream": false, "temperature": 0.0, "max_tokens": 9.0, "stop": []any{"\nQ:"}, "logprobs": true, "top_logprobs": 1.0}
		if extra != "" {
			want[extra] = 1.0
		}
		shown := bodyOf(t, p, question)
		if !reflect.DeepEqual(sent, want) || !reflect.DeepEqual(shown, want) {
			t.Errorf("%s was sent %v, and shown %v", kind, sent, shown)
		}
	}
}

// Stored replies are found by this key, so it must never change.
func TestKeysAreStable(t *testing.T) {
	r := question
	r.NoLogprobs = true
	key, err := r.Key("model")
	if err != nil || fmt.Sprintf("%x", key) != "f500ae274f8d1a942a0d79daeb6e44cca3036ab7806387a889f1290bb873b0bf" {
		t.Errorf("got %x, %v", key, err)
	}
}

func TestBodies(t *testing.T) {
	empty := []prompt.Turn{{Role: "user"}}
	for _, c := range []struct {
		name    string
		profile Profile
		request model.Request
		want    string
	}{
		{
			name:    "zeros are sent",
			request: model.Request{Messages: empty},
			want: `{"max_tokens":0,"messages":[{"role":"user","content":""}],` +
				`"model":"","stream":false,"temperature":0}`,
		},
		{
			name:    "numbers are not rounded",
			profile: Profile{Logprobs: true},
			request: model.Request{Prompt: "q", MaxTokens: 9, Temperature: 0.123456789012, Seed: 1<<62 + 1},
			want: `{"logprobs":1,"max_tokens":9,"model":"","prompt":"q","seed":4611686018427387905,` +
				`"stream":false,"temperature":0.123456789012}`,
		},
		{
			name:    "extra fields are added",
			request: model.Request{Prompt: "q", MaxTokens: 9, Extra: object{"top_k": 1, "absent": nil}},
			want:    `{"max_tokens":9,"model":"","prompt":"q","stream":false,"temperature":0,"top_k":1}`,
		},
		{
			name:    "extra fields replace and remove",
			profile: Profile{Server: Server{Kind: LlamaCpp}},
			request: model.Request{
				MaxTokens: 9,
				Extra:     object{"max_tokens": 3, "temperature": nil, "repeat_penalty": nil},
			},
			want: `{"max_tokens":3,"model":"","prompt":"","stream":false}`,
		},
		{
			name:    "refused fields are left out",
			profile: Profile{Refused: []string{"max_tokens", "temperature", "stop"}},
			request: model.Request{Messages: empty, MaxTokens: 9, Stop: "Q", Reasoning: "off"},
			want: `{"max_completion_tokens":9,"messages":[{"role":"user","content":""}],"model":"",` +
				`"reasoning_effort":"none","stream":false}`,
		},
		{
			name:    "a template switches reasoning",
			profile: Profile{Server: Server{Kind: VLLM}},
			request: model.Request{Messages: empty, MaxTokens: 9, Reasoning: "low"},
			want: `{"chat_template_kwargs":{"enable_thinking":true,"reasoning_effort":"low","thinking":true},` +
				`"max_tokens":9,"messages":[{"role":"user","content":""}],"model":"",` +
				`"reasoning_effort":"low","repetition_penalty":1,"stream":false,"temperature":0}`,
		},
	} {
		got, err := c.profile.Body(c.request)
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v", c.name, got, err)
		}
		// What is sent may be in another order. A member that stood twice would make it longer.
		sent, err := c.profile.request(c.request).encode()
		if err != nil || len(sent) != len(c.want) {
			t.Errorf("%s: sends %s, %v", c.name, sent, err)
		}
	}
}

// go-openai's client refuses each of these names in one API, or with these settings.
func TestNoModelNameIsRefused(t *testing.T) {
	c := mock(t, Config{}, routes{chatRoute: says(200, five), "/v1/completions": says(200, five)})
	for _, name := range []string{"o1-mini", "o3", "gpt-5", "gpt-4o", "gpt-3.5-turbo", "text-davinci-003"} {
		p := Profile{Server: Server{Kind: Other, Model: name}, Logprobs: true}
		for _, r := range []model.Request{question, {Prompt: "q", MaxTokens: 9, Temperature: 0.5}} {
			if reply, err := c.Send(t.Context(), p, r); err != nil || reply.Text != "5" {
				t.Errorf("%s at %s gives %q, %v", name, Route(r), reply.Text, err)
			}
		}
	}
}
