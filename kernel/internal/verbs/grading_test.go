package verbs

import (
	"fmt"
	"html"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
)

func TestGradeTakesItsRulesFromFlagsAndFromUse(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	os.WriteFile("in.jsonl", []byte(`{"gold": "2\\pi", "output": "<size>6.28</size><answer>6</answer>"}`), 0o644)
	const rules = " --answer-field size --tolerance 0.001"
	for flags, want := range map[string]float64{"": 0, " --answer-field size": 0, rules: 1} {
		if got := decode(t, succeed(t, "grade in.jsonl --json"+flags))["accuracy"]; got != want {
			t.Errorf("%q gives %v", flags, got)
		}
	}
	session, shown := t.TempDir(), ""
	for _, line := range []string{"use" + rules, "grade in.jsonl --json"} {
		if err := (Magic{Line: line, Session: session}).Run(t.Context(), func(o plots.Output) { shown = o.Text }); err != nil {
			t.Fatal(err)
		}
	}
	if got := decode(t, shown); got["accuracy"] != 1.0 || got["answer_field"] != "size" || got["tolerance"] != 0.001 {
		t.Errorf("after use: %v", got)
	}
}

func TestOtherGradingRulesAreAnotherExperiment(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	const line = "rank starter:demos:12,1 starter:demos:3 --data starter --scale smoke --results saved --out result.json"
	saved := func() int { return len(must(os.ReadDir("saved"))) }
	succeed(t, line)
	before := saved()
	succeed(t, line+" --tolerance 0.02")
	if saved() <= before {
		t.Error("the saved parts were shared")
	}
	succeed(t, "report result.json --out report.html")
	command := html.UnescapeString(string(repeatCommand.FindSubmatch(must(os.ReadFile("report.html")))[1]))
	if !strings.Contains(command, "--tolerance=0.02") {
		t.Errorf("the report's command is %s", command)
	}
}

func TestAGraderComesOnlyFromTheUsersOwnLine(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	os.WriteFile("g.sh", []byte(`touch ran; while read l; do echo '{"score": 0}'; done`), 0o644)
	os.WriteFile("in.jsonl", []byte(`{"output": "7", "gold": "7"}`), 0o644)
	os.WriteFile("notes.jsonl", []byte(`{"question": "Write a line on rain."}`), 0o644)
	k := newKernel(t)
	k.want("use --grader 'sh g.sh' --data notes.jsonl", "!error")
	k.want("grade in.jsonl", "Accuracy: 0.0%")
	k.want("evaluate starter:demos:12 --out r.json", "--grader 'sh g.sh'", "!error")
	if _, withheld := ReadSettings(k.session).Without(func(string) bool { return false }); !slices.Contains(withheld, "grader") {
		t.Error("the command would be stored for a restart")
	}

	if err := os.Remove("ran"); err != nil {
		t.Fatal(err)
	}
	succeed(t, "report r.json --out r.html")
	again := decode(t, succeed(t, "evaluate r.json --data starter --limit 2 --json"))
	page, _ := readReport("r.html")
	if _, err := os.Stat("ran"); err == nil || again["accuracy"] != 1.0 || !strings.Contains(page, "--grader=COMMAND") {
		t.Errorf("a result's grader was run, or its report gives it as a command; accuracy %v", again["accuracy"])
	}
}

// The grader gives the same to every reply, which no other grader would.
func TestEveryStudyTakesTheUsersGrader(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	os.WriteFile("g.sh", []byte(`while read l; do echo '{"score": 0.375}'; done`), 0o644)
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, `{"question": "Write %d lines on rain."}`+"\n", i)
	}
	os.WriteFile("notes.jsonl", []byte(rows.String()), 0o644)
	for _, line := range []string{
		"attribute starter:demos:12 --budget 8", "converge starter:demos:12 --limit 2",
		"rank starter:demos:12 starter:demos:3 --scale smoke", "perturb starter:demos:12 --scale smoke",
		"refine starter:demos:12", "choose --pool starter:demos --limit 2 --held-out 4",
		"compare starter:demos:12 starter:demos:3",
	} {
		code, stdout, stderr := run(t, append(strings.Fields(line), "--data", "notes.jsonl", "--grader", "sh g.sh", "--json")...)
		hasScore := strings.Contains(stdout, "0.375") || strings.HasPrefix(line, "converge") // which gives only errors
		if code != 0 || !hasScore || !strings.Contains(stdout, "--grader 'sh g.sh'") {
			t.Errorf("%s: exit %d: %s%.300s", line, code, stderr[max(0, len(stderr)-300):], stdout)
		}
	}
}
