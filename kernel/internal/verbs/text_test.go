package verbs

import (
	"encoding/json"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestAServersTextStaysText(t *testing.T) {
	const escapes, name = "\x1b]0;title\a\x1b[2J\u009b1m", "x/../../../up/$(touch ran)'; touch ran; '"
	fail := false
	useMock(t, salamandertest.Model{Name: name + escapes, Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		if fail {
			http.Error(w, "no "+escapes, http.StatusUnauthorized)
		} else {
			w.Write(must(json.Marshal(map[string]any{"choices": []any{map[string]any{"finish_reason": "stop", "message": map[string]any{"content": escapes + "The answer is 7."}}}})))
		}
		return true
	}})
	root := t.TempDir()
	work := filepath.Join(root, "a", "b", "c")
	os.MkdirAll(work, 0o755)
	t.Chdir(work)
	shown := func(want int, line string) string {
		code, stdout, stderr := run(t, strings.Fields(line)...)
		if code != want || strings.ContainsAny(stdout+stderr, "\x1b\a\u009b") {
			t.Errorf("%s: exit %d: %q", line, code, stdout+stderr)
		}
		return stdout
	}
	shown(0, "doctor")
	shown(0, "rank starter:demos:1 starter:demos:6 --data starter --scale smoke --reward correct --results results")
	id := decode(t, shown(0, "attribute starter:demos:1 --limit 1 --estimator exact --json"))["problems"].([]any)[0].(map[string]any)["id"].(string)
	if !strings.Contains(shown(0, "show --expression 1 --problem "+id), "The answer is 7.") {
		t.Error("the reply is not shown")
	}
	shown(0, "cache")
	shown(2, "cache clear")
	fail = true
	shown(1, "evaluate starter:demos:2")

	filepath.WalkDir(root, func(path string, entry os.DirEntry, _ error) error {
		if inside, _ := filepath.Rel(filepath.Join(work, "results"), path); !strings.HasPrefix(work, path) && (strings.HasPrefix(inside, "..") || strings.ContainsAny(inside, "$';\x1b ")) {
			t.Errorf("a model's name made the file %q", path)
		}
		return nil
	})
	shown(0, "report --out report.html")
	command := html.UnescapeString(string(repeatCommand.FindSubmatch(must(os.ReadFile("report.html")))[1]))
	words := string(must(exec.Command("sh", "-c", `printf '%s\n' `+command).Output()))
	if _, err := os.Stat("ran"); err == nil || !strings.Contains(words, "\n--model="+name) {
		t.Errorf("a shell reads the report's command as %q", words)
	}
}
