package salamander_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func TestNoTaskIsWrittenThatWouldGradeWrongly(t *testing.T) {
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	problems, dir := testProblems(2), t.TempDir()
	problems.Rows[1].Answer = `2\sqrt{3}`
	_, err := salamander.Export(testDemo(), filepath.Join(dir, "task.yaml"), &salamander.ExportOptions{Problems: problems})
	if !errors.Is(err, salamander.ErrOptions) || !strings.Contains(err.Error(), `2\sqrt{3}`) || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestThePrintedExportLosesNothing(t *testing.T) {
	for system, format := range map[string]string{"": "text", "Be kind.": "chat"} {
		demo := must(salamander.ParseDemo(demoText, &salamander.DemoOptions{System: system}))
		e := must(salamander.Export(demo, "", nil))
		if back := must(salamander.ParseDemo(e.Text, nil)); e.As != format || back.System != system || warned(e, "not-the-same") {
			t.Errorf("with the system prompt %q, it is %s with %v:\n%s", system, e.As, e.Warnings, e.Text)
		}
	}
}
