package dataset

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func problemsOf(t *testing.T, text string, reading Reading) []Problem {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("rows", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	problems, err := Load("rows", reading, nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return problems
}

func TestAProblemKeepsItsRow(t *testing.T) {
	for text, want := range map[string]map[string]any{
		"Question,Full Name,answer\nP?,Al,1\n":                {"Question": "P?", "Full Name": "Al", "answer": "1"},
		`{"town": "Ulm", "rows": [{"q": "P?", "answer": 1}]}`: {"town": "Ulm", "q": "P?", "answer": json.Number("1")},
	} {
		if got := problemsOf(t, text, Reading{})[0].Fields; !reflect.DeepEqual(got, want) {
			t.Errorf("%s has the fields %v", text, got)
		}
	}
}

func TestGroups(t *testing.T) {
	const text = "id,instruction,context,input,answer,shop\n1,Add.,Ann.,P?,1,x\n2,Add.,Ann.,Q?,2,y\n3,Add.,Bo.,R?,3,y\n4,Add.,,S?,4,\n"
	p := problemsOf(t, text, Reading{})
	if p[0].Group != p[1].Group || p[1].Group == p[2].Group || p[2].Group == "" || p[3].Group != "" {
		t.Errorf("by passage: %+v", p)
	}
	for columns, want := range map[string]string{"group=shop": "x y y ", "group=id": "1 2 3 4"} {
		p = problemsOf(t, text, Reading{Columns: columns})
		if got := strings.Join([]string{p[0].Group, p[1].Group, p[2].Group, p[3].Group}, " "); got != want || p[3].ID != "4" {
			t.Errorf("%s gives %q", columns, got)
		}
	}
}

func TestAPassageRelatesItsRowsUnderAnyNameAndGrader(t *testing.T) {
	const long = "keeps all of the figs that the other shops could never sell"
	for _, c := range [][3]string{
		{"document,question", "Ann has 6 figs.", "Bo has 6 figs."},
		{"report,question", "Ann " + long, "Bo " + long},
		{"report,ask", "Ann " + long, "Bo " + long},
	} {
		text := fmt.Sprintf("%s,answer\n%s,Who?,1\n%[2]s,Why?,2\n%s,Who?,3\n", c[0], c[1], c[2])
		for _, anyGold := range []bool{false, true} {
			if p := problemsOf(t, text, Reading{AnyGold: anyGold}); p[0].Group != p[1].Group || p[0].Group == p[2].Group {
				t.Errorf("%s has the groups %q, %q and %q", text, p[0].Group, p[1].Group, p[2].Group)
			}
		}
	}
}

func TestAnyGoldIsKeptAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		`{"question": "P?", "answer": "Paris, which has had that role since 987, lies on the Seine."}`: "Paris, which has had that role since 987, lies on the Seine.",
		`{"question": "P?", "answer": {"n": [1, 1]}}`:                                                  `{"n":[1,1]}`,
		`{"question": "P?", "answer": "So 2.\n#### 2"}`:                                                "2",
		"question\nP?\n":    "",
		"ticket;to\nP;Bo\n": "",
	} {
		if got := problemsOf(t, text, Reading{AnyGold: true})[0].Answer; got != want {
			t.Errorf("%s has the gold %q", text, got)
		}
	}
}

func TestAJudgeSeesTheGold(t *testing.T) {
	p := problemsOf(t, "question,context,expected,rubric\nP?,Ann.,7,Be fair\n", Reading{})[0]
	reply := map[string]string{"reply": "{gold}"}
	got, err := Filler(`{question}|{{ rubric }}|{gold}|{answer}|{expected}|{reply}|{"ok": 1}`)(p, reply)
	if got != `Ann. P?|Be fair|7|7|7|{gold}|{"ok": 1}` || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Filler("{criteria} {reply}")(p, reply); err == nil || !strings.Contains(err.Error(), "{criteria}") {
		t.Errorf("a missing field gives %v", err)
	}
}

func TestOnlyFieldsThatAreSentTellRowsApart(t *testing.T) {
	p := problemsOf(t, "question,context,to,answer\nP?,Ann.,Bo,1\n", Reading{})[0]
	for text, want := range map[string]string{"{context}\n{question}": "", "{to}\n{question}": "to=Bo"} {
		d, _ := prompt.Parse(text, "")
		if got := SentBy(d)(p); got != want {
			t.Errorf("%q sends %q", text, got)
		}
	}
}

func TestALoggedReplyIsNoGoldAndAListIsKept(t *testing.T) {
	checkLoads(t, []loadCase{
		{"a.jsonl", "", `{"input": "P?", "output": "2", "expected_output": "3"}`, "1: P? = 3"},
		{"a.csv", "", "input,result,Reference Answer\nP?,2,3\n", "1: P? = 3"},
		{"a.jsonl", "", `{"input": "P?", "output": "2", "golden": "3"}`, "1: P? = 3"},
		{"a.jsonl", "", `{"question": "P?", "prediction": "2", "answer": "3", "correct": false}`, "1: P? = 3"},
		{"a.jsonl", "", `{"question": "P?", "answer": [5, 5, 2]}`, "1: P? = [5, 5, 2]"},
		{"a.jsonl", "", `{"question": "Sort them.", "answer": ["3", "1"]}`, "1: Sort them. = [3, 1]"},
		{"a.jsonl", "answer=answers", `{"question": "P?", "answers": [2, -2]}`, "1: P? = 2, -2"},
	})
	checkRefusals(t, []loadCase{
		{"a.jsonl", "", `{"question": "P?", "answer": "2", "expected_answer": "3"}`, `"answer" gives the answer 2, and "expected_answer" gives 3`},
		{"a.jsonl", "", `{"input": "P?", "output": "2", "score": 0}`, "may be a model's reply"},
		{"a.jsonl", "", `{"question": "P?", "answer": "2", "correct": false}`, "may be a model's reply"},
		{"a.csv", "", "question,answer,is_correct\nP?,2,False\n", `the row has "is_correct"`},
		{"a.csv", "", "input,output,expected_output\nP?,2,\n", `"expected_output" is empty`},
		{"a.jsonl", "", `{"question": "P?", "answers": [2, -2]}`, "--columns answer=answers.0"},
		{"a.jsonl", "", `{"question": "P?", "answers": {"text": ["Ulm", "Bonn"]}}`, "has several values"},
	})
}

func TestOnlyTheChosenGoldIsKeptFromThePrompt(t *testing.T) {
	p := problemsOf(t, "question,answer,verdict\nSix?,7,no\n", Reading{Columns: "answer=verdict"})[0]
	f := p.Fill(prompt.TextTemplate("{question} Is {answer} right? {verdict}"))
	if got := f.Render(prompt.Everyone); got != "Six? Is 7 right? {verdict}" {
		t.Errorf("got %q", got)
	}
}
