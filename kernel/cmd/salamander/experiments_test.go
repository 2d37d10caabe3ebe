package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// useStandIns puts the starter set where the outside data sets would be.
func useStandIns(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("SALAMANDER_DATA", dir)
	for source, paths := range map[string]string{
		"starter:demos":  "gsm8k/train.jsonl mathqa/dev.json aqua/dev.json",
		"starter:level3": "gsm8k/test.jsonl mathqa/test.json aqua/test.json multiarith/MultiArith.json svamp/SVAMP.json",
	} {
		for path := range strings.FieldsSeq(paths) {
			os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755)
			os.WriteFile(filepath.Join(dir, path+".modified"), must(json.Marshal(must(salamander.Lab{}.LoadProblems(t.Context(), source)).Rows)), 0o644)
		}
	}
}

// ownRun is the line that a reader of one of the paper's notebooks enables, and ownServer what they change in it.
const (
	ownRun    = "// %salamander "
	ownServer = "--url http://localhost:8000/v1 --scale laptop"
)

var firstCell = regexp.MustCompile(`%salamander use(?: --url local)?`)

func codeCells(t *testing.T, path string) (cells []string) {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	if err := json.Unmarshal(must(os.ReadFile(path)), &notebook); err != nil {
		t.Fatal(err)
	}
	for _, c := range notebook.Cells {
		if c.Type == "code" {
			cells = append(cells, strings.Join(c.Source, ""))
		}
	}
	return cells
}

// testShippedNotebooks runs the paper's notebooks as they come. Then it changes each notebook as a reader would,
// and runs it on the mock.
func (w *workbench) testShippedNotebooks(t *testing.T, b *rod.Browser) {
	useStandIns(t)
	want := map[string][]string{
		"tour":         {"keep example 1 and calculation 1; any one of examples 2, 3 is optional", "Wrote pears.tex"},
		"method":       {"sum of values +0.0000 = demo 0.4000", "Algorithm 1 misses a value by", "without the parts"},
		"validity":     {"To send: ", "accuracy is constant", "paper: LLaMA-3-8B-Instruct"},
		"reliability":  {"no order to test", "accuracy 100.0%"},
		"perturbation": {"Sharon", "Brittany", "wrong-result", "mean of deletions"},
		"refine":       {"Detects", "held-out problems", "% right: original"},
		"trace":        {"It went wrong at step 2", "2 * 2 = 6 should give 4", "wrong on 12 of 12", "problem 263, step 2"},
		"theorems":     {"Theorem 2 fails"},
	}
	for _, path := range must(filepath.Glob("../../../notebooks/*.ipynb")) {
		name := strings.TrimSuffix(filepath.Base(path), ".ipynb")
		cells := codeCells(t, filepath.Join(w.dir, name+".ipynb"))
		if strings.HasPrefix(cells[0], ownRun) {
			t.Run(name+" as recorded", func(t *testing.T) {
				before := w.mock.Requests()
				w.runShipped(t, b, name, cells, "SmolLM2-360M-Instruct", "data-salamander")
				if sent := w.mock.Requests() - before; sent > 0 {
					t.Errorf("it sent %d requests", sent)
				}
			})
		}
		t.Run(name, func(t *testing.T) {
			if want[name] == nil {
				t.Fatal("nothing is expected of it")
			}
			use := "%salamander use --scale smoke --url " + w.mock.URL
			if name == "trace" {
				use = "%salamander use --api completions --url " + slippingMock(t)
			}
			if name == "tour" { // it scores by accuracy, so its mock must sometimes be wrong
				server := salamandertest.NewServer(salamandertest.Model{
					Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "planted:crates")).Rows,
					Noisy:    true, Values: map[string]float64{"12 pears per crate": 1},
				})
				defer server.Close()
				use = "%salamander use --url " + server.URL
			}
			cells[0] = firstCell.ReplaceAllString(cells[0], use)
			enable := strings.NewReplacer(ownRun, "%salamander ", ownServer, "--scale smoke --url "+w.mock.URL)
			for i, cell := range cells {
				cells[i] = enable.Replace(cell)
			}
			if recorded := regexp.MustCompile(`Model.{1,20}SmolLM2.{0,200}`).FindString(w.runShipped(t, b, name, cells, want[name]...)); recorded != "" {
				t.Errorf("an output is not the mock's: %s", recorded)
			}
		})
	}
}

// runShipped checks that no cell fails and that every chart is drawn, and returns the outputs.
func (w *workbench) runShipped(t *testing.T, b *rod.Browser, name string, cells []string, want ...string) (outputs string) {
	for _, c := range w.execute(t, "run-"+name+".ipynb", "salamander", cells...) {
		if !strings.Contains(string(c.Outputs), "Cell contents written to") { // %%writefile says so on stderr
			outputs += string(c.Outputs)
		}
	}
	for _, text := range want {
		if !strings.Contains(outputs, text) {
			t.Errorf("no output has %q", text)
		}
	}
	outputs = regexp.MustCompile(`"stderr",\s*"output_type": "stream",\s*"text": \[\s*"From .use., [^"]*"\s*]`).ReplaceAllString(outputs, "")
	if strings.Contains(outputs, `"stderr"`) || strings.Contains(outputs, "on local") {
		t.Errorf("a cell failed, or left the mock: %s", regexp.MustCompile(`(?s)"stderr".{0,400}|on local`).FindString(outputs))
	}
	if log, err := w.jupyter("nbconvert", "--to", "html", "run-"+name+".ipynb"); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	open(t, b, "file://"+filepath.Join(w.dir, "run-"+name+".html")).await(fmt.Sprint(liveCharts, " == ", strings.Count(outputs, ").push(")))
	return outputs
}
