package salamander_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

type sentRequest struct {
	Prompt   string
	Messages []struct{ Content string }
	Logprobs any
}

func sent(r *http.Request) (request sentRequest) {
	body := must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	json.Unmarshal(body, &request)
	for _, m := range request.Messages {
		request.Prompt += m.Content
	}
	return request
}

func TestNeighboursShareTheirPrefixes(t *testing.T) {
	var previous string
	var read int
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		demo, _, _ := strings.Cut(sent(r).Prompt, "What is twice")
		shared := 0
		for shared < min(len(demo), len(previous)) && demo[shared] == previous[shared] {
			shared++
		}
		previous, read = demo, read+len(demo)-shared
		return false
	}})
	lab.Concurrency = 1
	demo := must(lab.LoadDemo(t.Context(), "starter:demos:36", nil))
	// In no order, nearly all of the answer would be read each time.
	if a := must(byProblem(t.Context(), lab, demo, testProblems(8), nil)); read/a.Evaluations > len(demo.Shots[0].Answer)/3 {
		t.Errorf("a slot reads %d of the answer's %d bytes again", read/a.Evaluations, len(demo.Shots[0].Answer))
	}
}

func TestASlowReplyHoldsUpNoOtherProblem(t *testing.T) {
	// The first reply comes only after nearly all the others.
	others := make(chan struct{})
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		switch n {
		case 390:
			close(others)
		case 1:
			select {
			case <-others:
			case <-time.After(time.Minute):
				t.Error("the other problems waited")
			}
		}
		return false
	}})
	lab.Concurrency = 4
	must(byProblem(t.Context(), lab, testDemo(), testProblems(50), nil))
}

func TestConcurrencyRisesAndBacksOff(t *testing.T) {
	const allowed = 40
	var inFlight, refused atomic.Int64
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		defer inFlight.Add(-1)
		if inFlight.Add(1) > allowed {
			refused.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		time.Sleep(100 * time.Millisecond)
		return false
	}})
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(100), &options{Limit: 100}))
	if n := int(refused.Load()); n == 0 || n > 160 || server.Requests()-n != 800 || !near(a.Expressions[0].Mean, 0.3) {
		t.Errorf("%d of %d requests were refused", n, server.Requests())
	}
}

func TestRacingRunsAgreeOnTheFirstStoredReply(t *testing.T) {
	var asked atomic.Int64
	lab, _ := mockLab(t, salamandertest.Model{
		Strength: func(string, salamander.Problem) float64 { return 1 / float64(asked.Add(1)) }, // never the same twice
		Latency:  func(int) time.Duration { return 20 * time.Millisecond },
	})
	// With a folder in the place of their claims, runs race as they do on a network disk.
	if err := os.Mkdir(filepath.Join(lab.Home, "cache.db-claims"), 0o755); err != nil {
		t.Fatal(err)
	}
	must(lab.Doctor(t.Context()))
	results := make([]*salamander.Attribution, 3)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = must(byProblem(t.Context(), lab, testDemo(), testProblems(8), nil)) })
	}
	group.Wait()
	again := must(byProblem(t.Context(), lab, testDemo(), testProblems(8), nil))
	for _, a := range results {
		if !reflect.DeepEqual(a.Problems, again.Problems) || asked.Load() <= 64 {
			t.Errorf("after %d replies, a run differs from the cache", asked.Load())
		}
	}
}

// withTwins has one repeated question in twenty, which is as many as a study keeps.
func withTwins() salamander.Problems {
	problems := testProblems(19)
	problems.Rows = append(problems.Rows, problems.Rows[0])
	return problems
}

func TestEqualRequestsArePaidForOnce(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Latency: func(int) time.Duration { return 5 * time.Millisecond }})
	if a := must(byProblem(t.Context(), lab, testDemo(), withTwins(), nil)); a.Evaluations != 20*8 || server.Requests() != 19*8 {
		t.Errorf("%d requests", server.Requests())
	}
}

func TestLogprobsAreLeftOutWhereTheyCanBeHadLater(t *testing.T) {
	// The mock can score a text through completions only.
	for api, want := range map[string]int64{"completions": 0, "chat": 16} {
		var asked atomic.Int64
		lab, _ := mockLab(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, r *http.Request, _ int) bool {
			if sent(r).Logprobs != nil {
				asked.Add(1)
			}
			return false
		}})
		lab.API = api
		if must(byProblem(t.Context(), lab, testDemo(), testProblems(2), &options{Reward: "correct"})); asked.Load() != want {
			t.Errorf("%s: %d requests asked for them", api, asked.Load())
		}
		if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(2), nil)); a.Usage.CacheHits != 16 || !near(a.Expressions[0].Mean, 0.3) {
			t.Errorf("%s: confidence then gives %+v", api, a)
		}
	}
}

func TestProblemsThatSharePromptsDoNotWaitForEachOther(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	const evaluations = 20 * 8
	var scoring atomic.Int64
	allScoring := make(chan struct{})
	slow := &salamander.CustomReward{Name: "slow", Score: func(salamander.Response) (float64, error) {
		if scoring.Add(1) == evaluations {
			close(allScoring)
		}
		select {
		case <-allScoring:
			return 0, nil
		case <-time.After(20 * time.Second):
			return 0, errors.New("the twin has not been given this reply")
		}
	}}
	lab.Concurrency = evaluations
	_, err := byProblem(t.Context(), lab, testDemo(), withTwins(), &salamander.AttributeOptions{Custom: slow})
	if err != nil || server.Requests() != 19*8 {
		t.Errorf("after %d requests: %v", server.Requests(), err)
	}
}
