package salamander_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestALabGradesByItsFieldAndTolerance(t *testing.T) {
	const output = `{"total": 204, "answer": "see above", "parts": 3}`
	path := filepath.Join(t.TempDir(), "outputs.jsonl")
	os.WriteFile(path, must(json.Marshal(map[string]string{"output": output, "gold": "200"})), 0o644)
	for want, labs := range map[bool][]salamander.Lab{
		true:  {{AnswerField: "total", Tolerance: 0.02}},
		false: {{}, {AnswerField: "total"}, {Tolerance: 0.02}, {AnswerField: "total", Tolerance: 0.019}},
	} {
		for _, lab := range labs {
			if v, err := lab.GradeFile(path); err != nil || v.Rows[0].Correct != want {
				t.Errorf("field %q, tolerance %v: %+v, %v", lab.AnswerField, lab.Tolerance, v, err)
			}
		}
	}
}

func TestBadGradingRulesAreRefused(t *testing.T) {
	for _, lab := range []salamander.Lab{
		{Tolerance: -0.1}, {Tolerance: 5}, {Tolerance: math.NaN()}, {AnswerField: "<total>"}, {AnswerField: "a..b"},
	} {
		_, err := lab.GradeFile("outputs.jsonl")
		if !errors.Is(err, salamander.ErrOptions) || !errors.Is(lab.Check(), salamander.ErrOptions) {
			t.Errorf("field %q, tolerance %v: %v", lab.AnswerField, lab.Tolerance, err)
		}
	}
}

func TestARunRegradesStoredRepliesByItsRules(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	demo, problems := testDemo(), testProblems(4)
	plain := must(lab.Evaluate(t.Context(), demo, problems, nil))
	lab.AnswerField, lab.Tolerance = "total", 0.01
	ruled := must(lab.Evaluate(t.Context(), demo, problems, nil))
	if d := ruled.Decoding; d.AnswerField != "total" || d.Tolerance != 0.01 {
		t.Errorf("the result records %+v", d)
	}
	if u := ruled.Usage; plain.Usage.Unanswered > 0 || u.Unanswered != u.Graded || u.Graded == 0 || u.Requests > 0 {
		t.Errorf("replies that lack the field give %+v", u)
	}
}
