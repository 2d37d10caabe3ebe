package trace

import (
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func solutionOf(text, cut string) *solution {
	gold, _ := answer.ParseGold("7", "", nil)
	return newSolution(outcome{attempt: attempt{problem: new(sample.Problem)}, text: text}, split(text, cut, gold, answer.Ending{Stop: "\nQuestion:"}))
}

func TestSteps(t *testing.T) {
	for _, c := range []struct{ cut, text, want string }{
		{"steps", " She has 3 * 4 = 12. Then 12 - 5 = 7.\nThe answer is 7.", "She has 3 * 4 = 12.|Then 12 - 5 = 7."},
		{"steps", "3 * 4 = 12\r\n12 - 5 = 7\r\n#### 7\r\n", "3 * 4 = 12|12 - 5 = 7"},
		{"steps", "It is 3 * 4 = 12.\nSo she has 7 pens.", "It is 3 * 4 = 12."},
		{"steps", "It is 3 * 4 = 12.\nSo she has 12 - 5 = 8 pens.", "It is 3 * 4 = 12.|So she has 12 - 5 = 8 pens."},
		{"steps", "It is 3 * 4 = 12.\nThe answer is 12 - 5 = 7.", "It is 3 * 4 = 12."},
		{"steps", "Take 5 from 12. So the answer is 7.\n\n$\\boxed{7}$\nI hope that helps.", "Take 5 from 12."},
		{"steps", "Take 5 from 12.\nThe answer is 7.\nQuestion: What is 1 + 1?\nAnswer: 1 + 1 = 2.", "Take 5 from 12."},
		{"steps", "Add them.\n\n---\n\nThen halve it.\nThe answer is 7.", "Add them.|---\n\nThen halve it."},
		{"steps", "<think>\nTry 12 - 4. So the answer is 8. Wait, it is 5.\n</think>\n\nTake 5 from 12.\nThe answer is 7.",
			"Try 12 - 4.|So the answer is 8.|Wait, it is 5.|</think>\n\nTake 5 from 12."},
		{"steps", "Take 5 from 12. That is all.\n</think>\nThe answer is 7.", "Take 5 from 12.|That is all."},
		{"steps", "<think>\nTake 5 from 12. It goes on and", "Take 5 from 12.|It goes on and"},
		{"steps", `{"reasoning": "Start with 12 pens. Take 5 away.", "answer": 7}`, "Start with 12 pens.|Take 5 away."},
		{"steps", "她有 3 × 4 = 12 支。然后 12 - 5 = 7 支。答案是 7。", "她有 3 × 4 = 12 支。|然后 12 - 5 = 7 支。"},
		{"steps", "We compute:\n\n\\[\n3 * 4 = 12\n\\]\n\n\\[ 12 - 5 = 7 \\]\n$$\\boxed{7}$$", "We compute:\n\n\\[\n3 * 4 = 12\n\\]|\\[ 12 - 5 = 7 \\]"},
		{"steps", "It is 12 - 5 = 7.\nTherefore, she has **7** pens.\n\n### ✅ Final Answer:\n\n\\boxed{7}", "It is 12 - 5 = 7."},
		{"steps", "Take 5 from 12.\nSo she has 7 pens.\nThe answer is 7.", "Take 5 from 12.|So she has 7 pens."},
		{"steps", "A. 16 is too small. It is 1 + 2 + ... + 4 = 10.\nThe answer is 7.", "A. 16 is too small.|It is 1 + 2 + ... + 4 = 10."},
		{"steps", "The answer is 7.", ""},
		{"steps", "7", ""},
		{"steps", "", ""},
		{"expressions", "Count first. It is 3 * 4 = 12, then 12 - 5 = 7. Good.\nThe answer is 7.", "Count first. It is 3 * 4 = 12,|then 12 - 5 = 7."},
		{"expressions", "We get $3 \\times 4 = 12$ and\n\\[ 12 - 5 = 7 \\]\nSo $\\boxed{7}$.", "We get $3 \\times 4 = 12$|and\n\\[ 12 - 5 = 7 \\]"},
		{"expressions", "Take five away.\nThe answer is 7.", ""},
	} {
		var got []string
		for _, s := range solutionOf(c.text, c.cut).Steps {
			got = append(got, c.text[s.Start:s.End])
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q gives %q", c.text, got)
		}
	}
}

func TestPrefixesEndOnWholeTokens(t *testing.T) {
	s := solutionOf(" One is 1. Two is 2. \n\n  Three is 3.\nThe answer is 7.", prompt.Steps)
	want := []string{"", " One is 1.", " One is 1. Two is 2. \n\n", " One is 1. Two is 2. \n\n  Three is 3.\n"}
	for i := range want {
		if got := s.prefix(i); got != want[i] {
			t.Errorf("prefix %d is %q", i, got)
		}
	}
}

func TestFall(t *testing.T) {
	at := func(step int, value result.Float) result.Stretch {
		return result.Stretch{First: step, Last: step, Change: result.Estimate{Value: value, Interval: result.Interval{Low: value, High: value}}.Change()}
	}
	recovered, large := at(1, -0.9), at(4, -0.6)
	moves := []result.Stretch{recovered, at(2, 0.9), large, at(8, -0.2)}
	if got := fall(moves); got == nil || *got != large {
		t.Errorf("got %v", got)
	}
	if got := fall([]result.Stretch{recovered, at(6, 0.3)}); got == nil || *got != recovered {
		t.Errorf("after a small rise: %v", got)
	}
	if got := fall(moves[:2]); got != nil {
		t.Errorf("got %v", got)
	}
}

func FuzzSteps(f *testing.F) {
	f.Add("<think>\nA is 1 + 1 = 2. B.\n</think>\n```py\nx = 1 + 2\n```\nThe answer is 7.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, cut := range Cuts {
			s := solutionOf(text, cut)
			var prefixes []string
			for i, step := range s.Steps {
				if i > 0 && strings.TrimSpace(text[s.Steps[i-1].End:step.Start]) != "" {
					t.Errorf("text is left out before step %d", i+1)
				}
				arith.Check(text[step.Start:step.End])
				prefixes = append(prefixes, s.prefix(i+1))
			}
			if len(slices.Compact(prefixes)) != len(s.Steps) {
				t.Errorf("two prefixes are the same: %q", prefixes)
			}
		}
	})
}
