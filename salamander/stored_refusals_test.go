package salamander_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestARefusalIsBoughtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		fault  http.HandlerFunc
		stored bool
	}{
		"filtered": {answers(200, `{"choices": [{"finish_reason": "content_filter"}]}`), true},
		"refused":  {answers(200, `{"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]}`), true},
		"flagged":  {answers(400, `{"error": {"message": "Invalid prompt: your prompt was flagged as potentially violating our usage policy"}}`), true},
		"too long": {answers(400, `{"error": {"message": "This model's maximum context length is 8192 tokens"}}`), true},
		"an error": {answers(500, `{"error": {"message": "internal error"}}`), false},
		"empty":    {answers(200, badReplies["no content"]), false},
		"aborted":  {answers(200, badReplies["aborted"]), false},
	} {
		t.Run(name, func(t *testing.T) {
			var refusals atomic.Int64
			lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
				refuses := asks(r, "twice 3?") && asks(r, "5 * 2 = 10") && asks(r, "2 + 3 = 5")
				if refuses {
					refusals.Add(1)
					c.fault(w, r)
				}
				return refuses
			}})
			lab.Retries, lab.Concurrency = -1, 1
			first := must(byProblem(t.Context(), lab, testDemo(), testProblems(6), nil))
			sent, refused := server.Requests(), refusals.Load()
			lab.Concurrency = 8
			must(byProblem(t.Context(), lab, testDemo(), testProblems(6), nil))
			if (refusals.Load() == refused) != c.stored || c.stored && server.Requests() != sent {
				t.Errorf("a second run sent %d requests", server.Requests()-sent)
			}
			if !c.stored {
				return
			}
			if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
				return byProblem(t.Context(), lab, testDemo(), testProblems(6), nil)
			})); plan.Missing > 0 {
				t.Errorf("the plan misses %d", plan.Missing)
			}
			lab.Offline = true
			a := must(byProblem(t.Context(), lab, testDemo(), testProblems(6), nil))
			if a.Status != result.Partial || !reflect.DeepEqual(a.Problems, first.Problems) || !slices.Equal(a.LeftOut.Problems, []string{"3"}) {
				t.Errorf("offline: %+v", a.Run)
			}
		})
	}
}

func TestACappedRunGetsPastItsRefusals(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		refuses := asks(r, "0?") || asks(r, "1?") || asks(r, "2?")
		if refuses {
			io.WriteString(w, `{"choices": [{"finish_reason": "content_filter"}]}`)
		}
		return refuses
	}})
	lab.MaxRequests = 12
	for runs := 1; ; runs++ {
		_, err := lab.Evaluate(t.Context(), testDemo(), testProblems(50), nil)
		if err == nil {
			break
		}
		if !errors.Is(err, salamander.ErrCapped) || runs > 15 {
			t.Fatalf("run %d gives %v", runs, err)
		}
	}
	if server.Requests() > 150 {
		t.Errorf("%d requests for 150 prompts", server.Requests())
	}
}

func TestAPromptThatWasTooLongIsTriedInALongerContext(t *testing.T) {
	var context atomic.Int64
	_, mock := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		tooLong := context.Load() < 4096 && asks(r, "twice 3?")
		if tooLong {
			answers(400, `{"error": {"message": "the maximum context length is 2048 tokens"}}`)(w, r)
		}
		return tooLong
	}})
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(strings.TrimSuffix(mock.URL, "/v1"))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			fmt.Fprintf(w, `{"data": [{"id": "mock", "max_model_len": %d}]}`, context.Load())
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	lab := salamander.Lab{URL: server.URL, Home: t.TempDir()}
	for i, status := range []string{result.Partial, result.Complete} {
		context.Store(2048 << i)
		if e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(4), nil)); e.Status != status {
			t.Errorf("with %d tokens, the status is %s", context.Load(), e.Status)
		}
	}
}

func TestTheHealthCheckSuitsAModelThatRefusesShortCaps(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		refuses := asks(r, `tokens":16`) || asks(r, "twice 3?")
		if refuses {
			answers(400, `{"error": {"message": "Could not finish the message"}}`)(w, r)
		}
		return refuses
	}})
	lab.Retries, lab.Concurrency = -1, 1
	for range 2 {
		if e, err := lab.Evaluate(t.Context(), testDemo(), testProblems(6), nil); err != nil || len(e.Problems) != 5 {
			t.Fatalf("%v: %+v", err, e)
		}
	}
}

func TestABatchGoesOnAfterARefusal(t *testing.T) {
	_, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		refuses := asks(r, "twice 3?")
		if refuses {
			answers(400, `{"error": {"message": "Your prompt was flagged."}}`)(w, r)
		}
		return refuses
	}})
	lab, path := salamander.Lab{Home: t.TempDir(), Model: "mock", Offline: true}, filepath.Join(t.TempDir(), "requests.jsonl")
	write := func(problems int) int {
		return must(lab.WriteBatch(path, 0, func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Evaluate(t.Context(), testDemo(), testProblems(problems), nil)
		})).Requests
	}
	write(5)
	must(lab.ReadBatch(t.Context(), runBatch(t, server.URL, path, 0)))
	if e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(5), nil)); len(e.Problems) != 4 || write(6) != 3 {
		t.Errorf("%d problems, and %d more requests", len(e.Problems), write(6))
	}
}
