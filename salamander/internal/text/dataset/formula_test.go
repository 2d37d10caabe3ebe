package dataset

import (
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// Each row stands in a file beside one whose answer is a formula.
func TestAnAnswerMeansWhatItSays(t *testing.T) {
	const beside = `{"question":"Q?","answer":"\\sqrt{2}"}` + "\n"
	for _, c := range []struct{ fields, right, wrong string }{
		{`"answer":"7 - n"`, "-n + 7", "7"},
		{`"answer":"\\frac25"`, "0.4", "25"},
		{`"answer":"[2,6)"`, "[2, 6)", "2.6"},
		{`"answer":"(4,1)"`, "(4, 1)", "4.1"},
		{`"answer":"$4,9$"`, "9, 4", "4.9"},
		{`"answer":"$4,900$"`, "4900", "4, 900"},
		{`"answer":"4,900","is_multiple_answer":true`, "900, 4", "4900"},
		{`"answer":"-4,9","solution":"So \\boxed{-4,9}."`, "9, -4", "-4.9"},
		{`"answer":["1,200","$\\frac12$"],"is_multiple_answer":true`, "0.5, 1200", "0.5"},
		{`"answer":"y = 3x + 1"`, "y = 1 + 3x", "1"},
		{`"answer":"e"`, `\exp(1)`, "2"},
		{`"answer":"$2k$"`, "k + k", "2"},
		{`"answer":"2½"`, "2.5", "2"},
		{`"answer":"north"`, "North", "south"},
		{`"answer":false`, "False", "true"},
	} {
		problems, err := Parse(beside+`{"question":"P?",`+c.fields+"}", JSON)
		if err != nil {
			t.Errorf("%s: %v", c.fields, err)
			continue
		}
		gold, _ := answer.ParseGold(problems[1].Answer, "", nil)
		for reply, want := range map[string]bool{c.right: true, c.wrong: false} {
			if a, _ := gold.Find(`\boxed{`+reply+"}", answer.Ending{}); gold.Accepts(a) != want {
				t.Errorf("%s was read as %q, which grades %q as %v", c.fields, gold.Text, reply, !want)
			}
		}
	}
	checkRefusals(t, []loadCase{
		{"a.jsonl", "", beside + `{"question":"P?","answer":"4,9"}`, "may be a decimal or two values"},
		{"a.jsonl", "", `{"question":"P?","answer":["from 4 to 9 years"]}`, "a piece of text"},
		{"a.jsonl", "answer=answer", `{"question":"P?","answer":["May 4, 2001","June 9, 2002"]}`, "cannot be graded as one"},
		{"a.csv", "", "question,answer\nP?,\\pi\nQ?,0.5\nR?,\"4,9\"", "may be a decimal or two values"},
		{"a.csv", "", "question,answer\nP?,See sketch", "is a note"},
		{"a.csv", "", "question,answer\nP?,$(49)", "not one plain number"},
		{"a.jsonl", "", `{"question":"P?","answer":"(4,900)"}`, "not one plain number"},
	})
}

func TestAnAnswerIsTheSameBesideNumbersAndFormulas(t *testing.T) {
	const rows, read = "question,answer\nP?,\\frac{1}{4}\nQ?,4 m\nR?,x = 6\n", "1: P? = \\frac{1}{4}\n2: Q? = 4 m\n3: R? = x = 6\n"
	checkLoads(t, []loadCase{
		{"a.csv", "", rows + "S?,7", read + "4: S? = 7"},
		{"a.csv", "", rows + "S?,\\pi", read + "4: S? = \\pi"},
		{"a.csv", "", "question,answer\nTwice m?,2m", "1: Twice m? = 2m"},
		{"a.csv", "", "question,answer\nTwice m?,2 m\nP?,\"$1,250.00\"\nQ?,3.5 kg", "1: Twice m? = $2 m$\n2: P? = $1250\n3: Q? = 3.5 kg"},
		{"a.csv", "", "question,answer\nTwice k?,2k", "1: Twice k? = 2k"},
	})
}
