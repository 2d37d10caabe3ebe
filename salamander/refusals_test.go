package salamander_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func errorOf[T any](_ T, err error) error { return err }

func checkRefused(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want an error with %q", what, err, want)
	}
}

func poolOf(solutions ...string) salamander.Problems {
	pool := salamander.Problems{Name: "pool"}
	for i, solution := range solutions {
		question := strings.Repeat("And? ", i) + "How many?"
		pool.Rows = append(pool.Rows, salamander.Problem{Question: question, Answer: "8", Solution: solution})
	}
	return pool
}

func TestAnEditedCopyDoesNotPassForAPublishedSet(t *testing.T) {
	lab := salamander.Lab{Home: t.TempDir(), Offline: true}
	folder := t.TempDir()
	t.Setenv("SALAMANDER_DATA", folder)
	var path string
	for _, dir := range []string{filepath.Join(lab.Home, "data"), folder} {
		path = filepath.Join(dir, "gsm8k", "test.jsonl")
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(`{"question": "1 + 1?", "answer": "1 + 1 = 2\n#### 2"}`), 0o644))
		if err != nil {
			t.Fatal(err)
		}
		checkRefused(t, "problems", errorOf(lab.LoadProblems(t.Context(), "gsm8k")), path)
		checkRefused(t, "a row", errorOf(lab.LoadDemo(t.Context(), "gsm8k:test:1", nil)), path)
	}
	if err := os.Rename(path, path+".modified"); err != nil {
		t.Fatal(err)
	}
	own := must(lab.LoadProblems(t.Context(), "gsm8k"))
	if len(own.Rows) != 1 || len(own.Warnings) != 1 || own.Warnings[0].Code != "data-modified" {
		t.Errorf("a copy that is marked as modified gives %+v", own)
	}
}

func TestShotsThatEndInCodeAreNotGraded(t *testing.T) {
	const program = "def solution():\n    figs = 2 + 3\n    answer = figs * 2\n    return answer"
	lab, server := mockLab(t, salamandertest.Model{})
	ctx, problems := t.Context(), testProblems(20)
	demoOf := func(answer string) *salamander.Demo { return must(salamander.ParseDemo("Q: Figs?\nA:\n"+answer, nil)) }
	for _, demo := range []*salamander.Demo{demoOf(program), demoOf("```python\n" + program + "\n```")} {
		for verb, err := range map[string]error{
			"attribute": errorOf(byProblem(ctx, lab, demo, problems, nil)),
			"decide":    errorOf(lab.Decide(ctx, demo, problems, &salamander.DecideOptions{Within: 0.2})),
			"evaluate":  errorOf(lab.Evaluate(ctx, demo, problems, nil)),
			"refine":    errorOf(lab.Refine(ctx, demo, problems, nil)),
		} {
			checkRefused(t, verb, err, "never run")
		}
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were sent", server.Requests())
	}
	for _, stated := range []string{program + "\nThe answer is 10.", "```python\n" + program + "\n```\nSo she has 10."} {
		if e := must(lab.Evaluate(ctx, demoOf(stated), problems, nil)); e.Accuracy != 1 {
			t.Errorf("%q gives %v", stated, e.Accuracy)
		}
	}
	if a := must(byProblem(ctx, lab, demoOf(program), problems, &options{Reward: "likelihood"})); !warned(a, "code-not-run") {
		t.Errorf("likelihood gives %v", a.Warnings)
	}
}

func TestNothingIsChosenByTheSignOfLogprob(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	ctx, problems, pool := t.Context(), testProblems(20), poolOf("So 4 + 4 = 8.", "So 5 + 3 = 8.", "So 6 + 2 = 8.")
	for verb, err := range map[string]error{
		"decide": errorOf(lab.Decide(ctx, testDemo(), problems, &salamander.DecideOptions{Within: 0.2, Reward: "logprob"})),
		"choose": errorOf(lab.Choose(ctx, pool, problems, &salamander.ChooseOptions{Reward: "logprob"})),
	} {
		checkRefused(t, verb, err, "--reward confidence")
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were sent", server.Requests())
	}
}

func TestLikelihoodNeedsWrittenSolutions(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	ctx, problems, o := t.Context(), testProblems(20), smallPerturbation(t)
	for i := range problems.Rows {
		problems.Rows[i].Solution = ""
	}
	o.Reward = "likelihood"
	checkRefused(t, "attribute", errorOf(byProblem(ctx, lab, testDemo(), problems, &options{Reward: o.Reward})), "solution")
	checkRefused(t, "perturb", errorOf(lab.Perturb(ctx, testDemo(), problems, o)), "solution")
	if server.Requests() > 0 {
		t.Errorf("%d requests were sent", server.Requests())
	}
}

func TestABudgetThatSalamaWouldPassIsRefused(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	_, err := byProblem(t.Context(), lab, sums(7), testProblems(2), &options{Estimator: "salama", Budget: 8})
	checkRefused(t, "attribute", err, "--budget")
}

func TestRepeatedQuestionsDoNotNarrowAnInterval(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	problems, o := testProblems(10), &salamander.EvaluateOptions{Limit: 100}
	want := must(lab.Evaluate(t.Context(), testDemo(), problems, o))
	problems.Rows = slices.Repeat(problems.Rows, 10)
	got := must(lab.Evaluate(t.Context(), testDemo(), problems, o))
	if got.Data.Groups != 10 || !near(float64(got.Conditions[0].Low), float64(want.Conditions[0].Low)) ||
		!near(float64(got.Conditions[1].DifferenceInterval.High), float64(want.Conditions[1].DifferenceInterval.High)) {
		t.Errorf("%d problems give %+v, want %+v", got.Data.Used, got.Conditions[0], want.Conditions[0])
	}
}

func TestAGridDoesNotMixRewards(t *testing.T) {
	o := smallPerturbation(t)
	grid := salamander.Grid{Data: []salamander.Problems{testProblems(20)}, Size: 2}
	for _, model := range []salamandertest.Model{{Name: "plain", NoLogprobs: true}, {Name: "scored"}} {
		lab, _ := mockLab(t, model)
		c := must(lab.Correlate(t.Context(), grid, o))
		if len(c.Models) != 1 || warned(c, "other-design") == model.NoLogprobs {
			t.Errorf("%s gives %+v, with %v", model.Name, c.Models, c.Warnings)
		}
	}
}

func TestTheHeadlineOfAChoiceSaysWhetherItBeatsChance(t *testing.T) {
	pool := poolOf("So 4 + 4 = 8.", "So 5 + 3 = 8.", "So 6 + 2 = 8.", "So 7 + 1 = 8.")
	for want, values := range map[string]map[string]float64{
		"The search's choice is not shown to beat random examples. ": {"So": 1},
		"Use pool:2: that choice beats random examples. ":            {"5 + 3 = 8": 1},
	} {
		lab, _ := mockLab(t, salamandertest.Model{Values: values})
		c := must(lab.Choose(t.Context(), pool, testProblems(100), &salamander.ChooseOptions{Shots: 1, Limit: 4}))
		if !strings.HasPrefix(c.Finding(), want) {
			t.Errorf("got %q, want %q", c.Finding(), want)
		}
	}
}

func TestASoundRunHasNoWarnings(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, NoLogprobs: true})
	a := must(byProblem(t.Context(), lab, sums(7), testProblems(4), &options{Budget: 16, Shard: "1/2"}))
	if len(a.Warnings) > 0 {
		t.Errorf("got %v", a.Warnings)
	}
}
