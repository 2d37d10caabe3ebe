package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const problems = 5

func request(number int) model.Request {
	turn := prompt.Turn{Role: prompt.User, Content: fmt.Sprint("Problem ", number)}
	return model.Request{Messages: []prompt.Turn{turn}, MaxTokens: 89, NoLogprobs: true} // 100 tokens of a queue
}

// A task asks for one problem twice.
type task int

func (task) Size() int                  { return 2 }
func (task) Prefix(int) schedule.Prefix { return schedule.Prefix{} }
func (task) Conclude()                  {}

func (k task) Evaluate(ctx context.Context, backend model.Backend, _ int) error {
	_, err := backend.Send(ctx, request(int(k)))
	return err
}

// A home is a cache, and the settings of a model that has no server.
type home struct {
	connection.Settings
	t      *testing.T
	file   *store.Store
	path   string // of the requests
	limits Limits
}

func newHome(t *testing.T) *home {
	h := &home{t: t, path: filepath.Join(t.TempDir(), "requests.jsonl"), limits: OpenAI}
	h.Settings = connection.Settings{Model: "hosted", Home: t.TempDir(), Offline: true, Warn: notice.Ignore}
	h.URL = connection.LocalURL
	h.file = must(store.Open(t.Context(), filepath.Join(h.Home, "cache.db")))
	t.Cleanup(func() { h.file.Close() })
	return h
}

func (h *home) write() (*Writer, error) {
	c, work := connection.New(h.Settings, h.file), new(schedule.Rehearsal)
	if err := c.Look(h.t.Context(), false); err != nil {
		h.t.Fatal(err)
	}
	work.Add(schedule.Work{IDs: make([]string, problems), Task: func(k int) schedule.Task { return task(k) }})
	w := &Writer{Path: h.path, Limits: h.limits, Warn: notice.Ignore}
	return w, w.Write(h.t.Context(), work, c, h.file)
}

// A written request is a line of a batch's input.
type written struct {
	ID          string `json:"custom_id"`
	Method, URL string
	Body        struct {
		Model    string
		Messages []prompt.Turn
		Logprobs bool
	}
}

func requestsIn(paths ...string) (requests []written) {
	for _, path := range paths {
		for text := range strings.Lines(string(must(os.ReadFile(path)))) {
			var r written
			json.Unmarshal([]byte(text), &r)
			requests = append(requests, r)
		}
	}
	return requests
}

// missing writes a batch, and returns its requests.
func (h *home) missing() []written { return requestsIn(must(h.write()).Files...) }

// replyTo is a line of a batch's output, in which a model repeats the question.
func replyTo(r written, name, finish string) string {
	return fmt.Sprintf(`{"custom_id":%q,"error":null,"response":{"status_code":200,"body":{"model":%q,`+
		`"choices":[{"finish_reason":%q,"message":{"content":%q}}]}}}`, r.ID, name, finish, r.Body.Messages[0].Content)
}

func (h *home) read(lines ...string) (counts Counts, warnings []string, err error) {
	path := filepath.Join(h.t.TempDir(), "replies.jsonl")
	os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600)
	counts, err = Read(h.t.Context(), h.file, []string{path}, func(code, _ string, _ ...any) { warnings = append(warnings, code) })
	return counts, warnings, err
}

// learn connects as the offline run after a batch does.
func (h *home) learn() *connection.Connection {
	c := connection.New(h.Settings, h.file)
	if err := c.Learn(h.t.Context(), false); err != nil {
		h.t.Fatal(err)
	}
	return c
}

func TestEachReplyIsStoredForItsOwnRequest(t *testing.T) {
	h := newHome(t)
	var lines []string
	for _, r := range slices.Backward(h.missing()) {
		if len(r.ID) > 64 || r.Method != "POST" || r.URL != "/v1/chat/completions" || r.Body.Model != "hosted" || !r.Body.Logprobs {
			t.Errorf("wrote %+v", r)
		}
		lines = append(lines, replyTo(r, "hosted-january", "stop"))
	}
	if counts, _, err := h.read(append(lines, "", lines[0])...); counts != (Counts{Added: problems, Known: 1}) || err != nil {
		t.Fatalf("%+v, %v", counts, err)
	}
	c := h.learn()
	if p := c.Profile; p.ReplyModel != "hosted-january" || p.Logprobs || p.Scoring != "" || c.HasRefusals() {
		t.Errorf("the replies showed %+v", p)
	}
	for i := range problems {
		reply, err := c.Replies(h.file).Get(must(request(i).Key(c.Identity())))
		if reply.Text != request(i).Messages[0].Content {
			t.Errorf("problem %d has %q, %v", i, reply.Text, err)
		}
	}
	if w := must(h.write()); w.Requests > 0 || len(must(filepath.Glob(h.path))) > 0 {
		t.Errorf("%d requests would be bought again, or the old file is left", w.Requests)
	}
	if h.CacheTag = "new"; len(h.missing()) != problems {
		t.Error("another tag shares the replies")
	}
}

func TestTheNextBatchHasTheFailuresButNoRefusals(t *testing.T) {
	h := newHome(t)
	r := h.missing()
	counts, warnings, err := h.read(
		replyTo(r[0], "hosted", "stop"),
		replyTo(r[1], "hosted", "content_filter"),
		replyTo(r[2], "hosted", "abort"),
		fmt.Sprintf(`{"custom_id":%q,"response":null,"error":{"message":"Too late."}}`, r[3].ID),
		strings.Replace(replyTo(r[4], "hosted", "stop"), ":200,", ":500,", 1),
	)
	if counts != (Counts{Added: 2, Failed: 3}) || !slices.Equal(warnings, []string{"requests-failed"}) || err != nil {
		t.Errorf("%+v, %v, %v", counts, warnings, err)
	}
	sameQuestion := func(a, b written) bool { return a.Body.Messages[0].Content == b.Body.Messages[0].Content }
	if next := h.missing(); !slices.EqualFunc(next, r[2:], sameQuestion) || !h.learn().HasRefusals() {
		t.Errorf("the next batch has %+v", next)
	}
}

func TestAStoredReplyOfNoUseMakesRoomForANewOne(t *testing.T) {
	h := newHome(t)
	must(h.file.Put(must(request(0).Key("hosted")), "hosted", []byte(`{"choices":[{"finish_reason":"abort","message":{}}]}`)).Wait())
	r := h.missing()
	if counts, _, err := h.read(replyTo(r[0], "hosted", "stop")); len(r) != problems || counts.Added != 1 || err != nil {
		t.Errorf("%d requests give %+v, %v", len(r), counts, err)
	}
}

func TestAnotherModelsRepliesAreNotStored(t *testing.T) {
	h := newHome(t)
	r := h.missing()
	for i, lines := range [][]string{
		{replyTo(r[0], "january", "stop"), replyTo(r[1], "february", "stop")},
		{replyTo(r[2], "february", "stop")}, // in a later file
	} {
		if counts, _, err := h.read(lines...); counts.Added != 1-i || !errors.Is(err, errOtherModel) {
			t.Errorf("%+v, %v", counts, err)
		}
	}
}

func TestABadLineIsAnErrorAndTheOthersAreStored(t *testing.T) {
	elsewhere := newHome(t)
	elsewhere.Model = "other"
	h := newHome(t)
	r := h.missing()
	requestLine, _, _ := strings.Cut(string(must(os.ReadFile(h.path))), "\n")
	for i, bad := range []string{
		`{"cut off`, requestLine, `{"custom_id":"request-1"}`, replyTo(elsewhere.missing()[0], "other", "stop"),
	} {
		if counts, _, err := h.read(bad, replyTo(r[i], "hosted", "stop")); counts != (Counts{Added: 1}) || err == nil {
			t.Errorf("%s gives %+v, %v", bad, counts, err)
		}
	}
	if _, _, err := h.read(); err == nil {
		t.Error("an empty file was taken for replies")
	}
}

func TestFilesKeepToTheLimits(t *testing.T) {
	h := newHome(t)
	size := len(must(os.ReadFile(must(h.write()).Path))) / problems
	for _, c := range []struct {
		Limits
		want []int
	}{
		{Limits{Requests: 2, Bytes: OpenAI.Bytes}, []int{2, 2, 1}},
		{Limits{Requests: problems, Bytes: 3 * size}, []int{3, 2}},
		{Limits{Requests: problems, Bytes: 3*size - 1}, []int{2, 2, 1}},
		{Limits{Requests: problems, Bytes: OpenAI.Bytes, Tokens: 299}, []int{2, 2, 1}},
		{Limits{Requests: problems, Bytes: OpenAI.Bytes, Tokens: 300}, []int{3, 2}},
		{OpenAI, []int{problems}},
	} {
		h.limits = c.Limits
		w := must(h.write())
		var got []int
		for _, path := range w.Files {
			got = append(got, len(requestsIn(path)))
		}
		onDisk := must(filepath.Glob(strings.Replace(h.path, ".jsonl", "*.jsonl", 1)))
		if !slices.Equal(got, c.want) || w.Requests != problems || len(onDisk) != len(got) {
			t.Errorf("%+v gives %v in %v", c.Limits, got, onDisk)
		}
	}
}

func TestWhatCannotGoInABatchIsRefused(t *testing.T) {
	for name, change := range map[string]func(*home){
		"no model":             func(h *home) { h.Model = "" },
		"completions for vLLM": func(h *home) { h.Model, h.API = "owner/model", endpoint.Completions },
		"a key":                func(h *home) { h.Like.Extra = map[string]any{"api_key": "sk-0123456789abcdef"} },
		"too small a queue":    func(h *home) { h.limits.Tokens = 99 },
	} {
		h := newHome(t)
		change(h)
		if w, err := h.write(); !errors.Is(err, option.Err) || len(w.Files) > 0 {
			t.Errorf("%s gives %v, %v", name, w.Files, err)
		}
	}
}

func TestSomeoneElsesFileIsNeverReplaced(t *testing.T) {
	for _, name := range []string{"requests.jsonl", "requests-2.jsonl"} {
		h := newHome(t)
		h.limits.Requests = 3
		path := filepath.Join(filepath.Dir(h.path), name)
		os.WriteFile(path, []byte("theirs"), 0o600)
		if _, err := h.write(); err == nil || string(must(os.ReadFile(path))) != "theirs" {
			t.Errorf("%s: %v", name, err)
		}
	}
}
