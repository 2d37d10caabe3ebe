package verbs

import (
	"html"
	"os"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// slipping writes a solution whose third step loses the answer.
var slipping = salamandertest.Model{
	Working: "Count the rows. There are 2 + 4 = 6 rows. They hold 6 * 7 = 43 buns. None is eaten.",
	Noisy:   true, Base: 0.8, Values: map[string]float64{"= 43": -0.8},
}

func TestTrace(t *testing.T) {
	server := useMock(t, slipping)
	t.Chdir(t.TempDir())
	const one = "trace starter:demos:12 --api completions --problem 1"
	wants := func(line string, texts ...string) {
		t.Helper()
		got := succeed(t, line)
		for _, text := range texts {
			if !strings.Contains(got, text) {
				t.Errorf("%s lacks %q:\n%s", line, text, got)
			}
		}
	}
	if wants(one+" --plan", " to send (at most "); server.Requests() > 0 {
		t.Error("a plan sent requests")
	}
	wants(one, "It went wrong at step 3", "6 * 7 = 43 should give 42", "███", "<- hurts by")
	wants("show --only continuations", "The answer is -987654.")
	wants("trace --api completions --limit 3", "wrong on 3 of 3 problems", "finds false arithmetic there in 3", "step 3", "salamander show last --problem")
	id := decode(t, succeed(t, "show --json"))["traces"].([]any)[1].(map[string]any)["problem"].(string)
	wants("show --problem "+id, "The solution of problem "+id+" is wrong", "███")

	steps := decode(t, succeed(t, one+" --json"))["steps"].([]any)
	if third := steps[2].(map[string]any); len(steps) != 4 || third["decision"] != "hurts" || third["text"] != "They hold 6 * 7 = 43 buns." || third["end"].(float64)-third["start"].(float64) != 26 {
		t.Errorf("got %v", steps)
	}

	asked := server.Requests()
	for line, want := range map[string]string{
		"trace --problem 1":               "--api completions",
		one + " --temperature 0":          "every continuation is the same",
		one + " --absent result":          "--absent",
		one + " --limit 5":                "--limit",
		one + " --text missing.txt":       "missing.txt",
		one + " --text=":                  "empty",
		one + ` --extra-body {"top_k":1}`: "top_k",
		"trace --labels Q,A":              "--labels",
		"show --problem nowhere":          "was not traced",
		"batch trace --problem 1":         "trace",
		one + " --only steps,valeus":      "valeus",
	} {
		if code, _, stderr := run(t, strings.Fields(line)...); code == 0 || !strings.Contains(stderr, want) || server.Requests() > asked {
			t.Errorf("%s: exit %d: %s", line, code, stderr)
		}
	}
}

func TestATraceSaysWhatToDoNext(t *testing.T) {
	t.Chdir(t.TempDir())
	const working = "Count the rows. There are 2 + 4 = 6 rows.\n"
	for _, c := range []struct {
		base       float64
		text, flag string
		want       []string
	}{
		{0.1, working + "The answer is 1.", "", []string{"seldom right even before the first step"}},
		{0.9, working + `So the answer is $6 \times 7 = \boxed{43}$.`, "", []string{"lost in the line that states it", `6 \times 7 = 43 should give 42`, "Read the solution's last line"}},
		{0.9, working + "So $2x + 1 = 43$.\nThe answer is 1.", "", []string{"at step 3", "could not be checked"}},
		{0.9, working + "So 40 + 3 = 43.\nThe answer is 1.", "", []string{"at step 3", "may have misread"}},
		{0.9, working + "So 40 + 3 = 43.\nThe answer is 1.", "--rollouts 2", []string{"no change can be shown", "Next: Raise --rollouts"}},
	} {
		useMock(t, salamandertest.Model{Working: "Any.", Noisy: true, Base: c.base, Values: map[string]float64{"= 43": -1}})
		os.WriteFile("mine.txt", []byte(c.text), 0o644)
		got := succeed(t, "trace --api completions --problem 1 --text mine.txt --out one.json "+c.flag)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%q lacks %q:\n%s", c.text, want, got)
			}
		}
	}
	if code, _, stderr := run(t, strings.Fields("trace --api completions --problem 2 --text one.json")...); code == 0 || !strings.Contains(stderr, "was not traced") {
		t.Errorf("another problem's solution: exit %d: %s", code, stderr)
	}
}

func TestTheReportOfATraceRepeatsIt(t *testing.T) {
	useMock(t, slipping)
	t.Chdir(t.TempDir())
	os.WriteFile("mine.txt", []byte("Take 3 + 3 = 6. So 6 * 7 = 43.\nThe answer is 43.\n"), 0o644)
	for _, line := range []string{
		"trace starter:demos:12 --problem 2 --text mine.txt --players expressions --seed 4",
		"trace --limit 2 --skip 1 --every-step --rollouts 9 --within 0.5 --temperature 0.9",
	} {
		was := decode(t, succeed(t, line+" --api completions --json --out result.json"))
		succeed(t, "report --out report.html")
		saveEmbedded()
		command := html.UnescapeString(string(repeatCommand.FindSubmatch(must(os.ReadFile("report.html")))[1]))
		code, stdout, stderr := run(t, append(must(shellquote.Split(command)), "--offline", "--json")...)
		if code != 0 {
			t.Fatalf("%s: exit %d: %s", command, code, stderr)
		}
		if now := decode(t, stdout); now["evaluations"] != was["evaluations"] || now["text"] != was["text"] {
			t.Errorf("%s gives another result than %s", command, line)
		}
	}
}

func TestANotebooksDefaultsForADemoAreNotATraces(t *testing.T) {
	useMock(t, slipping)
	k := newKernel(t)
	k.want("use --api completions --within 0.05 --limit 7 --absent result")
	k.want("trace --problem 1", "changes of 25 points", "Not taken from use")
}
