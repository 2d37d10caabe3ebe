package verbs

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestARunThatLeavesOutManyProblemsFails(t *testing.T) {
	for every, want := range map[int]int{100: 0, 6: exitFailed} {
		mock := plantedModel
		mock.Intercept = func(w http.ResponseWriter, _ *http.Request, number int) bool {
			if number%every == 0 {
				io.WriteString(w, `{"choices": [{"finish_reason": "content_filter"}]}`)
			}
			return number%every == 0
		}
		useMock(t, mock)
		code, stdout, stderr := run(t, "evaluate", "starter:demos:12")
		if code != want || !strings.Contains(stdout, "more could not be evaluated") || !strings.Contains(stdout, "could move an accuracy by") {
			t.Errorf("with one refusal in %d, exit %d: %s%s", every, code, stdout, stderr)
		}
		if decode(t, succeed(t, "show --json"))["left_out"] == nil {
			t.Error("the result was not saved with the problems that it left out")
		}
	}
}

func TestCutRepliesCallForRoomAndNotForProblems(t *testing.T) {
	mock := plantedModel
	mock.Intercept = func(w http.ResponseWriter, _ *http.Request, number int) bool {
		if number%3 == 0 {
			io.WriteString(w, `{"choices": [{"finish_reason": "length", "message": {"content": "Well"}}]}`)
		}
		return number%3 == 0
	}
	useMock(t, mock)
	if text := succeed(t, "attribute starter:demos:12 --limit 10 --max-tokens 20"); !strings.Contains(text, "Next: Many replies were cut off") {
		t.Error(text)
	}
}
