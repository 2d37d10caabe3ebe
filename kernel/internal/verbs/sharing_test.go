package verbs

import (
	"encoding/base64"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var (
	embeddedFile = regexp.MustCompile(`download="([^"]*)" href="data:[^;]*;base64,([^"]*)"`)
	pageCommand  = regexp.MustCompile(`(?s)<pre>(.*?)</pre>`)
)

// readReport returns all that a report holds, with its files decoded, and those files.
func readReport(path string) (whole string, files map[string][]byte) {
	page := html.UnescapeString(string(must(os.ReadFile(path))))
	whole, files = page, map[string][]byte{}
	for _, match := range embeddedFile.FindAllStringSubmatch(page, -1) {
		files[match[1]] = must(base64.StdEncoding.DecodeString(match[2]))
		whole += string(files[match[1]])
	}
	return whole, files
}

// saveEmbedded saves a report's files in the current folder, and returns the lines that repeat its run.
func saveEmbedded() (lines [][]string) {
	const path = "report.html"
	whole, files := readReport(path)
	for name, data := range files {
		os.WriteFile(name, data, 0o644)
	}
	for line := range strings.Lines(pageCommand.FindStringSubmatch(whole)[1]) {
		lines = append(lines, must(shellquote.Split(line))[1:])
	}
	return lines
}

func TestWhatIsSharedHoldsNoPathOrHost(t *testing.T) {
	model := plantedModel
	model.Name, model.Working, model.Noisy = "/srv/alice/weights", "Count them.", true
	server := useMock(t, model)
	t.Setenv("SALAMANDER_HOME", filepath.Join(t.TempDir(), "alice", "home"))
	dir := filepath.Join(t.TempDir(), "alice", "my work")
	os.MkdirAll(dir, 0o755)
	t.Chdir(dir)
	succeed(t, "export starter:demos:12 --out p.txt")
	succeed(t, "export starter:demos:1 --out q.txt")
	succeed(t, "export p.txt --out own.yaml --data starter:level1")
	problems := must(os.ReadFile("own.problems.jsonl"))
	os.WriteFile("solution.txt", []byte("Count them. They are 2 * 2 = 6."), 0o644)
	first := must(plainLab.LoadProblems(t.Context(), "own.problems.jsonl")).Rows[0].ID
	host := must(url.Parse(server.URL)).Hostname()

	const data = " --data @own.problems.jsonl"
	for _, line := range []string{
		"attribute @p.txt --limit 12 --out a.json" + data, "attribute @q.txt --limit 3 --out b.json" + data,
		"compare @a.json @b.json", "attribute @p.txt --within 0.5" + data, "evaluate @p.txt --limit 9999" + data,
		"converge @p.txt --limit 2" + data, "perturb @p.txt --scale smoke --results @saved" + data,
		"rank @p.txt @q.txt --scale smoke" + data, "correlate --pool starter:demos --scale smoke" + data,
		"refine @p.txt --limit 9 --budget 4" + data, "choose --pool starter:demos --size 3 --limit 2 --held-out 4 --budget 4" + data,
		"trace @p.txt --api completions --text @solution.txt --problem " + first + data,
		"attribute @p.txt --plan" + data, "demo @p.txt", "doctor", "cache", "export @p.txt --out @r.txt",
	} {
		t.Chdir(dir)
		args := strings.Fields(line + " --json")
		for i := range args {
			args[i] = strings.Replace(args[i], "@", dir+"/", 1)
		}
		code, stdout, stderr := run(t, args...)
		if code != 0 {
			t.Fatalf("%s: exit %d: %s", line, code, stderr)
		}
		t.Chdir(t.TempDir())
		os.WriteFile("saved.json", []byte(stdout), 0o644)
		r := must(salamander.ReadResult("saved.json"))
		r.Head().Warnings = append(r.Head().Warnings, result.Warning{
			Code: "test", Message: "See " + server.URL + ", `merge /srv/alice/home`, and m @ alice.example:8000.",
		})
		plots.WriteReport("report.html", r)
		shared, _ := readReport("report.html")
		for _, table := range must(plots.Tables(r)) {
			if table.Save("table.csv") == nil {
				shared += string(must(os.ReadFile("table.csv")))
			}
		}
		isStudy := strings.Contains(shared, "To repeat this run")
		if isStudy {
			t.Chdir(dir)
			for _, o := range must(plots.Outputs(r)) {
				shared += o.Text + o.HTML
			}
		}
		for _, private := range []string{"alice", host} {
			if i := strings.Index(shared, private); i >= 0 {
				t.Errorf("%s shares …%s…", line, shared[max(0, i-80):min(len(shared), i+40)])
			}
		}
		if !isStudy {
			continue
		}

		t.Chdir(t.TempDir()) // a colleague's, with the same problems
		plots.WriteReport("report.html", r)
		os.WriteFile("own.problems.jsonl", problems, 0o644)
		asked := server.Requests()
		for _, repeat := range saveEmbedded() {
			if code, _, stderr := run(t, repeat...); code != 0 {
				t.Errorf("%s: exit %d: %s", repeat, code, stderr)
			}
		}
		if more := server.Requests() - asked; more > 16 { // a few may check the model
			t.Errorf("the report of %s repeats another run: %d new requests", line, more)
		}
	}
}

func TestAReportHoldsOnlyTheProblemsThatItShows(t *testing.T) {
	model := plantedModel
	model.Noisy = true
	useMock(t, model)
	t.Chdir(t.TempDir())
	succeed(t, "attribute starter:demos:12 --limit 30")
	succeed(t, "report --out report.html")
	whole, _ := readReport("report.html")
	held := 0
	for _, p := range must(plainLab.Load(lastResult)).(*salamander.Attribution).Problems {
		if strings.Contains(whole, p.Question) {
			held++
		}
	}
	if shown := strings.Count(whole, `<div class="comparison">`); held == 0 || held > shown {
		t.Errorf("the report shows %d examples, and holds %d problems", shown, held)
	}
}

func TestANotebooksNextStepKeepsOnlyAURLThatItNeeds(t *testing.T) {
	server := useMock(t, plantedModel)
	k := newKernel(t)
	const study = "attribute starter:demos:12 --limit 8"
	k.want(study, "%salamander ", "!"+server.URL)
	t.Setenv("SALAMANDER_URL", "")
	k.want(study+" --url "+server.URL, "--url="+server.URL)
	k.want("use --url " + server.URL)
	k.want("show", "%salamander ", "!"+server.URL)
}
