package salamander_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// checkIsStart fails unless a is what a clean run of as many problems gives, intervals too.
func checkIsStart(t *testing.T, a *salamander.Attribution, problems salamander.Problems) {
	t.Helper()
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Problems: problems.Rows})
	want := must(byProblem(t.Context(), lab, testDemo(), problems, &options{Limit: len(a.Problems)}))
	if !reflect.DeepEqual(a.Problems, want.Problems) || !reflect.DeepEqual(a.Expressions, want.Expressions) {
		t.Errorf("got %+v, want %+v", a.Expressions, want.Expressions)
	}
}

func TestMaxRequestsBuysWholeProblems(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Noisy: true})
	lab.MaxRequests, lab.Concurrency = 7, 100
	if a, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil); a != nil || !errors.Is(err, salamander.ErrCapped) || !strings.Contains(err.Error(), "needs 8") {
		t.Errorf("less than a problem gives %v", err)
	}
	lab.MaxRequests = 83
	if !warned(must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)
	})), "over-cap") {
		t.Error("the plan does not warn")
	}
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)
	if !errors.Is(err, salamander.ErrCapped) || a.Status != result.Capped || len(a.Problems) != 10 || server.Requests() != 80 {
		t.Fatalf("%d requests gave %+v, %v", server.Requests(), a.Run, err)
	}
	checkIsStart(t, a, testProblems(20))
	lab.MaxRequests = 80
	if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)); a.Status != result.Complete || server.Requests() != 160 {
		t.Errorf("going on gave %+v", a.Run)
	}
}

func TestMaxCostIsNeverPassed(t *testing.T) {
	// Every reply thinks for nearly as long as it may, and all could be in flight at once.
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"0"}}],"usage":{"prompt_tokens":100,"completion_tokens":500,
			"prompt_tokens_details":{"cached_tokens":50},"completion_tokens_details":{"reasoning_tokens":490}}}`)
		return true
	}})
	const each = (50*2 + 50*1 + 500*10) / 1e6
	var last salamander.Progress
	lab.Price, lab.Progress = salamander.Price{Prompt: 2, Completion: 10, CachedPrompt: 1}, func(p salamander.Progress) { last = p }
	lab.MaxCost, lab.Concurrency = 100*each, 400
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(50), nil)
	if u := a.Usage; !errors.Is(err, salamander.ErrCapped) || len(a.Problems) != 12 || last.Cost > lab.MaxCost || !near(last.Cost, each*float64(server.Requests())) ||
		u.ReasoningTokens != 490*u.Requests || last.Cost != float64(u.Cost) {
		t.Errorf("%d requests gave %+v, %+v, %v", server.Requests(), a.Run, last, err)
	}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, testDemo(), testProblems(50), nil)
	}))
	if plan.ReasoningTokens != 490*plan.Missing || !(math.Abs(float64(plan.Cost)/(each*float64(plan.Missing))-1) <= 0.02) || plan.MaxCost <= plan.Cost {
		t.Errorf("the rest is planned as %+v", plan)
	}
	for lifted, extra := range map[bool]map[string]any{true: {"max_tokens": nil}, false: {"max_tokens": nil, "max_completion_tokens": 99}} {
		if lab.ExtraBody = extra; (lab.Check() != nil) != lifted {
			t.Errorf("%v gives %v", extra, lab.Check())
		}
	}
	lab.Price = salamander.Price{}
	if err := lab.Check(); !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("a cost cap without a price gives %v", err)
	}
}

func TestMaxCostHoldsWhereTheTokenCapDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		usage  string
		tokens float64 // billed for each reply
	}{
		"reasoning outside the cap": {`,"usage":{"prompt_tokens":100,"completion_tokens":5000}`, 5000},
		"no usage":                  {"", 200},
	} {
		lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
			time.Sleep(20 * time.Millisecond)
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"0"}}]%s}`, c.usage)
			return true
		}})
		each := c.tokens * 10 / 1e6
		lab.Price, lab.MaxCost = salamander.Price{Completion: 10}, 50*each
		lab.MaxTokens, lab.Concurrency = 200, 400
		_, err := byProblem(t.Context(), lab, testDemo(), testProblems(50), &options{Reward: "correct"})
		if !errors.Is(err, salamander.ErrCapped) || server.Requests() > 50 || server.Requests() < 32 {
			t.Errorf("%s: money for 50 requests bought %d, and gave %v", name, server.Requests(), err)
		}
	}
}

func TestMaxTimeEndsARunThatHangs(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Latency: func(n int) time.Duration { return time.Duration(n/25) * time.Hour }})
	lab.MaxTime, lab.Concurrency = 2*time.Second, 1
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)
	if !errors.Is(err, salamander.ErrCapped) || a == nil || a.Status != result.Capped || len(a.Problems) != 3 {
		t.Fatalf("got %+v, %v", a, err)
	}
	checkIsStart(t, a, testProblems(20))
}

func TestMaxCostHoldsWhenRepliesGrowLong(t *testing.T) {
	for name, c := range map[string]struct{ maxTokens, long, overBy int }{
		"to the token cap":     {8192, 8192, 0},
		"beyond the token cap": {200, 20_000, 20_000},
	} {
		var mu sync.Mutex
		var billed, flying, mostFlying int
		lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
			tokens := 20
			if n > 200 {
				tokens = c.long
			}
			mu.Lock()
			billed += tokens
			flying++
			mostFlying = max(mostFlying, flying)
			mu.Unlock()
			time.Sleep(50 * time.Millisecond)
			mu.Lock()
			flying--
			mu.Unlock()
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"0"},"finish_reason":"stop"}],
				"usage":{"prompt_tokens":100,"completion_tokens":%d}}`, tokens)
			return true
		}})
		const affordable = 1_000_000 // tokens
		lab.Price, lab.MaxCost = salamander.Price{Completion: 1}, 1
		lab.MaxTokens, lab.Concurrency = c.maxTokens, 400
		_, err := byProblem(t.Context(), lab, testDemo(), testProblems(100), &options{Reward: "correct", Limit: 100})
		if !errors.Is(err, salamander.ErrCapped) || billed > affordable+c.overBy || billed < affordable*9/10 || mostFlying < 10 {
			t.Errorf("%s: %d tokens were billed, with up to %d in flight: %v", name, billed, mostFlying, err)
		}
	}
}
