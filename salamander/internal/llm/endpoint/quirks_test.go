package endpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// These mocks follow what hosted APIs and gateways document.

const thought = `{"choices":[{"message":{"content":"5","reasoning_content":"Hm."},"finish_reason":"stop"}]}`

func hosted(t *testing.T, listing string, answer func(body object) (status int, reply string)) *Client {
	return mock(t, Config{}, routes{
		"/v1/models": says(200, listing),
		chatRoute: func(w http.ResponseWriter, r *http.Request, body object) {
			says(answer(body))(w, r, body)
		},
	})
}

func probeLike(t *testing.T, c *Client, api string, like model.Request) (Profile, error) {
	t.Helper()
	s, err := c.Discover(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return c.Probe(t.Context(), s, api, like)
}

func deepSeek(t *testing.T, owner string) *Client {
	return hosted(t, `{"data":[{"id":"deepseek-flash","owned_by":"`+owner+`"}]}`, func(body object) (int, string) {
		if toggle, _ := body["thinking"].(object); toggle["type"] == "disabled" {
			return 200, five
		}
		return 200, thought
	})
}

func TestDeepSeekIgnoresTheTemperatureWhileItThinks(t *testing.T) {
	c := deepSeek(t, "deepseek")
	if p := probe(t, c); !slices.Contains(p.Refused, "temperature") {
		t.Errorf("temperature 0 is taken to hold: %+v", p)
	}
	_, err := probeLike(t, c, "", model.Request{Temperature: 0.6})
	if err == nil || !strings.Contains(err.Error(), "ignores the temperature") {
		t.Errorf("a temperature that was asked for gives %v", err)
	}
	if p := probe(t, deepSeek(t, "another host")); p.Refused != nil {
		t.Errorf("another host of the model refuses %v", p.Refused)
	}
}

func TestReasoningIsSwitchedOffOnDeepSeek(t *testing.T) {
	off := question
	off.Reasoning = "off"
	p, err := probeLike(t, deepSeek(t, "deepseek"), "", model.Request{Reasoning: "off"})
	if err != nil || p.Thinks || p.Refused != nil {
		t.Fatalf("got %+v, %v", p, err)
	}
	body := bodyOf(t, p, off)
	if !reflect.DeepEqual(body["thinking"], object{"type": "disabled"}) || body["reasoning_effort"] != nil {
		t.Errorf("it sends %v", body)
	}
}

func TestReasoningIsSwitchedOnGroq(t *testing.T) {
	c := hosted(t, `{"data":[{"id":"qwen/qwen3-32b"}]}`, func(body object) (int, string) {
		switch {
		case body["thinking"] != nil:
			return 400, `{"error":{"message":"property 'thinking' is unsupported"}}`
		case body["reasoning_effort"] == "none":
			return 200, five
		case body["reasoning_effort"] == "default":
			return 200, thought
		}
		return 400, `{"error":{"message":"reasoning_effort must be one of none or default"}}`
	})
	for level, want := range map[string]string{"on": "default", "off": "none"} {
		r := question
		r.Reasoning = level
		p, err := probeLike(t, c, "", model.Request{Reasoning: level})
		if err != nil || p.Thinks != (level == "on") || bodyOf(t, p, r)["reasoning_effort"] != want {
			t.Errorf("%s gives %+v, %v", level, p, err)
		}
	}
	if _, err := probeLike(t, c, "", model.Request{Reasoning: "xhigh"}); !IsRefusal(err) {
		t.Errorf("a level that the server lacks gives %v", err)
	}
}

func TestHiddenReasoningKeepsItsEffort(t *testing.T) {
	c := hosted(t, `{"data":[{"id":"m"}]}`, func(object) (int, string) { return 200, five })
	for level, want := range map[string]string{"on": "medium", "xhigh": "xhigh"} {
		r := question
		r.Reasoning = level
		p, err := probeLike(t, c, "", model.Request{Reasoning: level})
		if body := bodyOf(t, p, r); err != nil || body["reasoning_effort"] != want || body["thinking"] != nil {
			t.Errorf("%s sends %v, %v", level, body, err)
		}
	}
}

func TestOpenRouterIsKeptToOneProvider(t *testing.T) {
	for _, takesTemperature := range []bool{true, false} {
		var routing object
		c := hosted(t, `{"data":[{"id":"m"}]}`, func(body object) (int, string) {
			routing, _ = body["provider"].(object)
			if routing["require_parameters"] == true && body["temperature"] != nil && !takesTemperature {
				return 404, `{"error":{"message":"No endpoints found that can handle the requested parameters."}}`
			}
			return 200, `{"provider":"First",` + five[1:]
		})
		p := probe(t, c)
		if slices.Contains(p.Refused, "temperature") == takesTemperature {
			t.Errorf("a provider that takes a temperature (%v) refuses %v", takesTemperature, p.Refused)
		}
		if _, err := c.Send(t.Context(), p, question); err != nil || fmt.Sprint(routing) != "map[only:[First]]" {
			t.Errorf("the routing is %v, %v", routing, err)
		}
		own := question
		own.Extra = object{"provider": object{"order": []any{"First"}}}
		if _, err := c.Send(t.Context(), p, own); err != nil || fmt.Sprint(routing) != "map[order:[First]]" {
			t.Errorf("the user's routing became %v, %v", routing, err)
		}
	}
}

func TestAGatewayThatWrapsTextInChatIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		deployment string
		template   int // tokens
		reply      func(prompt string) string
		wraps      bool
	}{
		"a template's tokens": {"", 7, func(string) string { return "5, 6" }, true},
		"no such tokens":      {"gemini/flash", 0, func(string) string { return "5, 6" }, true},
		"plain text":          {"hosted_vllm/m", 1, func(string) string { return " 5, 6" }, false},
		"a dropped space": {"hosted_vllm/m", 2, func(prompt string) string {
			return strings.TrimSpace(strings.TrimPrefix("1, 2, 3, 4, 5, 6", prompt))
		}, false},
	} {
		client := mock(t, Config{}, routes{
			"/v1/models": says(200, `{"data":[{"id":"m"}]}`),
			"/v1/completions": func(w http.ResponseWriter, _ *http.Request, body object) {
				text := body["prompt"].(string)
				w.Header().Set(deploymentHeader, c.deployment)
				json.NewEncoder(w).Encode(object{
					"choices": []object{{"text": c.reply(text)}},
					"usage":   object{"prompt_tokens": len(text) + c.template},
				})
			},
		})
		p, err := probeLike(t, client, Completions, model.Request{})
		if refused := errors.Is(p.CheckContinuesText(), errors.ErrUnsupported); err != nil || refused != c.wraps {
			t.Errorf("%s: got %+v, %v", name, p, err)
		}
		if warned := slices.ContainsFunc(warnings(p), isOfTemplate); warned != c.wraps {
			t.Errorf("%s: the warnings are %v", name, warnings(p))
		}
	}
}

func TestModelsMayBeABareArray(t *testing.T) {
	c := hosted(t, ` [{"id":"m","max_model_len":4096.0}]`, nil)
	if s, err := c.Discover(t.Context(), ""); err != nil || s.Model != "m" || s.Context != 4096 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestALackOfCapacityIsWaitedOut(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		passes     bool
	}{{402, "0.01", true}, {402, "", false}, {498, "", true}} {
		attempts := 0
		client := mock(t, Config{Retries: 1}, routes{chatRoute: func(w http.ResponseWriter, r *http.Request, body object) {
			if attempts++; attempts > 1 {
				fmt.Fprint(w, five)
				return
			}
			w.Header().Set("Retry-After", c.retryAfter)
			says(c.status, `{"error":{"message":"Not now."}}`)(w, r, body)
		}})
		if _, err := client.Send(t.Context(), Profile{}, question); (err == nil) != c.passes {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestAFilesStopStringsSuitTheServer(t *testing.T) {
	r := question
	r.Own = object{"stop": []any{"a", "b", "c", "d", "e"}}
	for want, p := range map[string]Profile{
		"[a b c d e]": {Server: Server{Kind: VLLM}},
		"[a b c d]":   {Server: Server{Kind: Other}},
		"<nil>":       {Server: Server{Kind: Other}, Refused: []string{"stop"}},
	} {
		if got := fmt.Sprint(bodyOf(t, p, r)["stop"]); got != want {
			t.Errorf("%+v is sent %s", p, got)
		}
	}
}

func TestBreakpointsGoToModelsThatBillCacheWrites(t *testing.T) {
	shots := strings.Repeat("Q: One?\nA: 1\n\n", 300)
	r := question
	r.Messages = []prompt.Turn{{Role: "system", Content: "Hi."}, {Role: "user", Content: shots + "Q: Two?"}}
	r.Shared = len("Hi.") + len(shots)
	contents := func(body object) (all []any) {
		for _, m := range body["messages"].([]any) {
			all = append(all, m.(object)["content"])
		}
		return all
	}
	plain := []any{"Hi.", shots + "Q: Two?"}
	marked := []any{"Hi.", []any{
		object{"type": "text", "text": shots, "prompt_cache_breakpoint": object{"mode": "explicit"}},
		object{"type": "text", "text": "Q: Two?"},
	}}
	for name, bills := range map[string]bool{
		"gpt-5.6": true, "openai/gpt-5.10-mini": true, "gpt-6-sol": true,
		"gpt-5.5": false, "gpt-5-2025-08-07": false, "gpt-35-turbo": false, "gpt-oss-120b": false,
	} {
		p := probe(t, hosted(t, `{"data":[{"id":"`+name+`"}]}`, func(object) (int, string) { return 200, five }))
		want, options := plain, any(nil)
		if bills {
			want, options = marked, object{"mode": "explicit"}
		}
		body := bodyOf(t, p, r)
		if !reflect.DeepEqual(contents(body), want) || !reflect.DeepEqual(body["prompt_cache_options"], options) {
			t.Errorf("%s is sent %.300s", name, fmt.Sprint(body))
		}
		once := r
		once.Shared = 0
		body = bodyOf(t, p, once)
		if !reflect.DeepEqual(contents(body), plain) || !reflect.DeepEqual(body["prompt_cache_options"], options) {
			t.Errorf("for a prompt that is sent once, %s is sent %.300s", name, fmt.Sprint(body))
		}
	}

	p := probe(t, hosted(t, `{"data":[{"id":"gpt-6"}]}`, func(body object) (int, string) {
		if body["prompt_cache_options"] != nil {
			return 400, `{"error":{"message":"Unknown parameter: 'prompt_cache_options'."}}`
		}
		return 200, five
	}))
	if body := bodyOf(t, p, r); !reflect.DeepEqual(contents(body), plain) || body["prompt_cache_options"] != nil {
		t.Errorf("a gateway that refuses them is sent %.300s", fmt.Sprint(body))
	}
}
