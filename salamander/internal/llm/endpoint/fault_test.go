package endpoint

import (
	"errors"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestOnlyAReplyThatTheContextCutIsLeftOut(t *testing.T) {
	request := model.Request{MaxTokens: 100}
	for name, c := range map[string]struct {
		finish string
		usage  model.Usage
		cut    bool
	}{
		"the context is full":       {model.TooLong, model.Usage{Prompt: 1000, Completion: 24}, true},
		"but for one token":         {model.TooLong, model.Usage{Prompt: 1000, Completion: 23}, true},
		"the cap is reached":        {model.TooLong, model.Usage{Prompt: 500, Completion: 100}, false},
		"both at once":              {model.TooLong, model.Usage{Prompt: 924, Completion: 100}, false},
		"it ends just in time":      {"stop", model.Usage{Prompt: 1000, Completion: 24}, false},
		"the server does not count": {model.TooLong, model.Usage{}, false},
	} {
		err := Profile{Server: Server{Context: 1024}}.Fault(request, model.Reply{Text: "So", Finish: c.finish, Usage: c.usage})
		if (err != nil) != c.cut || errors.Is(err, model.ErrUnanswerable) != c.cut {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNaNInATextIsNoFault(t *testing.T) {
	reply := model.Reply{Text: "It is NaN, so 0.", Raw: []byte(`{"choices":[{"text":"It is: NaN, so 0."}]}`)}
	if err := (Profile{}).Fault(model.Request{}, reply); err != nil {
		t.Error(err)
	}
}
