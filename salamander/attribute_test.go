package salamander_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

type options = salamander.AttributeOptions

func TestPlantedValuesAreRecovered(t *testing.T) {
	for _, c := range []struct{ api, shotsAs, estimator string }{{"chat", "text", "exact"}, {"chat", "turns", "salama"}, {"completions", "", "auto"}} {
		lab, _ := mockLab(t, salamandertest.Model{})
		lab.API, lab.ShotsAs = c.api, c.shotsAs
		a := must(byProblem(t.Context(), lab, testDemo(), testProblems(30), &options{Limit: 20, Estimator: c.estimator, Lambda: 0.5}))
		for i, want := range []result.Effect{{Mean: 0.3, Decision: salamander.Helps}, {Decision: salamander.Open}, {Mean: -0.1, Decision: salamander.Hurts}} {
			if got := a.Expressions[i]; !near(got.Mean, want.Mean) || *got.Positives != []int{20, 0, 0}[i] || got.Decision != want.Decision {
				t.Errorf("%v: expression %d is %+v", c, i+1, got)
			}
		}
		got := []float64{a.CoSP0, a.CoSP1, a.CoSP, float64(a.PooledCoSP0), float64(a.PooledCoSP1), float64(a.CoSP1Range.Low), float64(a.CoSP1Range.High), a.SSV, a.Empty, a.Full, float64(a.Accuracy)}
		for i, want := range []float64{1, -1, 0, 20, -20, -1, 1, 0.2, 0.4, 0.6, 1} {
			if !near(got[i], want) {
				t.Errorf("%v: metric %d is %v, want %v", c, i, got[i], want)
			}
		}
		if a.Status != result.Complete || a.Reward != "confidence" || a.Data.Total != 30 || a.Evaluations != a.Usage.Requests {
			t.Errorf("%v: %+v", c, a.Run)
		}
		if want := "On 20 problems, calculation 1 helps; calculation 3 hurts; calculation 2 is still open."; !strings.HasPrefix(a.Finding(), want) {
			t.Errorf("finding: %s", a.Finding())
		}
	}
}

func TestRewardsShareReplies(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	run := func(reward string) *salamander.Attribution {
		return must(byProblem(t.Context(), lab, testDemo(), testProblems(2), &options{Reward: reward}))
	}
	if a := run("correct"); !warned(a, "no-signal") || a.Expressions[0].Mean != 0 {
		t.Errorf("an always right model gives %+v", a.Header)
	}
	if a := run("logprob"); !warned(a, "logprob-sign") || !near(a.SSV, math.Log(0.6/0.4)) {
		t.Errorf("logprob gives SSV %v", a.SSV)
	}
	if a := run("confidence"); warned(a, "no-signal") || server.Requests() != 16 {
		t.Errorf("three rewards took %d requests", server.Requests())
	}
	if a := run("likelihood"); !near(a.SSV, math.Log(0.6/0.4)) || a.Accuracy != 1 || a.Evaluations != 16 || a.Endpoint.API != "completions" {
		t.Errorf("likelihood gives %+v", a)
	}
	if _, err := byProblem(t.Context(), lab, testDemo(), testProblems(2), &options{Reward: "logit"}); err == nil || !strings.Contains(err.Error(), "raw_logits") {
		t.Errorf("logit gives %v", err)
	}
}

func TestWithoutLogprobsTheRewardIsCorrect(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{NoLogprobs: true, Values: map[string]float64{"5 * 2 = 10": 1}})
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(8), nil))
	if a.Reward != "correct" || !near(a.Expressions[1].Mean, 1) {
		t.Errorf("got %+v", a)
	}
	if _, err := byProblem(t.Context(), lab, testDemo(), testProblems(8), &options{Reward: "confidence"}); err == nil {
		t.Error("confidence was accepted")
	}
}

func TestConcurrencyDoesNotChangeTheNumbers(t *testing.T) {
	var first *salamander.Attribution
	for _, concurrency := range []int{1, 5, 64} {
		lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
		lab.Concurrency = concurrency
		a := must(byProblem(t.Context(), lab, testDemo(), testProblems(40), &options{Limit: 25, Estimator: "paired", Budget: 6, Seed: 7}))
		if first == nil {
			first = a
		}
		if !reflect.DeepEqual(a.Problems, first.Problems) || !reflect.DeepEqual(a.Expressions, first.Expressions) {
			t.Errorf("concurrency %d gives %v, and 1 gives %v", concurrency, a.Expressions, first.Expressions)
		}
	}
}

func TestSampling(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	ids := func(o salamander.EvaluateOptions) (ids []int) {
		for _, p := range must(lab.Evaluate(t.Context(), testDemo(), testProblems(100), &o)).Problems {
			ids = append(ids, must(strconv.Atoi(p.ID)))
		}
		return ids
	}
	first, second, both := ids(salamander.EvaluateOptions{Limit: 5}), ids(salamander.EvaluateOptions{Limit: 5, Skip: 5}), ids(salamander.EvaluateOptions{Limit: 10})
	if !slices.Equal(slices.Sorted(slices.Values(append(first, second...))), both) || both[9] == 10 {
		t.Errorf("windows %v and %v, and both %v", first, second, both)
	}
	if slices.Equal(both, ids(salamander.EvaluateOptions{Limit: 10, Seed: 1})) || len(ids(salamander.EvaluateOptions{})) != 50 {
		t.Error("the seed or the default limit has no effect")
	}

	problems := testProblems(2)
	problems.Rows[0].Question = "how many  FIGS?"
	if a := must(byProblem(t.Context(), lab, testDemo(), problems, nil)); len(a.Problems) != 1 || !warned(a, "shot-in-data") || !math.IsNaN(float64(a.Expressions[0].Low)) {
		t.Errorf("a shot among the problems gives %+v", a)
	}
}

func TestAutoEstimator(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	for _, c := range []struct {
		row     int
		options options
		want    string
	}{{26, options{}, "exact"}, {31, options{}, "paired"}, {31, options{Budget: 128}, "exact"}, {11, options{Samples: 2}, "salama"}} {
		demo := must(lab.LoadDemo(t.Context(), fmt.Sprint("starter:demos:", c.row), nil))
		if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, demo, testProblems(1), &c.options)
		})); plan.Estimator != c.want {
			t.Errorf("%+v gives %s", c, plan.Estimator)
		}
	}
	if server.Requests() > 0 {
		t.Error("a plan sent requests")
	}
}

func TestBadOptionsAreRefusedBeforeAnyRequest(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	large := must(salamander.ParseDemo("Q: x?\nA: "+strings.Repeat("1+1=2, ", 40), nil))
	for want, o := range map[string]options{
		"--reward": {Reward: "best"}, "--estimator is": {Estimator: "magic"}, "--limit": {Limit: -1}, "--skip": {Skip: 3}, "--budget": {Budget: 2},
		"--lambda": {Lambda: math.NaN()}, "--samples": {Samples: 2, Estimator: "exact"}, "limit is 20": {Estimator: "exact"},
		"--within is": {Within: -1}, "write 0.05": {Within: 5}, "like 2/8": {Shard: "3/2"}, "fewer shards": {Shard: "1/4"}, "cannot go with --estimator": {Within: 0.1, Budget: 8},
	} {
		if _, err := byProblem(t.Context(), lab, large, testProblems(3), &o); !errors.Is(err, salamander.ErrOptions) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
	edited := testDemo()
	edited.Text = "short"
	for _, demo := range []*salamander.Demo{nil, {}, edited, must(salamander.ParseDemo("Q: x?\nA: Five.", nil))} {
		if _, err := byProblem(t.Context(), lab, demo, testProblems(3), nil); err == nil {
			t.Errorf("%+v was accepted", demo)
		}
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were sent", server.Requests())
	}
}

func reply(w http.ResponseWriter, text, finish string) bool {
	fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":%q}]}`, text, finish)
	return true
}

func TestCutOffAndEmptyRepliesAreCounted(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
		return n == 1 && reply(w, "So 2", "length") || n == 2 && reply(w, "No idea.", "stop")
	}})
	lab.MaxTokens = 50
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(1), nil))
	if u := a.Usage; u.Truncated != 1 || u.Unanswered != 1 || u.Graded != 8 || !warned(a, "truncated") || !warned(a, "no-answer") {
		t.Errorf("got %+v", a.Run)
	}
}

func TestAStopInsideThinkingIsAskedAgain(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
		return n == 1 && reply(w, "<think>The demo says", "stop")
	}})
	if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(1), nil)); !near(a.Expressions[0].Mean, 0.3) || a.Usage.Requests != 9 {
		t.Errorf("got %+v", a)
	}
}

func TestEvaluate(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Values: map[string]float64{"5 * 2 = 10": 2, "How many figs?": -1}, Base: 0.5})
	e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(10), nil))
	if c := e.Conditions; e.Accuracy != 1 || c[1].Accuracy != 0 || c[2].Accuracy != 1 || c[1].Difference != -1 || !strings.Contains(e.Finding(), "calculations, taken together, help") {
		t.Errorf("got %+v: %s", c, e.Finding())
	}
	if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(10), nil)); a.Usage.CacheHits != 20 || server.Requests() != 90 {
		t.Errorf("attribute reused %d replies", a.Usage.CacheHits)
	}
}

func TestResultsSurviveAFile(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	path := filepath.Join(t.TempDir(), "result.json")
	for _, r := range []salamander.Result{
		testDemo(), must(byProblem(t.Context(), lab, testDemo(), testProblems(3), nil)), must(lab.Evaluate(t.Context(), testDemo(), testProblems(3), nil)),
		must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Evaluate(t.Context(), testDemo(), testProblems(3), nil)
		})), must(lab.Doctor(t.Context())), must(lab.Cache(t.Context())),
	} {
		if err := salamander.WriteResult(path, r); err != nil {
			t.Fatal(err)
		}
		if got := must(salamander.ReadResult(path)); string(must(salamander.MarshalResult(got))) != string(must(salamander.MarshalResult(r))) {
			t.Errorf("got %+v\nwant %+v", got, r)
		}
	}
	for text, want := range map[string]string{`{"format":99,"kind":"attribute"}`: "format 99", `{"format":1,"kind":"attribute"}`: "no prompt", `[]`: "not a result"} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := salamander.ReadResult(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestPairedRecoversPlantedValuesAndReusesReplies(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Base: 0.3, Values: map[string]float64{"8 * 5 = 40": 0.3, "3 * 4 = 12": -0.1}})
	demo := must(lab.LoadDemo(t.Context(), "starter:demos:36", nil))
	small := must(byProblem(t.Context(), lab, demo, testProblems(100), &options{Limit: 10, Budget: 40}))
	a := must(byProblem(t.Context(), lab, demo, testProblems(100), &options{Limit: 20}))
	if a.Estimator != "paired" || a.Budget != 64 || a.Usage.CacheHits != small.Evaluations || server.Requests() != a.Evaluations {
		t.Errorf("%d requests for %d and %d evaluations: %+v", server.Requests(), small.Evaluations, a.Evaluations, a.Run)
	}
	for i, want := range []float64{0.3, 0, 0, 0, 0, -0.1, 0, 0, 0, 0} {
		if !(math.Abs(a.Expressions[i].Mean-want) <= 0.003) {
			t.Errorf("expression %d is %+v", i+1, a.Expressions[i])
		}
		for _, p := range a.Problems {
			if c := p.Contrasts[i]; !slices.Contains(p.Replies[c.With].Coalition, i) || slices.Contains(p.Replies[c.Without].Coalition, i) || p.Replies[c.With].Text == "" {
				t.Fatalf("expression %d has the contrast %v in %+v", i+1, c, p.Replies)
			}
		}
	}
}

// byProblem attributes as the paper's verbs do, with each problem's own values, unless it is given a margin.
func byProblem(ctx context.Context, lab salamander.Lab, demo *salamander.Demo, problems salamander.Problems,
	options *salamander.AttributeOptions,
) (*salamander.Attribution, error) {
	o := *cmp.Or(options, new(salamander.AttributeOptions))
	if o.Margin() != 0 && o.Within == 0 {
		o.Estimator = "auto"
	}
	if o.Within == 0 {
		lab.Absent = cmp.Or(lab.Absent, "delete")
	}
	if o.Custom == nil {
		o.Reward = cmp.Or(o.Reward, "auto")
	}
	return lab.Attribute(ctx, demo, problems, &o)
}
