package verbs

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// oldHome copies a home of the first format, which anyone can read, and makes it the home.
func oldHome(t *testing.T) string {
	home := filepath.Join(t.TempDir(), "home")
	if err := os.CopyFS(home, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	os.Remove(filepath.Join(home, "studies.txt"))
	filepath.WalkDir(home, func(path string, e fs.DirEntry, _ error) error {
		return os.Chmod(path, map[bool]fs.FileMode{true: 0o755, false: 0o644}[e.IsDir()])
	})
	t.Setenv("SALAMANDER_HOME", home)
	return home
}

func wantModes(t *testing.T, home string, modes map[string]fs.FileMode) {
	t.Helper()
	for name, want := range modes {
		if got := must(os.Stat(filepath.Join(home, name))).Mode() &^ fs.ModeDir; got != want {
			t.Errorf("%s has the mode %o, not %o", name, got, want)
		}
	}
}

func TestANewHomeIsPrivate(t *testing.T) {
	useMock(t, plantedModel)
	home := filepath.Join(t.TempDir(), "new", "home")
	t.Setenv("SALAMANDER_HOME", home)
	succeed(t, "demo starter:demos:12 --name mine")
	wantModes(t, home, map[string]fs.FileMode{".": 0o700, "demos": 0o700, "demos/mine.json": 0o600})

	looked := false
	lab := salamander.Lab{Progress: func(p salamander.Progress) {
		if p.Done > 0 && !looked { // the log lasts only while the cache is open
			looked = true
			wantModes(t, home, map[string]fs.FileMode{
				"cache.db": 0o600, "cache.db-wal": 0o600, "cache.db-shm": 0o600, "cache.db-claims": 0o600,
			})
		}
	}}
	demo, problems := must(lab.LoadDemo(t.Context(), "mine", nil)), must(lab.LoadProblems(t.Context(), "starter"))
	if must(lab.Evaluate(t.Context(), demo, problems, nil)); !looked {
		t.Error("there was no progress")
	}
}

func TestAnOldHomeBecomesPrivate(t *testing.T) {
	home := oldHome(t)
	succeed(t, "cache")
	wantModes(t, home, map[string]fs.FileMode{
		".": 0o700, "cache.db": 0o600, "demos": 0o700, "results": 0o700, "experiments": 0o700,
	})
}

func TestAGroupKeepsTheHomeThatItShares(t *testing.T) {
	home := oldHome(t)
	os.Chmod(home, 0o775|fs.ModeSetgid)
	os.Chmod(filepath.Join(home, "cache.db"), 0o664)
	succeed(t, "cache")
	wantModes(t, home, map[string]fs.FileMode{".": 0o770 | fs.ModeSetgid, "cache.db": 0o660, "results": 0o750})
}

func TestAFolderWithOtherUsesKeepsItsMode(t *testing.T) {
	useMock(t, plantedModel)
	project := oldHome(t)
	for _, name := range []string{"paper.tex", "results/table.json"} {
		os.WriteFile(filepath.Join(project, name), []byte("{}"), 0o644)
		os.Chmod(filepath.Join(project, name), 0o644)
	}
	succeed(t, oneProblem)
	wantModes(t, project, map[string]fs.FileMode{
		".": 0o755, "paper.tex": 0o644, "results": 0o755, "results/table.json": 0o644,
		"cache.db": 0o600, "demos": 0o700, "results/attribute.json": 0o600, "results/last.json": 0o600,
		"last-origin.json": 0o600,
	})

	user, likeTmp := t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	for folder, mode := range map[string]fs.FileMode{user: 0o755, likeTmp: 0o777 | fs.ModeSticky} {
		os.Chmod(folder, mode)
		t.Setenv("SALAMANDER_HOME", folder)
		succeed(t, oneProblem)
		wantModes(t, folder, map[string]fs.FileMode{".": mode, "cache.db": 0o600, "results": 0o700})
	}
}
