package dataset

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// load reads a text as a file of that name. It gives a line "id: question [options] = answer" for each problem.
func load(t *testing.T, name, text string, reading Reading) (problems, warnings string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	rows, err := Load(name, reading, func(code, format string, args ...any) {
		warnings += code + ": " + fmt.Sprintf(format, args...) + "\n"
	})
	var lines []string
	for _, p := range rows {
		if p.Choices != nil {
			p.Question += fmt.Sprint(" ", p.Choices)
		}
		lines = append(lines, p.ID+": "+p.Question+" = "+p.Answer)
	}
	return strings.Join(lines, "\n"), warnings, err
}

type loadCase struct{ name, columns, text, want string }

// checkLoads wants each file to give its problems, with no warning.
func checkLoads(t *testing.T, cases []loadCase) {
	t.Helper()
	for _, c := range cases {
		got, warnings, err := load(t, c.name, c.text, Reading{Columns: c.columns})
		if got != c.want || warnings != "" || err != nil {
			t.Errorf("%s with %q\ngives %q, %q, %v\n want %q", c.text, c.columns, got, warnings, err, c.want)
		}
	}
}

func checkRefusals(t *testing.T, cases []loadCase) {
	t.Helper()
	for _, c := range cases {
		got, _, err := load(t, c.name, c.text, Reading{Columns: c.columns})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q\ngives %q, %v\n want the error %q", c.text, c.columns, got, err, c.want)
		}
	}
}

func TestAnswersThatNameAnOption(t *testing.T) {
	const table = "question,A,B,C,answer\nP?,2,1,0,1\nQ?,1,0,2,2\n"
	checkLoads(t, []loadCase{
		{"a.json", "", `{"question":"P?","choices":["2","0","1"],"answer":2}`, "1: P? [2 0 1] = C"},
		{"a.yaml", "", `- {question: P, choices: ["2", "0", "1"], answer: 2}`, "1: P [2 0 1] = C"},
		{"a.csv", "", "question,A,B,answer\nP?,1,2,2", "1: P? [1 2] = B"},
		{"a.json", "", `[{"q":"P?","options":["1","7"],"answer":1},{"q":"Q?","options":["1","7"],"answer":7}]`,
			"1: P? [1 7] = A\n2: Q? [1 7] = B"},
		{"a.csv", "", "question,A,B,answer\nP?,odd,even,0\nQ?,odd,even,1", "1: P? [odd even] = A\n2: Q? [odd even] = B"},
		{"a.csv", "index0=answer", table, "1: P? [2 1 0] = B\n2: Q? [1 0 2] = C"},
		{"a.csv", "index1=answer", table, "1: P? [2 1 0] = A\n2: Q? [1 0 2] = B"},
		{"a.json", "value=answer", `{"question":"P?","choices":["2","0","1"],"answer":2}`, "1: P? [2 0 1] = A"},
		{"a.json", "", `{"question":"P?","choices":{"label":["1","2"],"text":["2","9"]},"answerKey":"2"}`, "1: P? [2 9] = B"},
		{"a.json", "", `{"question":{"stem":"P?","choices":[{"label":"B","text":"4"},{"label":"A","text":"5"}]},"answerKey":"A"}`,
			"1: P? [4 5] = B"},
		{"a.json", "", `{"question":"P?","options":{"A":"4","B":"5"},"label":["B"],"answer":null}`, "1: P? [4 5] = B"},
		{"a.json", "", `{"examples":[{"input":"P?","target_scores":{"odd":1,"even":0}}]}`, "1: P? [even odd] = B"},
		{"a.csv", "", "question,A,B,C,D,answer\nP?,4,5,,7,D", "1: P? [4 5 7] = C"},
		{"a.csv", "", "question,option1,option2,answer\nP?,40,50,50", "1: P? [40 50] = B"},
		{"a.csv", "", "question,choices,answer\nP?,\"['4, 5' \"\"it's 6\"\"]\",B", "1: P? [4, 5 it's 6] = B"},
		{"a.csv", "question=1,options=2+3+4,answer=5", "P?,4,5,6,C\nQ?,4,5,,A", "1: P? [4 5 6] = C\n2: Q? [4 5] = A"},
	})
	checkRefusals(t, []loadCase{
		{"a.csv", "", table, "--columns index0=FIELD"},
		{"a.json", "", `{"question":"P?","choices":["odd","even"],"answer":2}`, "index1=FIELD"},
		{"a.json", "index0=answer", `{"question":"P?","choices":["2","3"],"answer":2}`, "place of none of the 2 options"},
		{"a.json", "", `{"question":"P?","choices":["4","5","6"],"answer":"A C"}`, "several options"},
		{"a.json", "", `{"input":"P?","target_scores":{"4":1,"5":1}}`, "several options"},
		{"a.csv", "", "question,A,B,C,D,answer\nP?,4,5,,7,C", "no choice has the letter C"},
	})
	if got, _, err := load(t, "a.csv", table+"R?,1,2,3,A\n", Reading{SkipBad: true}); err == nil {
		t.Errorf("--skip-bad settled what the numbers mean: %q", got)
	}
	checkRefusals(t, []loadCase{{"a.json", "", `{"question":"P?","choices":["2","0","1"],"answer":"2"}`, "value=FIELD"}})
	d, err := demoOf(`{"question":"P?","choices":["1","2"],"answer":1,"solution":"1+1=2"}`, JSON)
	if err != nil || !strings.HasSuffix(d.Text, "(B).") {
		t.Errorf("a shot with an index gives %+v, %v", d, err)
	}
}

func TestNestedFields(t *testing.T) {
	const turns = `[{"role":"user","content":"P?"},{"role":"assistant","content":"So 2+2=4"}]`
	checkLoads(t, []loadCase{
		{"a.json", "", `{"prompt":[{"role":"user","content":"P?"}],"reward_model":{"ground_truth":"4"},"extra_info":{"answer":"x"}}`,
			"1: P? = 4"},
		{"a.json", "question=prompt,answer=r.gt", `{"prompt":[{"role":"user","content":"P?"}],"r":{"gt":4}}`, "1: P? = 4"},
		{"a.json", "question=m[0].content,answer=m.1.content", `{"m":` + turns + `}`, "1: P? = 4"},
		{"a.json", "", `{"messages":` + turns + `}`, "1: P? = 4"},
		{"a.yaml", "", `messages: ` + turns, "1: P? = 4"},
		{"a.json", "", `{"10":{"question":"Q?","answer":5},"9":{"question":"P?","answer":4}}`, "9: P? = 4\n10: Q? = 5"},
		{"a.json", "", `{"rows":[{"row_idx":0,"row":{"problem":"P?","answer":{"value":4}}}]}`, "1: P? = 4"},
		{"a.json", "", `{"question":"Not NaN?","context":NaN,"answer":4}`, "1: Not NaN? = 4"},
		{"a.json", "question=1,answer=2", `[["P?",4],["Q?",5]]`, "1: P? = 4\n2: Q? = 5"},
		{"a.json", "question=asks", `{"asks":["P?","And Q?"],"answer":5}`, "1: P?\nAnd Q? = 5"},
		{"a.json", "", `{"question":"P?","answers":[{"text":"0.5"},{"text":"1/2"}]}`, "1: P? = 0.5"},
	})
	checkRefusals(t, []loadCase{
		{"a.json", "", `{"question":"P?","x":{"answer":4},"y":{"answer":5}}`, "x.answer, y.answer; --columns"},
		{"a.json", "", `{"prompt":[{"role":"user","content":"P?"},{"role":"user","content":"Q?"}],"answer":4}`, "--columns question="},
	})
}

func TestWhatAQuestionIsAboutIsSent(t *testing.T) {
	checkLoads(t, []loadCase{
		{"a.json", "", `{"question":"In all?","table_title":"Eggs","table":"Mon | 2\nTue | 3","unit":"Eggs","answer":5}`,
			"1: Eggs\nMon | 2\nTue | 3\nIn all? = 5"},
		{"a.json", "", `{"pre_text":["One.","Two."],"post_text":["End."],"table":[["","x"],["y",3]],"qa":{"question":"P?","answer":3}}`,
			"1: One.\nTwo.\n | x\ny | 3\nEnd.\nP? = 3"},
		{"a.json", "", `{"table":{"uid":"t","table":[["a","1"]]},"paragraphs":[{"order":1,"text":"One."}],` +
			`"questions":[{"question":"P?","answer":1},{"question":"Q?","answer":2}]}`,
			"1: One.\na | 1\nP? = 1\n2: One.\na | 1\nQ? = 2"},
		{"a.json", "", `{"data":[{"paragraphs":[{"context":"Six hens.","qas":[{"question":"Legs?","answer":12}]}]}]}`,
			"1: Six hens.\nLegs? = 12"},
		{"a.yaml", "", "passage: [Six hens.]\nquestions:\n- {question: Legs, answer: 12}", "1: Six hens.\nLegs = 12"},
		{"a.json", "", `{"body":"Six hens.","passage":"Two leave.","question":"Now?","answer":4}`, "1: Six hens.\nTwo leave.\nNow? = 4"},
		{"a.json", "", `{"question":"P?","table":{"hens":[6]},"answer":6}`, "1: {\"hens\":[6]}\nP? = 6"},
		{"a.json", "", `[{"instruction":"Add.","input":"2, 3","output":"5"},{"instruction":"Add 1 to 1.","input":"","output":"2"}]`,
			"1: Add.\n2, 3 = 5\n2: Add 1 to 1. = 2"},
		{"a.csv", "", "Question,Numbers,Answer\nnumber1 less number0 ?,2.0 7.5,5.5", "1: 7.5 less 2 ? = 5.5"},
		{"a.json", "context=y+x,unit=u", `{"question":"P?","x":"One.","y":"Two.","u":"kg","answer":4}`, "1: Two.\nOne.\nP? (Unit: kg) = 4"},
		{"a.json", "context=", `{"question":"P?","table":"One.","answer":4}`, "1: P? = 4"},
		{"a.json", "", `{"question":"P?","text":"P? It is 4, as any of the hens on the farm will tell you.","answer":4}`, "1: P? = 4"},
	})
	if got := tidyEquation("- + 3.0 4 2"); got != "(3 + 4) - 2" {
		t.Errorf("a prefix equation gives %q", got)
	}
}

func TestWhatIsNotSentIsNamed(t *testing.T) {
	for fields, want := range map[string]string{
		`"question":"P?","setting":"A farm has six hens and each of them lays two eggs."`: "--columns context=setting",
		`"question":"P?","input":"2, 3"`:  "--columns context=input",
		`"question":"P?","unit":"kPa"`:    "--columns unit=unit",
		`"question":"P?","image":"7.png"`: "--where image=",
		`"input":[{"role":"system","content":"Be brief."},{"role":"user","content":"P?"}]`: "write {system} in the prompt",
	} {
		text, bare := `{"answer":4,`+fields+`}`, new(prompt.Demo).Template("")
		if err := problemsOf(t, text, Reading{})[0].Check(bare); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", fields, err)
		}
		if err := problemsOf(t, text, Reading{Columns: "context=,unit="})[0].Check(bare); err != nil {
			t.Errorf("%s cannot be left out: %v", fields, err)
		}
	}
}

func TestColumns(t *testing.T) {
	const both = "1: One, and 1? = 2\n2: Q? = 3.5"
	checkLoads(t, []loadCase{
		{"a.tsv", "question=1,answer=2", "One, and 1?\t2\nQ?\t3,5\n", both},
		{"a.csv", "question=2,answer=1", "2;One, and 1?\n3,5;Q?\n", both},
		{"a.csv", "question=1,answer=2", "\"One, and 1?\",2\nQ?,3.5\n", both},
		{"a.csv", "question=1,answer=2", "Our sums\nquestion,answer\n\"One, and 1?\",2\nQ?,3.5\n", both},
		{"a.csv", "question=1,options=2+3,answer=4", "Denser?,tin,gold,B", "1: Denser? [tin gold] = B"},
		{"a.csv", "question=Task (en), answer=No. of eggs", "Sums\ntask en;No. of eggs\nOne, and 1?;2\nQ?;3,5\n", both},
		{"a.csv", "answer=gold", "question,answer,gold\n\"One, and 1?\",9,2\nQ?,9,3.5\n", both},
		{"a.csv", "id=", "id,question,answer\nx,\"One, and 1?\",2\nx,Q?,3.5\n", both},
		{"a.tsv", "question=1,answer=2", "\"Ann\" has 2 figs?\t2\nA 3\" nail?\t3", "1: \"Ann\" has 2 figs? = 2\n2: A 3\" nail? = 3"},
	})
	for _, header := range []string{"Aufgabe,Ergebnis", "0,1", "col1,col2"} {
		got, warnings, err := load(t, "a.csv", header+"\nP?,4", Reading{Columns: "question=1,answer=2"})
		if got != "1: P? = 4" || warnings != "" {
			t.Errorf("below %s: %q, %q, %v", header, got, warnings, err)
		}
	}
	const file = "Task,Key\nP?,4\n"
	checkRefusals(t, []loadCase{
		{"a.tsv", "", "P?\t4\n", "--columns question=1,answer=2"},
		{"a.csv", "question=Task,answer=Kye", file, `--columns names "Kye", and no row has that; the first has Key, Task`},
		{"a.csv", "question=1,answer=3", file, `--columns names "3"`},
		{"a.csv", "question=0,answer=1", file, "from 1"},
		{"a.csv", "Task,Key", file, "must look like"},
		{"a.csv", "task=question", file, `no part "task"`},
		{"a.csv", "answer=Key,index0=Task", file, "one field as the answer"},
		{"a.csv", "question=1,answer=2", "P?,4\nQ?,1,250\nR?,5", "line 2: 3 cells where other rows have 2"},
		{"a.csv", "answer=Key", "question,Key,solution\nP?,,So 4", `"Key" is empty`},
		{"a.csv", "question=1,answer=2", "cat,animal\noak,plant", "line 1 may be a problem or the names"},
	})
}

func TestWhere(t *testing.T) {
	const file = `{"question":"P?","answer":1,"level":4,"m":{"split":"Ｔest."},"tags":["a, b","c"]}
{"question":"Q?","answer":2,"level":5.0,"m":{"split":"test"},"ok":true}
{"question":"R?","level":5,"m":{"split":"train"}}`
	for where, want := range map[string]string{
		"m.split=test":            "1: P? = 1\n2: Q? = 2",
		"m.split=test,level=5":    "2: Q? = 2",
		"level=4,Level=5,ok=true": "2: Q? = 2",
		"tags=a, b":               "1: P? = 1",
		"level=4,ok=":             "1: P? = 1",
	} {
		if got, warnings, err := load(t, "a.jsonl", file, Reading{Where: where}); got != want || warnings != "" {
			t.Errorf("%s gives %q, %q, %v", where, got, warnings, err)
		}
	}
	for where, want := range map[string]string{
		"split=test":            "m.split",
		"level=4,level=6":       `level=6 matches no row; that field holds "4", "5.0", "5"`,
		"level=4,m.split=train": "all the conditions",
		"level>=4":              "only =",
		"level!=4":              "only =",
		"test":                  "FIELD=VALUE",
	} {
		_, _, err := load(t, "a.jsonl", file, Reading{Where: where})
		if !errors.Is(err, option.Err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", where, err, want)
		}
	}
}

func TestSkipBadListsEveryRowThatItLeavesOut(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv": "question,answer\nP?,1\nQ?,\nR?,1,250\nS \"x\"?,2\nT?,5\n",
		"a.jsonl": "\n" + `{"question":"P?","answer":1}` + "\n" + `{"question":"Q?"}` + "\n" + `{"question":` + "\n7\n" +
			`{"question":"T?","answer":5}`,
	} {
		if _, _, err := load(t, name, text, Reading{}); err == nil || !strings.Contains(err.Error(), "--skip-bad leaves out the 3 rows") {
			t.Errorf("%s without the flag: %v", name, err)
		}
		got, warnings, err := load(t, name, text, Reading{SkipBad: true})
		if got != "1: P? = 1\n5: T? = 5" {
			t.Errorf("%s gives %q, %v", name, got, err)
		}
		for _, want := range []string{"3 of the 5 rows", "line 3 (no answer", "line 4 (", "line 5 ("} {
			if !strings.Contains(warnings, want) {
				t.Errorf("%s: %q lacks %q", name, warnings, want)
			}
		}
	}
	_, warnings, _ := load(t, "a.csv", "question,answer\nP?,1\n"+strings.Repeat("Q?,\n", 20), Reading{SkipBad: true})
	if !strings.HasSuffix(warnings, "line 21; line 22.\n") {
		t.Errorf("of many rows: %q", warnings)
	}
	for text, want := range map[string]string{
		"question,answer\nP?,\n":                "no answer",
		"question,answer\nP?,1\n\"Q?,2\nR?,3\n": "line 3", // the open quote hides where the next row starts
	} {
		if _, _, err := load(t, "a.csv", text, Reading{SkipBad: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("x\ty\nP?\t4", "question=1,answer=2", "y=4")
	f.Add(`{"table":[[1]],"questions":[{"q":"P?","choices":{"text":["1","2"],"label":["1","2"]},"k":[1]}]}`, "index0=k.0", "")
	f.Add(`{"a":{"prompt":[{"role":"user","content":"number0"}],"numbers":[1],"r":{"answer":[1,2]}}}`, "context=a", "")
	f.Fuzz(func(t *testing.T, text, columns, where string) {
		s, err := Reading{Columns: columns, Where: where, SkipBad: true}.parse()
		if err != nil {
			return
		}
		for _, format := range []string{JSON, YAML, CSV} {
			l, err := s.load(File{Text: text, Format: format})
			if (err == nil) == (len(l.problems) == 0) {
				t.Errorf("%s gives %d problems and %v", format, len(l.problems), err)
			}
		}
	})
}

func TestADecimalCommaOnAnyLineCastsDoubtOnAPoint(t *testing.T) {
	const comma, point = `{"question":"P?","answer":"3,5"}` + "\n", `{"question":"Q?","answer":"1.250"}` + "\n"
	checkRefusals(t, []loadCase{
		{"a.jsonl", "", comma + point, "with a decimal comma on line 1"},
		{"a.jsonl", "", point + comma, "with a decimal comma on line 2"},
	})
}
