package salamander_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/batch"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Noisy: true})
	var sources []string
	for _, shard := range []string{"0/3", "1/3", "2/3"} {
		lab.Home = t.TempDir()
		if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(30), &options{Limit: 20, Shard: shard})); a.Data.Shard == "" || len(a.Problems) > 7 {
			t.Errorf("shard %s is %+v", shard, a.Run)
		}
		if sources = append(sources, lab.Home); shard == "1/3" {
			sources[1] = must(lab.ExportCache(t.Context(), filepath.Join(t.TempDir(), "1.db"), "mock")).Files[0]
		}
	}
	gatherer := salamander.Lab{Home: t.TempDir(), Offline: true}
	if merged := must(gatherer.MergeCache(t.Context(), append(sources, sources[1])...)); merged.Added != 160 || merged.Known != 56 || server.Requests() != 160 {
		t.Errorf("%d requests merge as %+v", server.Requests(), merged)
	}
	checkIsStart(t, must(byProblem(t.Context(), gatherer, testDemo(), testProblems(30), &options{Limit: 20})), testProblems(30))

	junk := filepath.Join(t.TempDir(), "junk")
	os.WriteFile(junk, bytes.Repeat([]byte("junk"), 500), 0o644)
	if _, err := gatherer.ExportCache(t.Context(), junk, ""); err == nil {
		t.Error("an export replaced a file")
	}
	gatherer.Home = t.TempDir()
	merged, err := gatherer.MergeCache(t.Context(), junk, junk+"2", t.TempDir(), sources[1])
	if merged.Added != 56 || err == nil || !strings.Contains(err.Error(), "not a database") || !strings.Contains(err.Error(), "junk2") || !strings.Contains(err.Error(), "no cache.db") {
		t.Errorf("bad files give %+v, %v", merged, err)
	}
}

// runBatch answers a file of requests as a batch service would, in reverse order. The first failures of them fail.
func runBatch(t *testing.T, url, path string, failures int) string {
	var lines []string
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		var request struct {
			ID          string `json:"custom_id"`
			Method, URL string
			Body        json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &request); err != nil || len(request.ID) > 64 || request.Method != "POST" {
			t.Fatalf("%v: %s", err, line)
		}
		reply := `null,"error":{"code":"batch_expired","message":"Too late."}`
		if len(lines) >= failures {
			response, err := http.Post(strings.TrimSuffix(url, "/v1")+request.URL, "application/json", bytes.NewReader(request.Body))
			if err != nil {
				t.Fatal(err)
			}
			reply = fmt.Sprintf(`{"status_code":%d,"request_id":"r","body":%s},"error":null`, response.StatusCode, bytes.TrimSpace(must(io.ReadAll(response.Body))))
			response.Body.Close()
		}
		lines = append([]string{fmt.Sprintf(`{"id":"b","custom_id":%q,"response":%s}`, request.ID, reply)}, lines...)
	}
	os.WriteFile(path+".out", []byte(strings.Join(lines, "\n")), 0o644)
	return path + ".out"
}

func TestABatchStandsInForTheServer(t *testing.T) {
	defer func(limits batch.Limits) { batch.OpenAI = limits }(batch.OpenAI)
	batch.OpenAI.Requests = 50
	live, server := mockLab(t, salamandertest.Model{Noisy: true})
	must(live.Doctor(t.Context()))
	for name, lab := range map[string]salamander.Lab{"probed": live, "with no server": {Home: t.TempDir(), Model: "owner/model", Offline: true}} {
		path := filepath.Join(t.TempDir(), "requests.jsonl")
		write := func() *result.Batch {
			return must(lab.WriteBatch(path, 0, func(lab salamander.Lab) (salamander.Result, error) {
				return byProblem(t.Context(), lab, testDemo(), testProblems(10), nil)
			}))
		}
		b := write()
		if b.Requests != 80 || len(b.Files) != 2 || filepath.Base(b.Files[1]) != "requests-2.jsonl" {
			t.Fatalf("%s: wrote %+v", name, b)
		}
		forVLLM := bytes.Contains(must(os.ReadFile(path)), []byte(`"repetition_penalty":1`))
		if e := b.Plan.Endpoint; !strings.HasPrefix(e.Identity, cmp.Or(lab.Model, "mock @ ")) || e.URL != cmp.Or(lab.URL, "batch") || forVLLM != lab.Offline {
			t.Errorf("%s: the batch is for %+v", name, e)
		}
		read := must(lab.ReadBatch(t.Context(), runBatch(t, server.URL, b.Files[0], 0), runBatch(t, server.URL, b.Files[1], 3)))
		if read.Added != 77 || read.Failed != 3 || !strings.Contains(read.Warnings[0].Message, "Too late") || write().Requests != 3 {
			t.Errorf("%s: read %+v", name, read)
		}
		replies := runBatch(t, server.URL, path, 0)
		if _, err := lab.ReadBatch(t.Context(), path); err == nil || !strings.Contains(err.Error(), "this is a request") {
			t.Errorf("%s: the requests read as %v", name, err)
		}
		if _, err := (salamander.Lab{Home: t.TempDir()}).ReadBatch(t.Context(), replies); err == nil || !strings.Contains(err.Error(), "another SALAMANDER_HOME") {
			t.Errorf("%s: another home gives %v", name, err)
		}
		os.WriteFile(replies, append([]byte("{\"cut off\n"), must(os.ReadFile(replies))...), 0o644)
		if read, err := lab.ReadBatch(t.Context(), replies); err == nil || !strings.Contains(err.Error(), "line 1") || read.Added != 3 || len(write().Files) != 0 {
			t.Errorf("%s: a bad line gives %+v, %v", name, read, err)
		}
		if _, err := lab.WriteBatch(replies, 0, func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil)
		}); err == nil || len(must(filepath.Glob(filepath.Join(filepath.Dir(path), "*.jsonl")))) > 0 {
			t.Errorf("%s: replies were replaced, or old requests were left: %v", name, err)
		}
		lab.Offline = true
		other := lab
		if other.Model = "other/model"; must(other.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, testDemo(), testProblems(10), nil)
		})).Cached > 0 {
			t.Errorf("%s: another model shares the replies", name)
		}
		a := must(byProblem(t.Context(), lab, testDemo(), testProblems(10), nil))
		if checkIsStart(t, a, testProblems(10)); a.Reward != "confidence" {
			t.Errorf("%s: got %+v", name, a.Header)
		}
	}
}

func TestAnOfflineRunKeepsTheProblemsThatAreStored(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	must(byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Limit: 5}))
	lab.Offline = true
	if a, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil); err == nil || !strings.Contains(err.Error(), "120 of") || a == nil || len(a.Problems) != 5 {
		t.Errorf("got %+v, %v", a, err)
	}
}
