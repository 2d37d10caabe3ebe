package salamander_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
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
		plan := must(lab.PlanAttribute(t.Context(), testDemo(), testProblems(4), o))
		lab.Attribute(t.Context(), testDemo(), testProblems(4), o) // cut replies may leave no result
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
	must(lab.Attribute(t.Context(), testDemo(), testProblems(20), &options{Reward: "correct", Limit: 4}))
	plan := must(lab.PlanAttribute(t.Context(), testDemo(), testProblems(20), &options{Reward: "correct"}))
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
		return must(lab.PlanAttribute(t.Context(), testDemo(), testProblems(50), nil))
	}
	if seconds := plan().Range.Seconds; seconds != (salamander.Range{}) {
		t.Errorf("before any run, the time is %v", seconds)
	}
	must(lab.Attribute(t.Context(), testDemo(), testProblems(50), &options{Limit: 2}))
	least := 48 * 8 * latency.Seconds() / 2
	if seconds := plan().Range.Seconds; seconds.Low <= 0 || seconds.High < least {
		t.Errorf("a run that takes %v s at least is planned as %v", least, seconds)
	}
}

func TestAPlanForAPrecisionGoesOnFromTheStoredReplies(t *testing.T) {
	problems := testProblems(2000)
	lab, server := mockLab(t, salamandertest.Model{Noisy: true, Problems: problems.Rows})
	o := &options{Precision: 0.08}
	before := must(lab.PlanAttribute(t.Context(), testDemo(), problems, o))
	must(lab.Attribute(t.Context(), testDemo(), problems, o))
	if r, sent := before.Range.Requests, float64(server.Requests()); sent < r.Low || sent > r.High || r.High > 2000*8/2 {
		t.Errorf("%v requests were planned as %v", sent, r)
	}
	if after := must(lab.PlanAttribute(t.Context(), testDemo(), problems, o)); after.Missing != 0 {
		t.Errorf("a finished run is planned as %+v", after)
	}
}
