package endpoint

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestSpeculatedTokensAreScoredOneByOne(t *testing.T) {
	c := mock(t, Config{}, routes{
		"/tokenize": func(w http.ResponseWriter, _ *http.Request, body object) {
			json.NewEncoder(w).Encode(object{"tokens": []rune(body["content"].(string))})
		},
		"/v1/completions": func(w http.ResponseWriter, _ *http.Request, body object) {
			var content []object
			for i, rule := range strings.Fields(body["grammar"].(string))[2:] {
				token := object{"id": json.Number(strings.Trim(rule, "<[]>")), "logprob": 0}
				if i == 0 {
					token["logprob"] = -len(body["prompt"].([]any))
				}
				content = append(content, token)
			}
			json.NewEncoder(w).Encode(object{"choices": []object{{"text": "", "logprobs": object{"content": content}}}})
		},
	})
	p := Profile{Server: Server{Kind: LlamaCpp}, Scoring: ByGrammar}
	got := scores(t, c, p, model.Request{Prompt: "a", Given: "b", Target: "cde"})
	if !slices.Equal(got, []float64{-2, -3, -4}) {
		t.Errorf("scores %v", got)
	}
}

func TestStreamsAreCutShort(t *testing.T) {
	var ending string
	c := mock(t, Config{}, routes{chatRoute: func(w http.ResponseWriter, _ *http.Request, _ object) {
		w.Header().Set("Content-Type", "text/event-stream")
		for i, piece := range []string{"So", "\n5", ".", " More"} {
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q},"logprobs":{"content":[{"token":%q,"logprob":-1}]}}],`+
				`"timings":{"cache_n":7,"prompt_n":3,"predicted_n":%d}}`+"\n\n",
				piece, strings.TrimPrefix(piece, "\n"), i+1)
		}
		fmt.Fprint(w, ending)
	}})
	send := func(cutAt string) (model.Reply, error) {
		r := question
		r.Cut = func(text string) string {
			if text == cutAt {
				return model.Looping
			}
			return ""
		}
		sent, err := c.Send(t.Context(), Profile{Server: Server{Kind: LlamaCpp, Slots: 1}}, r)
		reply, _ := Decode(sent.Raw)
		return reply, err
	}
	r, err := send("So\n5.")
	u := r.Usage
	if err != nil || r.Text != "So\n5." || !r.Truncated() || len(r.Tokens) != 4 || r.Tokens[1].Text != "\n" ||
		u.Prompt != 10 || u.CachedPrompt != 7 || u.Completion != 3 {
		t.Errorf("a cut reply is %+v, %v", r, err)
	}
	if r, err := send(""); err == nil {
		t.Errorf("half a stream passed as %+v", r)
	}
	ending = `data: {"error":{"code":500,"message":"invalid UTF-8"}}` + "\n\n"
	if _, err := send(""); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("an error in the stream gives %v", err)
	}
	ending = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
	if r, err := send(""); err != nil || r.Text != "So\n5. More" || r.Truncated() {
		t.Errorf("a whole reply is %+v, %v", r, err)
	}
}

func TestLlamaCppAloneAndBehindARouter(t *testing.T) {
	for health, slots := range map[string]int{`{"status":"ok"}`: 4, `{}`: 0} {
		c := mock(t, Config{}, routes{
			"/v1/models": says(200, `{"data":[{"id":"m.gguf","owned_by":"llamacpp","meta":{"size":7}}]}`),
			"/health":    says(200, health),
			"/props": says(200, `{"build_info":"b1","model_path":"/m.gguf","total_slots":4,
				"default_generation_settings":{"n_ctx":512}}`),
		})
		want := Server{
			Kind:     LlamaCpp,
			Version:  "b1",
			Model:    "m.gguf",
			Identity: "/m.gguf (7 bytes)",
			Context:  512,
			Slots:    slots,
		}
		if got, err := c.Discover(t.Context(), "any name"); err != nil || got != want {
			t.Errorf("a health of %s gives %+v, %v", health, got, err)
		}
	}
}

func TestAStreamMayHaveLargeEventsUpToTheLimit(t *testing.T) {
	send := func(size int) (model.Reply, error) {
		c := mock(t, Config{}, routes{chatRoute: func(w http.ResponseWriter, _ *http.Request, _ object) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, ": a comment\r\n\r\n")
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":"%s"},"finish_reason":"stop"}]}`+"\r\n\r\n",
				strings.Repeat("a", size))
		}})
		r := question
		r.Cut = func(string) string { return "" }
		return c.Send(t.Context(), Profile{Server: Server{Kind: LlamaCpp, Slots: 1}}, r)
	}
	if reply, err := send(1 << 20); err != nil || len(reply.Text) != 1<<20 {
		t.Errorf("a large event gives %d bytes, %v", len(reply.Text), err)
	}
	if _, err := send(MaxReplySize); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("too large an event gives %v", err)
	}
}
