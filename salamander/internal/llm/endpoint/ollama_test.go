package endpoint

import (
	"errors"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func TestOllama(t *testing.T) {
	server := routes{
		"/v1/models":   says(200, `{"data":[{"id":"tiny:latest","owned_by":"library"},{"id":"big:7b"}]}`),
		"/api/version": says(200, `{"version":"0.9"}`),
		"/api/tags":    says(200, `{"models":[{"name":"tiny:latest","digest":"abc"},{"name":"big:7b","digest":"x"}]}`),
		"/api/ps":      says(200, `{"models":[{"name":"tiny:latest","context_length":300}]}`),
		"/api/chat":    says(400, `{"error":"the input exceeds the context length"}`),
		chatRoute:      says(200, five),
	}
	c := mock(t, Config{}, server)
	s, err := c.Discover(t.Context(), "tiny")
	if err != nil {
		t.Fatal(err)
	}
	p, err := c.Probe(t.Context(), s, "", model.Request{})
	want := Server{Kind: Ollama, Version: "0.9", Model: "tiny:latest", Identity: "ollama:abc", Context: 300}
	if err != nil || p.Server != want || p.Scoring != "" || !p.Answers("tiny") || p.Answers("big") {
		t.Fatalf("got %+v, %v", p, err)
	}

	if _, err := c.Send(t.Context(), p, question); err != nil {
		t.Errorf("a short prompt gives %v", err)
	}
	long := model.Request{Messages: []prompt.Turn{{Role: "user", Content: strings.Repeat("q", 500)}}}
	if _, err := c.Send(t.Context(), p, long); !errors.Is(err, model.ErrUnanswerable) {
		t.Errorf("a prompt that does not fit gives %v", err)
	}
	server[chatRoute] = says(200, `{"choices":[{"text":""}],"usage":{"prompt_tokens":200,"completion_tokens":101}}`)
	if _, err := c.Send(t.Context(), p, question); err == nil || !strings.Contains(err.Error(), "outgrew") {
		t.Errorf("a reply that does not fit gives %v", err)
	}
}
