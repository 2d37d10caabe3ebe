package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

var screenshots = flag.String("screenshots", "", "keep pictures of the pages in this folder")

type page struct {
	*rod.Page
	t        *testing.T
	requests sync.Map
}

func open(t *testing.T, b *rod.Browser, url string) *page {
	tab := b.MustPage().MustSetViewport(1200, 2600, 1, false)
	p := &page{t: t, Page: tab.Timeout(4 * time.Minute).WithPanic(func(v any) { t.Fatalf("%v\n%s", v, debug.Stack()) })}
	t.Cleanup(func() {
		if *screenshots != "" {
			tab.MustScreenshot(filepath.Join(*screenshots, fmt.Sprint(filepath.Base(t.Name()), time.Now().UnixMilli(), ".png")))
		}
		proto.TargetCloseTarget{TargetID: tab.TargetID}.Call(b) // Close would wait on "Leave this page?"
	})
	go p.EachEvent(func(e *proto.NetworkRequestWillBeSent) { p.requests.Store(e.Request.URL, true) })()
	p.MustNavigate(url).MustWaitLoad()
	return p
}

func (p *page) holds(condition string) bool {
	result, err := p.Eval("() => Boolean(" + condition + ")")
	return err == nil && result.Value.Bool()
}

func (p *page) await(condition string) {
	p.t.Helper()
	eventually(p.t, condition, func() bool { return p.holds(condition) })
}

func shows(text string) string {
	return fmt.Sprintf("[...document.querySelectorAll('.jp-OutputArea, figure')].some(e => e.textContent.includes(%s))", must(json.Marshal(text)))
}

const liveCharts = "document.querySelectorAll('.salamander-live svg').length"

// checkDrawn wants drawn charts, and the demo's text as text.
func (p *page) checkDrawn(n int) {
	p.t.Helper()
	p.await(fmt.Sprint(liveCharts, " == ", n))
	if !p.holds(shows("<script>document.title='run'</script> __f__alert(1)__f__ $5 and $10?\n!touch ran\n%env RAN yes")) ||
		!p.holds("document.querySelector('.salamander-live svg').textContent.includes('3 × 4 = 12 </script> __f__')") ||
		p.holds("document.title == 'run' || document.querySelector('.salamander mjx-container')") {
		p.t.Error("the demo's text is not shown as text")
	}
}

// checkCharts is for a notebook, which also holds the replies.
func (p *page) checkCharts(n int) {
	p.t.Helper()
	p.checkDrawn(n)
	eventually(p.t, "a click shows replies", func() bool {
		at := p.MustEval(`() => {
			const map = document.querySelector("div:has(> .salamander-replies) > .salamander-live");
			map.scrollIntoView({block: "center"});
			return map.getBoundingClientRect().toJSON();
		}`)
		p.Mouse.MustMoveTo(at.Get("right").Num()-40, at.Get("top").Num()+55).MustClick(proto.InputMouseButtonLeft)
		return p.holds("document.querySelector('.salamander-replies').textContent.match(/part 1: \\+0.300.*With 3 × 4.*The answer is.*Without/s)")
	})
}

func (w *workbench) testOfflinePages(t *testing.T, b *rod.Browser) {
	report := "file://" + filepath.Join(w.dir, "sub", "report.html")
	p := open(t, b, report)
	p.checkDrawn(3)
	for url := range p.requests.Range {
		if url != report && !strings.HasPrefix(url.(string), "data:") {
			t.Errorf("the report requested %s", url)
		}
	}
	if _, seen := p.requests.Load(report); !seen {
		t.Error("requests are not being watched")
	}

	if log, err := w.jupyter("nbconvert", "--to", "html", "first.ipynb"); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	open(t, b, "file://"+filepath.Join(w.dir, "first.html")).checkCharts(5)
}

func (w *workbench) openNotebook(t *testing.T, b *rod.Browser, name string) *page {
	base, _, _ := strings.Cut(w.url, "/lab")
	_, token, _ := strings.Cut(w.url, "token=")
	p := open(t, b, fmt.Sprintf("%s/lab/workspaces/w%d/tree/%s?token=%s", base, time.Now().UnixNano(), name, token))
	p.await(kernelIsIdle)
	return p
}

const (
	panel        = "jupyterapp.shell.currentWidget"
	kernelIsIdle = panel + "?.sessionContext?.session?.kernel?.status == 'idle' && " + panel + ".isRevealed"
)

// command does what a key or button does. Real clicks would miss while outputs move the page.
func (p *page) command(id string) { p.MustEval("id => { jupyterapp.commands.execute(id) }", id) }

func (p *page) choose(cell int) { p.MustEval("i => { "+panel+".content.activeCellIndex = i }", cell) }

func (p *page) run(cell int) {
	p.choose(cell)
	p.command("notebook:run-cell")
}

func (w *workbench) testJupyterLab(t *testing.T, b *rod.Browser) {
	w.write("lab.ipynb", "salamander",
		"%salamander use --url "+w.mock.URL+" --data starter:level3 --limit 8",
		"%salamander attribute mine --estimator auto --reward confidence",
		"%%\nfmt.Println(\"sum\", 40+2)",
		"%salamander attribute mine --estimator auto --reward confidence --skip 20 --concurrency 1 --header 'Stall: yes'",
		"%salamander attribute nothing",
		"%%\nfmt.Println(\"after\", \"the error\")",
		"%%\nsignal.Ignore(os.Interrupt)\nfmt.Println(\"now\", \"stubborn\")\ntime.Sleep(time.Hour)",
	)
	p := w.openNotebook(t, b, "lab.ipynb")
	for cell := range 3 {
		p.run(cell)
	}
	p.await(shows("sum 42"))
	p.checkCharts(3)
	p.run(1) // this clears the output that holds ECharts
	p.await(shows("32 cached") + " && " + liveCharts + " == 3 && " + kernelIsIdle)

	stored, asked := must(salamander.Lab{}.Cache(t.Context())).Replies, w.mock.Requests()
	p.run(3)
	eventually(t, "the server stalls", func() bool { return w.mock.Requests() > asked && w.mock.Requests()%5 == 0 })
	p.run(5) // queued behind it
	p.command("notebook:interrupt-kernel")
	p.await(shows("Waiting for 1 request in flight"))
	time.Sleep(6 * time.Second) // by which GoNB would have killed it
	p.command("notebook:interrupt-kernel")
	p.await(shows("Interrupted: every reply so far is stored") + " && " + kernelIsIdle)
	if now := must(salamander.Lab{}.Cache(t.Context())).Replies; now-stored != w.mock.Requests()-asked-1 {
		t.Errorf("%d of %d replies were stored", now-stored, w.mock.Requests()-asked-1)
	}
	p.run(4)
	p.await(shows(`SalamanderError: "nothing" is not a file`))
	if p.holds(shows("after the error")) {
		t.Error("a queued cell ran after an interrupt")
	}

	if matches := p.MustEval("async code => (await "+panel+".sessionContext.session.kernel.requestComplete({code, cursor_pos: code.length})).content.matches",
		"%salamander attribute fromg").String(); !strings.Contains(matches, "fromgo") {
		t.Errorf("completion gives %s", matches)
	}

	p.run(6)
	p.await(shows("now stubborn"))
	before := w.kernelProcesses()
	p.MustEval("() => " + panel + ".sessionContext.restartKernel()")
	eventually(t, "the old kernel's processes end", func() bool {
		return !slices.ContainsFunc(w.kernelProcesses(), func(process string) bool { return slices.Contains(before, process) })
	})
	p.await(kernelIsIdle)
	p.run(5)
	p.await(shows("after the error") + " && " + kernelIsIdle)

	p.command("docmanager:save")
	saved := func() string { return string(must(os.ReadFile(filepath.Join(w.dir, "lab.ipynb")))) }
	eventually(t, "the notebook is saved", func() bool { return strings.Contains(saved(), "after the error") })
	if n := strings.Count(saved(), "data-salamander-library"); n != 1 {
		t.Errorf("the notebook holds ECharts %d times", n)
	}
	reopened := w.openNotebook(t, b, "lab.ipynb")
	reopened.checkCharts(3)
	reopened.MustEval("() => { jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'}) }")
	reopened.await("document.querySelector('.salamander-live text').getAttribute('fill').includes('255')")

	// With that output disabled, the kernel's own folder supplies it.
	os.WriteFile(filepath.Join(w.dir, "cleared.ipynb"), []byte(strings.Replace(saved(), "data-salamander-library", "type=text/plain", 1)), 0o644)
	if log, err := w.jupyter("trust", "cleared.ipynb"); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	w.openNotebook(t, b, "cleared.ipynb").checkCharts(3)

	untrusted := w.openNotebook(t, b, "first.ipynb")
	untrusted.await("[...document.querySelectorAll('.jp-OutputArea img')].filter(e => e.naturalWidth > 500).length == 5")
	if untrusted.holds(liveCharts) || !untrusted.holds(shows("$5 and $10")) || untrusted.holds("document.querySelector('.jp-OutputArea mjx-container')") {
		t.Error("an untrusted notebook ran a script, or lost its text")
	}
}
