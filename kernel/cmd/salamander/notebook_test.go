package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// A workbench is a real JupyterLab, started as a user would, and a mock model with planted values.
type workbench struct {
	home, dir, temporary string
	url                  string // with its token
	mock                 *salamandertest.Server
}

const hostileDemo = "Question: Is </script><script>document.title='run'</script> __f__alert(1)__f__ $5 and $10?\n" +
	"!touch ran\n%env RAN yes\nAnswer: So [[3 × 4 = 12 </script> __f__]] and [[$5 and $10]].\nThe answer is 12."

var labURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+/lab\S*token=\w+`)

func newWorkbench(t testing.TB) *workbench {
	t.Helper()
	w := &workbench{home: freshHome(t), dir: t.TempDir()}
	rows := func(name string) []salamander.Problem {
		return must(salamander.Lab{}.LoadProblems(t.Context(), name)).Rows
	}
	w.mock = salamandertest.NewServer(salamandertest.Model{
		Problems: append(rows("starter"), rows("planted:crates")...),
		Base:     0.4, Values: map[string]float64{"3 × 4 = 12": 0.3, "and $5 and $10": -0.1, "12 pears per": 0.5, "10 pears per": -0.3, "9 pears per": -0.6},
		Intercept: func(_ http.ResponseWriter, r *http.Request, n int) bool {
			if r.Header.Get("Stall") != "" && n%5 == 0 {
				<-r.Context().Done()
			}
			return false
		},
	})
	t.Cleanup(w.mock.Close)
	for _, name := range []string{"JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	os.WriteFile(filepath.Join(os.Getenv("JUPYTER_CONFIG_DIR"), "jupyter_lab_config.json"), []byte(`{"LabApp": {"expose_app_in_browser": true}}`), 0o644)
	w.temporary = must(os.MkdirTemp("", "kernels")) // short, since it holds gopls's socket
	t.Cleanup(func() { os.RemoveAll(w.temporary) })
	t.Setenv("TMPDIR", w.temporary)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	listener.Close()
	lab := exec.Command(binary, "lab", "--no-browser", "--dir", w.dir, "--port", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	output, input, _ := os.Pipe()
	lab.Stdout, lab.Stderr = input, input
	if err := lab.Start(); err != nil {
		t.Fatal(err)
	}
	input.Close()
	t.Cleanup(func() {
		lab.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(15*time.Second, func() { lab.Process.Kill() }).Stop() // it hangs if a kernel is just starting
		lab.Wait()
	})
	var log strings.Builder
	lines := bufio.NewScanner(output)
	for w.url == "" && lines.Scan() {
		log.WriteString(lines.Text() + "\n")
		w.url = labURL.FindString(lines.Text())
	}
	if w.url == "" {
		t.Fatalf("lab printed no address on loopback with a token:\n%s", &log)
	}
	go func() {
		for lines.Scan() {
		}
	}()
	return w
}

func (w *workbench) write(name, kernel string, cells ...string) {
	var list []map[string]any
	for i, source := range cells {
		list = append(list, map[string]any{"id": fmt.Sprint("cell", i), "cell_type": "code", "source": source, "metadata": map[string]any{}, "outputs": []any{}, "execution_count": nil})
	}
	os.WriteFile(filepath.Join(w.dir, name), must(json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "cells": list,
		"metadata": map[string]any{"kernelspec": map[string]any{"name": kernel, "display_name": kernel, "language": "go"}}})), 0o644)
}

func (w *workbench) jupyter(program string, arguments ...string) (string, error) {
	program = "jupyter-" + program
	if _, err := exec.LookPath("jupyter-lab"); err != nil {
		program = filepath.Join(w.home, "tools", "jupyter", "bin", program)
	}
	cmd := exec.Command(program, arguments...)
	cmd.Dir = w.dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

type executedCell struct{ Outputs json.RawMessage }

// execute runs a new notebook through nbconvert.
func (w *workbench) execute(t testing.TB, name, kernel string, cells ...string) []executedCell {
	t.Helper()
	w.write(name, kernel, cells...)
	if log, err := w.jupyter("nbconvert", "--to", "notebook", "--execute", "--inplace", name); err != nil {
		t.Fatalf("%v: %s", err, log[max(0, len(log)-3000):])
	}
	var notebook struct{ Cells []executedCell }
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(w.dir, name))), &notebook); err != nil {
		t.Fatal(err)
	}
	return notebook.Cells
}

func (w *workbench) install(t testing.TB, arguments ...string) {
	t.Helper()
	if output, err := exec.Command(binary, append([]string{"install"}, arguments...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func wantOutputs(t *testing.T, cells []executedCell, want map[int]string) {
	t.Helper()
	for i, text := range want {
		if !strings.Contains(string(cells[i].Outputs), text) {
			t.Errorf("cell %d lacks %q: %.1500s", i, text, cells[i].Outputs)
		}
	}
}

// kernelProcesses lists proxies, GoNBs, cells and goplses, which all name the temporary folder or the home.
func (w *workbench) kernelProcesses() []string {
	return append(processesOf("salamander kernel "+w.home), processesOf(w.temporary)...)
}

func TestRealJupyter(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Jupyter and Chromium")
	}
	b := newBrowser(t)
	w := newWorkbench(t)
	w.install(t)
	t.Run("nbconvert", w.testNbconvert)
	t.Run("a failed magic", w.testFailedMagic)
	t.Run("an outside module", func(t *testing.T) {
		wantOutputs(t, w.execute(t, "outside.ipynb", "salamander", "%%\nfmt.Println(1)", `import "github.com/google/go-cmp/cmp"`,
			"%%\nfmt.Println(\"equal:\", cmp.Equal(1, 1))"), map[int]string{2: "equal: true"})
	})
	t.Run("stock GoNB", w.testStockGoNB)
	t.Run("the local model stays loaded", w.testLocalModel)
	t.Run("offline pages", func(t *testing.T) { w.testOfflinePages(t, b) })
	t.Run("JupyterLab", func(t *testing.T) { w.testJupyterLab(t, b) })
	t.Run("nothing in silence", func(t *testing.T) { w.testNothingInSilence(t, b) })
	t.Run("shipped notebooks", func(t *testing.T) { w.testShippedNotebooks(t, b) })

	w.install(t, "--remove")
	if left, _ := filepath.Glob(filepath.Join(os.Getenv("JUPYTER_DATA_DIR"), "kernels", "salamander")); len(left) > 0 {
		t.Error("the kernel was not removed")
	}
}

func (w *workbench) testNbconvert(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	cells := w.execute(t, "first.ipynb", "salamander",
		"%env SALAMANDER_API_KEY sk-never-shown\n% \n%salamander use --url "+w.mock.URL+" --data starter:level2 --limit 16",
		"%%salamander demo mine\n"+hostileDemo,
		"%salamander attribute mine --estimator auto --reward confidence",
		`%%
lab, ctx := salamander.Lab{}, context.Background()
saved, _ := lab.Load("mine")
fmt.Printf("from a magic: %.1f\n", saved.(*salamander.Attribution).Expressions[0].Mean)
demo, _ := salamander.ParseDemo("Q: Twelve?\nA: So 3 × 4 = 12.", nil)
problems, _ := lab.LoadProblems(ctx, "starter:level1")
lab.Progress = plots.Progress(nil)
a, _ := lab.Attribute(ctx, demo, problems, &salamander.AttributeOptions{Limit: 7, Estimator: "auto", Reward: "confidence"})
lab.Save("fromgo", demo)
lab.Save("fromgo", a)
plots.Show(a)`,
		"!mkdir sub\n%cd sub\n%salamander report mine --out report.html",
		"%salamander attribute --help",
		"%reset\nimport \"github.com/salamander-cot/gonb-salamander/salamander\"\n%%\nfmt.Println(\"version\", salamander.Version)",
	)
	wantOutputs(t, cells, map[int]string{
		0: "--limit 16", 1: "Parts: 2", 2: "On 16 problems, part 1 helps; part 2 hurts.",
		3: "from a magic: 0.3", 4: "Wrote report.html", 5: "--within", 6: "version " + salamander.Version,
	})
	wantOutputs(t, cells, map[int]string{2: "Attributing: 64 of 64", 3: "On 7 problems, calculation 1 helps."})
	text := string(must(os.ReadFile(filepath.Join(w.dir, "first.ipynb"))))
	if keys, libraries, stills := strings.Count(text, "sk-never-shown"), strings.Count(text, "data-salamander-library"), strings.Count(text, `"image/png"`); keys != 1 || libraries != 1 || stills != 8 {
		t.Errorf("the notebook holds the key %d times, ECharts %d times, and %d stills", keys, libraries, stills)
	}
	if _, err := os.Stat(filepath.Join(w.dir, "ran")); err == nil || strings.Contains(text, "Set: RAN") {
		t.Error("the demo's text was run")
	}
	eventually(t, "the kernel's processes end", func() bool { return len(w.kernelProcesses()) == 0 })

	// A new kernel has the names, and none of the defaults.
	wantOutputs(t, w.execute(t, "second.ipynb", "salamander", "%salamander demo fromgo", "%salamander show fromgo", "%salamander use"),
		map[int]string{0: "Twelve?", 1: "On 7 problems", 2: "Defaults: none"})
}

func (w *workbench) testFailedMagic(t *testing.T) {
	w.write("failed.ipynb", "salamander", "%salamander attribute nothing\n%salamander demo starter:demos:1 --name unreached")
	if log, err := w.jupyter("nbconvert", "--to", "notebook", "--execute", "failed.ipynb"); err == nil || !strings.Contains(log, `"nothing" is not a file`) {
		t.Errorf("%v: %s", err, log)
	}
	if _, err := (salamander.Lab{}).Load("unreached"); err == nil {
		t.Error("a magic ran after a failed one")
	}
}

func (w *workbench) testStockGoNB(t *testing.T) {
	tools := filepath.Join(w.home, "tools", "bin")
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	if output, err := exec.Command(filepath.Join(tools, "gonb"), "--install", "--force_deps").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	const module = "github.com/salamander-cot/gonb-salamander"
	wantOutputs(t, w.execute(t, "stock.ipynb", "gonb",
		"!*go mod edit -replace "+module+"="+must(filepath.Abs("../../.."))+" -require "+module+"@v0.0.0",
		"import (\n\""+module+"/plots\"\n\""+module+"/salamander\"\n)\n%%\nr, _ := salamander.Lab{}.Load(\"mine\")\nplots.Show(r)",
	), map[int]string{1: "part 1 helps"})
}

func (w *workbench) testLocalModel(t *testing.T) {
	const server = "!cat \"$SALAMANDER_HOME\"/run/*/*.json"
	cells := w.execute(t, "local.ipynb", "salamander",
		"%salamander evaluate starter:demos:1 --data starter:level1 --limit 1", server,
		"%salamander evaluate starter:demos:1 --data starter:level1 --limit 1 --skip 1", server)
	wantOutputs(t, cells, map[int]string{0: "on local", 1: "127.0.0.1", 2: "3 requests", 3: string(cells[1].Outputs)})
	eventually(t, "the server stops", func() bool { return len(processesOf(filepath.Join(w.home, "models"))) == 0 })
}
