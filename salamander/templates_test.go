package salamander_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestAStudyFillsATemplateOrSendsNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	os.WriteFile(path, []byte("sum,pupil,expected\n2 + 2,Al,4\n2 + 2,Bo,4\n3 + 3,Al,6\n"), 0o600)
	lab, server := mockLab(t, salamandertest.Model{
		Problems: []salamander.Problem{
			{Question: "Al asks for 2 + 2.", Answer: "4"}, {Question: "Bo asks for 2 + 2.", Answer: "4"},
			{Question: "Al asks for 3 + 3.", Answer: "6"},
		},
	})
	problems := must(lab.LoadProblems(t.Context(), path))

	misspelt := must(salamander.ParseDemo("{{ puple }} asks for {sum}.", nil))
	if _, err := lab.Evaluate(t.Context(), misspelt, problems, nil); err == nil || !strings.Contains(err.Error(), "{{ puple }}") || server.Requests() > 0 {
		t.Errorf("a missing field gives %v after %d requests", err, server.Requests())
	}
	untouched := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the server was asked for %s", r.URL)
	}))
	defer untouched.Close()
	other := lab
	other.URL = untouched.URL
	if _, err := other.Evaluate(t.Context(), misspelt, problems, nil); err == nil {
		t.Error("a missing field gives no error")
	}
	r := must(lab.Evaluate(t.Context(), must(salamander.ParseDemo("{{ pupil }} asks for {sum}.", nil)), problems, nil))
	if r.Data.Used != 3 || r.Accuracy != 1 {
		t.Errorf("the accuracy is %v on %d problems", r.Accuracy, r.Data.Used)
	}
}
