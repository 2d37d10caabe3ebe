package verbs

import (
	"os"
	"strings"
	"testing"
)

func TestNoOutputReplacesWhatAUserCannotGetBack(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	succeed(t, "export starter:demos:12 --out first.yaml --data starter:level1")
	problems, _ := os.ReadFile("first.problems.jsonl")
	os.WriteFile("mine.problems.jsonl", problems, 0o644)
	succeed(t, "export starter:demos:12 --out first.yaml --data starter:level2") // its own test set may go
	result := succeed(t, "attribute starter:demos:12 --limit 2 --data mine.problems.jsonl --name kept --json --out kept.json")

	for line, want := range map[string]string{
		"export --out mine.problems.jsonl":                      "holds the result's problems",
		"show kept --out ./mine.problems.jsonl":                 "holds the result's problems",
		"compare kept.json kept --out mine.problems.jsonl":      "holds the result's problems",
		"export starter:demos:12 --out mine.yaml":               "which no task at mine.yaml uses",
		"attribute starter:demos:12 --plan --out kept.json":     "a plan never replaces a result",
		"refine starter:demos:12 --plan --out kept.json --json": "a plan never replaces a result",
	} {
		_, _, stderr := run(t, strings.Fields(line)...)
		if now, _ := os.ReadFile("mine.problems.jsonl"); !strings.Contains(stderr, want) || string(now) != string(problems) || succeed(t, "show kept.json --json") != result {
			t.Fatalf("%s: %s", line, stderr)
		}
	}
	succeed(t, "attribute starter:demos:12 --plan --out plan.json")
	if second := succeed(t, "evaluate starter:demos:12 --plan --out plan.json --json"); succeed(t, "show plan.json --json") != second {
		t.Error("a plan did not replace a plan")
	}
}
