package salamander_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const wordyDemo = "Answer with care.\n\nQ: Is it red?\nA: Look at it. It is a rose.\nThe answer is 1.\n\nQ: Is it blue?\nA: It is the sky.\nThe answer is 1."

func TestOtherPlayersGetTheirPlantedValues(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Base: 0.4, Values: map[string]float64{"Be kind": 0.05, "with care": 0.1, "rose": 0.2, "sky": -0.15, "blue": 0.02}})
	path := filepath.Join(t.TempDir(), "demo.txt")
	os.WriteFile(path, []byte(wordyDemo), 0o644)
	lab.System = "Be kind."
	for players, want := range map[string][]float64{
		"steps": {0, 0.2, -0.15}, "shots": {0.2, -0.13}, "shots,system,instruction": {0.05, 0.1, 0.2, -0.13}, "system": {0.05},
	} {
		for _, way := range [][2]string{{"chat", "text"}, {"chat", "turns"}, {"completions", "text"}} {
			lab.API, lab.ShotsAs = way[0], way[1]
			a := must(byProblem(t.Context(), lab, must(lab.LoadDemo(t.Context(), path, &salamander.DemoOptions{Players: players})), testProblems(8), nil))
			for i, e := range a.Expressions {
				if len(a.Expressions) != len(want) || !near(e.Mean, want[i]) || !near(a.Full, 0.62) {
					t.Fatalf("%s by %v: %+v, with a full reward of %v", players, way, a.Expressions, a.Full)
				}
			}
		}
	}
}

func TestInteractions(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Strength: func(prompt string, _ salamander.Problem) float64 {
		has := func(text string) float64 { return float64(strings.Count(prompt, text)) }
		return 0.2 + 0.3*has("2 + 3")*has("5 * 2") + 0.4*max(has("5 * 2"), has("10 - 1"))
	}})
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(30), nil))
	for i, want := range []result.Interaction{
		{Second: 1, Effect: result.Effect{Mean: 0.3, Decision: "complementary"}},
		{Second: 2, Effect: result.Effect{Decision: "open"}},
		{First: 1, Second: 2, Effect: result.Effect{Mean: -0.4, Decision: "redundant"}},
	} {
		if got := a.Interactions[i]; got.First != want.First || got.Second != want.Second || !near(got.Mean, want.Mean) || got.Decision != want.Decision || server.Requests() != 30*8 {
			t.Errorf("got %+v", got)
		}
	}
	if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(30), &options{Budget: 4})); a.Interactions != nil {
		t.Error("sampled games have interactions")
	}
}

func TestACustomReward(t *testing.T) {
	problems := salamander.Problems{Rows: []salamander.Problem{{Question: "Capital of Peru?", Answer: "Lima"}, {Question: "Twice 2?", Answer: "4"}}}
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Base: -0.1, Values: map[string]float64{"2 + 3 = 5": 0.5}})
	run := func(score func(salamander.Response) (float64, error)) (*salamander.Attribution, error) {
		return byProblem(t.Context(), lab, testDemo(), problems, &options{Custom: &salamander.CustomReward{Name: "mine", Score: score}})
	}
	a := must(run(func(r salamander.Response) (float64, error) {
		return 10*r.Confidence + float64(strings.Count(r.Text, r.Problem.Answer+".")), nil
	}))
	if !near(a.Problems[0].Values[0], 5) || !near(a.Problems[1].Values[0], 4) || a.Reward != "mine" || a.Accuracy != 1 {
		t.Errorf("got %+v", a.Problems)
	}
	failure := errors.New("no judge")
	if _, err := run(func(salamander.Response) (float64, error) { return 0, failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if _, err := run(func(salamander.Response) (float64, error) { return math.NaN(), nil }); err == nil || !strings.Contains(err.Error(), "mine: it gave NaN") {
		t.Errorf("got %v", err)
	}
}

// exportCases are texts, with the formats that cannot hold all of each.
var exportCases = map[string]string{
	"Question: Two?\nAnswer: So 1 + 1 = 2.\n#### 2\n\nQuestion: Is {{5}} \"5\": x?\nAnswer: - 2 + 3 = 5\n\nThe answer is 5.": "",
	"Question: Which?\nAnswer Choices: (A) 1 (B) 2\nAnswer: As 1 + 1 = 2, the answer is (B).":                                "",
	wordyDemo: "dspy",
	"Use {% and {{ freely.\n\nProblem: Two?\nPut it in \\boxed{}.\nSolution: 1 + 1 = 2, so \\boxed{2}": "dspy",
	"Q: Two?\nA: 1 + 1 = 2. The answer is 2.\n\nQ: {question}\nA: Let's think step by step.":           "dspy",
	"Be exact.\n\nQ: {question}\nA:": "none",
}

func TestExportsReadBack(t *testing.T) {
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	lab, dir := salamander.Lab{Home: t.TempDir(), Offline: true, ShotsAs: "text"}, t.TempDir()
	request := func(d *salamander.Demo) string {
		all := make([]int, len(d.Expressions))
		for i := range all {
			all[i] = i
		}
		return string(must(lab.Request(t.Context(), d, all, salamander.Problem{Question: "Next?"}, 0)))
	}
	for text, lossy := range exportCases {
		for _, system := range []string{"", "Be kind."} {
			demo := must(salamander.ParseDemo(text, &salamander.DemoOptions{System: system}))
			for format, ending := range map[string]string{"text": ".txt", "chat": ".json", "lm-eval": ".yaml", "dspy": ".jsonl"} {
				o := &salamander.ExportOptions{}
				if format == "lm-eval" {
					o.Problems = testProblems(2)
				}
				e, err := salamander.Export(demo, filepath.Join(dir, "demo"+ending), o)
				if (err != nil) != (format == "dspy" && lossy == "none") {
					t.Fatalf("%s of %q: %v", format, text, err)
				} else if err != nil {
					continue
				}
				same := request(must(lab.LoadDemo(t.Context(), e.Files[0], nil))) == request(demo)
				if want := !strings.Contains(lossy, format) && (system == "" || format == "chat"); same != want || warned(e, "not-the-same") == same || e.As != format {
					t.Errorf("%s of %q with system %q: the same is %v, with %v:\n%s", format, text, system, same, e.Warnings, e.Text)
				}
			}
		}
	}
}

func TestOtherToolsFilesAreDemos(t *testing.T) {
	for text, want := range map[string]string{
		`{"messages": [{"role": "SYSTEM", "content": "Be kind."}, {"role": "user", "content": [{"type": "text", "text": "Two?"}]}, {"role": "assistant", "content": "1 + 1 = 2"}]}`: "Be kind.\n\nQuestion: Two?\nAnswer: 1 + 1 = 2",
		`{"predict": {"demos": [{"question": "Two?", "reasoning": "1 + 1 = 2", "answer": "2"}]}}`:                                                                                   "Question: Two?\nAnswer: 1 + 1 = 2\nThe answer is 2.",
		`[{"role": "user", "content": "Two?"}, {"role": "user", "content": "Well?"}]`:                                                                                               "has no answer",
		`[{"role": "user", "content": "Two?"}]`: "has no answer",
	} {
		path := filepath.Join(t.TempDir(), "demo.json")
		os.WriteFile(path, []byte(text), 0o644)
		if d, err := (salamander.Lab{}).LoadDemo(t.Context(), path, nil); err == nil && d.Text != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %+v, %v", text, d, err)
		}
	}
}
