package salamander_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// halfForRight gives 0.5 to the mock's right replies, and 0 to its wrong ones.
const halfForRight = `while read -r l; do case $l in *-987654*) echo '{"score": 0}';; *) echo '{"score": 0.5}';; esac; done`

func tempFile(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// saying is an Intercept that answers each request with a text.
func saying(text func(request string) string) func(http.ResponseWriter, *http.Request, int) bool {
	return func(w http.ResponseWriter, r *http.Request, _ int) bool {
		content := must(json.Marshal(text(string(must(io.ReadAll(r.Body))))))
		io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"content": `+string(content)+`}}],
			"usage": {"prompt_tokens": 100, "completion_tokens": 10}}`)
		return true
	}
}

// withJudge gives a Lab a mock judge, which by default passes the mock model's right replies.
func withJudge(t *testing.T, lab salamander.Lab, rule func(string) string) (salamander.Lab, *salamandertest.Server) {
	if rule == nil {
		rule = func(request string) string {
			if strings.Contains(request, "-987654") {
				return "It would PASS if it were right.\n**FAIL**"
			}
			return "<think>FAIL?</think>It does not fail. PASS."
		}
	}
	judge := salamandertest.NewServer(salamandertest.Model{Name: "judge", Problems: testProblems(100).Rows, Intercept: saying(rule)})
	t.Cleanup(judge.Close)
	lab.JudgeURL = judge.URL
	lab.Judge = tempFile(t, "judge.txt", "Question: {question}\nAnswer: {gold}\nReply: {{ reply }}\nSay PASS or FAIL.\n")
	return lab, judge
}

func TestACommandIsStartedOnceAndSeesEachReply(t *testing.T) {
	problems := salamander.Problems{Rows: []salamander.Problem{
		{ID: "a", Question: "Greet Ann.", Fields: map[string]any{"tone": "warm", "n": 2}},
		{ID: "b", Question: "Greet Bo.", Answer: strings.Repeat("any text at all, ", 9)},
	}}
	reply := saying(func(string) string { return "<think>Hm.</think>\nHello,\nyou." })
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Intercept: reply})
	log := filepath.Join(t.TempDir(), "log")
	lab.Grader = `KEY=hunter2; echo started >>` + log + `; while read -r l; do printf '%s\n' "$l" >>` + log + `; echo '{"score": 0.25}'; done`
	e := must(lab.Evaluate(t.Context(), testDemo(), problems, nil))

	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(log)))), "\n")
	const first = `{"id":"a","question":"Greet Ann.","gold":null,"reply":"Hello,\nyou.","fields":{"n":2,"tone":"warm"}}`
	if len(lines) != 1+6 || lines[0] != "started" || !slices.Contains(lines, first) {
		t.Errorf("the command's log is %q", lines)
	}
	if e.Accuracy != 0.25 || e.Problems[0].Score(0) != 0.25 || warned(e, "no-answer") {
		t.Errorf("accuracy %v, %+v, %v", e.Accuracy, e.Problems, e.Warnings)
	}
	if saved := string(must(salamander.MarshalResult(e))); e.Decoding.Grader.Hash == "" || strings.Contains(saved, "hunter2") {
		t.Errorf("the grader is recorded as %+v", e.Decoding.Grader)
	}
}

func TestAFaultyCommandStopsTheRunAndLosesNoReply(t *testing.T) {
	for command, want := range map[string]string{
		`read l; echo '{"score": 1}'; echo out of luck >&2; exit 7`: "(exit status 7). Its last words were:\nout of luck",
		`no-such-grader`:                                         "not found",
		`while read l; do :; done`:                               "wrote no whole line in 1s",
		`while read l; do echo checking; done`:                   "wrote `checking`",
		`while read l; do echo '{"score": 5}'; done`:             "from 0 to 1",
		`while read l; do echo '{"score": "1"}'; done`:           "from 0 to 1",
		`while read l; do printf '{"score": 1}\n%.0s' 1 2; done`: "more scores than there were replies",
	} {
		lab, server := mockLab(t, salamandertest.Model{})
		lab.Grader, lab.Timeout = command, time.Second
		e, err := lab.Evaluate(t.Context(), testDemo(), testProblems(4), nil)
		if e != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", command, err)
		}
		lab.Grader = halfForRight
		if e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(4), nil)); e.Accuracy != 0.5 || server.Requests() != 12 {
			t.Errorf("%s: accuracy %v after %d requests", command, e.Accuracy, server.Requests())
		}
	}
}

func TestAnInterruptEndsACommandThatHangs(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	lab.Grader = `while read l; do :; done`
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	began := time.Now()
	if _, err := lab.Evaluate(ctx, testDemo(), testProblems(4), nil); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > 30*time.Second {
		t.Errorf("%v after %v", err, time.Since(began))
	}
}

func TestAttributeAdvisesByTheUsersScores(t *testing.T) {
	model := salamandertest.Model{Values: map[string]float64{"2 + 3 = 5": 1}}
	for _, size := range []float64{0.5, 1} {
		lab, _ := mockLab(t, model)
		if size == 1 {
			lab, _ = withJudge(t, lab, nil)
		} else {
			lab.Grader = halfForRight
		}
		a := must(lab.Attribute(t.Context(), testDemo(), testProblems(100), &salamander.AttributeOptions{Within: 0.25}))
		part := a.Expressions[slices.IndexFunc(a.Expressions, func(e result.ExpressionValue) bool { return e.Text == "2 + 3 = 5" })]
		if part.Advice != result.Keep || !near(float64(part.Removal.Mean), -size) || !near(float64(a.Accuracy), size) {
			t.Errorf("with scores of %v, the accuracy is %v and the advice %q: %+v", size, a.Accuracy, part.Advice, part.Removal)
		}
	}
}

func TestTraceTakesTheUsersScores(t *testing.T) {
	for _, isJudged := range []bool{false, true} {
		lab, _ := mockLab(t, salamandertest.Model{Working: "First we add. Then we double.", Values: map[string]float64{"": 1}})
		lab.API, lab.Grader = "completions", halfForRight
		want := 0.5
		if isJudged {
			lab, _ = withJudge(t, lab, func(string) string { return "FAIL" })
			lab.Grader, want = "", 0
		}
		options := &salamander.TraceOptions{Problem: "1", EveryStep: true, Rollouts: 60, Text: "We add. The answer is 2."}
		trace := must(lab.Trace(t.Context(), testDemo(), testProblems(3), options))
		if chance := trace.Prefixes[0].Chance; trace.Correct || float64(chance.Low) > want || float64(chance.High) < want {
			t.Errorf("right is %v, and the chance %+v; want %v", trace.Correct, chance, want)
		}
	}
}

func TestAJudgeSharesTheCacheCapsPricesAndPlans(t *testing.T) {
	numbered := saying(func(request string) string { return strings.Repeat("a", len(request)) })
	lab, server := mockLab(t, salamandertest.Model{Intercept: numbered})
	lab, judge := withJudge(t, lab, nil)
	lab.Price = salamander.Price{Prompt: 1, Completion: 10}
	evaluate := func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Evaluate(t.Context(), testDemo(), testProblems(5), nil)
	}
	if plan := must(lab.Plan(evaluate)); plan.Missing != 30 || judge.Requests() != 0 {
		t.Errorf("the plan has %d requests, and the judge had %d", plan.Missing, judge.Requests())
	}

	capped := lab
	capped.MaxRequests = 14
	r, err := evaluate(capped)
	if !errors.Is(err, salamander.ErrCapped) || r.(*salamander.Evaluation).Data.Used != 2 || server.Requests()+judge.Requests() != 12 {
		t.Fatalf("%v, after %d and %d requests", err, server.Requests(), judge.Requests())
	}
	e := must(evaluate(lab)).(*salamander.Evaluation)
	if e.Accuracy != 1 || e.Usage.Requests != 18 || !near(float64(e.Usage.Cost), 18*200e-6) || judge.Requests() != 15 {
		t.Errorf("accuracy %v, %+v, and %d requests to the judge", e.Accuracy, e.Usage, judge.Requests())
	}
	if name := e.Decoding.Grader.Name; name != "--judge judge.txt --judge-model judge" {
		t.Errorf("the grader is recorded as %q", name)
	}
	lab.Offline = true
	if plan := must(lab.Plan(evaluate)); plan.Missing != 0 || must(evaluate(lab)).(*salamander.Evaluation).Usage.CacheHits != 30 {
		t.Errorf("%d requests are still missing", plan.Missing)
	}
}

func TestAJudgeThatDoesNotRuleIsNoZero(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	lab, _ = withJudge(t, lab, func(request string) string {
		if strings.Contains(request, "twice 3?") {
			return "I cannot say whether it would pass."
		}
		return "PASS"
	})
	e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(9), nil))
	if e.Accuracy != 1 || !slices.Equal(e.LeftOut.Problems, []string{"3"}) {
		t.Errorf("accuracy %v, without %v", e.Accuracy, e.LeftOut)
	}

	lab, _ = mockLab(t, salamandertest.Model{})
	lab, judge := withJudge(t, lab, func(string) string { return "Fine." })
	lab.Concurrency = 2
	_, err := lab.Evaluate(t.Context(), testDemo(), testProblems(50), nil)
	if err == nil || !strings.Contains(err.Error(), "neither PASS nor FAIL") || judge.Requests() > 75 {
		t.Errorf("%v, after %d requests", err, judge.Requests())
	}
}

// overheard returns the address of a mock behind a proxy, and a function that lists the secrets that it was sent.
func overheard(t *testing.T, mock string) (address string, secrets func() []string) {
	var mu sync.Mutex
	var seen []string
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(strings.TrimSuffix(mock, "/v1"))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen = append(seen, r.Header.Get("Authorization")+r.Header.Get("X-Team"))
		mu.Unlock()
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Compact(slices.Sorted(slices.Values(seen)))
	}
}

func TestEachKeyGoesToItsOwnServer(t *testing.T) {
	for _, c := range []struct {
		judgeKey   string
		sameServer bool
		toJudge    []string
	}{{"theirs", false, []string{"Bearer theirs"}}, {"", false, []string{""}}, {"theirs", true, nil}} {
		t.Setenv("SALAMANDER_API_KEY", "ours")
		t.Setenv("SALAMANDER_JUDGE_API_KEY", c.judgeKey)
		lab, _ := mockLab(t, salamandertest.Model{Intercept: saying(func(string) string { return "PASS" })})
		lab, _ = withJudge(t, lab, nil)
		var toModel, toJudge func() []string
		lab.URL, toModel = overheard(t, lab.URL)
		lab.JudgeURL, toJudge = overheard(t, lab.JudgeURL)
		lab.Header = map[string]string{"X-Team": "+team"}
		if c.sameServer {
			lab.JudgeURL = ""
		}
		must(lab.Evaluate(t.Context(), testDemo(), testProblems(2), nil))
		if !slices.Equal(toModel(), []string{"Bearer ours+team"}) || !slices.Equal(toJudge(), c.toJudge) {
			t.Errorf("%+v: the model got %q, and the judge %q", c, toModel(), toJudge())
		}
	}
}

func TestABadGraderIsRefusedBeforeAnyRequest(t *testing.T) {
	plain, server := mockLab(t, salamandertest.Model{})
	for want, change := range map[string]func(*salamander.Lab){
		"give one":            func(l *salamander.Lab) { l.Grader, l.Judge = "true", "judge.txt" },
		"need --judge":        func(l *salamander.Lab) { l.JudgeModel = "big" },
		"the built-in grader": func(l *salamander.Lab) { l.Grader, l.Tolerance = "true", 0.1 },
		"no {reply}":          func(l *salamander.Lab) { l.Judge = tempFile(t, "j.txt", "Is {gold} right? PASS or FAIL") },
		"{rubric}":            func(l *salamander.Lab) { l.Judge = tempFile(t, "j.txt", "Judge {reply} by {rubric}.") },
		"absent.txt":          func(l *salamander.Lab) { l.Judge = "absent.txt" },
	} {
		lab := plain
		change(&lab)
		if _, err := lab.Evaluate(t.Context(), testDemo(), testProblems(2), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	plain.Grader = halfForRight
	_, err := plain.Attribute(t.Context(), testDemo(), testProblems(2), &salamander.AttributeOptions{Reward: "confidence"})
	if !errors.Is(err, errors.ErrUnsupported) || server.Requests() > 0 {
		t.Errorf("%v, after %d requests", err, server.Requests())
	}
}

func TestResultsOfTwoGradersAreNotCompared(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	script := tempFile(t, "grade.sh", halfForRight)
	lab.Grader = "sh " + script + " --token=abc"
	before := must(lab.Evaluate(t.Context(), testDemo(), testProblems(4), nil))
	if err := os.WriteFile(script, []byte(strings.Replace(halfForRight, "0.5", "1", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	after := must(lab.Evaluate(t.Context(), testDemo(), testProblems(4), nil))
	if _, err := salamander.Compare(before, after); err == nil || after.Decoding.Grader.Name != "--grader 'sh grade.sh'" {
		t.Errorf("%+v and %+v: %v", before.Decoding.Grader, after.Decoding.Grader, err)
	}
}

func TestAFileIsGradedByACommandOrAJudge(t *testing.T) {
	path := tempFile(t, "outputs.jsonl", `{"question": "What is twice 1?", "output": "Two.", "gold": "a pair, or so"}
{"question": "What is twice 2?", "output": "-987654", "gold": 4}`)
	lab := salamander.Lab{Home: t.TempDir(), Grader: halfForRight}
	if g := must(lab.GradeFile(path)); g.Accuracy != 0.25 || g.Rows[0].Score != 0.5 || g.Grader.Hash == "" {
		t.Errorf("%+v", g)
	}
	lab, judge := withJudge(t, salamander.Lab{Home: lab.Home}, nil)
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) { return lab.GradeFile(path) }))
	for range 2 {
		if g := must(lab.GradeFile(path)); g.Accuracy != 0.5 || !g.Rows[0].Correct || judge.Requests() != 2 || plan.Missing != 2 {
			t.Errorf("%+v, after %d of %d requests", g, judge.Requests(), plan.Missing)
		}
	}
}

func TestAFileMayHoldListsAndObjects(t *testing.T) {
	path := tempFile(t, "outputs.jsonl", `{"output": {"answer": [6, 1]}, "gold": [6, 1]}
{"output": "The answer is [1, 6].", "gold": [6, 1]}
{"output": "The answer is true.", "gold": true}`)
	if g := must(salamander.Lab{}.GradeFile(path)); !g.Rows[0].Correct || g.Rows[1].Correct || !g.Rows[2].Correct {
		t.Errorf("%+v", g.Rows)
	}
}

func TestAStoredVerdictWithoutAScoreKeepsItsWorth(t *testing.T) {
	path := tempFile(t, "old.json", `{"format": 1, "kind": "grade", "accuracy": 1, "rows": [{"answer": "2", "gold": "2", "correct": true}]}`)
	if g := must(salamander.Lab{Home: t.TempDir()}.Load(path)).(*result.Grades); g.Rows[0].Score != 1 {
		t.Errorf("%+v", g.Rows)
	}
}
