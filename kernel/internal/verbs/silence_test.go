package verbs

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// A kernel runs magics as one notebook's kernel would.
type kernel struct {
	t       *testing.T
	session string
}

func newKernel(t *testing.T) kernel { return kernel{t, t.TempDir()} }

// run returns all that a magic shows, and its error.
func (k kernel) run(line string) (shown string) {
	k.t.Setenv("SALAMANDER_SESSION", k.session)
	defer os.Unsetenv("SALAMANDER_SESSION")
	magic := Magic{Line: line, Session: k.session}
	if first, body, isCell := strings.Cut(line, "\n"); isCell {
		magic.Line, magic.Cell = first, &body
	}
	if err := magic.Run(k.t.Context(), func(o plots.Output) { shown += o.Text + "\n" }); err != nil {
		shown += "error: " + err.Error()
	}
	return shown
}

// want checks for each text, or for its absence if it starts with "!".
func (k kernel) want(line string, texts ...string) {
	k.t.Helper()
	got := k.run(line)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
			k.t.Errorf("%s: %q should be there: %v\n%.1500s", line, text, !absent, got)
		}
	}
}

func TestAStudySaysWhatItTakesFromUse(t *testing.T) {
	server := useMock(t, plantedModel)
	k := newKernel(t)
	const plan = " starter:demos:12 --plan"
	k.want("use --url "+server.URL+" --limit 50 --system 'Be brief' --shard 1/2", "--system 'Be brief'")
	k.want("refine"+plan, "From use: --url "+server.URL+" --limit 50 --system 'Be brief'\n",
		"does not apply to this refine: --shard 1/2", "Mind use's --limit 50", "default is 1500")
	k.want("refine"+plan+" --limit 60", "!--limit 50")
	k.want("choose --pool starter:demos --plan", "default is 500")
	k.want("attribute"+plan+" --within 0.1", "could go on through all the data")
	k.want("attribute"+plan, "--limit 50", "!Mind use", "!does not apply")

	k.want("use --system '' --shard '' --scale smoke --offline=false", "!--system", "!--shard", "!--offline")
	k.want("attribute"+plan+" --within 0.1", "does not apply to this attribute: --scale smoke", "!error")
	k.want("use --reset --within 0.2 --held-out 5 --scale ''", "error: --within")
	k.want("use --reset --within 0.2 --held-out 5")
	k.want("attribute"+plan+" --scale smoke", "does not apply to this attribute: --held-out 5 --within 0.2")
	k.want("rank --data starter --scale smoke --same-problems --plan", "!error")

	k.want("use --reset --url "+server.URL+` --extra-body '{"api_key": "mine"}' --price 1,2`, "!error")
	k.want("evaluate"+plan, "--extra-body … --price 1,2", "!mine")
	k.want("demo starter:demos:12 --coalition all", `"api_key"`, "!mine")
	other := salamandertest.NewServer(plantedModel)
	defer other.Close()
	k.want("demo starter:demos:12 --coalition all --url "+other.URL, "!api_key", "!error")
	k.want("use --url "+other.URL, "!--extra-body", "!--price")
}

func TestAZeroOfUseOverridesAPromptsOwnSetting(t *testing.T) {
	useMock(t, plantedModel)
	k := newKernel(t)
	k.want("demo warm\n"+`{"temperature": 0.7, "messages": [{"role": "user", "content": "One?"}, {"role": "assistant", "content": "1 + 0 = 1"}]}`, "!error")
	k.want("demo warm --coalition all", `"temperature": 0.7`)
	k.want("use --temperature 0")
	k.want("demo warm --coalition all", `"temperature": 0`, `!"temperature": 0.7`)

	for line, want := range map[string]float64{"use --temperature 0": 0, "use --reset": 0.7} {
		k.want(line, "!error")
		if got := k.evaluate(salamander.Lab{}, "warm").Decoding.Temperature; float64(got) != want {
			t.Errorf("after %s, a Go cell has the temperature %v", line, got)
		}
	}
}

// evaluate runs a study as a Go cell would.
func (k kernel) evaluate(lab salamander.Lab, demo string) result.Run {
	k.t.Setenv("SALAMANDER_SESSION", k.session)
	ctx, one := k.t.Context(), &salamander.EvaluateOptions{Limit: 1}
	return must(lab.Evaluate(ctx, must(lab.LoadDemo(ctx, demo, nil)), must(lab.LoadProblems(ctx, "starter")), one)).Run
}

func TestEveryFlagOfALabReachesAGoCell(t *testing.T) {
	useMock(t, plantedModel)
	k := newKernel(t)
	k.want("use --api chat --cache-tag t --build b --offline --temperature 0.5 --reasoning low --system=-x --shots-as turns "+
		`--extra-body '{"seed": 9007199254740993}' --absent step --max-tokens 7 --answer-field f --tolerance 0.1 `+
		"--concurrency 3 --timeout 90s --retries 0 --price '$1, 2,0.5' --max-requests 9 --max-time 2h --max-cost 4", "!error")
	want := salamander.Lab{
		API: "chat", CacheTag: "t", Build: "b", Offline: true, Temperature: 0.5, Reasoning: "low", System: "-x", ShotsAs: "turns",
		ExtraBody: map[string]any{"seed": json.Number("9007199254740993")}, Absent: "step", MaxTokens: 7, AnswerField: "f",
		Tolerance: 0.1, Concurrency: 3, Timeout: 90 * time.Second, Retries: -1,
		Price:       salamander.Price{Prompt: 1, Completion: 2, CachedPrompt: 0.5},
		MaxRequests: 9, MaxTime: 2 * time.Hour, MaxCost: 4,
	}
	var got salamander.Lab
	taken := salamander.NotebookFolder(k.session).Use().Fill(&got).Taken
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for line, want := range map[string]salamander.Lab{ // these exclude each other, and the built-in grader's
		"--grader 'sh g.sh'": {Grader: "sh g.sh"},
		"--judge j.txt --judge-url http://127.0.0.1:1 --judge-model m": {Judge: "j.txt", JudgeURL: "http://127.0.0.1:1", JudgeModel: "m"},
	} {
		k.want("use --reset "+line, "!error")
		var got salamander.Lab
		if taken = append(taken, salamander.NotebookFolder(k.session).Use().Fill(&got).Taken...); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	for _, flag := range kong.Must(new(labFlags), kong.NoDefaultHelp()).Model.Flags {
		if !slices.Contains(append(taken, "url", "model", "header"), flag.Name) {
			t.Errorf("a Go cell did not take --%s", flag.Name)
		}
	}
}

func TestAGoCellKeepsAServersSettingsFromAnother(t *testing.T) {
	own, other := newGuarded(t), useMock(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server got the header")
		}
		return false
	}})
	k := newKernel(t)
	k.want("use --url "+own.url+` --header 'Authorization: Bearer k' --extra-body '{"top_k": 3}' --price 1,2 --max-tokens 77`, "!error")
	for url, isOwn := range map[string]bool{"": true, own.url: true, other.URL: false} {
		r := k.evaluate(salamander.Lab{URL: url}, "starter:demos:12")
		if (len(r.Decoding.ExtraBody) > 0) != isOwn || (r.Price != salamander.Price{}) != isOwn || r.Decoding.MaxTokens != 77 {
			t.Errorf("the URL %q has %+v at %+v", url, r.Decoding, r.Price)
		}
	}
	k.want("use --url "+other.URL, "!--header")
}

func TestAnOfflineGoCellTakesNoCapOnSpending(t *testing.T) {
	useMock(t, plantedModel)
	k := newKernel(t)
	k.want("use --price 1,2 --max-cost 1", "!error")
	t.Setenv("SALAMANDER_SESSION", k.session)
	for _, offline := range []bool{false, true} { // a cap on cost refuses a body that lifts the cap on a reply
		lab := salamander.Lab{Offline: offline, ExtraBody: map[string]any{"max_tokens": nil}}
		if err := lab.Check(); (err == nil) != offline {
			t.Errorf("with Offline %v: %v", offline, err)
		}
	}
	k.want("use --offline", "!error")
	t.Setenv("SALAMANDER_SESSION", k.session)
	if err := (salamander.Lab{ExtraBody: map[string]any{"max_tokens": nil}}).Check(); err != nil {
		t.Errorf("after use --offline: %v", err)
	}
}

func TestAGoCellFollowsUse(t *testing.T) {
	server := useMock(t, plantedModel)
	k := newKernel(t)
	k.want("use --system Hush --max-tokens 77 --shots-as turns --tolerance 0.01 --temperature 0.5 --cache-tag b "+
		`--extra-body '{"top_k": 3}' --price 1,2 --max-requests 16 --retries 0 --timeout 1m`, "!error")
	t.Setenv("SALAMANDER_SESSION", k.session)
	var lab salamander.Lab
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:12", nil)), must(lab.LoadProblems(t.Context(), "starter"))
	a, err := lab.Attribute(t.Context(), demo, problems, nil)
	if a == nil || a.Status != result.Capped || server.Requests() > 16 {
		t.Fatalf("%d requests: %v", server.Requests(), err)
	}
	const want = "{Hush turns 0.5 77  map[top_k:3] result  0.01} b {1 2 0}"
	if d := a.Decoding; fmt.Sprintf("{%s %s %v %d %s %v %s %s %v} %s %v", d.System, d.ShotsAs, float64(d.Temperature), d.MaxTokens,
		d.Reasoning, d.ExtraBody, d.Absent, d.AnswerField, d.Tolerance, a.Endpoint.CacheTag, a.Price) != want {
		t.Errorf("got %+v, %+v, %+v", d, a.Endpoint, a.Price)
	}
	one := &salamander.EvaluateOptions{Limit: 1}
	if own := must(salamander.Lab{System: "Own"}.Evaluate(t.Context(), demo, problems, one)); own.Decoding.System != "Own" {
		t.Errorf("a Lab's own field gave way: %+v", own.Decoding)
	}
	if bare := must(salamander.Lab{IgnoreUse: true}.Evaluate(t.Context(), demo, problems, one)); bare.Decoding.System != "" {
		t.Errorf("IgnoreUse gives %+v", bare.Decoding)
	}
	k.want("evaluate starter:demos:12 --limit 1 --json --system '' --temperature 0", `!"system"`, `"temperature": 0,`)

	// A setting is either followed, or the call is refused.
	k.want("use --reset --absent placeholder --max-time 1ns", "!error")
	t.Setenv("SALAMANDER_SESSION", k.session)
	asked := server.Requests()
	if _, err := (salamander.Lab{Absent: "delete"}).Attribute(t.Context(), demo, problems, nil); err == nil || server.Requests() > asked+100 {
		t.Errorf("--max-time gives %v", err)
	}
	d, err := salamander.Lab{MaxTime: 1 << 40}.Decide(t.Context(), demo, problems, &salamander.DecideOptions{Within: 0.5, Limit: 12})
	if err == nil && d.Decoding.Absent != "placeholder" || err != nil && !strings.Contains(err.Error(), "Lab.Absent") {
		t.Errorf("--absent gives %v", err)
	}

	k.want("use --reset", "!error")
	t.Setenv("SALAMANDER_SESSION", k.session)
	salamander.NotebookFolder(k.session).SetUnready("run cell 1")
	if _, err := lab.Evaluate(t.Context(), demo, problems, one); fmt.Sprint(err) != "run cell 1" {
		t.Errorf("a notebook that lacks its settings gives %v", err)
	}
	k.want("evaluate starter:demos:12", "error: run cell 1")
	k.want("cache", "!error")
}

func TestTheLastResultIsTheNotebooksOwn(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	mine, other := newKernel(t), newKernel(t)
	mine.want("demo p\nQ: Mine?\nA: So 3 + 4 = 7.", "!error")
	mine.want("evaluate p --limit 2 --data starter:level1", "!error")
	succeed(t, "attribute starter:demos:12 --limit 1 --data starter:level2")
	mine.want("export", "This notebook's last result is that of evaluate, from mock on starter:level1", "Mine?")
	mine.want("show last --json", `"kind": "evaluate"`)
	mine.want("report", "starter:level1", "Wrote")
	mine.want("trace --data starter:level1 --limit 1 --plan", "!last result")
	other.want("show --json", "This kernel has made no result yet", "on starter:level2", "made by a shell in "+must(os.Getwd()))

	t.Setenv("JPY_SESSION_NAME", "other.ipynb")
	other.want("demo p\nQ: Theirs?\nA: So 1 + 4 = 5.", "!error")
	other.want("attribute p --limit 1 --data starter:level1", "!no longer", "!replaces")
	mine.want("attribute p --limit 1 --data starter:level3", "demo p is no longer the one that this notebook saved",
		"replaces the saved result p, which was from mock on starter:level1")
	other.want("evaluate p --limit 1")
	if _, _, stderr := run(t, "show"); !strings.Contains(stderr, "made by the notebook other.ipynb") {
		t.Errorf("a shell says %s", stderr)
	}
	os.WriteFile("p", []byte("Q: File?\nA: So 2 + 2 = 4."), 0o644)
	mine.want("demo p", "reads the file p", "File?")
	mine.want("demo p\nQ: Mine?\nA: So 3 + 4 = 7.", "error: p is a file here")
}

func TestExportSaysWhichPromptItWrote(t *testing.T) {
	useMock(t, salamandertest.Model{Noisy: true, Base: 0.8, Values: map[string]float64{"17 + 6 = 23": -0.7}})
	t.Chdir(t.TempDir())
	k := newKernel(t)
	k.want("demo starter:demos:12 --name p", "!error")
	k.want("export p", "This is the prompt p, unedited.", "!refine")
	k.want("refine p --limit 90 --budget 8 --only finding", "!error", "%salamander export")
	k.want("evaluate p --limit 1")
	k.want("export p", "17 + 6 = 23", "For the better one", "run: %salamander export p-refined\n")
	k.want("export p --out p.txt --json", "For the better one")
	k.want("export p.txt", "For the better one")
	k.want("export", "as that result measured it", "For the better one")
	k.want("export p-refined", "This is the refined prompt of p.", "!17 + 6 = 23")

	// A demo's name comes before a result's, so only the path stands for this one.
	os.Remove(savedPath(resultsFolder, "p-refined"))
	k.want("refine p --limit 90 --budget 8 --only finding --name p", "!error")
	k.want("export p", "export "+savedPath(resultsFolder, "p"))
	k.want("demo starter:demos:3 --name sound")
	k.want("refine sound --limit 30 --budget 8 --only finding", "!error")
	k.want("export sound", "no edit to be better", "!For the better one")
	k.want("export sound-refined", "This is the original prompt")

	k.want("evaluate p --limit 1 --data starter:level3")
	k.want("use --data starter:level1")
	k.want("export --out task.yaml", "starter:level3", "!starter:level1")
}

func TestAResultDoesNotPassForAReport(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	const study = "attribute starter:demos:12 --limit 2"
	if code, _, stderr := run(t, strings.Fields(study+" --out page.html")...); code != 0 || !strings.Contains(stderr, "report --out page.html") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestAMisspeltPartCostsNothing(t *testing.T) {
	server := useMock(t, plantedModel)
	for _, line := range []string{
		"attribute starter:demos:12", "attribute starter:demos:12 --within 0.1", "evaluate starter:demos:12", "quickstart",
		"converge starter:demos:12", "correlate --data starter", "rank --data starter", "perturb starter:demos:12 --data starter",
		"refine starter:demos:12", "choose --pool starter:demos", "trace --api completions", "trace --api completions --problem 1",
	} {
		code, _, stderr := run(t, strings.Fields(line+" --only finding,valeus")...)
		if code != 2 || !strings.Contains(stderr, `"valeus"; it has: finding, `) || server.Requests() > 0 {
			t.Fatalf("%s: exit %d after %d requests: %s", line, code, server.Requests(), stderr)
		}
	}
	// One player has no pairs, which shows only in the result.
	code, stdout, stderr := run(t, strings.Fields("attribute starter:demos:1 --limit 1 --only interactions")...)
	if code != 0 || stdout == "" || !strings.Contains(stderr, "So all of it is shown") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestThePartsAreThoseOfTheResults(t *testing.T) {
	found := map[string][]string{"refine": {"values2"}} // that of a second round
	useMock(t, rightOrWrong)
	whole, refined := filepath.Join(t.TempDir(), "whole.json"), filepath.Join(t.TempDir(), "refined.json")
	succeed(t, "refine starter:demos:12,3 --limit 30 --out "+refined)
	succeed(t, "attribute starter:demos:12,3 --within 0.3 --out "+whole)
	for _, path := range append(must(filepath.Glob("testdata/format*/*/*.json")), whole, refined) {
		r := must(salamander.ReadResult(path))
		kind := r.Head().Kind
		if many, ok := r.(*salamander.Trace); ok && many.Traces != nil {
			kind = "traces"
		}
		for _, chart := range must(plots.Charts(r)) {
			found[kind] = append(found[kind], chart.Name)
		}
		for _, table := range must(plots.Tables(r)) {
			found[kind] = append(found[kind], table.Name)
		}
	}
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	for kind, listed := range parts {
		if got := set(found[kind]); !slices.Equal(got, set(strings.Fields(listed))) {
			t.Errorf("parts.go must list these for %s: %s", kind, got)
		}
	}
}

func TestABadDemoIsShownARightOne(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	k := newKernel(t)
	os.WriteFile("empty.csv", nil, 0o644)
	os.WriteFile("none.json", []byte("[]\n"), 0o644)
	for line, cause := range map[string]string{
		"demo d\n": "is empty", "demo d\n \n": "is empty", "demo empty.csv": "is empty", "demo none.json": "is empty",
		"demo d\nTwo and 2 + 2 = 4.": "no question found", "demo d\nQuestion: Why?": "needs both",
	} {
		got := k.run(line)
		_, example, _ := strings.Cut(got, "A demo looks like this:")
		if right, err := salamander.ParseDemo(example, nil); !strings.Contains(got, cause) || err != nil || len(right.Expressions) != 1 {
			t.Errorf("%q gives %s", line, got)
		}
	}
}
