package salamander_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// calling returns a Lab whose model leads in with the number 2, and then calls a tool.
func calling(t *testing.T, finish, name, arguments string) (salamander.Lab, *salamandertest.Server) {
	return mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		fmt.Fprintf(w, `{"choices": [{"finish_reason": %q, "message": {"content": "I will use 2", "tool_calls": [
			{"id": "c", "type": "function", "function": {"name": %q, "arguments": %q}}]}}]}`, finish, name, arguments)
		return true
	}})
}

func TestACallIsGradedByItsArguments(t *testing.T) {
	for _, c := range []struct {
		name, arguments, field string
		accuracy               float64
	}{
		{"finish", `{"answer": 2, "sure": 0.9}`, "", 1}, {"finish", `{"answer": 3}`, "", 0},
		{"submit", `{"n": 2}`, "", 1}, {"record", `{"total": 2, "items": 5}`, "total", 1},
	} {
		lab, _ := calling(t, "tool_calls", c.name, c.arguments)
		lab.AnswerField = c.field
		if e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil)); e.Accuracy != c.accuracy {
			t.Errorf("%+v: accuracy %v", c, e.Accuracy)
		}
	}
}

func TestACallWithoutAnAnswerStopsTheRun(t *testing.T) {
	for _, finish := range []string{"tool_calls", "stop"} {
		lab, server := calling(t, finish, "double", `{"value": 2}`)
		_, err := lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil)
		if err == nil || !strings.Contains(err.Error(), "called the tool double") {
			t.Errorf("%s: %v", finish, err)
		}
		lab.Grader = `while read -r l; do case $l in *double*value*) echo '{"score": true}';; *) exit;; esac; done`
		if e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil)); e.Accuracy != 1 || server.Requests() != 3 {
			t.Errorf("%s: accuracy %v after %d requests", finish, e.Accuracy, server.Requests())
		}
	}
}

func TestAReplyThatEndsForAnUnknownReasonIsAskedForAgain(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
		finish, text := "stop", "The answer is 2."
		if n == 1 {
			finish, text = "out_of_capacity", "Take the 1 and"
		}
		io.WriteString(w, `{"choices": [{"finish_reason": "`+finish+`", "message": {"content": "`+text+`"}}],
			"usage": {"prompt_tokens": 30.0, "completion_tokens": 5.0}}`)
		return true
	}})
	e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil))
	if p := e.Problems[0]; fmt.Sprint(p.Correct) != "[true true true]" || server.Requests() != 4 || e.Usage.PromptTokens != 120 {
		t.Errorf("%+v after %d requests, %+v", p, server.Requests(), e.Usage)
	}
}

func TestShotsWithSeveralLabelsNeedAnAnswerField(t *testing.T) {
	problems := salamander.Problems{Rows: []salamander.Problem{{Question: "My card was charged twice.", Answer: "billing"}}}
	reply := saying(func(string) string { return `{"team": "billing", "urgency": "high"}` })
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Intercept: reply})
	demo := must(salamander.ParseDemo("Q: The app crashes.\nA: {\"team\": \"mobile\", \"urgency\": \"low\"}", nil))
	if _, err := lab.Evaluate(t.Context(), demo, problems, nil); err == nil || !strings.Contains(err.Error(), "--answer-field") {
		t.Error(err)
	}
	lab.AnswerField = "team"
	if e := must(lab.Evaluate(t.Context(), demo, problems, nil)); e.Accuracy != 1 {
		t.Errorf("accuracy %v", e.Accuracy)
	}
}
