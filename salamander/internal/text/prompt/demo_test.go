package prompt

import (
	"reflect"
	"strings"
	"testing"
)

func all(int) bool  { return true }
func none(int) bool { return false }

func mustParse(t *testing.T, text string) *Demo {
	t.Helper()
	d, err := Parse(text, Auto)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestLayouts(t *testing.T) {
	const (
		rule   = "Solve the problem below.\n"
		ending = "\nYour response should end with \"The final answer is [answer]\".\n"
	)
	for name, c := range map[string]struct {
		text             string
		shots            int
		question, answer string // of the last shot
		added, stop      string
	}{
		"Q and A": {"Q: One?\nA: 1 + 0 = 1. The answer is 1.\n\nQ: Two?\nA: 1 + 1 = 2. The answer is 2.\n",
			2, "Two?", "1 + 1 = 2. The answer is 2.", "\nQ: NEW\nA:", "\nQ:"},
		"blank line in an answer": {"Question: Two?\nAnswer: 1 + 1 = 2\n\nDone.\n#### 2",
			1, "Two?", "1 + 1 = 2\n\nDone.\n#### 2", "\n\nQuestion: NEW\nAnswer:", "\nQuestion:"},
		"repeated instruction": {rule + "Problem: One?" + ending + " 1 + 0 = 1\n\n" + rule + "Problem: Two?" + ending + " 1 + 1 = 2\n\n",
			2, "Two?", "1 + 1 = 2", rule + "Problem: NEW" + ending, "\nSolve the problem below."},
		"step by step": {"Question: Two?\nOptions: a ) 1 , b ) 2\nLet's think step by step\n1 + 1 = 2\nAnswer: b\n",
			1, "Two?\nOptions: a ) 1 , b ) 2", "1 + 1 = 2\nAnswer: b", "\nQuestion: NEW\nLet's think step by step\n", "\nQuestion:"},
		"no answer label": {"Be brief.\n\nProblem: Ann has 1.\nAnd twice that?\n1 + 1 = 2\nAnswer: 2",
			1, "Ann has 1.\nAnd twice that?", "1 + 1 = 2\nAnswer: 2", "\n\nProblem: NEW\n", "\nProblem:"},
		"answer choices": {"Question: Two?\nAnswer Choices: (A) 1 (B) 2\nAnswer: 1 + 1 = 2.\nAnswer: B",
			1, "Two?\nAnswer Choices: (A) 1 (B) 2", "1 + 1 = 2.\nAnswer: B", "\n\nQuestion: NEW\nAnswer:", "\nQuestion:"},
		"option lines": {"Q: Two?\nA: 1\nB: 2\nA: 1 + 1 = 2",
			1, "Two?\nA: 1\nB: 2", "1 + 1 = 2", "\n\nQ: NEW\nA:", "\nQ:"},
		"numbered markdown": {"**Question 1:** One?\n**Solution:** 1 + 0 = 1\n\n**Question 2:** Two?\n**Solution:** 1 + 1 = 2",
			2, "Two?", "1 + 1 = 2", "\n\n**Question 3:** NEW\n**Solution:**", "\n**Question 4:**"},
		"one line": {"Q: Two? A: 1 + 1 = 2", 1, "Two?", "1 + 1 = 2", "\n\nQ: NEW A:", "\nQ:"},
	} {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, c.text)
			last := d.Shots[len(d.Shots)-1]
			if len(d.Shots) != c.shots || len(d.Players) != c.shots || d.Slice(last.Question) != c.question || d.Slice(last.Answer) != c.answer {
				t.Errorf("%d shots, %d players, ending in %q and %q", len(d.Shots), len(d.Players), d.Slice(last.Question), d.Slice(last.Answer))
			}
			if got := d.Prompt(all, "NEW"); got != c.text+c.added {
				t.Errorf("prompt\ngot  %q\nwant %q", got, c.text+c.added)
			}
			if d.Stop() != c.stop {
				t.Errorf("stop %q, want %q", d.Stop(), c.stop)
			}
		})
	}
}

func TestTemplateSlotTakesTheProblem(t *testing.T) {
	for slot, after := range map[string]string{
		"Q: {question}\nA:": "\nA:", "Q: {{ input }}\nA: \n": "\nA:", "Q:": "\nA:", "Q: <question>": "\nA:",
		"Q: {question}\nIn French.\nA: Let's think.\n": "\nIn French.\nA: Let's think.",
	} {
		d := mustParse(t, "Q: Two?\nA: 1 + 1 = 2\n\n"+slot)
		if got, want := d.Prompt(all, "NEW"), "Q: Two?\nA: 1 + 1 = 2\n\nQ: NEW"+after; got != want {
			t.Errorf("slot %q gives %q", slot, got)
		}
	}
}

func TestAbsenceChangesOnlyTheDoubledSpace(t *testing.T) {
	d := mustParse(t, "Q: a  b?\nA: So  1+1=2 pens, then 2+2=4.\n3+3=6 in all")
	if got, want := d.Render(none), "Q: a  b?\nA: So  pens, then .\n in all"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := d.Render(func(i int) bool { return i == 1 }), "Q: a  b?\nA: So  pens, then 2+2=4.\n in all"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTurns(t *testing.T) {
	d := mustParse(t, "Be brief.\n\nQ: One?\nA: So 1+0=1 pen\n\nQ: Two?\nA: So 1+1=2 pens\n")
	want := []Turn{
		{Role: "user", Content: "Be brief.\n\nQ: One?\nA:"}, {Role: "assistant", Content: "So pen"},
		{Role: "user", Content: "Q: Two?\nA:"}, {Role: "assistant", Content: "So 1+1=2 pens"},
		{Role: "user", Content: "Q: NEW\nA:"},
	}
	if got := d.Turns(func(i int) bool { return i == 1 }, "NEW"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if got := d.WithoutShots().Turns(all, "NEW"); !reflect.DeepEqual(got, []Turn{{Role: "user", Content: "Be brief.\n\nQ: NEW\nA:"}}) {
		t.Errorf("without shots: %q", got)
	}
}

func TestMarks(t *testing.T) {
	d := mustParse(t, "Q: Sum [[1, 2], [3, 4]]?\nA: [[Add them up.]] 1+2=3 and [[2*[3+4]]] too")
	if want := "Q: Sum [[1, 2], [3, 4]]?\nA: Add them up. 1+2=3 and 2*[3+4] too"; d.Text != want {
		t.Errorf("text %q", d.Text)
	}
	if len(d.Players) != 2 || d.Slice(d.Players[0]) != "Add them up." || d.Slice(d.Players[1]) != "2*[3+4]" {
		t.Errorf("players %v", d.Players)
	}
	built, err := Build("", []Pair{{"One?", "So [[one]] it is"}}, DefaultLayout, Auto)
	if err != nil || built.Render(none) != "Question: One?\nAnswer: So it is" {
		t.Errorf("built %+v, %v", built, err)
	}
}

func TestOptionsFollowTheDemo(t *testing.T) {
	for style, want := range map[string]string{
		"\nOptions: a ) 1 , b ) 2 , c ) 3": "NEW\nOptions: a ) x , b ) y",
		" Answer Choices: (a) 1 (b) 2":     "NEW Answer Choices: (a) x (b) y",
		"\nA. 1\nB. 2":                     "NEW\nA. x\nB. y",
		"":                                 "NEW\nAnswer Choices: (A) x (B) y",
	} {
		if got := mustParse(t, "Q: Two?"+style+"\nAnswer: 1+1=2").Question("NEW", []string{"x", "y"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadDemosNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"2 + 2 = 4":                          "no question found",
		"Q: One?\nA: 1+0=1\n\nQ: Two?\nA:":   "line 4: shot 2",
		"Q: One?\nA: fine\nthen [[1+0=1 pen": "line 3: [[",
	} {
		if _, err := Parse(text, Auto); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
