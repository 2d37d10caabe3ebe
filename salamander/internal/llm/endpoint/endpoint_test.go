package endpoint

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// These mocks copy the shapes of each server's replies.
// llama-server and Ollama are also tested for real, in package salamander.

type (
	object = map[string]any
	routes map[string]func(w http.ResponseWriter, r *http.Request, body object)
)

func mock(t *testing.T, config Config, routes routes) *Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body object
		json.NewDecoder(r.Body).Decode(&body)
		if route := routes[r.URL.Path]; route != nil {
			route(w, r, body)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	config.URL = server.URL + config.URL
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func says(status int, text string) func(http.ResponseWriter, *http.Request, object) {
	return func(w http.ResponseWriter, _ *http.Request, _ object) {
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	}
}

const (
	chatRoute = "/v1/chat/completions"
	five      = `{"choices":[{"message":{"content":"5"},"logprobs":{"content":[{"token":"5","logprob":-0.5}]}}]}`
)

var question = model.Request{Messages: []prompt.Turn{{Role: "user", Content: "q"}}, MaxTokens: 9, Stop: "\nQ:"}

func probe(t *testing.T, c *Client) Profile {
	t.Helper()
	s, err := c.Discover(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	p, err := c.Probe(t.Context(), s, "", model.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// echoes answers as if each word or id were a token whose log-probability is minus its position.
func echoes(w http.ResponseWriter, _ *http.Request, body object) {
	tokens := strings.SplitAfter(fmt.Sprint(body["prompt"]), " ")
	if body["echo"] != true {
		tokens = nil
	}
	tokens = append(tokens, "new")
	values := []any{nil}
	for i := range len(tokens) - 1 {
		values = append(values, -1-i)
	}
	if len(tokens) == 1 {
		values[0] = -1
	}
	choice := object{"text": strings.Join(tokens, ""), "logprobs": object{"tokens": tokens, "token_logprobs": values}}
	json.NewEncoder(w).Encode(object{"choices": []object{choice}})
}

func scores(t *testing.T, c *Client, p Profile, r model.Request) (values []float64) {
	t.Helper()
	sent, err := c.Send(t.Context(), p, r)
	if err != nil {
		t.Fatal(err)
	}
	reply, _ := Decode(sent.Raw)
	for _, token := range reply.Tokens {
		values = append(values, token.Score)
	}
	return values
}

func bodyOf(t *testing.T, p Profile, r model.Request) (body object) {
	t.Helper()
	data, err := p.Body(r)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &body); err != nil {
		t.Fatal(err)
	}
	return body
}
