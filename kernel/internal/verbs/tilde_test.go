package verbs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATildeStartsAPathButNotAText(t *testing.T) {
	useMock(t, plantedModel)
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	os.WriteFile(filepath.Join(dir, "prompt.txt"), []byte("Q: Twelve?\nA: So 3 * 4 = 12.\n"), 0o644)
	os.WriteFile(filepath.Join(dir, "rows.csv"), []byte("question,answer\nHow many legs have 2 cats?,8\n"), 0o644)
	succeed(t, "demo ~/prompt.txt --data=~/rows.csv --coalition all --system ~/text --out ~/out.json")
	got := string(must(os.ReadFile(filepath.Join(dir, "out.json"))))
	if !strings.Contains(got, "2 cats") || !strings.Contains(got, `"~/text"`) {
		t.Errorf("got %s", got)
	}
}
