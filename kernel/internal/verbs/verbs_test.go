package verbs

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// useMock points the environment at a new home and a mock that knows the starter set.
func useMock(t testing.TB, model salamandertest.Model) *salamandertest.Server {
	t.Helper()
	problems, err := salamander.Lab{}.LoadProblems(t.Context(), "starter")
	if err != nil {
		t.Fatal(err)
	}
	model.Problems = slices.Concat(model.Problems, problems.Rows, must(salamander.Lab{}.LoadProblems(t.Context(), quickstartCase)).Rows)
	server := salamandertest.NewServer(model)
	t.Cleanup(server.Close)
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	installCharts = func(context.Context) error { return nil } // these tests use no network
	t.Setenv("SALAMANDER_URL", server.URL)
	t.Setenv("SALAMANDER_MODEL", "")
	t.Setenv("FORCE_COLOR", "")
	return server
}

var plantedModel = salamandertest.Model{Base: 0.4, Values: map[string]float64{"4 * 8 = 32": 0.3, "17 + 6 = 23": -0.1}}

func run(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = Run(t.Context(), args, &out, &errs)
	return code, out.String(), errs.String()
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	code, stdout, stderr := run(t, strings.Fields(line)...)
	if code != 0 {
		t.Fatalf("%s: exit %d: %s", line, code, stderr)
	}
	return stdout
}

func decode(t *testing.T, text string) (result map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return result
}

var seconds = regexp.MustCompile(`[\d.]+ s\n`)

var took = regexp.MustCompile(`tokens and \w+s\b`)

func TestTranscript(t *testing.T) {
	server := useMock(t, plantedModel)
	var got strings.Builder
	got.WriteString("Output on a mock with planted values.\n")
	for _, line := range []string{
		"doctor",
		"demo starter:demos:12 --name buns --coalition 2 --data starter --problem 3 --shots-as turns",
		"evaluate buns --limit 8 --data starter:level4",
		"attribute buns --limit 8 --budget 64 --data starter:level4 --plan --price 0.15,0.60",
		"attribute buns --limit 8 --data starter:level4 --lambda 0.5 --estimator auto --reward auto --absent delete",
		"show buns --problem 801 --expression 1",
		"attribute starter:demos:12,3 --within 0.2 --plan --price 0.15,0.60",
		"attribute starter:demos:12,3 --within 0.05 --limit 40 --players expressions --reward confidence",
		"suite --data starter --shots 2 --size 3",
		"correlate --data starter:level4 --scale smoke --plan",
		"perturb buns --data starter:level4 --scale smoke --only finding,alterations",
		"refine buns --data starter:level4 --limit 30 --plan",
		"refine buns --data starter:level4 --limit 150 --max-loss 0.1",
		"export --format chat",
		"grade testdata/outputs.jsonl",
		"cache",
	} {
		got.WriteString("\n$ salamander " + line + "\n" + succeed(t, line))
	}
	home, second := os.Getenv("SALAMANDER_HOME"), useMock(t, rightOrWrong)
	for _, line := range []string{"attribute starter:demos:12,3", "attribute starter:demos:12,3,1 --limit 20"} {
		got.WriteString("\n$ salamander " + line + "\n" + succeed(t, line))
	}
	varying := strings.NewReplacer(server.URL, "URL", second.URL, "URL", must(url.Parse(server.URL)).Host, "HOST", home, "HOME")
	text := seconds.ReplaceAllString(varying.Replace(got.String()), "N s\n")
	text = took.ReplaceAllString(text, "tokens and Ns")
	text = regexp.MustCompile(`(?m)^(Time +)\d.*(, going)`).ReplaceAllString(text, "${1}N s$2")
	const golden = "testdata/transcript.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); text != string(want) {
		t.Errorf("the output differs from %s; if that is meant, run with -update:\n%s", golden, text)
	}
}

func TestJSONOutAndShowAgree(t *testing.T) {
	useMock(t, plantedModel)
	path := filepath.Join(t.TempDir(), "out.json")
	printed := succeed(t, "attribute starter:demos:12 --limit 1 --json --name one --out "+path)
	written, _ := os.ReadFile(path)
	for _, other := range []string{string(written), succeed(t, "show --json"), succeed(t, "show one --json"), succeed(t, "show --json "+path)} {
		if other != printed {
			t.Errorf("got %s\nwant %s", other, printed)
		}
	}
	result := decode(t, printed)
	for _, field := range strings.Fields("format kind warnings status expressions problems cosp0 cosp1 ssv noe accuracy evaluations") {
		if result[field] == nil {
			t.Errorf("no field %s", field)
		}
	}
	if low, ok := result["expressions"].([]any)[0].(map[string]any)["low"]; !ok || low != nil {
		t.Errorf("an undefined interval starts at %v", low)
	}
}

func TestErrors(t *testing.T) {
	server := useMock(t, plantedModel)
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"attribut x", 2, `did you mean "attribute"`},
		{"attribute starter:demos:1 --limit 0", 2, "--limit must be above 0"},
		{"attribute starter:demos:1 --reward best", 2, "use one of"},
		{"attribute starter:demos:1 --api completions --shots-as turns", 2, "chat API"},
		{"attribute starter:demos:1 --extra-body [1]", 2, "JSON object"},
		{"attribute starter:demos:1 --header secret", 2, "Name: value"},
		{"attribute starter:demos:1 --header Authorization: Bearer sk-secret", 2, "needs quotes"},
		{"attribute starter:demos:1 --header=Authorization:Bearer sk-secret", 2, "needs quotes"},
		{"attribute --data starter --header X-Key: sk-secret", 2, "needs quotes"},
		{`attribute starter:demos:1 --extra-body {"api_key":"[hidden]"}`, 2, "your own key"},
		{"attribute starter:demos:1 --url localhost:8000", 2, "http://"},
		{"attribute starter:demos:1 --name ../x", 2, "no valid name"},
		{"attribute starter:demos:1 --out no/such/out.json", 1, "cannot write in no/such"},
		{"attribute starter:demos:1 --data gsm9k", 1, "gsm8k:test"},
		{"attribute starter:demos:99", 1, "rows 1 to 36"},
		{"attribute missing.txt", 1, "not a file"},
		{"demo starter:demos:1 --coalition 2", 2, "1 to 1"},
		{"grade testdata/outputs.jsonl --out testdata/../testdata/outputs.jsonl", 2, "is an input"},
		{"attribute starter:demos:1 --price 3", 2, "0.15,0.60"},
		{"attribute starter:demos:1 --max-cost 1", 2, "needs --price"},
		{"attribute starter:demos:1 --shard 2", 2, "2/8"},
		{"attribute starter:demos:1 --max-requests 1", 3, "no problem was finished"},
		{"batch attribute starter:demos:1 --budget 4 --reward likelihood", 2, "live server"},
		{"batch attribute starter:demos:1", 2, "give --budget"},
		{"batch attribute starter:demos:1 --budget 4 --url local --cache-tag new", 2, "--model"},
		{"batch attribute starter:demos:1 --max-time 1m", 2, "unknown flag"},
		{"batch read testdata/outputs.jsonl", 1, "line 1"},
		{"cache merge testdata/outputs.jsonl", 1, "not a database"},
		{"correlate --data starter --shots 3", 2, "1, 2 and 4"},
		{"correlate --data starter --scale huge", 2, "smoke, laptop, gpu, paper"},
		{"correlate --data starter --limit 1000", 2, "none for accuracy"},
		{"correlate --data starter --same-problems --held-out 5", 2, "cannot go with"},
		{"correlate --data starter --results testdata/outputs.jsonl", 1, "--results"},
		{"correlate --data starter --offline", 1, "without --offline"},
		{"correlate starter:demos:1 starter:demos:2 --data starter --size 2", 2, "your own"},
		{"rank starter:demos:1 --data starter", 2, "two demos or more"},
		{"rank starter:demos:1 starter:demos:1 --data starter", 2, "the same"},
		{"rank starter:demos:1 starter:demos:36 --data starter --estimator exact --budget 8", 2, "demo 2"},
		{"perturb starter:demos:1 --data starter", 1, "only one"},
		{"perturb starter:demos:1,2 --data starter --players shots", 2, "alters calculations"},
		{"attribute starter:demos:12 --plan --only values", 2, "--plan makes none"},
		{"converge starter:demos:1", 2, "3 to 10"},
		{"suite --data starter --only chart", 2, "finding, suite"},
		{"refine starter:demos:12 --max-loss 5", 2, "0.05 for five"},
		{"refine starter:demos:12 --max-loss 0.1 --goal accuracy", 2, "cannot go with --goal accuracy"},
		{"refine starter:demos:12 --limit 1", 2, "others to check on"},
		{"attribute paper:demos:1", 2, "name the problems with --data"},
		{"choose --pool paper:demos --data starter", 2, "more candidates"},
		{"demo starter:demos:12 --players steps,shots", 2, "use one of"},
		{"demo starter:demos:12 --players system", 1, "give --system"},
		{"demo starter:demos:12 --players instruction", 1, "no text above"},
		{"export starter:demos:12 --format lm-eval", 2, "needs --out"},
		{"export starter:demos:12 --data starter", 2, "for an lm-eval task"},
		{"export starter:demos:12 --format docx", 2, "use one of"},
		{"doctor --wait 5", 2, "90s"},
		{"fetch everything", 2, "charts"},
		{"use --limit 3", 2, "SALAMANDER_URL"},
		{"show --expression 3", 2, "together"},
		{"show --problem 3 --expression 1 --out cell.json", 2, "whole result"},
		{"show", 1, "no result is saved"},
	} {
		if code, stdout, stderr := run(t, strings.Fields(c.line)...); code != c.code || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: exit %d, %q, %q", c.line, code, stdout, stderr)
		}
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were paid for", server.Requests())
	}
}

func TestClearingTheCacheNeedsConsent(t *testing.T) {
	useMock(t, plantedModel)
	succeed(t, "evaluate starter:demos:1 --limit 1")
	succeed(t, "evaluate starter:demos:1 --limit 1 --cache-tag b")
	if code, _, _ := run(t, "cache", "clear"); code != 2 || decode(t, succeed(t, "cache --json"))["replies"] != 6.0 {
		t.Errorf("without --yes: exit %d", code)
	}
	if left := decode(t, succeed(t, "cache clear --model #b --yes --json"))["replies"]; left != 3.0 {
		t.Errorf("%v replies are left", left)
	}
}

func TestQuickstartTurnsToLikelihoodOnAWeakModel(t *testing.T) {
	for reward, model := range map[string]salamandertest.Model{
		"correct":    {Noisy: true, Base: 0.3, Values: map[string]float64{"12 pears per crate": 0.5}},
		"likelihood": {Noisy: true, Base: 0.001, Values: map[string]float64{"12 pears per crate": 0.001}},
	} {
		useMock(t, model)
		report := filepath.Join(t.TempDir(), "report.html")
		output := succeed(t, "quickstart --json --report "+report)
		if html, _ := os.ReadFile(report); !strings.Contains(string(html), "("+reward+")") && !strings.Contains(string(html), reward+" reward") {
			t.Errorf("the report is %.200s", html)
		}
		if a := decode(t, output); a["reward"] != reward || a["ssv"].(float64) <= 0 {
			t.Errorf("want %s, got %s", reward, output)
		}
	}
}

func TestWithinSettlesWhatAnOrdinaryRunLeavesOpen(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	os.Mkdir("my prompts", 0o755)
	succeed(t, "export starter:demos:12,3 --out p.txt")
	os.Rename("p.txt", "my prompts/p.txt")
	_, shown, _ := run(t, "attribute", "my prompts/p.txt", "--limit", "4", "--players", "steps", "--budget", "64", "--reward", "confidence")
	_, next, _ := strings.Cut(shown, "\n  salamander ")
	next, _, _ = strings.Cut(next, "\n")
	code, output, stderr := run(t, append(must(shellquote.Split(next)), "--json")...)
	if code != 0 || strings.Contains(output, `"open"`) || !strings.Contains(output, `"helps"`) || !strings.Contains(output, `"players": "steps"`) {
		t.Fatalf("%s gives %s%s", next, output, stderr)
	}
	for _, line := range []string{"show", "report", "demo last", "export last --out last.csv", "compare last last"} {
		succeed(t, line)
	}
	for _, flag := range []string{"--budget=8", "--samples=1", "--estimator=exact", "--scale=smoke", "--within=5", "--within=0"} {
		if code, _, stderr := run(t, "attribute", "starter:demos:12", "--within=0.1", flag); code != 2 || !strings.Contains(stderr, "--within") {
			t.Errorf("%s: exit %d: %s", flag, code, stderr)
		}
	}
}

func TestACappedResultIsSaved(t *testing.T) {
	useMock(t, plantedModel)
	path := filepath.Join(t.TempDir(), "out.json")
	for i, want := range []int{3, 3, 0} {
		code, _, stderr := run(t, strings.Fields("attribute starter:demos:12 --limit 6 --max-requests 20 --price 1,2 --out "+path)...)
		written, _ := os.ReadFile(path)
		if result := decode(t, string(written)); code != want || len(result["problems"].([]any)) != 2*(i+1) || succeed(t, "show --json") != string(written) || i == 0 && !strings.Contains(stderr, "spent") {
			t.Errorf("run %d: exit %d, status %v: %s", i+1, code, result["status"], stderr)
		}
	}
	complete := succeed(t, "attribute starter:demos:12 --limit 6 --name kept --json --out "+path)
	run(t, strings.Fields("attribute starter:demos:12 --max-requests 8 --name kept --out "+path)...)
	if succeed(t, "show kept --json") != complete || succeed(t, "show --json "+path) != complete {
		t.Error("a capped result replaced a complete one")
	}
}

func TestDoctorWaitsForAServerThatIsLoading(t *testing.T) {
	target, _ := url.Parse(strings.TrimSuffix(useMock(t, plantedModel).URL, "/v1"))
	var refusals atomic.Int32
	loading := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusals.Add(-1) >= 0 {
			http.Error(w, "Loading model", http.StatusServiceUnavailable)
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	defer loading.Close()
	refusals.Store(1000)
	if code, _, stderr := run(t, "doctor", "--wait", "1s", "--url", loading.URL); code != 1 || !strings.Contains(stderr, "not ready in 1s") || !strings.Contains(stderr, "Loading model") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	refusals.Store(3)
	if d := decode(t, succeed(t, "doctor --wait --json --retries 0 --url "+loading.URL)); d["ready"] != true {
		t.Errorf("got %v", d)
	}
}

func TestFetchGoesOnAfterAFailure(t *testing.T) {
	useMock(t, plantedModel)
	data := t.TempDir()
	t.Setenv("SALAMANDER_DATA", data)
	os.Mkdir(filepath.Join(data, "gsm8k"), 0o755)
	os.WriteFile(filepath.Join(data, "gsm8k", "test.jsonl"), []byte("{"), 0o644)
	os.WriteFile(filepath.Join(data, "gsm8k", "train.jsonl.modified"), []byte(`{"question": "1 + 1?", "answer": "2"}`), 0o644)
	if code, stdout, stderr := run(t, "fetch", "gsm8k", "charts"); code != 1 || stdout != "Ready: gsm8k:train\nReady: charts\n" || !strings.Contains(stderr, "gsm8k:test") {
		t.Errorf("exit %d, %q, %q", code, stdout, stderr)
	}
}

func TestALargeResultLeavesOutLaterReplies(t *testing.T) {
	useMock(t, plantedModel)
	held, without := 0, ""
	for _, p := range decode(t, succeed(t, "attribute starter:demos:12 --limit 210 --estimator paired --budget 4 --json"))["problems"].([]any) {
		if p := p.(map[string]any); p["replies"] != nil {
			held++
		} else {
			without = p["id"].(string)
		}
	}
	succeed(t, "report --out "+filepath.Join(t.TempDir(), "report.html"))
	if code, _, stderr := run(t, "show", "--problem", without, "--expression", "1"); held != 200 || code != 1 || !strings.Contains(stderr, "first 200") {
		t.Errorf("%d problems hold replies, and another gives exit %d: %s", held, code, stderr)
	}
}

var repeatCommand = regexp.MustCompile(`<pre>salamander (.*)</pre>`)

func TestAReportsCommandRepeatsAnExperiment(t *testing.T) {
	server := useMock(t, salamandertest.Model{Noisy: true, Base: 0.5})
	t.Chdir(t.TempDir())
	for _, line := range []string{
		"correlate --data starter:level1,starter:level2 --shots 1,2 --size 2 --budget 6 --seed 3",
		"correlate starter:demos:3 starter:demos:9,1 --data starter --same-problems",
		"rank --data starter --samples 1 --held-out 5",
		"rank starter:demos:12,1 starter:demos:3 --players shots --data starter --results saved",
		"perturb paper:demos:1 --data starter --skip 4 --reward correct",
		"converge starter:demos:12 --limit 3",
		"refine starter:demos:12,3 --limit 30 --pool starter:demos --seed 2",
		"refine starter:demos:12,3 --limit 30 --max-loss 0.9",
		"choose --pool starter:demos --size 3 --limit 4 --held-out 9",
	} {
		if !strings.Contains(line, "--limit") {
			line += " --scale smoke"
		}
		code, first, stderr := run(t, strings.Fields(line+" --out result.json --only finding")...)
		if cost := strings.Index(stderr, "To send: "); code != 0 || !strings.HasPrefix(line, "converge") && (cost < 0 || cost > strings.Index(stderr, ": 1 of")) {
			t.Fatalf("%s: exit %d, or no cost came first: %s", line, code, stderr)
		}
		succeed(t, "report result.json --out report.html")
		words := saveEmbedded()[0]
		asked := server.Requests()
		first, _, _ = strings.Cut(first, "\nNext: ") // that names the demo as it was given, and goes by the run's own speed
		if code, again, stderr := run(t, append(words, "--only", "finding")...); code != 0 || !strings.HasPrefix(again, first+"\nNext: ") || server.Requests() > asked {
			t.Errorf("%s gives %s, and %s gives %s%s", line, first, words, again, stderr)
		}
	}
}

func TestExportKeepsWhatAResultWasMeasuredWith(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	succeed(t, "evaluate starter:demos:12 --limit 2 --data starter:level3 --system Hush")
	if chat, task := succeed(t, "export --format chat"), succeed(t, "export --out t.yaml"); !strings.Contains(chat, "Hush") || !strings.Contains(task, "starter:level3") {
		t.Errorf("%s\n%s", chat, task)
	}
	succeed(t, "export --out t.csv")
	if table, _ := os.ReadFile("t.csv"); !strings.HasPrefix(string(table), "problem,prompt,gold,answer,correct\n") || strings.Count(string(table), "\n") != 7 {
		t.Errorf("got %s", table)
	}
}

func TestAListOfRulesNeedsNoFlag(t *testing.T) {
	useMock(t, rightOrWrong)
	t.Chdir(t.TempDir())
	os.WriteFile("rules.txt", []byte("- Name the unit.\n- Check the result once.\n"), 0o644)
	got := succeed(t, "attribute rules.txt --data starter --within 0.4")
	if !strings.Contains(got, "is worth under 40 points.") || !strings.Contains(got, "refine rules.txt --goal shorter") {
		t.Error(got)
	}
}

// rightOrWrong needs one calculation of starter:demos:12, and is misled by the question of starter:demos:3.
var rightOrWrong = salamandertest.Model{Noisy: true, Base: 0.6, Values: map[string]float64{"4 * 8 = 32": 0.4, "6 rows of 7 leeks": -0.5}}

func TestAResultForEightExamplesFitsThirtyLines(t *testing.T) {
	useMock(t, rightOrWrong)
	const line = "attribute starter:demos:12,3,1,2,8,13,18,20 --data starter --within 0.2"
	brief := succeed(t, line)
	jargon := regexp.MustCompile(`(?i)player|coalition|whiteboard|SSV|NoE|expression|shot|Warning`).FindString(brief)
	if !strings.HasPrefix(brief, "Remove example 2, “A gardener plants") || strings.Count(brief, "\n") > 30 || jargon != "" {
		t.Errorf("it says %q in\n%s", jargon, brief)
	}
	if all := succeed(t, line+" --verbose"); !strings.Contains(all, "SSV") || !strings.Contains(all, "How sure") {
		t.Error(all)
	}
}
