package salamander_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const slipped = "Call it n. Then 3 + 4 = 7, as ever. Now 7 * 2 = 15. Go on from there.\nThe answer is 15."

// A solver is a mock of the completions API. It writes slipped for odd problems, and its continuations are
// right four times in five until they hold that slip.
type solver struct {
	mu   sync.Mutex
	sent []solverRequest
}

type solverRequest struct {
	Prompt      string
	Temperature float64
	Seed        uint64
}

func solverLab(t *testing.T) (salamander.Lab, *solver) {
	s := new(solver)
	lab, _ := mockLab(t, salamandertest.Model{Intercept: s.answer})
	lab.API = "completions"
	return lab, s
}

func (s *solver) answer(w http.ResponseWriter, r *http.Request, _ int) bool {
	var q solverRequest
	json.NewDecoder(r.Body).Decode(&q)
	s.mu.Lock()
	s.sent = append(s.sent, q)
	s.mu.Unlock()
	var n int
	fmt.Sscanf(q.Prompt[strings.LastIndex(q.Prompt, "twice"):], "twice %d", &n)
	text := fmt.Sprintf(" It doubles. The answer is %d.", 2*n)
	switch {
	case q.Temperature == 0 && n%2 == 1:
		text = " " + slipped
	case q.Temperature == 0:
	case strings.Contains(q.Prompt, "= 15") || rand.New(rand.NewPCG(q.Seed, 1)).Float64() > 0.8:
		text = " The answer is 15."
	}
	json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"text": text, "finish_reason": "stop"}}})
	return true
}

type traceOptions = salamander.TraceOptions

func TestTraceNamesTheSlip(t *testing.T) {
	lab, server := solverLab(t)
	problems, o := testProblems(5), &traceOptions{Problem: "3"}
	r := must(lab.Trace(t.Context(), testDemo(), problems, o))
	if len(r.Steps) != 4 || r.Correct || r.Answer != "15" || r.Gold != "6" || r.Unfinished || r.Traces != nil {
		t.Fatalf("got %+v", r.Solution)
	}
	for i, step := range r.Steps {
		isSlip := i == 2
		if r.Text[step.Start:step.End] != step.Text || isSlip != (step.Decision == salamander.Hurts) || step.Decision == salamander.Helps || isSlip != (step.FalseArithmetic != nil) {
			t.Errorf("step %d: %+v", i+1, step)
		}
	}
	if w, slips := r.WentWrong, r.Steps[2].FalseArithmetic; w == nil || w.First != 3 || w.Last != 3 || !slices.Equal(slips, []result.Slip{{Text: "7 * 2 = 15", True: 14}}) {
		t.Errorf("it went wrong at %+v, with %v", w, slips)
	}
	if finding := r.Finding(); !strings.Contains(finding, "step 3") || !strings.Contains(finding, "14") {
		t.Errorf("the finding is %q", finding)
	}

	// Each rollout is a request of its own: the solution's prompt, and then a start of the solution.
	seen := map[solverRequest]bool{}
	for _, q := range server.sent[1:] {
		start, follows := strings.CutPrefix(q.Prompt, server.sent[0].Prompt)
		if !follows || !strings.HasPrefix(r.Text, start) || strings.Contains(start, "answer is") || q.Temperature != 0.7 || seen[q] {
			t.Fatalf("sent %+v", q)
		}
		seen[q] = true
	}
	if len(seen) != r.Evaluations || r.Usage.Requests != r.Evaluations+1 {
		t.Errorf("%d rollouts, of which %d were sent; %+v", r.Evaluations, len(seen), r.Usage)
	}

	lab.Offline = true
	again := must(lab.Trace(t.Context(), testDemo(), problems, o))
	path := filepath.Join(t.TempDir(), "trace.json")
	salamander.WriteResult(path, again)
	if read := must(salamander.ReadResult(path)).(*salamander.Trace); !reflect.DeepEqual(read.Solution, r.Solution) {
		t.Errorf("offline, and read back: %+v", read.Solution)
	}
}

func TestTraceDecidesNoChangeThatTheTokenCapMade(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		var q solverRequest
		json.NewDecoder(r.Body).Decode(&q)
		choice := map[string]any{"text": " And so on" + strings.Repeat(" on", int(q.Seed%2)), "finish_reason": "length"}
		if strings.Contains(q.Prompt, "3 + 4") {
			choice = map[string]any{"text": " The answer is 2.", "finish_reason": "stop"}
		}
		json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}})
		return true
	}})
	lab.API = "completions"
	r := must(lab.Trace(t.Context(), nil, testProblems(1), &traceOptions{Problem: "1", Text: slipped}))
	if before := r.Prefixes[1]; before.Truncated != before.Rollouts || len(r.Moves()) > 0 || !warned(r, "truncated") {
		t.Errorf("%+v: %s", before, r.Finding())
	}
}

func TestTraceSharesTheSolutionWithEvaluate(t *testing.T) {
	lab, _ := solverLab(t)
	must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil))
	if r := must(lab.Trace(t.Context(), testDemo(), testProblems(1), &traceOptions{Problem: "1"})); r.Usage.Requests != r.Evaluations {
		t.Errorf("%d rollouts took %+v", r.Evaluations, r.Usage)
	}
}

func TestTraceOfAGivenText(t *testing.T) {
	lab, server := solverLab(t)
	lab.Temperature = 0.9
	path := filepath.Join(t.TempDir(), "solution.txt")
	os.WriteFile(path, []byte("\uFEFF"+strings.ReplaceAll(slipped, "\n", "\r\n")+"\r\n"), 0o600)
	o := &traceOptions{Problem: "2", TextFile: path, Players: "expressions", EveryStep: true, Rollouts: 20}
	r := must(lab.Trace(t.Context(), nil, testProblems(2), o))
	if len(r.Steps) != 2 || r.Steps[1].Text != "as ever. Now 7 * 2 = 15." || r.Steps[1].Decision != salamander.Hurts || !r.Given || r.Evaluations != 60 || len(server.sent) != 60 {
		t.Errorf("got %+v", r)
	}
	const asked = "Question: What is twice 2?\nAnswer:"
	for _, q := range server.sent {
		if !slices.Contains([]string{asked, asked + " Call it n. Then 3 + 4 = 7,", asked + " Call it n. Then 3 + 4 = 7, as ever. Now 7 * 2 = 15."}, q.Prompt) || q.Temperature != 0.9 {
			t.Fatalf("sent %+v", q)
		}
	}
}

func TestTraceOfTheWrongAnswers(t *testing.T) {
	lab, _ := solverLab(t)
	r := must(lab.Trace(t.Context(), testDemo(), testProblems(6), nil))
	var ids []string
	for _, s := range r.Traces {
		ids = append(ids, s.Problem)
		if s.WentWrong == nil || s.WentWrong.First != 3 || s.Steps[2].FalseArithmetic == nil {
			t.Errorf("got %+v", s)
		}
	}
	if !slices.Equal(ids, []string{"1", "3", "5"}) || r.Data.Used != 6 || r.Steps != nil {
		t.Errorf("traced %v of %d", ids, r.Data.Used)
	}
	// The three share the risk, so each needs more evidence than it would alone.
	alone := must(lab.Trace(t.Context(), testDemo(), testProblems(6), &traceOptions{Problem: "1", EveryStep: true, Rollouts: 30}))
	together := must(lab.Trace(t.Context(), testDemo(), testProblems(6), &traceOptions{EveryStep: true, Rollouts: 30}))
	if a, b := alone.Steps[2], together.Traces[0].Steps[2]; a.Value != b.Value || a.High >= b.High {
		t.Errorf("alone %+v, and together %+v", a, b)
	}

	right := testProblems(2)
	right.Rows = right.Rows[1:]
	if r := must(lab.Trace(t.Context(), testDemo(), right, nil)); r.Traces == nil || len(r.Traces) > 0 || r.Check() != nil {
		t.Errorf("with no wrong answer: %+v", r)
	}
}

func TestTraceUnderCapsAndPlans(t *testing.T) {
	whole, _ := solverLab(t)
	demo, problems, o := testDemo(), testProblems(1), &traceOptions{Problem: "1"}
	want := must(whole.Trace(t.Context(), demo, problems, o))

	lab, server := solverLab(t)
	if p := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Trace(t.Context(), demo, problems, o)
	})); p.Missing < 30 || p.Range.Requests.High < 2*float64(p.Missing) || len(server.sent) > 0 {
		t.Errorf("the first plan is %+v", p)
	}
	lab.MaxRequests = 20
	r, err := lab.Trace(t.Context(), demo, problems, o)
	if !errors.Is(err, salamander.ErrCapped) || r.Status != result.Capped || !r.Unfinished || r.Evaluations < 10 || len(server.sent) > 20 {
		t.Fatalf("capped: %v, %+v", err, r)
	}
	if p := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Trace(t.Context(), demo, problems, o)
	})); p.Cached != len(server.sent) || p.Missing == 0 || p.MostRequests < want.Evaluations {
		t.Errorf("the second plan is %+v", p)
	}
	for range 20 {
		r, err = lab.Trace(t.Context(), demo, problems, o)
	}
	if err != nil || !reflect.DeepEqual(r.Solution, want.Solution) || len(server.sent) != want.Usage.Requests {
		t.Errorf("resumed, it took %d requests and not %d: %v", len(server.sent), want.Usage.Requests, err)
	}
	if p := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Trace(t.Context(), demo, problems, o)
	})); p.Missing != 0 {
		t.Errorf("the last plan is %+v", p)
	}
}

// A cap that is smaller than a prefix's share of a round must not stop every run at the same place.
func TestTraceGoesOnUnderASmallCap(t *testing.T) {
	lab, server := solverLab(t)
	lab.MaxRequests = 5
	for run := 1; run <= 20; run++ {
		lab.Trace(t.Context(), nil, testProblems(1), &traceOptions{Problem: "1", Text: slipped, EveryStep: true})
		if len(server.sent) != 5*run {
			t.Fatalf("%d runs sent %d requests", run, len(server.sent))
		}
	}
}

func TestTraceRefusesBeforeAnyCost(t *testing.T) {
	for owner, want := range map[string]string{"someone": "--api completions", "vllm": "not a router's"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "completions") {
				t.Errorf("%s was asked to generate", owner)
			}
			if r.URL.Path != "/v1/models" {
				http.NotFound(w, r)
				return
			}
			fmt.Fprintf(w, `{"data": [{"id": "m", "owned_by": %q}]}`, owner)
		}))
		defer server.Close()
		_, err := salamander.Lab{URL: server.URL, Home: t.TempDir()}.Trace(t.Context(), nil, testProblems(1), nil)
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", owner, err)
		}
	}
}

func TestTraceRefusesBadInput(t *testing.T) {
	lab, server := solverLab(t)
	for _, c := range []struct {
		want  string
		o     traceOptions
		extra map[string]any
	}{
		{want: `no problem with the id "9"`, o: traceOptions{Problem: "9"}},
		{want: "--text needs --problem", o: traceOptions{Text: slipped}},
		{want: "--limit", o: traceOptions{Problem: "1", Limit: 3}},
		{want: "write 0.25", o: traceOptions{Within: 25}},
		{want: "steps", o: traceOptions{Players: "shots"}},
		{want: "no steps before its answer", o: traceOptions{Problem: "1", Text: "The answer is 2."}},
		{want: "Try --players steps", o: traceOptions{Problem: "1", Text: "Double it. The answer is 2.", Players: "expressions"}},
		{want: "--seed", extra: map[string]any{"seed": 1}},
		{want: "response_format", extra: map[string]any{"response_format": map[string]any{"type": "json_object"}}},
	} {
		lab.ExtraBody = c.extra
		_, err := lab.Trace(t.Context(), nil, testProblems(2), &c.o)
		if !strings.Contains(cmp.Or(err, errors.New("")).Error(), c.want) || len(server.sent) > 0 {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
