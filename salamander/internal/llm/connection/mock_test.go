package connection

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The owners that a mock may list, which decide its dialect.
const hosted, vllm, llama = "someone", "vllm", "llamacpp"

// A behaviour is how a mock answers. Mocks with other weights give other replies.
type behaviour struct {
	owner, weights string
	version, build string // vLLM's
	noLogprobs     bool
	samples        bool   // its replies to a signature's prompts never repeat
	imitates       bool   // it differs from other weights only in the results of problems
	thinks         bool   // whatever it is asked
	answersAs      string // the model that its replies name
	provider       string
	outages        int // requests yet to be failed
}

// A mock is a server on loopback, whose behaviour can be changed.
type mock struct {
	url string

	mu sync.Mutex
	behaviour
	probes, checks, bought int // requests
}

func serve(t *testing.T, b behaviour) *mock {
	m := &mock{behaviour: b}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

func (m *mock) address() string { return addressOf(m.url) }

func (m *mock) change(edit func(*behaviour)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit(&m.behaviour)
}

func (m *mock) load(weights string) { m.change(func(b *behaviour) { b.weights = weights }) }

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var asked struct {
		Prompt   string
		Messages []prompt.Turn
	}
	json.NewDecoder(r.Body).Decode(&asked)
	for _, turn := range asked.Messages {
		asked.Prompt += turn.Content
	}
	switch {
	case r.URL.Path == "/v1/models":
		fmt.Fprintf(w, `{"data": [{"id": "mock", "owned_by": %q}]}`, m.owner)
		return
	case r.URL.Path == "/version":
		fmt.Fprintf(w, `{"version": %q}`, m.version)
		return
	case !strings.HasSuffix(r.URL.Path, "completions"):
		http.NotFound(w, r)
		return
	case m.outages > 0:
		m.outages--
		http.Error(w, "Loading model", http.StatusServiceUnavailable)
		return
	case r.Header.Get("Cache-Control") != "":
		m.checks++
	case strings.HasPrefix(asked.Prompt, "Problem"):
		m.bought++
	case asked.Prompt != "1": // which asks for vLLM's build
		m.probes++
	}
	w.Write(m.reply(asked.Prompt, asked.Messages != nil))
}

func (b behaviour) text(prompt string) string {
	number := crc32.ChecksumIEEE([]byte(b.weights + prompt))
	switch {
	case b.thinks:
		return "<think>Hm.</think>5"
	case strings.HasPrefix(prompt, "Problem") && b.imitates:
		return fmt.Sprint(strings.Repeat("We work it out with care. ", 6), number)
	case strings.HasPrefix(prompt, "Problem"):
	case b.samples:
		return rand.Text()
	case b.imitates:
		return "I repeat: " + prompt
	}
	return fmt.Sprint(number, " is what I say")
}

func (b behaviour) reply(prompt string, chat bool) []byte {
	type object = map[string]any
	text := b.text(prompt)
	var entries []object
	var logprobs []float64
	tokens := strings.SplitAfter(text, " ")
	for _, token := range tokens {
		entries, logprobs = append(entries, object{"token": token, "logprob": -0.1}), append(logprobs, -0.1)
	}
	choice := object{"text": text, "logprobs": object{"tokens": tokens, "token_logprobs": logprobs}}
	if chat {
		choice = object{"message": object{"content": text}, "logprobs": object{"content": entries}}
	}
	choice["finish_reason"] = "stop"
	if b.noLogprobs {
		delete(choice, "logprobs")
	}
	reply := object{"model": cmp.Or(b.answersAs, "mock"), "system_fingerprint": b.build, "choices": []object{choice}}
	if b.provider != "" {
		reply["provider"] = b.provider
	}
	return must(json.Marshal(reply))
}

func eachKindOfServer(t *testing.T, test func(t *testing.T, a, b behaviour)) {
	for _, owner := range []string{hosted, vllm} {
		for _, noLogprobs := range []bool{false, true} {
			t.Run(fmt.Sprint(owner, " without logprobs ", noLogprobs), func(t *testing.T) {
				t.Parallel()
				a := behaviour{owner: owner, weights: "a", noLogprobs: noLogprobs}
				b := a
				b.weights = "b"
				test(t, a, b)
			})
		}
	}
}

// A home is a cache, and the settings of the next connection to it.
type home struct {
	Settings
	t       *testing.T
	path    string
	file    *store.Store
	written store.Tally
	// The next run asks for the problems from first, up to but not including end.
	first, end int
}

const problems = 8

func newHome(t *testing.T) *home { return openHome(t, filepath.Join(t.TempDir(), "cache.db")) }

func openHome(t *testing.T, path string) *home {
	file := must(store.Open(t.Context(), path))
	t.Cleanup(func() { file.Close() })
	return &home{Settings: Settings{Warn: notice.Ignore}, t: t, path: path, file: file, end: problems}
}

func question(number int) string { return fmt.Sprint("Problem ", number) }

func request(number int) model.Request {
	return model.Request{Messages: []prompt.Turn{{Role: prompt.User, Content: question(number)}}, MaxTokens: 64}
}

func (h *home) connect(url string) *Connection {
	c := New(h.Settings, h.file)
	c.URL = url
	c.Likely = func(yield func(model.Request, func(model.Reply) bool) bool) {
		for i := h.first; i < h.end && yield(request(i), func(model.Reply) bool { return true }); i++ {
		}
	}
	return c
}

// answer finds a reply in the cache, or else buys it and stores it.
func (h *home) answer(c *Connection, r model.Request) (reply model.Reply, bought bool, err error) {
	disk := c.Replies(h.file)
	for _, name := range append([]string{c.Identity()}, c.Aliases...) {
		if reply, err = disk.Get(must(r.Key(name))); err == nil {
			return reply, false, nil
		}
	}
	if c.Offline {
		return reply, false, err
	}
	if reply, err = c.Send(h.t.Context(), r); err == nil {
		err = c.Fault(r, reply)
	}
	if err == nil {
		err = h.written.Add(h.file.Put(must(r.Key(c.Identity())), c.Identity(), reply.Raw))
	}
	return reply, true, err
}

// An outcome is what a run came to.
type outcome struct {
	identity string
	bought   int
	texts    []string
}

func (h *home) run(url string) (o outcome, err error) {
	c := h.connect(url)
	defer c.Close()
	if err := c.Learn(h.t.Context(), false); err != nil {
		return o, err
	}
	o.identity = c.Identity()
	for i := h.first; i < h.end; i++ {
		reply, bought, err := h.answer(c, request(i))
		if err != nil {
			return o, err
		}
		if bought {
			o.bought++
		}
		o.texts = append(o.texts, reply.Text)
	}
	return o, h.confirm(c)
}

func (h *home) confirm(c *Connection) error {
	return cmp.Or(h.written.Wait(), c.Confirm(h.t.Context()))
}

// wantRun wants the mock's own replies, of which so many are new. It returns what they are stored under.
func (h *home) wantRun(m *mock, bought int) (identity string) {
	h.t.Helper()
	o, err := h.run(m.url)
	if err != nil || o.bought != bought {
		h.t.Fatalf("bought %d replies as %q, want %d: %v", o.bought, o.identity, bought, err)
	}
	for i, text := range o.texts {
		if text != m.text(question(h.first+i)) {
			h.t.Fatalf("%q under %q is another model's reply", text, o.identity)
		}
	}
	return o.identity
}

// wantStop wants a run to fail before it uses or buys a reply.
func (h *home) wantStop(m *mock) error {
	h.t.Helper()
	before := m.bought
	o, err := h.run(m.url)
	if err == nil || o.identity != "" || m.bought > before {
		h.t.Fatalf("the run went on as %q: %v", o.identity, err)
	}
	return err
}

// plan returns a connection that has looked, and sent no completion.
func (h *home) plan(m *mock) *Connection {
	h.t.Helper()
	c, before := h.connect(m.url), m.probes+m.checks
	defer c.Close()
	if err := c.Look(h.t.Context(), false); err != nil || m.probes+m.checks > before {
		h.t.Fatalf("a plan sent %d requests: %v", m.probes+m.checks-before, err)
	}
	return c
}

func (h *home) stored() (replies int) {
	for _, count := range must(h.file.Counts(h.t.Context())) {
		replies += count.Replies
	}
	return replies
}

// storeOrphans stores a model's replies under a name, with no record.
func (h *home) storeOrphans(name string, b behaviour) {
	for i := h.first; i < h.end; i++ {
		h.written.Add(h.file.Put(must(request(i).Key(name)), name, b.reply(question(i), true)))
	}
	h.written.Wait()
}

// storeProbe stores one that saw a server of the model "mock".
func (h *home) storeProbe(p Probe, kind, build string) {
	server := endpoint.Server{Kind: kind, Model: "mock", Identity: "mock", Build: build}
	p.Profile = endpoint.Profile{Server: server, API: endpoint.Chat}
	h.file.SetNote(h.t.Context(), h.connect(p.URL).ProbeKey(p), p)
}

// readBatch leaves what a batch does that was written on a guess at the server at a URL.
func (h *home) readBatch(url, kind string, b behaviour) {
	h.storeOrphans("mock", b)
	h.storeProbe(Probe{URL: url, Assumed: true}, kind, "")
}
