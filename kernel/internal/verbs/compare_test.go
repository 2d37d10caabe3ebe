package verbs

import (
	"os"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const (
	careful = "Take your time.\n\nQ: Figs?\nA: So 3 + 4 = 7.\n"
	hasty   = "Hurry up.\n\nQ: Figs?\nA: So 3 + 4 = 7.\n"
)

// usePrompts gives a mock that is always right unless it is told to hurry, and prompts in the working folder.
func usePrompts(t *testing.T) *salamandertest.Server {
	server := useMock(t, salamandertest.Model{Base: 1, Values: map[string]float64{"Hurry": -0.6}, Noisy: true})
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"old.txt": careful, "bad.txt": hasty, "same.txt": "Please. " + careful} {
		os.WriteFile(name, []byte(text), 0o644)
	}
	return server
}

func TestCompareRunsPrompts(t *testing.T) {
	server := usePrompts(t)
	const line = "compare old.txt bad.txt same.txt --data starter --json"
	if plan := decode(t, succeed(t, line+" --plan")); plan["study"] != "compare" || server.Requests() > 0 {
		t.Errorf("after %d requests, the plan is %v", server.Requests(), plan)
	}
	variants := decode(t, succeed(t, line+" --out c.json"))["variants"].([]any)
	for i, want := range [][2]any{{"old.txt", nil}, {"bad.txt", "hurts"}, {"same.txt", "negligible"}} {
		if v := variants[i].(map[string]any); v["name"] != want[0] || v["decision"] != want[1] || (v["accuracy"] == 1.0) == (i == 1) {
			t.Errorf("variant %d is %v", i, v)
		}
	}
	sent := server.Requests()
	if shown := succeed(t, "show c.json"); !strings.Contains(shown, "“bad.txt” is less accurate than “old.txt”; “same.txt” is within 10 points") {
		t.Error(shown)
	}
	if succeed(t, "report c.json --table cases --out cases.csv"); !strings.Contains(string(must(os.ReadFile("cases.csv"))), ",broken,") {
		t.Error("the table has no broken case")
	}
	succeed(t, "report c.json")
	succeed(t, "compare c.json#1 c.json#2 c.json#3 --data starter --offline")
	if plan := decode(t, succeed(t, line+" --plan")); plan["missing"] != 0.0 || server.Requests() != sent {
		t.Errorf("a second run needs %v requests", plan["missing"])
	}
}

func TestCompareTakesAnyPrompt(t *testing.T) {
	usePrompts(t)
	for flags, above := range map[string]string{"": "", "--players expressions": careful + "\nEnd like [[7]].\n"} {
		os.WriteFile("a.txt", []byte(above+"Be calm.\n"), 0o644)
		os.WriteFile("b.txt", []byte(above+"Hurry up.\n"), 0o644)
		variants := decode(t, succeed(t, "compare a.txt b.txt --data starter --json "+flags))["variants"].([]any)
		if got := variants[1].(map[string]any)["decision"]; got != "hurts" {
			t.Errorf("below %q, the hasty prompt is %v", above, got)
		}
	}
}

func TestCompareExitsAsItsGateSays(t *testing.T) {
	usePrompts(t)
	succeed(t, "evaluate old.txt --data starter --name old")
	succeed(t, "evaluate bad.txt --data starter --name bad")
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"old.txt same.txt --data starter --fail-if-worse 0.1", 0, ""},
		{"bad.txt old.txt --data starter --fail-if-worse 0.1", 0, ""},
		{"old.txt bad.txt --data starter", 0, ""},
		{"old.txt same.txt bad.txt --data starter --fail-if-worse 0.1", 4, "a loss of 10 points is not ruled out for bad.txt"},
		{"old.txt same.txt --data starter --fail-if-worse 0.05 --limit 20", 4, "would do"},
		{"old.txt same.txt --data starter --fail-if-worse 0.1 --seed 1 --max-requests 10", 3, "--max-requests"},
		{"old bad --fail-if-worse 0.1", 4, "not ruled out for bad.txt"},
		{"bad old --fail-if-worse 0.1", 0, ""},
		{"old bad --limit 5", 2, "--limit is for running prompts"},
		{"old.txt --data starter", 2, "two or more prompts"},
		{"old.txt --data starter --model mock --model=mock", 2, "another model"},
		{"old.txt bad.txt --data starter --fail-if-worse 5", 2, "write 0.05"},
		{"old.txt bad.txt --data starter --fail-if-worse 0.05 --within 0.1", 2, "sets the margin"},
	} {
		if code, _, stderr := run(t, strings.Fields("compare "+c.line)...); code != c.code || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: exit %d: %s", c.line, code, stderr)
		}
	}
}

func TestAChangeOfSlotIsOneChange(t *testing.T) {
	usePrompts(t)
	for _, slots := range [][2]string{
		{"\nQ: {question}\nA:", "\nQ: Now: {question}\nA:"},
		{"\nQ: {question} Check it.\nA:", "\nQ: {question} Guess it.\nA:"},
	} {
		os.WriteFile("old.txt", []byte(careful+slots[0]), 0o644)
		os.WriteFile("new.txt", []byte(careful+slots[1]), 0o644)
		shown := succeed(t, "compare old.txt new.txt --data starter --limit 4 --verbose")
		if !strings.Contains(shown, "differ in 1 place") || !strings.Contains(shown, "settings: none") {
			t.Error(shown)
		}
	}
}

func TestANotebookShowsWhatAnEditChanged(t *testing.T) {
	usePrompts(t)
	k := newKernel(t)
	k.want("use --data starter --limit 40")
	k.want("demo mine\n"+careful, "!This edit")
	k.want("attribute mine --budget 4", "!old prompt", "!error")
	k.want("show mine", "!edited")

	k.want("demo mine\n"+hasty, "This edit changed 1 place", "Take your time")
	for _, line := range []string{"show", "show mine", "show mine --json", "report mine"} {
		k.want(line, "mine has been edited since this result", "!error")
	}
	k.want("attribute mine --budget 4", "“the old prompt” is more accurate than “the new prompt”")
	k.want("attribute mine --budget 4", "!the old prompt")
	k.want("show mine", "!edited")
	k.want("compare mine@previous mine", "decision", "!From use", "!error")
	k.want("compare mine@previous mine --data starter", "“mine” is less accurate than “mine@previous”")

	k.want("evaluate old.txt --system Hush", "!old prompt")
	k.want("show", "!edited")
	for name, c := range map[string][2]string{ // what a study does to a prompt is no edit
		"rules.txt":  {careful, "--system Hush"},
		"marked.txt": {"Be [[calm]].\n\nQ: Figs?\nA: So [[3 + 4 = 7]].\n", ""},
		"steps.txt":  {"Be [[calm]].\n\nQ: Figs?\nA: So 3 + 4 = 7.\n", "--players steps"},
		"chat.json":  {`[{"role": "user", "content": "Add 1."}, {"role": "assistant", "content": "3 + 4 = 7"}, {"role": "user", "content": "{question}"}]`, "--system Hush"},
	} {
		os.WriteFile(name, []byte(c[0]), 0o644)
		k.want("attribute --limit 2 "+name+" "+c[1], "!error")
		k.want("show", "!edited")
	}
	k.want("evaluate old.txt --system Hush")
	os.WriteFile("old.txt", []byte(hasty), 0o644)
	k.want("show", "old.txt has been edited")
	k.want("evaluate old.txt --system Hush", "“the old prompt” is more accurate")
}
