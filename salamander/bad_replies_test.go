package salamander_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// badReplies come under HTTP 200, and are no answer, right or wrong.
var badReplies = map[string]string{
	"no content":       `{"choices": [{"finish_reason": "stop", "message": {"content": ""}}]}`,
	"null content":     `{"choices": [{"finish_reason": "stop", "message": {"content": null}}]}`,
	"billed but empty": `{"choices": [{"finish_reason": "stop", "message": {"content": ""}, "logprobs": {"content": [{"token": "a", "logprob": -1}]}}], "usage": {"prompt_tokens": 9, "completion_tokens": 30}}`,
	"aborted":          `{"choices": [{"finish_reason": "aborted", "message": {"content": "So 2 + 2"}}]}`,
	"out of resources": `{"choices": [{"finish_reason": "insufficient_system_resource", "message": {"content": "So 2"}}]}`,
	"no reason":        `{"choices": [{"finish_reason": null, "message": {"content": "So 2"}}]}`,
	"NaN":              `{"choices": [{"finish_reason": "stop", "message": {"content": "!"}, "logprobs": {"content": [{"token": "!", "logprob": NaN}]}}]}`,
}

func answers(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

// asks leaves the body to be read again.
func asks(r *http.Request, question string) bool {
	body := must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(question))
}

func TestABadReplyIsAskedForAgain(t *testing.T) {
	clean := cleanRun(t)
	for name, reply := range badReplies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab, server := mockLab(t, salamandertest.Model{Noisy: true, Intercept: func(w http.ResponseWriter, _ *http.Request, number int) bool {
				if number <= 10 {
					io.WriteString(w, reply)
				}
				return number <= 10
			}})
			a, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
			if err != nil || !reflect.DeepEqual(a.Expressions, clean.Expressions) {
				t.Fatalf("%v: %+v", err, a)
			}
			if a.Usage.Requests != faultRequests+10 || server.Requests() != a.Usage.Requests {
				t.Errorf("%d requests were counted, and %d sent", a.Usage.Requests, server.Requests())
			}
		})
	}
}

// spoil overwrites some of a cache's replies.
func spoil(t *testing.T, home, reply string, count int) {
	path := filepath.Join(home, "cache.db")
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	file := must(store.Open(t.Context(), path))
	defer file.Close()
	for skip := range count {
		var key []byte
		if err := db.QueryRow("SELECT key FROM replies ORDER BY key LIMIT 1 OFFSET ?", skip).Scan(&key); err != nil {
			t.Fatal(err)
		}
		if err := file.Delete(store.Key(key)); err != nil {
			t.Fatal(err)
		}
		must(file.Put(store.Key(key), "mock", []byte(reply)).Wait())
	}
}

func TestACacheWithBadRepliesHeals(t *testing.T) {
	for name, reply := range badReplies {
		t.Run(name, func(t *testing.T) {
			lab, server := mockLab(t, salamandertest.Model{Noisy: true})
			problems := testProblems(faultProblems)
			clean := must(byProblem(t.Context(), lab, testDemo(), problems, nil))
			spoil(t, lab.Home, reply, 2)

			lab.Offline = true
			a := must(byProblem(t.Context(), lab, testDemo(), problems, nil))
			if a.Status != result.Partial || !strings.Contains(fmt.Sprint(a.Warnings), "without --offline") {
				t.Errorf("offline, the status is %s, with %v", a.Status, a.Warnings)
			}
			lab.Offline = false
			if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
				return byProblem(t.Context(), lab, testDemo(), problems, nil)
			})); plan.Missing != 2 {
				t.Errorf("the plan misses %d replies", plan.Missing)
			}
			for range 2 {
				a = must(byProblem(t.Context(), lab, testDemo(), problems, nil))
				if !reflect.DeepEqual(a.Expressions, clean.Expressions) || server.Requests() != faultRequests+2 {
					t.Errorf("after %d requests: %+v", server.Requests(), a.Expressions)
				}
			}
		})
	}
}

func TestOnePromptCannotStopAStudy(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"400":         answers(400, `{"error": {"message": "Invalid prompt", "code": "invalid_prompt"}}`),
		"403":         answers(403, `{"error": {"message": "Your input was flagged", "code": 403}}`),
		"500":         answers(500, `{"error": {"message": "internal error"}}`),
		"long":        answers(400, `{"error": {"message": "Provider returned error", "metadata": {"raw": "{\"error\": {\"message\": \"prompt is too long\"}}"}}}`),
		"filtered":    answers(200, `{"choices": [{"finish_reason": "content_filter: RECITATION"}]}`),
		"refused":     answers(200, `{"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]}`),
		"NaN":         answers(200, badReplies["NaN"]),
		"empty":       answers(200, badReplies["no content"]),
		"no logprobs": answers(200, `{"choices": [{"finish_reason": "stop", "message": {"content": "The answer is 6."}}]}`),
		"oversized":   func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 65<<20)) },
	} {
		t.Run(name, func(t *testing.T) {
			var others atomic.Int64
			lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
				if asks(r, "twice 3?") {
					fault(w, r)
					return true
				}
				if !asks(r, `tokens":16`) { // that is the check of the server
					others.Add(1)
				}
				return false
			}})
			lab.Retries, lab.Concurrency = -1, 2
			for range 2 {
				a, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
				if err != nil || a.Status != result.Partial || len(a.Problems) != faultProblems-1 || !near(a.Expressions[0].Mean, 0.3) {
					t.Fatalf("%v: %+v", err, a)
				}
				if others.Load() != faultRequests-8 {
					t.Errorf("the other problems took %d requests", others.Load())
				}
			}
		})
	}
}

func TestAServerAtFaultStopsAStudyPromptly(t *testing.T) {
	for _, sound := range []int{0, 20} {
		for _, fault := range []http.HandlerFunc{answers(400, "bad"), answers(403, "bad"), answers(500, "bad"), answers(200, badReplies["NaN"])} {
			lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, number int) bool {
				if number > sound {
					fault(w, r)
				}
				return number > sound
			}})
			lab.Retries, lab.Concurrency = -1, 4
			_, err := byProblem(t.Context(), lab, testDemo(), testProblems(100), &options{Limit: 100})
			if err == nil || server.Requests() > 100 {
				t.Errorf("after %d sound replies, %d requests gave %v", sound, server.Requests(), err)
			}
		}
	}
}

func TestRepliesInFlightOutliveAFailure(t *testing.T) {
	const inFlight = 8
	allSent := make(chan struct{})
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, number int) bool {
		if number == inFlight {
			answers(401, "the key has expired")(w, r)
			close(allSent)
			return true
		}
		<-allSent
		time.Sleep(300 * time.Millisecond)
		return false
	}})
	lab.Concurrency = inFlight
	_, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
	if stored := must(lab.Cache(t.Context())).Replies; err == nil || stored < inFlight-1 {
		t.Errorf("%d replies were kept, after %v", stored, err)
	}
}
