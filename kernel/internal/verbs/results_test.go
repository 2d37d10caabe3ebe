package verbs

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

func TestAResultsDemoKeepsItsSystemPrompt(t *testing.T) {
	server := useMock(t, plantedModel)
	succeed(t, "evaluate starter:demos:12 --limit 2 --system Hush --name evaluated")
	succeed(t, "refine starter:demos:12 --limit 12 --system Hush --name beside")
	succeed(t, "refine starter:demos:12 --limit 12 --system Hush --players expressions,system --name played")
	sent := server.Requests()
	succeed(t, "evaluate evaluated --limit 2")
	succeed(t, "refine beside --original --limit 12")
	succeed(t, "refine played --original --limit 12")
	if server.Requests() != sent {
		t.Errorf("the same studies asked %d other prompts", server.Requests()-sent)
	}
	got := succeed(t, "demo beside --system Shout --problem 1")
	if strings.Contains(got, "Hush") || !strings.Contains(got, "Shout") {
		t.Errorf("another system prompt gives %s", got)
	}

	// One that was sent above the demo's own cannot be made part of it.
	succeed(t, "demo beside --name own")
	succeed(t, "evaluate own --limit 2 --system Shout --name both")
	succeed(t, "evaluate both --limit 2 --system Shout")
	if code, _, stderr := run(t, "evaluate", "both"); code == 0 || !strings.Contains(stderr, `--system "Shout"`) {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestLogprobGivesNoAdvice(t *testing.T) {
	useMock(t, plantedModel)
	got := succeed(t, "attribute starter:demos:12 --limit 40 --reward logprob")
	if !strings.Contains(got, "below 0") || strings.Contains(got, "Change or remove") || strings.Contains(got, "Keep") {
		t.Error(got)
	}
}

func TestFindingsFitFewProblems(t *testing.T) {
	useMock(t, plantedModel)
	succeed(t, "attribute starter:demos:12 --limit 1 --name before")
	succeed(t, "attribute starter:demos:12 --limit 2 --name after")
	succeed(t, "attribute starter:demos:12 --limit 2 --data starter:level2 --name elsewhere")
	for line, want := range map[string]string{
		"compare before after":              "by +0.0 points from before to after",
		"compare after elsewhere":           "data differ in at least one row",
		"refine starter:demos:12 --limit 3": "on 1 problem of starter to choose on",
	} {
		if got := succeed(t, line); !strings.Contains(got, want) || strings.Contains(got, "NaN") {
			t.Errorf("%s: want %q and no NaN in\n%s", line, want, got)
		}
	}
}

func TestNoTableRepeatsAColumnsName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table.csv")
	for _, stored := range must(filepath.Glob("testdata/format*/*/*.json")) {
		for _, table := range must(plots.Tables(must(salamander.ReadResult(stored)))) {
			if table.Save(path) != nil { // it is empty
				continue
			}
			header := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).Read())
			if len(slices.Compact(slices.Sorted(slices.Values(header)))) != len(header) {
				t.Errorf("the table %s of %s has the columns %q", table.Name, stored, header)
			}
			os.Remove(path)
		}
	}
}
