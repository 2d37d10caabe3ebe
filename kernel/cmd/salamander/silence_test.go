package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
)

// outputOf runs a cell, and returns the text that JupyterLab then shows under it.
// It draws outputs some time after the kernel is idle, so this waits a while for the texts that are expected.
func (p *page) outputOf(cell int, expected []string) string {
	p.choose(cell)
	p.MustEval("async () => { await jupyterapp.commands.execute('notebook:run-cell').catch(() => {}) }")
	p.await(kernelIsIdle)
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		got := p.MustEval("i => "+panel+".content.widgets[i].outputArea.node.textContent", cell).String()
		lacks := func(text string) bool { return !strings.HasPrefix(text, "!") && !strings.Contains(got, text) }
		if got != "" && !slices.ContainsFunc(expected, lacks) || time.Now().After(deadline) {
			return got
		}
	}
}

// wantIn runs a cell, and checks for each text, or for its absence if it starts with "!".
func (p *page) wantIn(t *testing.T, cell int, texts ...string) {
	t.Helper()
	got := p.outputOf(cell, texts)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
			t.Errorf("cell %d: %q should be there: %v\n%.1500s", cell+1, text, !absent, got)
		}
	}
}

func (p *page) keepPicture(name string) {
	if *screenshots != "" {
		p.MustScreenshot(filepath.Join(*screenshots, name+".png"))
	}
}

// changeKernel runs a method of the session, such as restartKernel(), and waits for the new process.
func (p *page) changeKernel(script string) {
	p.MustEval("async () => { const session = " + panel + ".sessionContext; " + script + "; await session.session.kernel.requestKernelInfo() }")
	p.await(kernelIsIdle)
}

const (
	restart      = "await session.restartKernel()"
	visibleHints = "[...document.querySelectorAll('.salamander-hint')].filter(e => e.offsetHeight > 0).length"
)

const goStudy = `%%
lab, ctx := salamander.Lab{}, context.Background()
demo, _ := lab.LoadDemo(ctx, "starter:demos:12", nil)
problems, _ := lab.LoadProblems(ctx, "starter")
a, err := lab.Attribute(ctx, demo, problems, nil)
fmt.Println("error:", err)
if a != nil {
	fmt.Println("system:", a.Decoding.System)
}`

// testNothingInSilence has one notebook for all its parts, which follow on from each other.
func (w *workbench) testNothingInSilence(t *testing.T, b *rod.Browser) {
	os.WriteFile(filepath.Join(w.dir, "own.csv"), []byte("question,answer,part\nOne?,1,a\nTwo?,2,b\nThree?,3,b\n"), 0o644)
	var cells []string
	add := func(code string) int {
		cells = append(cells, code)
		return len(cells) - 1
	}
	var (
		use       = add("%salamander use --url " + w.mock.URL + " --data planted:crates --limit 60 --system Hush")
		demo      = add("%%salamander demo pears\nQuestion: How many pears are in 2 crates?\nAnswer: 2 crates * 9 pears per crate = 18 pears.\nThe answer is 18.")
		attribute = add("%salamander attribute pears --limit 6 --estimator auto --only finding,values")
		refine    = add("%salamander refine pears --only finding")
		export    = add("%salamander export pears")
		show      = add("%salamander show --only run")
		caps      = add("%salamander use --max-requests 24")
		goCell    = add(goStudy)
		overwrite = add("%salamander attribute pears --skip 70 --out silence.ipynb")
		misspelt  = add("%salamandr attribute pears\n!touch unreached")
		only      = add("%salamander attribute pears --skip 70 --only valeus")
		empty     = add("%%salamander demo nothing\n")
		unlabeled = add("%%salamander demo nothing\nSo 2 + 2 = 4.")
		newer     = add("%%salamander demo rules --players rules\n- Be brief.\n- Check your sums.")
		flags     = add("%salamander demo pears --shots-as turns --coalition all --data own.csv --where part=b\n" +
			"%salamander attribute rules --players rules --answer-field answer --limit 2 --estimator auto --only run")
		header = add("%salamander use --header 'X-Team: never-stored'")
		study  = add("%salamander evaluate pears --limit 1 --only run")
	)
	w.write("silence.ipynb", "salamander", cells...)
	p := w.openNotebook(t, b, "silence.ipynb")
	free := func(t *testing.T, cell int, texts ...string) {
		t.Helper()
		asked := w.mock.Requests()
		if p.wantIn(t, cell, texts...); w.mock.Requests() > asked {
			t.Errorf("cell %d paid for requests", cell+1)
		}
	}

	t.Run("a new kernel names the cell to run", func(t *testing.T) {
		p.wantIn(t, demo, "!Error")
		free(t, attribute, "SalamanderError", "Run cell 1 of silence.ipynb")
		p.keepPicture("new-kernel")
	})
	t.Run("a restart keeps the settings", func(t *testing.T) {
		p.wantIn(t, use, "Defaults:")
		p.wantIn(t, attribute, "From use: --url "+w.mock.URL, "!Error")
		p.changeKernel(restart)
		free(t, attribute, "--data planted:crates --system Hush", "12 cached", "!Error")
	})
	t.Run("a copied chart is live", func(t *testing.T) {
		p.await(liveCharts + " == 1")
		p.command("notebook:duplicate-below")
		p.await(liveCharts + " == 2 && " + visibleHints + " == 0")
		p.keepPicture("copied")
		p.choose(attribute + 1)
		p.command("notebook:delete-cell")
		p.await(liveCharts + " == 1")
	})
	t.Run("refine and export", func(t *testing.T) {
		p.wantIn(t, refine, "Mind use's --limit 60", "!Error")
		p.wantIn(t, export, "This is the prompt pears, unedited", "%salamander export pears-refined")
	})
	t.Run("the last result is its own", func(t *testing.T) {
		if output, err := exec.Command(binary, "evaluate", "starter:demos:1", "--limit", "1", "--url", w.mock.URL).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		p.wantIn(t, show, "This notebook's last result is that of refine", "!starter")
	})
	t.Run("a Go cell follows use", func(t *testing.T) {
		p.wantIn(t, caps, "Defaults:")
		asked := w.mock.Requests()
		p.wantIn(t, goCell, "system: Hush", "--max-requests 24", "does not take --data, --limit from")
		if sent := w.mock.Requests() - asked; sent > 24 {
			t.Errorf("%d requests were sent", sent)
		}
	})
	t.Run("mistakes cost nothing", func(t *testing.T) {
		free(t, overwrite, "SalamanderError: silence.ipynb exists, and SalaMAnder has no record")
		free(t, misspelt, "SalamanderError: line 1: %salamandr is no magic")
		free(t, only, `SalamanderError: --only: this attribute gives no part "valeus"`)
		free(t, empty, "SalamanderError: the prompt is empty", "\nQuestion: A box")
		free(t, unlabeled, "SalamanderError: no question found", "\nQuestion: A box")
		if _, err := os.Stat(filepath.Join(w.dir, "unreached")); err == nil {
			t.Error("the rest of a misspelt cell ran")
		}
		p.keepPicture("mistakes")
	})
	t.Run("flags for other prompts and files", func(t *testing.T) {
		p.wantIn(t, newer, "Be brief.", "!Error")
		p.wantIn(t, flags, `"role": "assistant"`, "Two?", "!One?", "8 evaluations", "!Error")
	})
	t.Run("a header is asked for again", func(t *testing.T) {
		p.wantIn(t, header, "[hidden]")
		p.changeKernel(restart)
		free(t, study, "SalamanderError", "--header", fmt.Sprintf("Run cell %d of silence.ipynb", header+1))
		p.wantIn(t, show, "This notebook's last result is that of attribute")
		filepath.WalkDir(filepath.Join(w.home, "kernels"), func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), "never-stored") {
				t.Errorf("%s holds a header's value", path)
			}
			return nil
		})
		p.wantIn(t, header, "--system Hush")
		p.wantIn(t, study, "mock", "!Error")
	})
	t.Run("an untrusted chart says how to make it live", func(t *testing.T) {
		p.MustEval("() => " + panel + ".context.save()")
		saved := string(must(os.ReadFile(filepath.Join(w.dir, "silence.ipynb"))))
		os.WriteFile(filepath.Join(w.dir, "sent.ipynb"), []byte(strings.Replace(saved, "Hush", "Shush", 1)), 0o644) // so unsigned
		sent := w.openNotebook(t, b, "sent.ipynb")
		sent.await(visibleHints + " == 1 && " + shows("To make it live, run the cell again"))
		if sent.holds(liveCharts) || !sent.holds("document.querySelector('.salamander-chart img').naturalWidth > 500") ||
			!sent.holds("document.querySelector('.salamander-chart figcaption').offsetHeight") || !sent.holds(shows("calculation 1")) {
			t.Error("it ran a script, or lost its picture, caption or finding")
		}
		sent.keepPicture("untrusted")
		sent.wantIn(t, show, "This kernel has made no result yet", "made by the notebook "+filepath.Join(w.dir, "silence.ipynb"))
	})
}
