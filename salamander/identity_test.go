package salamander_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// Package connection tests how models are told apart. These test that the studies heed it.

// An address is a mock of a server whose model can be replaced.
type address struct {
	URL    string
	target atomic.Pointer[salamandertest.Server]
	// edit, if set, changes each reply, which it is given as JSON.
	edit atomic.Pointer[func(request []byte, reply map[string]any, header http.Header)]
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
		}
		body := must(io.ReadAll(r.Body))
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
func weakAndStrong(t *testing.T) (weak, strong *salamandertest.Server) {
	_, weak = mockLab(t, salamandertest.Model{Noisy: true, Base: 0.3, Values: map[string]float64{}})
	_, strong = mockLab(t, salamandertest.Model{Noisy: true, Base: 1, Values: map[string]float64{}})
	return weak, strong
}

func evaluateAt(t *testing.T, lab salamander.Lab, url string) (*salamander.Evaluation, error) {
	lab.URL = url
	return lab.Evaluate(t.Context(), testDemo(), testProblems(20), nil)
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

func TestAGatewayCannotMixModels(t *testing.T) {
	weak, _ := weakAndStrong(t)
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

func TestAStudyFindsTheRepliesThatAMergeJoined(t *testing.T) {
	weak, _ := weakAndStrong(t)
	shard := func(shard string) string {
		lab := salamander.Lab{Home: t.TempDir(), URL: newAddress(t, "someone", weak).URL}
		must(lab.Evaluate(t.Context(), testDemo(), testProblems(20), &salamander.EvaluateOptions{Shard: shard}))
		return lab.Home
	}
	lab := salamander.Lab{Home: t.TempDir(), Offline: true}
	must(lab.MergeCache(t.Context(), shard("1/3"), shard("2/3"), shard("3/3")))
	if e := must(evaluateAt(t, lab, "")); len(e.Problems) != 20 {
		t.Errorf("%d problems", len(e.Problems))
	}
}

func TestAModelThatChangesUnderARunGivesNoResult(t *testing.T) {
	weak, strong := weakAndStrong(t)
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

func TestRefineCertifiesNoEditForNewWeights(t *testing.T) {
	weak, strong := weakAndStrong(t)
	server := newAddress(t, "vllm", weak)
	lab := salamander.Lab{Home: t.TempDir(), URL: server.URL}
	must(lab.Evaluate(t.Context(), testDemo(), testProblems(100), &salamander.EvaluateOptions{Limit: 100}))
	server.target.Store(strong)
	if r, err := lab.Refine(t.Context(), testDemo(), testProblems(100), nil); r != nil || err == nil || strong.Requests() > 0 {
		t.Errorf("%v: %+v", err, r)
	}
}
