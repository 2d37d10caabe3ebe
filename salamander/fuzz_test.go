package salamander_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func FuzzDemo(f *testing.F) {
	for text := range exportCases {
		for kind := range uint8(4) {
			f.Add(text, kind)
		}
	}
	f.Add("Example 1\nQ1: [[a]]?\nA: $x = \\frac{1}{2}$ and [[3/4 of 8 is 6]]. (2*3=<<2*3=6>>6)\n#### 6", uint8(0))
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		d, err := salamander.ParseDemo(text, &salamander.DemoOptions{Players: []string{"auto", "expressions", "steps", "shots,instruction"}[kind%4]})
		if err != nil {
			return
		}
		var all []int
		ink := func(s string) int { return len(s) - strings.Count(s, " ") - strings.Count(s, "\n") }
		size, inked := 0, 0
		for i, e := range d.Expressions {
			all, size, inked = append(all, i), size+len(e.Text), inked+ink(e.Text)
		}
		whole, err := d.Render(all)
		bare, _ := d.Render(nil)
		// Each absent player may take one space along, and a step may leave its line end.
		kept := strings.Count(bare, "\n")
		if lost := len(d.Text) - len(bare) - size; err != nil || whole != d.Text || ink(bare)+inked != ink(d.Text) || lost > len(all) || lost < -kept {
			t.Fatalf("%v: %q, and without its players %q", err, whole, bare)
		}
		for _, format := range []string{"text", "chat", "dspy"} {
			salamander.Export(d, "", &salamander.ExportOptions{Format: format})
		}
	})
}

// inHundredths writes n/100 by whole-number arithmetic alone, as 1250.5 and as 1,250.50.
func inHundredths(n int64) (plain, grouped string) {
	sign := ""
	if n < 0 {
		sign = "-"
		n = -n
	}
	whole := fmt.Sprint(n / 100)
	fraction := fmt.Sprintf(".%02d", n%100)
	plain = sign + whole + strings.TrimSuffix(strings.TrimRight(fraction, "0"), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	return plain, sign + whole + fraction
}

// checkVerdict states an answer in each common way, after thinking that must not count, and wants one verdict.
func checkVerdict(t *testing.T, thinking, stated string, want result.Verdict) {
	if want.Correct {
		want.Score = 1
	}
	t.Helper()
	for _, form := range []string{"The answer is %s.", "#### %s", `\boxed{%s}`, "Answer: %s", "So it is **%s** here."} {
		output := "<think>" + thinking + "</think>" + fmt.Sprintf(form, stated)
		if got, err := salamander.Grade(output, want.Gold, ""); got != want || err != nil {
			t.Fatalf("%q gives %+v, %v; want %+v", output, got, err, want)
		}
	}
}

// checkKnownAnswers grades answers that it writes itself, so that it knows each verdict without the grader.
func checkKnownAnswers(t *testing.T, thinking string, right, other int32) {
	t.Helper()
	gold, _ := inHundredths(int64(right))
	for _, n := range []int64{int64(right), int64(other), int64(right) + 1, -int64(right)} {
		plain, grouped := inHundredths(n)
		want := result.Verdict{Answer: plain, Gold: gold, Correct: n == int64(right)}
		checkVerdict(t, thinking, plain, want)
		checkVerdict(t, thinking, grouped, want)
	}
	letters := []string{"A", "B", "C", "D", "E"}
	gold = letters[uint32(right)%5]
	for _, letter := range letters {
		checkVerdict(t, thinking, letter, result.Verdict{Answer: letter, Gold: gold, Correct: letter == gold})
	}
}

func FuzzGrade(f *testing.F) {
	for _, output := range []string{
		"The answer is $1,250.50.",
		"<think>3</think>\\boxed{\\frac{3}{4}}",
		"#### -2e3",
		"so (B) twenty-one",
		"1.2 × 10^{3} cm^2",
	} {
		f.Add(output, "1250.5", int32(125050), int32(12505))
		f.Add(output, "B", int32(-699), int32(0))
	}
	f.Fuzz(func(t *testing.T, output, gold string, right, other int32) {
		checkKnownAnswers(t, output, right, other)

		v, err := salamander.Grade(output, gold, "")
		if err != nil {
			return
		}
		if v.Correct && v.Answer == "" {
			t.Fatal("no answer is right")
		}
		if stated, err := salamander.Grade("The answer is "+v.Gold+".", gold, ""); err != nil || !stated.Correct {
			t.Fatalf("the gold %q is not its own answer: %+v, %v", v.Gold, stated, err)
		}
	})
}

func FuzzFiles(f *testing.F) {
	for kind, text := range []string{
		`{"question": "Two?", "answer": "1 + 1 = 2\n#### 2", "options": ["A) 1", "B) 2"]}`, "Title\n\nQuestion;Answer\n\"Two?\";3,5\n",
		"doc_to_text: 'Q: {{question}}'\nfewshot_config:\n  samples:\n  - &a {question: Two?, target: 2}\n  - *a\n",
	} {
		f.Add([]byte(text), uint8(kind))
	}
	f.Add([]byte(`[{"role": "user", "content": "Q: Two?"}, {"role": "assistant", "content": "1 + 1 = 2"}]`), uint8(0))
	f.Add([]byte(`{"format": 1, "kind": "demo", "text": "Q: a\nA: b", "shots": [{"start": 0}], "system": "Q"}`), uint8(0))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte, kind uint8) {
		path := filepath.Join(dir, "file"+[]string{".json", ".csv", ".yaml"}[kind%3])
		os.WriteFile(path, data, 0o644)
		problems, err := salamander.Lab{}.LoadProblems(t.Context(), path)
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Fatalf("%v does not name the file", err)
		} else if err == nil && (len(problems.Rows) == 0 || slices.ContainsFunc(problems.Rows, func(p salamander.Problem) bool { return p.Question == "" || p.Answer == "" })) {
			t.Fatalf("got %+v", problems)
		}
		if d, err := (salamander.Lab{}).LoadDemo(t.Context(), path, nil); err == nil && d.Check() != nil {
			t.Fatal(d.Check())
		}
	})
}
