package salamander_test

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// An address is a mock of a server whose model can be replaced.
type address struct {
	URL    string
	target atomic.Pointer[salamandertest.Server]
	// edit, if set, changes each reply, which it is given as JSON.
	edit        atomic.Pointer[func(request []byte, reply map[string]any, header http.Header)]
	checks      atomic.Int64
	down        atomic.Int64 // requests yet to be failed
	lastRequest atomic.Value
}

func newAddress(t *testing.T, owner string, first *salamandertest.Server) *address {
	a := new(address)
	a.target.Store(first)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v1/models":
			root := map[string]string{"vllm": "/models/latest"}[owner]
			fmt.Fprintf(w, `{"data": [{"id": "mock", "root": %q, "owned_by": %q}]}`, root, owner)
			return
		case !strings.HasSuffix(r.URL.Path, "completions"):
			http.NotFound(w, r)
			return
		case a.down.Load() > 0 && a.down.Add(-1) >= 0:
			http.Error(w, "Loading model", http.StatusServiceUnavailable)
			return
		case r.Header.Get("Cache-Control") != "":
			a.checks.Add(1)
		}
		body := must(io.ReadAll(r.Body))
		a.lastRequest.Store(string(body))
		forward := must(http.NewRequest(r.Method, strings.TrimSuffix(a.target.Load().URL, "/v1")+r.URL.Path, bytes.NewReader(body)))
		forward.Header = r.Header
		response, err := http.DefaultClient.Do(forward)
		if err != nil {
			t.Error(err)
			return
		}
		defer response.Body.Close()
		var reply map[string]any
		json.NewDecoder(response.Body).Decode(&reply)
		if edit := a.edit.Load(); edit != nil {
			(*edit)(body, reply, w.Header())
		}
		json.NewEncoder(w).Encode(reply)
	}))
	t.Cleanup(server.Close)
	a.URL = server.URL + "/v1"
	return a
}

func (a *address) editing(edit func(request []byte, reply map[string]any, header http.Header)) *address {
	a.edit.Store(&edit)
	return a
}

// weakAndStrong are right 30% of the time, and always.
func weakAndStrong(t *testing.T, noLogprobs bool) (weak, strong *salamandertest.Server) {
	_, weak = mockLab(t, salamandertest.Model{Noisy: true, Base: 0.3, Values: map[string]float64{}, NoLogprobs: noLogprobs})
	_, strong = mockLab(t, salamandertest.Model{Noisy: true, Base: 1, Values: map[string]float64{}, NoLogprobs: noLogprobs})
	return weak, strong
}

func evaluateAt(t *testing.T, lab salamander.Lab, url string) (*salamander.Evaluation, error) {
	lab.URL = url
	return lab.Evaluate(t.Context(), testDemo(), testProblems(20), nil)
}

func eachKindOfServer(t *testing.T, test func(t *testing.T, owner string, weak, strong *salamandertest.Server)) {
	for _, owner := range []string{"someone", "vllm"} {
		for _, noLogprobs := range []bool{false, true} {
			t.Run(fmt.Sprint(owner, " without logprobs ", noLogprobs), func(t *testing.T) {
				weak, strong := weakAndStrong(t, noLogprobs)
				test(t, owner, weak, strong)
			})
		}
	}
}

func TestTwoModelsOfOneNameKeepTheirOwnReplies(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, owner string, weak, strong *salamandertest.Server) {
		lab, first, second := salamander.Lab{Home: t.TempDir()}, newAddress(t, owner, weak), newAddress(t, owner, strong)
		for range 2 {
			w, s := must(evaluateAt(t, lab, first.URL)), must(evaluateAt(t, lab, second.URL))
			if w.Accuracy > 0.5 || s.Accuracy != 1 || weak.Requests() != 60 || strong.Requests() != 60 {
				t.Fatalf("%v and %v, from %d and %d requests", w.Accuracy, s.Accuracy, weak.Requests(), strong.Requests())
			}
			if host := must(url.Parse(second.URL)).Host; !strings.HasSuffix(s.Endpoint.Identity, host) {
				t.Errorf("the second is stored as %s", s.Endpoint.Identity)
			}
			lab.Offline = true
		}
		if _, err := evaluateAt(t, lab, ""); err == nil || !strings.Contains(err.Error(), "--url "+second.URL) {
			t.Errorf("offline with no URL gives %v", err)
		}
	})
}

func TestNewWeightsAtAKnownAddressStopTheRun(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, owner string, weak, strong *salamandertest.Server) {
		lab, server := salamander.Lab{Home: t.TempDir()}, newAddress(t, owner, weak)
		before := must(evaluateAt(t, lab, server.URL))
		server.target.Store(strong)
		server.checks.Store(0)
		e, err := evaluateAt(t, lab, server.URL)
		if e != nil || err == nil || !strings.Contains(err.Error(), "--cache-tag") || strong.Requests() > 0 || server.checks.Load() > 7 {
			t.Fatalf("%v, after %d checks and %d requests", err, server.checks.Load(), strong.Requests())
		}
		tagged := lab
		tagged.CacheTag = "new"
		if e := must(evaluateAt(t, tagged, server.URL)); e.Accuracy != 1 {
			t.Errorf("with a tag, accuracy is %v", e.Accuracy)
		}

		server.target.Store(weak)
		if e := must(evaluateAt(t, lab, server.URL)); e.Accuracy != before.Accuracy || e.Usage.Requests > 0 {
			t.Errorf("with the model restored: %v, %+v", e.Accuracy, e.Usage)
		}
		server.target.Store(strong)
		must(lab.ClearCache(t.Context(), before.Endpoint.Identity))
		if e := must(evaluateAt(t, lab, server.URL)); e.Accuracy != 1 || e.Endpoint.Identity == before.Endpoint.Identity {
			t.Errorf("with no replies at stake: %v as %s", e.Accuracy, e.Endpoint.Identity)
		}
	})
}

func TestAServerThatMovesKeepsItsReplies(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, owner string, weak, _ *salamandertest.Server) {
		lab := salamander.Lab{Home: t.TempDir()}
		for range 3 {
			moved := newAddress(t, owner, weak)
			if must(evaluateAt(t, lab, moved.URL)); weak.Requests() != 60 || moved.checks.Load() > 8 {
				t.Fatalf("%d requests, and %d checks", weak.Requests(), moved.checks.Load())
			}
		}
	})
}

// These two answer every open prompt alike.
func TestANewAddressMustRepeatTheStoredReplies(t *testing.T) {
	lab := salamander.Lab{Home: t.TempDir()}
	for _, chance := range []float64{0.3, 1} {
		strength := func(string, salamander.Problem) float64 { return chance }
		_, server := mockLab(t, salamandertest.Model{Noisy: true, NoLogprobs: true, Strength: strength})
		if e := must(evaluateAt(t, lab, server.URL)); e.Usage.CacheHits > 0 || math.Abs(e.Accuracy-chance) > 0.2 {
			t.Errorf("at %v, accuracy is %v with %+v", chance, e.Accuracy, e.Usage)
		}
	}
}

func setText(reply map[string]any, text string) {
	reply["choices"].([]any)[0].(map[string]any)["message"] = map[string]any{"content": text}
}

func TestAServerThatSamplesIsKnownByItsRepliesName(t *testing.T) {
	weak, _ := weakAndStrong(t, true)
	var snapshot atomic.Value
	snapshot.Store("mock-january")
	server := newAddress(t, "someone", weak).editing(func(request []byte, reply map[string]any, _ http.Header) {
		reply["model"] = snapshot.Load()
		if !bytes.Contains(request, []byte("twice")) {
			setText(reply, rand.Text())
		}
	})
	lab := salamander.Lab{Home: t.TempDir()}
	for range 3 {
		if e := must(evaluateAt(t, lab, server.URL)); weak.Requests() != 60 || e.Endpoint.AnswersAs != "mock-january" {
			t.Fatalf("%d requests to %+v", weak.Requests(), e.Endpoint)
		}
	}
	snapshot.Store("mock-february")
	if _, err := evaluateAt(t, lab, server.URL); err == nil || !strings.Contains(err.Error(), "--cache-tag") {
		t.Errorf("an alias that moved gives %v", err)
	}
}

func TestAModelThatChangesInARestartStopsTheRun(t *testing.T) {
	for _, changes := range []bool{false, true} {
		weak, strong := weakAndStrong(t, false)
		server := newAddress(t, "vllm", weak)
		server.editing(func(request []byte, _ map[string]any, _ http.Header) {
			if weak.Requests() == 10 && server.edit.Swap(nil) != nil {
				server.down.Store(1)
				if changes {
					server.target.Store(strong)
				}
			}
		})
		lab := salamander.Lab{Home: t.TempDir(), Concurrency: 1}
		_, err := evaluateAt(t, lab, server.URL)
		if stored := must(lab.Cache(t.Context())).Replies; (err != nil) != changes || stored != weak.Requests() {
			t.Errorf("%v, with %d replies stored of the first model's %d", err, stored, weak.Requests())
		}
	}
}

func TestAGatewayCannotMixModels(t *testing.T) {
	weak, _ := weakAndStrong(t, false)
	deployment := func() string { return []string{"openai/large", "openai/small"}[min(1, weak.Requests()/10)] }
	liteLLM := newAddress(t, "openai", weak).editing(func(_ []byte, _ map[string]any, header http.Header) {
		header.Set("x-litellm-model-name", deployment())
	})
	lab := salamander.Lab{Home: t.TempDir(), Concurrency: 1}
	_, err := evaluateAt(t, lab, liteLLM.URL)
	if stored := must(lab.Cache(t.Context())).Replies; err == nil || !strings.Contains(err.Error(), "openai/small") || stored != 9 {
		t.Errorf("%v, with %d replies stored", err, stored)
	}

	var turn atomic.Int64
	openRouter := newAddress(t, "openai", weak).editing(func(request []byte, reply map[string]any, _ http.Header) {
		var asked struct{ Provider struct{ Only []string } }
		json.Unmarshal(request, &asked)
		reply["provider"] = append(asked.Provider.Only, fmt.Sprint("provider ", turn.Add(1)))[0]
	})
	for _, lab.Temperature = range []float64{0, 0.5} {
		if e := must(evaluateAt(t, lab, openRouter.URL)); !maps.Equal(e.Usage.Providers, map[string]int{"provider 1": 60}) {
			t.Errorf("the replies are from %v", e.Usage.Providers)
		}
	}
}

// firstReleasesHome has replies under the model's name alone, with no record, as if a server at that URL gave them.
func firstReleasesHome(t *testing.T, at string, server *salamandertest.Server) salamander.Lab {
	lab := salamander.Lab{Home: t.TempDir(), Model: "mock", Offline: true}
	path := filepath.Join(t.TempDir(), "requests.jsonl")
	must(lab.WriteBatch(t.Context(), must(lab.PlanEvaluate(t.Context(), testDemo(), testProblems(20), nil)), path))
	must(lab.ReadBatch(t.Context(), runBatch(t, server.URL, path, 0)))
	db := must(sql.Open("sqlite", filepath.Join(lab.Home, "cache.db")))
	defer db.Close()
	must(db.Exec(`UPDATE notes SET value = json_set(CAST(value AS TEXT), '$.url', ?) WHERE key LIKE 'probe %'`, at))
	return salamander.Lab{Home: lab.Home}
}

func TestEarlierRepliesGoToTheFirstServerThatRepeatsThem(t *testing.T) {
	for _, noLogprobs := range []bool{false, true} {
		weak, strong := weakAndStrong(t, noLogprobs)
		lab := firstReleasesHome(t, "http://127.0.0.1:1/v1", weak)
		if e := must(evaluateAt(t, lab, strong.URL)); e.Accuracy != 1 || e.Usage.CacheHits > 0 {
			t.Errorf("another model gives %v with %+v", e.Accuracy, e.Usage)
		}
		if e := must(evaluateAt(t, lab, weak.URL)); e.Usage.Requests > 0 || e.Endpoint.Identity != "mock" {
			t.Errorf("their own model gives %+v", e.Run)
		}

		// At their own address another model stops, though a run that needs none of them came first.
		lab = firstReleasesHome(t, strong.URL, weak)
		lab.URL = strong.URL
		must(lab.Evaluate(t.Context(), must(salamander.ParseDemo("Be brief.\n\n"+demoText, nil)), testProblems(1), nil))
		if _, err := evaluateAt(t, lab, strong.URL); err == nil || !strings.Contains(err.Error(), "--cache-tag") {
			t.Errorf("new weights give %v", err)
		}
	}
}

func TestMergingJoinsOneModelAndRefusesTwo(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	shard := func(owner string, server *salamandertest.Server, shard string) string {
		lab := salamander.Lab{Home: t.TempDir(), URL: newAddress(t, owner, server).URL}
		must(lab.Evaluate(t.Context(), testDemo(), testProblems(20), &salamander.EvaluateOptions{Shard: shard}))
		return lab.Home
	}
	for _, owner := range []string{"someone", "vllm"} {
		lab := salamander.Lab{Home: t.TempDir(), Offline: true}
		must(lab.MergeCache(t.Context(), shard(owner, weak, "1/3"), shard(owner, weak, "2/3"), shard(owner, weak, "3/3")))
		if e := must(evaluateAt(t, lab, "")); len(e.Problems) != 20 {
			t.Errorf("%s: %d problems", owner, len(e.Problems))
		}
	}
	lab := salamander.Lab{Home: shard("vllm", weak, "1/2")}
	merged, err := lab.MergeCache(t.Context(), shard("vllm", strong, "2/2"))
	if err == nil || !strings.Contains(err.Error(), "another model") || merged.Added > 0 {
		t.Errorf("%v: %+v", err, merged)
	}
}

func TestOfflineTakesNoOtherServersReplies(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	must(evaluateAt(t, lab, lab.URL))
	lab.Offline = true
	if _, err := evaluateAt(t, lab, "http://127.0.0.1:1/v1"); err == nil || !strings.Contains(err.Error(), "--url "+lab.URL) {
		t.Errorf("got %v", err)
	}
}

func TestLlamaServerIsNotTakenForAnotherModel(t *testing.T) {
	weak, _ := weakAndStrong(t, false)
	url := newAddress(t, "llamacpp", weak).URL
	for name, refused := range map[string]bool{"": false, "MOCK": false, "llama-70b": true} {
		if _, err := evaluateAt(t, salamander.Lab{Home: t.TempDir(), Model: name}, url); errors.Is(err, salamander.ErrOptions) != refused {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

// These two differ in nothing but their results, as two models that copy a demo's style may.
func TestAnotherResultInTheSameWordsIsAnotherModel(t *testing.T) {
	serve := func(chance float64) *salamandertest.Server {
		strength := func(string, salamander.Problem) float64 { return chance }
		_, server := mockLab(t, salamandertest.Model{Noisy: true, NoLogprobs: true, Strength: strength})
		return server
	}
	wordy := func(_ []byte, reply map[string]any, _ http.Header) {
		text := reply["choices"].([]any)[0].(map[string]any)["message"].(map[string]any)["content"]
		setText(reply, fmt.Sprint(strings.Repeat("We work it out with care. ", 6), text))
	}
	for _, chances := range [][2]float64{{0.3, 1}, {0.8, 1}, {1, 0.1}} {
		first, second := newAddress(t, "someone", serve(chances[0])).editing(wordy), newAddress(t, "someone", serve(chances[1])).editing(wordy)
		lab := firstReleasesHome(t, first.URL, &salamandertest.Server{URL: first.URL})
		if e := must(evaluateAt(t, lab, second.URL)); e.Usage.CacheHits > 0 {
			t.Errorf("%v: the second is at %v", chances, e.Accuracy)
		}
		if e := must(evaluateAt(t, lab, first.URL)); e.Usage.Requests > 0 {
			t.Errorf("%v: the first paid again, with %+v", chances, e.Run)
		}
	}
}

func TestAModelThatChangesUnderARunGivesNoResult(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	server := newAddress(t, "vllm", weak)
	server.editing(func([]byte, map[string]any, http.Header) {
		if weak.Requests() == 30 {
			server.target.Store(strong)
		}
	})
	lab := salamander.Lab{Home: t.TempDir(), Concurrency: 1}
	e, err := evaluateAt(t, lab, server.URL)
	if stored := must(lab.Cache(t.Context())).Replies; e != nil || err == nil || !strings.Contains(err.Error(), "changed during the run") || stored > 0 {
		t.Errorf("%v, with %d replies kept", err, stored)
	}
}

func TestDoctorFindsAnotherModel(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	server := newAddress(t, "vllm", weak)
	lab := salamander.Lab{Home: t.TempDir(), URL: server.URL}
	must(evaluateAt(t, lab, server.URL))
	must(lab.Doctor(t.Context()))
	server.target.Store(strong)
	if _, err := lab.Doctor(t.Context()); err == nil || !strings.Contains(err.Error(), "--cache-tag") {
		t.Errorf("got %v", err)
	}
}

func TestMergedRepliesWithNoRecordAreChecked(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	shard := func(server *salamandertest.Server, shard string) salamander.Lab {
		lab := salamander.Lab{Home: t.TempDir(), URL: newAddress(t, "llamacpp", server).URL}
		must(lab.Evaluate(t.Context(), testDemo(), testProblems(20), &salamander.EvaluateOptions{Shard: shard}))
		return lab
	}
	for _, source := range []*salamandertest.Server{weak, strong} {
		for _, reversed := range []bool{false, true} {
			lab, old := shard(weak, "1/2"), shard(source, "2/2")
			db := must(sql.Open("sqlite", filepath.Join(old.Home, "cache.db")))
			must(db.Exec("DELETE FROM notes WHERE key LIKE 'served %'"))
			db.Close()
			if reversed {
				lab.Home, old.Home = old.Home, lab.Home
			}
			must(lab.MergeCache(t.Context(), old.Home))
			offline := lab
			offline.Offline = true
			if _, err := evaluateAt(t, offline, lab.URL); err == nil {
				t.Error("they were used unchecked")
			}
			if e, err := evaluateAt(t, lab, lab.URL); (err != nil) != (source == strong) || err == nil && e.Usage.Requests > 0 {
				t.Errorf("another model %v, reversed %v: %v", source == strong, reversed, err)
			}
		}
	}
}

func TestAModelThatFailedTheCheckInheritsNothingAfterAClear(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	lab := firstReleasesHome(t, strong.URL, weak)
	if _, err := evaluateAt(t, lab, strong.URL); err == nil {
		t.Fatal("it passed")
	}
	must(lab.ClearCache(t.Context(), "mock"))
	if e := must(evaluateAt(t, lab, strong.URL)); e.Endpoint.Identity == "mock" { // which names its experiments' folders
		t.Errorf("it is stored as %s", e.Endpoint.Identity)
	}
}

func TestRefineCertifiesNoEditForNewWeights(t *testing.T) {
	weak, strong := weakAndStrong(t, false)
	server := newAddress(t, "vllm", weak)
	lab := salamander.Lab{Home: t.TempDir(), URL: server.URL}
	must(lab.Evaluate(t.Context(), testDemo(), testProblems(100), &salamander.EvaluateOptions{Limit: 100}))
	server.target.Store(strong)
	if r, err := lab.Refine(t.Context(), testDemo(), testProblems(100), nil); r != nil || err == nil || strong.Requests() > 0 {
		t.Errorf("%v: %+v", err, r)
	}
}

func TestAModelThatGoesOnThinkingIsNotRecordedAsOff(t *testing.T) {
	weak, _ := weakAndStrong(t, true)
	server := newAddress(t, "vllm", weak).editing(func(_ []byte, reply map[string]any, _ http.Header) { setText(reply, "<think>Hm.</think>5") })
	if _, err := evaluateAt(t, salamander.Lab{Home: t.TempDir(), Reasoning: "off"}, server.URL); !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("got %v", err)
	}
}
