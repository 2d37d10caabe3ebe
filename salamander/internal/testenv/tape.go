package testenv

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// An exchange is one line of a tape: a request to a real server, and what that answered.
type exchange struct {
	Route   string          `json:"route"`
	Request json.RawMessage `json:"request,omitempty"`
	Status  int             `json:"status"`
	Reply   json.RawMessage `json:"reply"`
}

func (e exchange) key() string { return e.Route + string(e.Request) }

// requestOf sorts the body's keys, so that their order does not matter.
func requestOf(r *http.Request) exchange {
	e := exchange{Route: r.URL.RequestURI()}
	var body any
	if json.NewDecoder(r.Body).Decode(&body) == nil {
		e.Request, _ = json.Marshal(body)
	}
	return e
}

func (e exchange) answer(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(e.Status)
	_, _ = w.Write(e.Reply)
}

// Record returns the URL of a proxy to a real server. If the test passes, what went through is written to path,
// unless that is empty. Each check of the model's identity is passed on only once, since a CPU is slow to answer it.
func Record(tb testing.TB, url, path string) string {
	var mu sync.Mutex
	var tape bytes.Buffer
	seen := map[string]exchange{}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := requestOf(r)
		mu.Lock()
		earlier, known := seen[asked.key()]
		mu.Unlock()
		if known && r.Header.Get("Cache-Control") != "" {
			earlier.answer(w)
			return
		}
		e, err := forward(r, asked, url)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		e.answer(w)
		mu.Lock()
		defer mu.Unlock()
		if _, known := seen[e.key()]; !known {
			seen[e.key()] = e
			if err := json.NewEncoder(&tape).Encode(e); err != nil {
				tb.Errorf("%s: %v", e.Route, err)
			}
		}
	}))
	tb.Cleanup(func() {
		proxy.Close()
		if !tb.Failed() && path != "" {
			check(tb, files.Write(path, tape.Bytes()))
		}
	})
	return proxy.URL
}

func forward(r *http.Request, e exchange, url string) (exchange, error) {
	request, err := http.NewRequestWithContext(r.Context(), r.Method, url+e.Route, bytes.NewReader(e.Request))
	if err != nil {
		return e, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return e, err
	}
	defer response.Body.Close()
	e.Status = response.StatusCode
	e.Reply, err = io.ReadAll(response.Body)
	if e.Route == "/server_info" {
		e.Reply = withoutPaths(e.Reply)
	}
	return e, err
}

// withoutPaths drops the fields that could describe the machine that made a tape.
func withoutPaths(reply []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil {
		return reply
	}
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return bytes.Contains(value, []byte("/")) })
	kept, _ := json.Marshal(fields)
	return kept
}

// Replay returns the URL of a mock that answers as the server on a tape did. Any other request fails the test.
// edit, if not nil, may change each reply.
func Replay(tb testing.TB, path string, edit func(route string, reply []byte) []byte) string {
	tape, err := os.ReadFile(path)
	check(tb, err)
	recorded := map[string]exchange{}
	for line := range bytes.Lines(tape) {
		var e exchange
		check(tb, json.Unmarshal(line, &e))
		recorded[e.key()] = e
	}
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := requestOf(r).key()
		e, ok := recorded[key]
		if !ok {
			tb.Errorf("%s lacks %.300s; record it again", path, key)
			http.NotFound(w, r)
			return
		}
		if edit != nil {
			e.Reply = edit(e.Route, e.Reply)
		}
		e.answer(w)
	}))
	tb.Cleanup(mock.Close)
	return mock.URL
}
