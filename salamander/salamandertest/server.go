// Package salamandertest is a mock model server with planted values, for tests and load benchmarks.
// It is no model: its numbers say nothing about any prompt.
package salamandertest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Model is a planted game. A prompt's strength is Base plus the Values of the texts that it holds.
//
// The mock answers correctly with that strength as its confidence, and wrongly if it is 0 or less.
// So under the confidence reward, each text's Shapley value is its planted value.
// A scored text has the strength as each token's probability.
type Model struct {
	Name     string // the default is "mock"
	Problems []salamander.Problem
	Base     float64
	Values   map[string]float64
	// Strength, if not nil, replaces Base and Values.
	Strength func(prompt string, p salamander.Problem) float64
	// Noisy makes the strength the chance of a right answer instead, decided by a hash of the prompt.
	Noisy bool
	// Working, if not empty, starts each greedy reply, so that there is a solution to trace through the completions API.
	// The strength is then that of the prompt with the reply so far, and a request's seed changes the noise.
	Working string
	// NoLogprobs leaves out log-probabilities, as some hosted APIs do.
	NoLogprobs bool
	// Latency, if not nil, is how long the request of that number holds a slot.
	// Slots is their number, or 0 for no limit. Requests queue for a slot, as on a GPU server.
	Latency func(number int) time.Duration
	Slots   int
	// Intercept, if not nil, sees each request for a problem first, numbered from 1,
	// and returns true if it has answered. It does not see the checks of the model's identity.
	Intercept func(w http.ResponseWriter, r *http.Request, number int) bool
}

// A Server is a running mock.
type Server struct {
	URL string

	model      Model
	byQuestion map[string]salamander.Problem
	server     *httptest.Server
	requests   atomic.Int64
	slots      chan struct{}
}

// NewServer starts a mock on loopback. The caller must close it.
func NewServer(model Model) *Server {
	model.Name = cmp.Or(model.Name, "mock")
	slots := model.Slots
	if slots <= 0 {
		slots = math.MaxInt32
	}
	s := &Server{model: model, slots: make(chan struct{}, slots), byQuestion: map[string]salamander.Problem{}}
	for _, p := range slices.Backward(model.Problems) { // of two with one question, the first wins
		s.byQuestion[p.Question] = p
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		respond(w, object{"data": []object{{"id": s.model.Name, "owned_by": "salamandertest"}}})
	})
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	mux.HandleFunc("POST /v1/completions", s.complete)
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL + "/v1"
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Requests counts those for one of the model's problems, which leaves out probes and checks of its identity.
func (s *Server) Requests() int { return int(s.requests.Load()) }

type object = map[string]any

func respond(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// mockToken is a number, a word or a sign, with the space before it.
var mockToken = regexp.MustCompile(`\s*(?:-?\d+(?:\.\d+)?|\pL+|\S)`)

// A request has the fields of either API that the mock reads.
type request struct {
	Prompt   string
	Messages []struct{ Content string }
	Seed     *int
	Echo     bool
	Logprobs any
}

// text is the prompt, or a line for each turn of a chat.
func (q request) text() string {
	var turns strings.Builder
	for _, m := range q.Messages {
		turns.WriteString(m.Content + "\n")
	}
	return q.Prompt + turns.String()
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	var q request
	body, err := io.ReadAll(r.Body)
	if err := cmp.Or(err, json.Unmarshal(body, &q)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body)) // for Intercept

	prompt := q.text()
	p, end, isProblem := s.problemIn(prompt)
	isCheck := r.Header.Get("Cache-Control") == "no-cache"
	text, strength := "5", 0.5 // for a probe, which has none of the problems
	switch {
	case isCheck && isProblem:
		text, strength = s.model.solve(prompt, end, q.Seed, p)
	case isCheck:
		text = s.model.improvise(prompt)
	case isProblem:
		number := int(s.requests.Add(1))
		if s.model.Intercept != nil && s.model.Intercept(w, r, number) {
			return
		}
		s.work(r, number)
		text, strength = s.model.solve(prompt, end, q.Seed, p)
	}
	if q.Echo {
		text = prompt + " ."
	}

	tokens := mockToken.FindAllString(text, -1)
	logprob := math.Log(min(1, max(1e-6, strength)))
	var choice object
	if q.Messages != nil {
		choice = chatChoice(text, tokens, logprob)
	} else {
		choice = textChoice(text, tokens, logprob)
	}
	if s.model.NoLogprobs || q.Logprobs == nil {
		delete(choice, "logprobs")
	}
	respond(w, object{
		"model":   s.model.Name,
		"choices": []object{choice},
		"usage":   object{"prompt_tokens": len(prompt) / 4, "completion_tokens": len(tokens)},
	})
}

// improvise answers a prompt that has no right answer. Mocks with other planted values answer it differently.
func (m Model) improvise(prompt string) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, prompt, m.Base, m.Values, m.Noisy) // a hash takes any bytes
	return fmt.Sprint(hash.Sum64())
}

// chatChoice is a reply of the chat API, in which all tokens have one log-probability.
func chatChoice(text string, tokens []string, logprob float64) object {
	entries := make([]object, len(tokens))
	for i, token := range tokens {
		entries[i] = object{"token": token, "logprob": logprob}
	}
	return object{
		"index":         0,
		"finish_reason": "stop",
		"message":       object{"role": "assistant", "content": text},
		"logprobs":      object{"content": entries},
	}
}

// textChoice is the same for the completions API.
func textChoice(text string, tokens []string, logprob float64) object {
	return object{
		"index":         0,
		"finish_reason": "stop",
		"text":          text,
		"logprobs":      object{"tokens": tokens, "token_logprobs": slices.Repeat([]float64{logprob}, len(tokens))},
	}
}

// work waits for a slot, and holds it for the request's latency.
func (s *Server) work(r *http.Request, number int) {
	if s.model.Latency == nil {
		return
	}
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	select {
	case <-time.After(s.model.Latency(number)):
	case <-r.Context().Done():
	}
}

// problemIn finds the problem whose question comes last in the prompt.
func (s *Server) problemIn(prompt string) (found salamander.Problem, end int, ok bool) {
	const label = "Question: " // the usual layout needs no search
	if i := strings.LastIndex(prompt, label); i >= 0 {
		question, _, _ := strings.Cut(prompt[i+len(label):], "\nAnswer")
		if p, ok := s.byQuestion[question]; ok {
			return p, i + len(label) + len(question), true
		}
	}
	for _, p := range s.model.Problems {
		if i := strings.LastIndex(prompt, p.Question); i >= 0 && i+len(p.Question) > end {
			found, end, ok = p, i+len(p.Question), true
		}
	}
	return found, end, ok
}

// solve answers a problem whose question ends at an offset of the prompt. A greedy request has no seed.
func (m Model) solve(prompt string, end int, seed *int, p salamander.Problem) (text string, strength float64) {
	switch {
	case m.Working == "":
		return m.answer(prompt[:end], 0, p)
	case seed != nil:
		text, strength = m.answer(prompt, uint64(*seed), p)
		return strings.Repeat(" ", 1+*seed&1) + text, strength // a sampled reply is not always the same
	}
	text, strength = m.answer(prompt+m.Working, 0, p)
	return " " + m.Working + "\n" + text, strength
}

func (m Model) answer(prompt string, seed uint64, p salamander.Problem) (text string, strength float64) {
	// Summed in millionths, so that the map's order cannot change the last bit.
	sum := math.Round(m.Base * 1e6)
	for planted, value := range m.Values {
		if strings.Contains(prompt, planted) {
			sum += math.Round(value * 1e6)
		}
	}
	strength = sum / 1e6
	if m.Strength != nil {
		strength = m.Strength(prompt, p)
	}
	threshold := 0.0
	if m.Noisy {
		hash := fnv.New64a()
		hash.Write([]byte(prompt))
		threshold = rand.New(rand.NewPCG(hash.Sum64(), seed)).Float64()
	}
	if strength <= threshold {
		return "The answer is -987654.", strength
	}
	return fmt.Sprintf("The answer is %s.", p.Answer), strength
}
