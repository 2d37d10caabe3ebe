package salamander_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// dearest bills a token for each byte of the prompt, writes them all to its cache, and runs to the cap.
func dearest(w http.ResponseWriter, r *http.Request, _ int) bool {
	var q struct {
		Messages            []struct{ Content string }
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
	}
	json.Unmarshal(must(io.ReadAll(r.Body)), &q)
	prompt := len(q.Messages[0].Content)
	fmt.Fprintf(w, `{"choices":[{"message":{"content":"Well,"},"finish_reason":"length"}],"usage":{"prompt_tokens":%d,
		"completion_tokens":%d,"prompt_tokens_details":{"cache_write_tokens":%[1]d}}}`, prompt, max(q.MaxTokens, q.MaxCompletionTokens))
	return true
}

func TestAPlansBoundsHoldOnTheDearestServer(t *testing.T) {
	for _, maxTokens := range []int{0, 16} {
		lab, server := mockLab(t, salamandertest.Model{Intercept: dearest})
		lab.MaxTokens, lab.Price = maxTokens, salamander.Price{Prompt: 10, Completion: 1}
		var spent float64
		lab.Progress = func(p salamander.Progress) { spent = max(spent, p.Cost) }
		o := &options{Reward: "correct"}
		plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, testDemo(), testProblems(4), o)
		}))
		byProblem(t.Context(), lab, testDemo(), testProblems(4), o) // cut replies may leave no result
		if spent == 0 || spent > float64(plan.MaxCost) || server.Requests() > plan.MostRequests {
			t.Errorf("%d requests cost %v, and the bounds were %d and %v", server.Requests(), spent, plan.MostRequests, plan.MaxCost)
		}
	}
}

func TestAPlanHasNoBoundWhereTheServerBillsBeyondTheCap(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"0"},"finish_reason":"stop"}],"usage":{"prompt_tokens":30,"completion_tokens":5000}}`)
		return true
	}})
	lab.MaxTokens, lab.Price = 200, salamander.Price{Completion: 1}
	must(byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Reward: "correct", Limit: 4}))
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Reward: "correct"})
	}))
	const cost = 16 * 8 * 5000 / 1e6
	if r := plan.Range.Cost; !plan.Capless || !math.IsNaN(float64(plan.MaxCost)) || r.Low > cost || r.High < cost {
		t.Errorf("got %+v", plan)
	}
}

func TestAPlanGivesTheTimeOnceARateIsKnown(t *testing.T) {
	const latency = 20 * time.Millisecond
	lab, _ := mockLab(t, salamandertest.Model{Latency: func(int) time.Duration { return latency }})
	lab.Concurrency = 2
	plan := func() *salamander.Plan {
		return must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, testDemo(), testProblems(50), nil)
		}))
	}
	if seconds := plan().Range.Seconds; seconds != (result.Range{}) {
		t.Errorf("before any run, the time is %v", seconds)
	}
	must(byProblem(t.Context(), lab, testDemo(), testProblems(50), &options{Limit: 2}))
	least := 48 * 8 * latency.Seconds() / 2
	if seconds := plan().Range.Seconds; seconds.Low <= 0 || seconds.High < least {
		t.Errorf("a run that takes %v s at least is planned as %v", least, seconds)
	}
}

func TestWhatCannotBePlannedOrBatchedIsRefused(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	within := func(margin float64) func(salamander.Lab) (salamander.Result, error) {
		return func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Attribute(t.Context(), testDemo(), testProblems(20), &options{Within: margin})
		}
	}
	path := filepath.Join(t.TempDir(), "requests.jsonl")
	_, noStudy := lab.Plan(func(lab salamander.Lab) (salamander.Result, error) { return lab.Cache(t.Context()) })
	_, inRounds := lab.WriteBatch(path, 0, within(0.1))
	_, badLimit := lab.WriteBatch(path, -1, within(0))
	for i, err := range []error{noStudy, inRounds, badLimit} {
		if _, noFile := os.Stat(path); !errors.Is(err, salamander.ErrOptions) || noFile == nil || server.Requests() > 0 {
			t.Errorf("case %d gives %v, after %d requests", i, err, server.Requests())
		}
	}
}
