package verbs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const twoProblems = "attribute starter:demos:12 --limit 2"

// writers are lines that write the file of each name.
var writers = map[string]string{
	"result.json":         twoProblems + " --skip 9 --out result.json",
	"plan.json":           twoProblems + " --plan --out plan.json",
	"demo.json":           "demo starter:demos:12 --out demo.json",
	"shown.json":          "show kept --out shown.json",
	"doctor.json":         "doctor --out doctor.json",
	"prompt.txt":          "export kept --out prompt.txt",
	"notes.ipynb":         "export kept --format text --out notes.ipynb",
	"task.yaml":           "export kept --out task.yaml",
	"side.problems.jsonl": "export kept --out side.yaml",
	"numbers.csv":         "export kept --out numbers.csv",
	"report.html":         "report kept --out report.html",
	"figure.svg":          "report kept --out figure.svg",
	"paper.tex":           "report kept --out paper.tex",
	"first.html":          "quickstart --limit 2 --report first.html",
	"requests.jsonl":      "batch evaluate starter:demos:1 --limit 2 --model mock --out requests.jsonl",
}

func TestAnOutputReplacesOnlyWhatWasWrittenAndNotEdited(t *testing.T) {
	server := useMock(t, plantedModel)
	succeed(t, twoProblems+" --name kept")
	for name, line := range writers {
		t.Chdir(t.TempDir())
		wantRefusal := func(content string) {
			t.Helper()
			os.WriteFile(name, []byte(content), 0o644)
			asked, entries := server.Requests(), len(must(os.ReadDir(".")))
			code, _, stderr := run(t, strings.Fields(line)...)
			if code != 2 || !strings.Contains(stderr, name) || !strings.Contains(stderr, "remove it") {
				t.Errorf("%s: exit %d: %s", line, code, stderr)
			}
			if string(must(os.ReadFile(name))) != content || len(must(os.ReadDir("."))) != entries || server.Requests() > asked {
				t.Errorf("%s wrote a file, or sent a request", line)
			}
		}
		wantRefusal("the user's own")
		os.WriteFile(name, nil, 0o644) // as mktemp leaves it
		succeed(t, line)
		succeed(t, line)
		wantRefusal(strings.Replace(string(must(os.ReadFile(name))), "e", "E", 1))
	}
}

func TestAFolderIsNoOutput(t *testing.T) {
	server := useMock(t, plantedModel)
	succeed(t, twoProblems+" --name kept")
	for name, line := range writers {
		t.Chdir(t.TempDir())
		os.Mkdir(name, 0o755)
		asked := server.Requests()
		code, _, stderr := run(t, strings.Fields(line)...)
		if code != 2 || !strings.Contains(stderr, "not a plain file") || server.Requests() > asked {
			t.Errorf("%s: exit %d after %d requests: %s", line, code, server.Requests()-asked, stderr)
		}
	}
}

func TestExportKeepsTheOriginalPrompt(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	original := succeed(t, "export starter:demos:12")
	succeed(t, "export starter:demos:12 --out copy.txt")
	os.WriteFile("prompt.txt", must(os.ReadFile("copy.txt")), 0o644)
	succeed(t, "export starter:demos:12 --out prompt.txt") // it changes nothing, so the file stays the user's
	if code, _, _ := run(t, "export", "starter:demos:1", "--out", "prompt.txt"); code != 2 || succeed(t, "export prompt.txt") != original {
		t.Errorf("exit %d", code)
	}
	succeed(t, "export starter:demos:1 --out "+must(filepath.Abs("copy.txt")))
	if code, _, stderr := run(t, "evaluate", "copy.txt", "--out", "./copy.txt"); code != 2 || !strings.Contains(stderr, "is an input") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestAResultFromElsewhereIsRecognised(t *testing.T) {
	useMock(t, plantedModel)
	result := string(must(os.ReadFile("testdata/format1/results/attribute.json")))
	demo := string(must(os.ReadFile("testdata/format1/demos/buns.json")))
	for content, want := range map[string]int{
		result: 0,
		strings.Replace(result, "{\n", "{\n  \"note\": \"for the paper\",\n", 1): 2,
		strings.ReplaceAll(result, "\n  ", "\n\t"):                               2,
		demo: 2, // a prompt cannot be had again from the cache
	} {
		path := filepath.Join(t.TempDir(), "out.json")
		os.WriteFile(path, []byte(content), 0o644)
		if code, _, stderr := run(t, strings.Fields(twoProblems+" --out "+path)...); code != want {
			t.Errorf("exit %d for %.60q: %s", code, content, stderr)
		}
	}
}

func TestAPlanNeverReplacesAResult(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	result := succeed(t, twoProblems+" --json --out kept.json")
	for _, verb := range []string{"attribute", "refine"} {
		_, _, stderr := run(t, verb, "starter:demos:12", "--plan", "--out", "kept.json")
		if !strings.Contains(stderr, "a plan never replaces a result") || succeed(t, "show kept.json --json") != result {
			t.Errorf("%s: %s", verb, stderr)
		}
	}
	succeed(t, "attribute starter:demos:12 --plan --out plan.json")
	if second := succeed(t, "evaluate starter:demos:12 --plan --out plan.json --json"); succeed(t, "show plan.json --json") != second {
		t.Error("a plan did not replace a plan")
	}
}
