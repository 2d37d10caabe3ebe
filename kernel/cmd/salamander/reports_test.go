package main

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const bakery = `Question: A baker makes 4 trays of 8 buns, sells 15, and bakes 6 more. How many buns are there?
Answer: There are 4 * 8 = 32 buns. After the sale there are 32 - 15 = 19. Then there are 17 + 6 = 23.
The answer is 23.

Question: Pens cost $5 and $10. What do two of each cost?
Answer: One of each costs 5 + 10 = 15, so two cost 2 * 15 = 30.
The answer is 30.
`

const algebra = `Question: Pens cost $5 and $10. What is $\frac{1}{2}$ of \(\sqrt{900}\), if $x<y$? $\text{<img src=x>}$ $\nosuch{1}$
Answer: First, [[we take $\sqrt{900} = 30$ as given]]. Then $y = [[\frac{30}{2} = 15]] > 0$, and
\begin{align*} [[a &= 3 + 4]] \\ b &= 50% \cdot \boxed{14} \end{align*}
Also $x^[[23]]$ and $$[[1+2]]+3+4+5+6+7+8+9+10+11+12+13+14+15+16+17+18+19+20+21+22+23+24+25+26+27+28+29+30$$
The answer is 15.
`

// A desk is a folder of prompts, and a mock on which one step of each helps and one hurts.
type desk struct {
	t   *testing.T
	dir string
}

func newDesk(t *testing.T) desk {
	server := salamandertest.NewServer(salamandertest.Model{
		Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows, Noisy: true, Base: 0.45,
		Values: map[string]float64{"4 * 8 = 32": 0.45, "32 - 15 = 19": -0.4, `\frac{30}{2} = 15`: 0.5, "a &= 3 + 4": -0.4},
	})
	t.Cleanup(server.Close)
	t.Setenv("SALAMANDER_URL", server.URL)
	d := desk{t, t.TempDir()}
	mended := strings.NewReplacer("15 = 19", "15 = 17", "The answer is 30.", "So the answer is 30.").Replace(bakery)
	for name, text := range map[string]string{"old/p.txt": bakery, "new/p.txt": mended, "algebra.txt": algebra} {
		path := filepath.Join(d.dir, name)
		os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func (d desk) run(line string) string {
	d.t.Helper()
	cmd := exec.Command(binary, must(shellquote.Split(strings.TrimPrefix(line, "salamander ")))...)
	cmd.Dir = d.dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("%s: %v: %s", line, err, &stderr)
	}
	return string(output)
}

// studies has each kind of report, by the name of its result. A comparison follows its sides.
// refine is first, since its search would start from what attribute had stored.
var studies = [][2]string{
	{"refine", "refine old/p.txt --data starter --limit 150 --budget 8"},
	{"open", "attribute old/p.txt --data starter --limit 3 --budget 8 --seed 2"},
	{"other", "attribute new/p.txt --data starter --limit 3 --budget 8 --seed 2 --system Hush"},
	{"decided", "attribute old/p.txt --data starter --within 0.2 --players expressions --reward confidence"},
	{"whole", "attribute old/p.txt --data starter --within 0.25"},
	{"algebra", "attribute algebra.txt --data starter --limit 40 --estimator auto"},
	{"before", "evaluate old/p.txt --data starter --limit 60"},
	{"after", "evaluate new/p.txt --data starter --limit 60"},
	{"few", "evaluate new/p.txt --data starter --limit 2"},
	{"compare", "compare before after"},
	{"compare-few", "compare before few"},
	{"compare-values", "compare open other"},
	{"shorter", "refine new/p.txt --data starter --limit 30 --max-loss 0.05 --budget 4"},
	{"choose", "choose --pool starter:demos --size 3 --limit 2 --held-out 10 --budget 4"},
	{"rank", "rank old/p.txt new/p.txt --players steps --data starter:level1 --scale smoke"},
	{"rank-suite", "rank --data starter:level1 --scale smoke"},
	{"correlate", "correlate old/p.txt new/p.txt starter:demos:1 starter:demos:12 --data starter:level1 --scale smoke"},
	{"perturb", "perturb starter:demos:12 --data starter:level1 --scale smoke"},
	{"converge", "converge starter:demos:12 --limit 3"},
}

// writeReports runs the studies, and writes NAME.html for each.
func (d desk) writeReports() {
	for _, s := range studies {
		d.run(s[1] + " --name " + s[0])
		d.run("report " + s[0] + " --offline --out " + s[0] + ".html")
	}
}

var (
	repeatCommand = regexp.MustCompile(`(?s)To repeat this run.*?<pre>(.*?)</pre>`)
	nextCommand   = regexp.MustCompile(`(?m)^  (salamander .*)$`)
)

// keepMeasured drops from a result what changes from one run of it to the next.
func keepMeasured(value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range []string{"started", "seconds", "usage", "source", "recorded", "given", "names"} {
			delete(value, name)
		}
		for _, field := range value {
			keepMeasured(field)
		}
	case []any:
		for _, item := range value {
			keepMeasured(item)
		}
	}
}

// downloads has the links of a page's files, by name.
const downloads = `() => Object.fromEntries([...document.querySelectorAll("a[download]")].map(a => [a.download, a.href]))`

// testCommands repeats each run in a folder and a home that have neither the prompts nor the saved results.
func (d desk) testCommands(t *testing.T, b *rod.Browser) {
	home, host := os.Getenv("SALAMANDER_HOME"), must(url.Parse(os.Getenv("SALAMANDER_URL"))).Host
	p := open(t, b, "about:blank")
	for _, s := range studies {
		report := string(must(os.ReadFile(filepath.Join(d.dir, s[0]+".html"))))
		match := repeatCommand.FindStringSubmatch(report)
		if match == nil {
			t.Errorf("the report of %s has no command", s[1])
			continue
		}
		stored := must(os.ReadFile(filepath.Join(home, "results", s[0]+".json")))
		elsewhere := desk{t, t.TempDir()}
		t.Setenv("SALAMANDER_HOME", t.TempDir())
		p.show(d.url(s[0]), desktop)
		for name, link := range p.MustEval(downloads).Map() {
			_, encoded, _ := strings.Cut(link.Str(), ",")
			os.WriteFile(filepath.Join(elsewhere.dir, name), must(base64.StdEncoding.DecodeString(encoded)), 0o644)
		}
		if held := html.UnescapeString(report); strings.Contains(held, host) || strings.Contains(held, d.dir) || strings.Contains(held, home) {
			t.Errorf("the report of %s holds a host or a path", s[1])
		}
		if next := p.text(".salamander-next pre"); strings.Contains(next, "--data=starter") {
			elsewhere.run(strings.Join(strings.Fields(strings.Replace(next, " --plan", "", 1)), " ") + " --plan")
		}
		var output string
		for line := range strings.Lines(html.UnescapeString(match[1])) {
			output = elsewhere.run(strings.TrimSpace(line) + " --json")
		}
		var was, now map[string]any
		json.Unmarshal(stored, &was)
		json.Unmarshal([]byte(output), &now)
		keepMeasured(was)
		keepMeasured(now)
		for field := range was {
			if field != "design" && !reflect.DeepEqual(was[field], now[field]) {
				t.Errorf("%s changes %s from\n%.600s to\n%.600s", match[1], field, must(json.Marshal(was[field])), must(json.Marshal(now[field])))
			}
		}
	}
}

// testTerminal wants a short result, and a next command that can be run as it is printed.
func (d desk) testTerminal(t *testing.T) {
	d.t = t
	for _, s := range studies {
		shown := d.run("show " + s[0])
		if !strings.Contains(shown, "Model mock, on ") || !strings.Contains(shown, "\nNext: ") || strings.Count(shown, "\n") > 30 {
			t.Errorf("%s shows\n%s", s[0], shown)
		}
		if match := nextCommand.FindStringSubmatch(shown); match != nil {
			line := strings.NewReplacer("MORE_PROBLEMS", "starter", "PROBLEMS", "starter", "PROMPT", "old/p.txt").Replace(match[1])
			if !strings.Contains(line, " export ") && !strings.Contains(line, "--plan") {
				line += " --plan"
			}
			d.run(line)
		}
	}
}

func TestReports(t *testing.T) {
	freshHome(t)
	d := newDesk(t)
	d.run("fetch charts")
	d.writeReports()
	t.Run("terminal", d.testTerminal)
	b := newBrowser(t)
	t.Run("first screens", func(t *testing.T) { d.testFirstScreens(t, b) })
	t.Run("players", func(t *testing.T) { d.testPlayers(t, b) })
	t.Run("pointing", func(t *testing.T) { d.testPointing(t, b) })
	t.Run("LaTeX", func(t *testing.T) { d.testLaTeX(t, b) })
	t.Run("refine", func(t *testing.T) { d.testRefine(t, b) })
	t.Run("compare", func(t *testing.T) { d.testCompare(t, b) })
	t.Run("traces", func(t *testing.T) { d.testTraces(t, b) })
	t.Run("commands", func(t *testing.T) { d.testCommands(t, b) })
}
