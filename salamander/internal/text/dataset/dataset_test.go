package dataset

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

// Every format and spelling gives the same problems.
func TestLoadersAgree(t *testing.T) {
	want := []Problem{{ID: "1", Question: "Cost, in all?", Answer: "1250"}, {ID: "2", Question: "Half of 7?", Answer: "3.5"}}
	for _, c := range [][2]string{
		{"a.jsonl", `{"question":"Cost, in all?","answer":"1,250"}` + "\n\n" + `{"question":"Half of 7?","answer":3.5}`},
		{"a.json", `[{"Problem":" Cost, in all? ","Final Answer":1250},{"Problem":"Half of 7?","Final Answer":"7/2"}]`},
		{"no-extension", `{"name":"x","data":[{"input":"Cost, in all?","target":"1,250.00"},{"input":"Half of 7?","target":"3,5"}]}`},
		{"a.yaml", "- question: Cost, in all?\n  answer: 1250\n- question: Half of 7?\n  answer: 3.5"},
		{"a.csv", "question,answer\n\"Cost, in all?\",\"1,250\"\n,\nHalf of 7?,3.5\n"},
		{"a.csv", "My \"best\" problems\n\nQUESTION;Answer;\nCost, in all?;1.250,00;\nHalf of 7?;3,5;"},
		{"a.csv", "question,answer,gold,output,label\n\"Cost, in all?\",1250,\"1,250\",7,2\nHalf of 7?,,\"3,5\",,1\n"},
		{"a.txt", "notes\tq\ta\n\tCost, in all?\t1 250\nx\tHalf of 7?\t3.50"},
	} {
		if got, err := Parse(c[1], FormatOf(c[0], c[1])); err != nil || !reflect.DeepEqual(partsOf(got), want) {
			t.Errorf("%q gives %+v, %v", c[1], got, err)
		}
	}
}

// The rows are ours, in the shapes of the published files.
func TestPublishedShapes(t *testing.T) {
	for row, want := range map[string]Problem{
		`{"question":"Debt?","answer":"So 5-1005=<<5-1005=-1000>>-1000\n\nDone\u2028.\n#### -1,000"}`: {
			Question: "Debt?", Answer: "-1000", Solution: "So 5-1005=<<5-1005=-1000>>-1000\n\nDone\u2028.\n#### -1,000"},
		`[{"Body":"Ann has 7 figs","Question":"And 2 less?","Equation":"( 7.0 - 2.0 )","Answer":5.0}]`: {
			Question: "Ann has 7 figs. And 2 less?", Answer: "5", Solution: "7 - 2 = 5"},
		`{"context":"Ann has 7 figs.","question":"And 2 less?","answer":5}`: {Question: "Ann has 7 figs. And 2 less?", Answer: "5"},
		`{"passage":"7 figs.","question":"7 figs. And 2 less?","answer":5}`: {Question: "7 figs. And 2 less?", Answer: "5"},
		`[{"iIndex":0,"lEquations":["X=((3.0+4.5)*2.0)"],"lSolutions":[15.0],"sQuestion":" Twice? "}]`: {
			Question: "Twice?", Answer: "15", Solution: "(3 + 4.5) * 2 = 15"},
		`{"question":"Pick","options":["A)A)59","B) 6"],"rationale":"So 6.\nAnswer: B","correct":"B"}`: {
			Question: "Pick", Choices: []string{"59", "6"}, Answer: "B", Solution: "So 6.\nAnswer: B"},
		`[{"Problem":"pick","Rationale":"\"so c\"","options":"a ) 1 , 200 , b ) b ) 2 , c ) a , b","correct":"c","annotated_formula":""}]`: {
			Question: "pick", Choices: []string{"1 , 200", "2", "a , b"}, Answer: "C", Solution: "so c"},
		`[{"Problem":"pick","options":"['a ) 2 : 3', 'b ) 4 : 5']","correct":"a"}]`: {
			Question: "pick", Choices: []string{"2 : 3", "4 : 5"}, Answer: "A"},
	} {
		want.ID = "1"
		if got, err := Parse(row, JSON); err != nil || !reflect.DeepEqual(partsOf(got), []Problem{want}) {
			t.Errorf("%s\ngives %+v, %v", row, got, err)
		}
	}
}

func TestBadRowsNameTheLineAndCause(t *testing.T) {
	const good = `{"id":"x","question":"q","answer":"1"}` + "\n"
	for _, c := range [][3]string{
		{JSON, good + `{"question":"q",`, "line 2: bad JSON"},
		{JSON, "[" + good, "not closed"},
		{JSON, good + "}", "line 2: bad JSON"},
		{JSON, "[\n" + good + "]}", "text follows"},
		{JSON, good + "\n" + `{"text":"q"}`, "line 3: no question"},
		{JSON, good + good, `line 2: the id "x"`},
		{JSON, `{"question":"q","answer":"N/A"}`, "no number"},
		{JSON, `{"question":"q","answer":"(45)"}`, "not one plain number"},
		{JSON, `{"question":"q","answer":"10-12"}`, "not one plain number"},
		{JSON, `{"question":"q","answer":"F","options":["1","2"]}`, "no choice"},
		{JSON, "", "no rows"},
		{CSV, "title\nquestion,answer\nq,1\nq,1,250", "line 4: 3 cells"},
		{CSV, "question;answer\nq;1,250", "decimal or a thousand"},
		{CSV, "question\tanswer\nq\t1,250\nq\t1.250\nq\t3,5", "line 3: the answer \"1.250\" may be a decimal or a thousand in a file with a decimal comma on line 4"},
		{CSV, "question,answer\nq,1\nTotal:,1", "line 3: \"Total:\" looks like a summary"},
		{CSV, "question,answer\nq,", "line 2: no answer"},
		{CSV, "question,answer\n\"q,1\nq,2", "line 2"},
		{CSV, "question,answer\nq,#DIV/0!", "not one plain number"},
		{CSV, "question,answer\nq,25-", "not one plain number"},
		{CSV, "question,answer\nq,5k", "not one plain number"},
		{CSV, "question,correct,target\nq,1,18", `line 2: "correct" gives the answer 1, and "target" gives 18`},
		{CSV, "question,label,solution\nq,0,9 + 9 #### 18", `"label" gives the answer 0, and "solution" gives 18`},
		{JSON, `{"question":"q","answer":17,"gold":18}`, `"answer" gives the answer 17, and "gold" gives 18`},
		{CSV, ",question,answer,output\n0,q,,17", "line 2: no answer"},
		{CSV, "question,answer,A,B\nq,,1,2", "line 2: no answer"},
		{CSV, "x,y\nq,1", "--columns question=FIELD,answer=FIELD"},
		{YAML, "- question: [", "bad YAML"},
	} {
		if _, err := Parse(c[1], c[0]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gives %v, want %q", c[1], err, c[2])
		}
	}
}

func TestShotsAndGradesHaveTheChecksOfProblems(t *testing.T) {
	for text, want := range map[string]string{
		"question,solution,answer\nq,1+1=2,2\nTotal,,2":        "line 3: \"Total\" looks like a summary",
		"question\tsolution\tanswer\nq\tso\t1.250\nq\tso\t3,5": "line 2: the answer \"1.250\" may be a decimal",
	} {
		if _, err := demoOf(text, CSV); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	records, _ := Records("output\tgold\n1\t1.250\n1\t3,5", CSV)
	if gold, _, err := records[0].Gold(); err == nil || !strings.Contains(err.Error(), "may be a decimal") {
		t.Errorf("1.250 beside 3,5 was read as %q: %v", gold, err)
	}
}

func TestStructuredDemos(t *testing.T) {
	for _, c := range [][3]string{
		{JSON, `{"question":"Two?","answer":"1+1=2"}`, "Question: Two?\nAnswer: 1+1=2"},
		{JSON, `{"question":"Two?","solution":"1+1=2","answer":2}`, "Question: Two?\nAnswer: 1+1=2\nThe answer is 2."},
	} {
		if d, err := demoOf(c[1], c[0]); err != nil || d.Text != c[2] || len(d.Players) != 1 {
			t.Errorf("%q gives %+v, %v", c[1], d, err)
		}
	}
}

func TestPublishedComesFromTheDataFolderFirst(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("SALAMANDER_DATA", dir)
	if _, err := Published(t.Context(), "svamp:test", t.TempDir(), true, Reading{}, nil); err == nil || !strings.Contains(err.Error(), "SALAMANDER_DATA") {
		t.Errorf("without the file: %v", err)
	}
	if err := os.Mkdir(filepath.Join(dir, "svamp"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "svamp", "SVAMP.json.modified"), []byte(`[{"ID":"chal-9","Question":"q","Answer":1}]`), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, err := Published(t.Context(), "svamp:test", t.TempDir(), true, Reading{}, notice.Ignore); err != nil || got[0].ID != "1" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`[{"question":"q","answer":"a","options":"a ) 1 , b ) 2","equation":"(1)"}]`)
	f.Add("t\nquestion;answer;a;b\nq;1,5;1;2")
	f.Add("samples:\n- &a {question: q, answer: 1}\n- *a")
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []string{JSON, YAML, CSV} {
			problems, _ := Parse(text, format)
			for _, p := range problems {
				if p.Question == "" || p.Answer == "" || p.Worked() == "" {
					t.Errorf("%s gives the incomplete %+v", format, p)
				}
			}
			if d, err := demoOf(text, format); err == nil && d.Check() != nil {
				t.Error(d.Check())
			}
		}
	})
}

func TestARowOfOutputsNeedsAnOutputAndAGold(t *testing.T) {
	for text, want := range map[string]string{
		`{"gold":1}`:                   `want the fields "output" and "gold"`,
		`{"output":"1","gold":null}`:   `"gold" has no text`,
		`{"output":"Total:","gold":9}`: "looks like a summary",
	} {
		records, err := Records(text, JSON)
		if err == nil {
			_, _, err = records[0].Gold()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

// partsOf leaves out the rows that problems were made of.
func partsOf(problems []Problem) []Problem {
	for i := range problems {
		problems[i].Fields, problems[i].Group, problems[i].from = nil, "", nil
	}
	return problems
}
