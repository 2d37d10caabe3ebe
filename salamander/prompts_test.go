package salamander_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

type sentBody struct {
	Prompt      string
	Messages    []struct{ Role, Content string }
	Stop        []string
	MaxTokens   int `json:"max_tokens"`
	Temperature float64
	Format      struct{ Type string } `json:"response_format"`
}

// watchedLab also returns the bodies that its mock has been sent.
func watchedLab(t *testing.T, model salamandertest.Model) (salamander.Lab, func() []sentBody) {
	var mu sync.Mutex
	var bodies []sentBody
	model.Intercept = func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		var body sentBody
		json.Unmarshal(must(io.ReadAll(r.Body)), &body)
		mu.Lock()
		defer mu.Unlock()
		bodies = append(bodies, body)
		return false
	}
	lab, _ := mockLab(t, model)
	return lab, func() []sentBody { return bodies }
}

const requestBody = `{"max_tokens": 77, "response_format": {"type": "json_object"}, "messages": [
	{"role": "system", "content": "- Be kind.\n- Be quick.\n"},
	{"role": "user", "content": "How many figs?"}, {"role": "assistant", "content": "So 2 + 3 = 5."}]}`

func TestAChatPromptIsAttributedAsItIsSent(t *testing.T) {
	lab, sent := watchedLab(t, salamandertest.Model{Base: 0.4, Values: map[string]float64{"Be kind": 0.2, "2 + 3 = 5": 0.1}})
	demo := must(salamander.ParseDemo(requestBody, &salamander.DemoOptions{Players: "rules,expressions"}))
	a := must(byProblem(t.Context(), lab, demo, testProblems(3), nil))
	for i, want := range []float64{0.2, 0, 0.1} {
		if !near(a.Expressions[i].Mean, want) {
			t.Errorf("player %d: %+v", i+1, a.Expressions[i])
		}
	}
	for _, b := range sent() {
		last := b.Messages[len(b.Messages)-1].Content
		if b.MaxTokens != 77 || b.Format.Type != "json_object" || b.Stop != nil || !strings.HasPrefix(last, "What is twice") || b.Messages[len(b.Messages)-3].Content != "How many figs?" {
			t.Errorf("sent %+v", b)
		}
	}
	if len(sent()) != 24 || a.Decoding.ShotsAs != "turns" || a.Decoding.MaxTokens != 77 {
		t.Errorf("%d requests, with %+v", len(sent()), a.Decoding)
	}

	// Its result, and what is exported of it, stand for the same requests.
	lab.Save("first", a)
	exported := must(salamander.Export(demo, filepath.Join(t.TempDir(), "chat.json"), nil))
	for source, o := range map[string]*salamander.DemoOptions{"first": nil, exported.Files[0]: {Players: "rules,expressions"}} {
		if again := must(byProblem(t.Context(), lab, must(lab.LoadDemo(t.Context(), source, o)), testProblems(3), nil)); again.Usage.Requests > 0 {
			t.Errorf("%s took %+v", source, again.Usage)
		}
	}
}

func TestALabOverridesAPromptsFile(t *testing.T) {
	lab, sent := watchedLab(t, salamandertest.Model{})
	demo := must(salamander.ParseDemo(requestBody, nil))
	request := func(lab salamander.Lab) (b sentBody) {
		json.Unmarshal(must(lab.Request(t.Context(), demo, []int{0}, salamander.Problem{Question: "NEW"}, 0)), &b)
		return b
	}
	own := lab
	own.MaxTokens, own.ShotsAs, own.ExtraBody = 5, "text", map[string]any{"response_format": nil}
	if b := request(own); b.MaxTokens != 5 || b.Format.Type != "" || b.Messages[1].Content != "Question: How many figs?\nAnswer: So 2 + 3 = 5.\n\nQuestion: NEW\nAnswer:" {
		t.Errorf("got %+v", b)
	}
	own = lab
	own.API = "completions"
	if e := must(own.Evaluate(t.Context(), demo, testProblems(1), nil)); !warned(e, "chat-as-text") || sent()[0].Prompt == "" {
		t.Errorf("completions give %v", e.Warnings)
	}
	if _, err := lab.Rank(t.Context(), []*salamander.Demo{demo, testDemo()}, testProblems(2000), nil); !errors.Is(err, salamander.ErrOptions) || !strings.Contains(err.Error(), "--shots-as") {
		t.Errorf("unlike demos give %v", err)
	}
}

func TestMarksOfASystemPromptPlay(t *testing.T) {
	lab, sent := watchedLab(t, salamandertest.Model{Base: 0.4, Values: map[string]float64{"Be kind": 0.2}})
	lab.System = "[[Be kind.]] Be quick."
	a := must(byProblem(t.Context(), lab, must(lab.LoadDemo(t.Context(), "starter:demos:6", nil)), testProblems(1), nil))
	systems := map[string]bool{}
	for _, b := range sent() {
		systems[strings.TrimSpace(b.Messages[0].Content)] = true
	}
	if !near(a.SSV, 0.2) || !reflect.DeepEqual(systems, map[string]bool{"Be kind. Be quick.": true, "Be quick.": true}) {
		t.Errorf("%v with %v", a.SSV, systems)
	}
}

func TestRulesAloneCanBeDecidedAndRefined(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Base: 0.9, Values: map[string]float64{"Guess": -0.8}, Problems: testProblems(400).Rows})
	demo := must(salamander.ParseDemo("Rules:\n- Be kind.\n- Guess at once.\n", &salamander.DemoOptions{Players: "rules"}))
	r := must(lab.Refine(t.Context(), demo, testProblems(400), &salamander.RefineOptions{Within: 0.2, HeldOut: 100}))
	if !r.Improved || r.Recommended.Text != "Rules:\n- Be kind.\n\n{question}" {
		t.Errorf("%s\n%q", r.Finding(), r.Recommended.Text)
	}
}

// thinker is a mock whose template opens the thinking, which then takes more tokens than a first probe allows.
func thinker(t *testing.T, owner string) salamander.Lab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body sentBody
		json.NewDecoder(r.Body).Decode(&body)
		switch {
		case r.URL.Path == "/v1/models":
			io.WriteString(w, `{"data": [{"id": "m", "owned_by": "`+owner+`"}]}`)
		case r.URL.Path == "/apply-template":
			io.WriteString(w, `{"prompt": "<|im_start|>assistant\n<think>\n"}`)
		case r.URL.Path != "/v1/chat/completions":
			http.NotFound(w, r)
		case body.MaxTokens <= 400 || owner == "llamacpp":
			io.WriteString(w, `{"choices": [{"message": {"content": "Hm, 2 + 3 is"}, "finish_reason": "length"}]}`)
		default:
			io.WriteString(w, `{"choices": [{"message": {"content": "Hm.</think>5"}, "finish_reason": "stop"}]}`)
		}
	}))
	t.Cleanup(server.Close)
	return salamander.Lab{URL: server.URL, Home: t.TempDir(), Retries: -1}
}

func TestAThinkerKeepsItsCap(t *testing.T) {
	for _, owner := range []string{"llamacpp", "someone"} {
		for _, temperatures := range [][2]float64{{0, 0.6}, {0.6, 0.8}, {0.6, 0}} {
			lab := thinker(t, owner)
			lab.Temperature = temperatures[0]
			if !must(lab.Doctor(t.Context())).Thinks {
				t.Errorf("%s's model is not seen to think", owner)
			}
			lab.Temperature = temperatures[1]
			plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
				return lab.Evaluate(t.Context(), testDemo(), testProblems(2), nil)
			}))
			if plan.MaxCompletionTokens != plan.Missing*(8192+32768) || plan.Missing == 0 || warned(plan, "not-probed") {
				t.Errorf("%s at %v: %+v", owner, temperatures, plan)
			}
		}
	}
}
