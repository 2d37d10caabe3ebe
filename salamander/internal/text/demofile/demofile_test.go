package demofile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// The same tasks are run in the real harness by .ci/peers.
func TestTasks(t *testing.T) {
	for name, want := range map[string]struct{ prompt, settings string }{
		"bare": {"One?\n1 + 0 = 1\n\nTwo?\n1 + 1 = 2\n\nNEW", `{"max_tokens":256,"body":{"stop":["\n\n"]}}`},
		"delimited": {"Be brief.Q: One?\nA: -> 1 + 0 = 1\n===\nQ: NEW\nA: ",
			`{"max_tokens":48,"temperature":0.5,"body":{"stop":["===","Q:"],"top_p":0.9}}`},
		"prefixed": {"Q: One?\nA: Well, 1 + 0 = 1\n\nQ: Two?\nA: Well, 1 + 1 = 2\n\nQ: NEW\nA: Well,", `{}`},
		"split":    {"Was: Three?\nSo 1 + 2 = 3 (3)\n\nNow: NEW\nSo", `{"max_tokens":256,"body":{"stop":["\n\n"]}}`},
	} {
		file, _ := dataset.ReadFile(filepath.Join("testdata", name+".yaml"))
		d, err := Reader{Path: "testdata/task.yaml"}.Parse(file.Text, file.Format)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := d.Prompt(prompt.Everyone, "NEW"); got != want.prompt || len(d.Players) != len(d.Shots) {
			t.Errorf("%s is sent as %q, with %q", name, got, d.PlayerTexts())
		}
		if got := strings.TrimSpace(encode("", d.Settings)); got != want.settings {
			t.Errorf("%s has the settings %s", name, got)
		}

		task, _, _ := Task(d, name, "test.jsonl", nil)
		back, err := Reader{}.Parse(task, dataset.YAML)
		if err != nil || back.Prompt(prompt.Everyone, "NEW") != want.prompt || !reflect.DeepEqual(back.Settings.Body, d.Settings.Body) {
			t.Errorf("%s is written as %s: %v", name, task, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	const task = "doc_to_text: 'Q: {{question}}'\n"
	loop := filepath.Join(t.TempDir(), "loop.yaml")
	os.WriteFile(loop, []byte("include: loop.yaml"), 0o644)
	for text, want := range map[string]string{
		"doc_to_text: !function utils.ask":                                             "function in Python",
		"doc_to_text: '{{context}} {{question}}'":                                      "one field",
		"doc_to_text: '{% if %}'":                                                      "one field",
		task + "num_fewshot: 2\nfewshot_split: dev\ndataset_path: some/set":            "dev split of some/set",
		task + "num_fewshot: 2\nfewshot_config: {samples: [{question: a}]}":            "has 1 rows",
		task + "num_fewshot: 1\nfewshot_config: {samples: !function utils.f}":          "Python is not run",
		task + "num_fewshot: many":                                                     "num_fewshot is many",
		task + "description: '{{subject}}'":                                            "description cannot be filled in",
		task + "doc_to_text: twice":                                                    "bad YAML",
		"include: " + loop:                                                             "without end",
		`{"top_p": NaN, "messages": [{"role": "user", "content": "{q}"}]}`:             "bad JSON",
		task + "output_type: multiple_choice":                                          "make it generate_until",
		task + "num_fewshot: 1\nfewshot_split: dev\nprocess_docs: !function u.f":       "function in Python",
		`{"api_key": "abc", "messages": [{"role": "user", "content": "{q}"}]}`:         "--extra-body",
		`[{"role": "assistant", "content": "4", "tool_calls": []}]`:                    "calls a tool",
		`[{"role": "system"}]`:                                                         "no text",
		`[{"role": "tool", "content": "4"}]`:                                           `message 1: the role is "tool"`,
		`[{"role": "user", "content": [{"type": "image_url"}]}]`:                       "image_url",
		`{"max_tokens": -1, "messages": [{"role": "user", "content": "{q}"}]}`:         "max_tokens is -1",
		`{"a.predict": {"demos": [], "traces": []}, "b": {"demos": [], "traces": []}}`: "program.json#a.predict",
	} {
		format := dataset.FormatOf("", text)
		if format == "" {
			format = dataset.YAML
		}
		if _, err := (Reader{}).Parse(text, format); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestARequestBodyIsKept(t *testing.T) {
	const body = `{"model": "m", "n": 3, "stream": true, "max_completion_tokens": 99, "top_p": 0.50, "system": "Be kind. ",
		"messages": [{"role": "user", "content": "Two?", "name": "ann"}, {"role": "assistant", "content": "1 + 1 = 2"}]}`
	d, err := Reader{}.Parse(body, dataset.JSON)
	if err != nil {
		t.Fatal(err)
	}
	want := `{"max_tokens":99,"messages":[{"role":"system","content":"Be kind. "},{"role":"user","content":"Two?","name":"ann"},` +
		`{"role":"assistant","content":"1 + 1 = 2"},{"role":"user","content":"{question}"}],"temperature":0,"top_p":0.50}`
	if got, _ := decodeJSON(Chat(d)); strings.TrimSpace(encode("", got)) != strings.TrimSpace(encode("", must(decodeJSON(want)))) {
		t.Errorf("it is written as %s", Chat(d))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAProgram(t *testing.T) {
	const program = `{"check": {"demos": [], "traces": []}, "solve.predict": {"lm": {"max_tokens": 70, "cache": true, "temperature": null},
		"demos": [{"wordProblem": "Two?", "reasoning": "So 1 + 1 = 2.", "answer": 2}, {"wordProblem": "One?", "answer": "1"}],
		"signature": {"instructions": "Be brief. Be exact.", "fields": [{"prefix": "Word Problem:", "description": "A sum"},
		{"prefix": "Reasoning: Let's think", "description": "${reasoning}"}, {"prefix": "Answer:", "description": "${answer}"}]}}}`
	d := must(Reader{Predictor: "solve", Players: "rules,expressions"}.Parse(program, dataset.JSON))
	turns := d.Chat(prompt.Everyone, "NEW")
	if len(turns) != 6 || !strings.Contains(turns[0].Content, "1. `wordProblem` (str): A sum") || !strings.HasPrefix(turns[5].Content, "[[ ## wordProblem ## ]]\nNEW\n\n") {
		t.Errorf("it is sent as %q", turns)
	}
	if got := strings.Join(d.PlayerTexts(), "|"); got != "Be brief. |Be exact.|1 + 1 = 2" || d.Settings.MaxTokens != 70 || d.Settings.Body != nil {
		t.Errorf("it has %q and %+v", got, d.Settings)
	}
	recent := strings.Replace(program, `"check"`, `"metadata": {"dependency_versions": {"dspy": "3.10.0"}}, "check"`, 1)
	tagged := must(Reader{Predictor: "solve", Players: "rules,expressions"}.Parse(recent, dataset.JSON))
	if got := tagged.Chat(prompt.Everyone, "NEW")[5].Content; !strings.HasPrefix(got, "<wordProblem>\nNEW\n</") || len(tagged.Players) != 3 {
		t.Errorf("a recent program asks %q, and has %q", got, tagged.PlayerTexts())
	}
	for _, d := range []*prompt.Demo{d, tagged} {
		if got := must(DSPy(d)); !strings.HasSuffix(got, `{"question":"Two?","reasoning":"So 1 + 1 = 2.","answer":"2"}`+"\n") {
			t.Errorf("it is written as %s", got)
		}
	}
	plain := must(Reader{Predictor: "solve", AsText: true}.Parse(strings.ReplaceAll(program, "wordProblem", "question"), dataset.JSON))
	if !strings.HasPrefix(plain.Text, "Be brief. Be exact.\n\nQuestion: Two?\nAnswer: So 1 + 1 = 2.\nThe answer is 2.") {
		t.Errorf("as text it is %q", plain.Text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`[{"role":"user","content":"Q: a"},{"role":"assistant","content":"1+1=2"}]`)
	f.Add("doc_to_text: q\nfewshot_config:\n  samples:\n  - {q: a, answer: 1+1=2}")
	f.Add(`{"demos":[{"q":"a","a":"b"}],"signature":{"fields":[{"prefix":"Q:"},{"prefix":"A:"}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") || strings.Contains(text, "data_files") {
			t.Skip("it would read other files")
		}
		for _, format := range []string{dataset.JSON, dataset.YAML, dataset.CSV} {
			if d, err := (Reader{}).Parse(text, format); err == nil && d.Check() != nil {
				t.Error(d.Check())
			}
		}
	})
}

func TestAFileNamesItsProblems(t *testing.T) {
	const task = "test_split: test\ndoc_to_text: 'Q: {{sum}}'\ndoc_to_target: key\n"
	for text, want := range map[string]prompt.Problems{
		task + "dataset_kwargs: {data_files: {test: bare.yaml}}":                              {Data: "testdata/bare.yaml", Columns: "question=sum,answer=key"},
		task + "dataset_path: openai/gsm8k":                                                   {Data: "gsm8k:test"},
		task + "dataset_path: some/set":                                                       {},
		"testData: [{input: a, expected: b}]\nmessages: [{role: user, content: '{{input}}'}]": {Data: "testdata/p.yaml"},
	} {
		if got := must(Reader{Path: "testdata/p.yaml"}.Parse(text, dataset.YAML)).Problems; got != want {
			t.Errorf("%s names %+v", text, got)
		}
	}
}
