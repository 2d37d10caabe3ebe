package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// A screen is a desktop's or a phone's, in CSS pixels.
type screen struct{ width, height int }

var desktop, phone = screen{1280, 800}, screen{390, 844}

func (d desk) url(name string) string { return "file://" + filepath.Join(d.dir, name+".html") }

// show loads a report on a screen, and waits for its charts.
func (p *page) show(url string, s screen) {
	p.MustSetViewport(s.width, s.height, 1, false).MustNavigate(url).MustWaitLoad()
	p.await("!window.salamanderCharts?.length")
}

func (p *page) text(selector string) string {
	return p.MustEval("s => [...document.querySelectorAll(s)].map(e => e.innerText ?? e.textContent).join('|')", selector).Str()
}

// unfold opens all that a page has folded away.
func (p *page) unfold() {
	p.MustEval("() => document.querySelectorAll('details').forEach(d => d.open = true)")
}

// keepPictures is for people to look at.
func (p *page) keepPictures(name string, s screen) {
	if *screenshots == "" {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: theme}}
		proto.EmulationSetEmulatedMedia{Features: features}.Call(p)
		p.MustEval("() => new Promise(done => setTimeout(done, 300))")
		p.MustScreenshotFullPage(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, s.width, theme)))
	}
}

// sideways lists what reaches past the screen's edge, or scrolls within itself.
const sideways = `() => [document.documentElement, ...document.querySelectorAll("body *:not(svg *, math *)")]
	.filter(e => e.getBoundingClientRect().right > innerWidth + 1 ||
		(e == document.documentElement || getComputedStyle(e).overflowX == "auto") && e.scrollWidth > e.clientWidth + 1)
	.map(e => e.outerHTML.slice(0, 80)).join("\n")`

var meanings = map[string]string{
	"CoSP": "CoSP counts", "SSV": "SSV is", "NoE": "NoE is", "whiteboard": "The whiteboard is", "coalition": "A coalition is",
}

func (d desk) testFirstScreens(t *testing.T, b *rod.Browser) {
	p := open(t, b, "about:blank")
	for _, study := range studies {
		name := study[0]
		for _, s := range []screen{desktop, phone} {
			p.show(d.url(name), s)
			p.await("!document.querySelector('.salamander-maths:not([data-seen])')")
			if s == desktop {
				p.checkFirstScreen(t, name)
			}
			p.keepPictures(name, s)
			p.unfold()
			if wide := p.MustEval(sideways).Str(); wide != "" {
				t.Errorf("at %d px, %s scrolls sideways:\n%.500s", s.width, name, wide)
			}
		}
		brief, whole := p.text(".salamander-brief"), p.text("body")
		if !strings.Contains(brief, "mock") || !strings.Contains(brief, "starter") || !strings.Contains(whole, "How sure: ") {
			t.Errorf("%s lacks its model, its data or how sure it is:\n%s", name, whole)
		}
		for term, meaning := range meanings {
			if strings.Contains(whole, term) && !strings.Contains(whole, meaning) {
				t.Errorf("%s does not explain %s", name, term)
			}
		}
	}
}

const beforeTheChart = `() => {
	const range = new Range();
	range.setStartBefore(document.querySelector(".title"));
	range.setEndBefore(document.querySelector("figure"));
	return [...range.cloneContents().children].map(e => e.textContent).join(" ");
}`

func (p *page) checkFirstScreen(t *testing.T, name string) {
	for _, selector := range []string{"h1", ".picture .salamander-live", ".salamander-next"} {
		if !p.holds("document.querySelector('" + selector + "').getBoundingClientRect().bottom < innerHeight") {
			t.Errorf("%s is not within the first screen of %s", selector, name)
		}
	}
	if words := strings.Fields(p.MustEval(beforeTheChart).Str()); len(words) > 60 || len(words) < 5 {
		t.Errorf("%s has %d words before its first chart: %s", name, len(words), words)
	}
}

func (d desk) testPointing(t *testing.T, b *rod.Browser) {
	p := open(t, b, "about:blank")
	p.show(d.url("whole"), desktop)
	p.MustActivate()
	bar := p.MustElement(".picture svg path[fill^='rgb'][fill*='224']").MustShape().Box()
	p.Mouse.MustMoveTo(bar.X+bar.Width/2, bar.Y+2)
	p.await("document.querySelector('.pointed')?.textContent == '32 - 15 = 19'")
	p.Mouse.MustClick(proto.InputMouseButtonLeft)
	p.await("/^Removing calculation 2 fixes \\d+ problems: \\d+, /.test(document.querySelector('.cases').innerText)")
	p.MustElement(".prompt [data-part='1']").MustClick()
	p.await("document.querySelector('.cases').innerText.startsWith('Removing example 1 fixes')")
}

// marks says how each player of the prompt is painted.
const marks = `() => [...document.querySelectorAll("figure > div:first-child .salamander-mark")]
	.map(e => getComputedStyle(e)).map(s => s.borderTopStyle == "dashed" && s.backgroundColor == "rgba(0, 0, 0, 0)" ? "open" :
		{26: "blue", 224: "orange", 136: "grey"}[s.backgroundColor.match(/\d+/)]).join(" ")`

func (d desk) testPlayers(t *testing.T, b *rod.Browser) {
	p := open(t, b, d.url("open"))
	summary := p.text(".salamander-brief")
	if got := p.MustEval(marks).Str(); got != "open open open open open" || strings.Contains(summary, "remove") ||
		!regexp.MustCompile(`Next: .*about \d+ more evaluations`).MatchString(summary) {
		t.Errorf("players that are all open are %s, and the summary is\n%s", got, summary)
	}
	p.show(d.url("decided"), desktop)
	p.unfold()
	summary = p.text(".salamander-summary")
	if got := p.MustEval(marks).Str(); got != "blue orange grey grey grey" || !strings.Contains(summary, "Keep: 4 * 8 = 32") ||
		!strings.Contains(summary, "Remove: 32 - 15 = 19") || !strings.Contains(summary, "Negligible: calculations 3, 4, 5") {
		t.Errorf("decided players are %s, and the summary is\n%s", got, summary)
	}
	if key := p.text(".salamander-key"); key != "Key: helps hurts negligible still open" {
		t.Errorf("the key is %q", key)
	}
}

func (d desk) testLaTeX(t *testing.T, b *rod.Browser) {
	p := open(t, b, d.url("algebra"))
	p.await("document.querySelector('figure mfrac')")
	for what, condition := range map[string]string{
		"money stays text":              shows("Pens cost $5 and $10. What is "),
		"what is no LaTeX is as it was": shows(`$\nosuch{1}$`),
		"a tag stays text":              `!document.querySelector("img[src=x]") && [...document.querySelectorAll("mtext")].some(e => e.textContent.includes("<img"))`,
		"a percentage is no comment":    `document.querySelector("figure mtable").textContent.match(/50%.*14/)`,
		"a player holds a formula":      `document.querySelector("figure .salamander-mark msqrt")`,
		"a formula holds a blue player": `document.querySelector("figure math [style*='rgba(26'] mfrac")`,
		"a player spans cells":          `document.querySelectorAll("figure mtable [style*='rgba(224']").length == 2`,
		"players keep their numbers":    `[...document.querySelectorAll(".salamander-number")].map(e => e.textContent).join("") == "(2)(3)(5)"`,
		"no mark changes a power":       shows("$x^23(4)$"),
		"the summary is typeset":        `document.querySelector(".salamander-summary .salamander-mark mfrac")`,
	} {
		if !p.holds(condition) {
			t.Errorf("it is not so that %s", what)
		}
	}
	for url := range p.requests.Range {
		if url != d.url("algebra") && !strings.HasPrefix(url.(string), "data:") {
			t.Errorf("the report requested %s", url)
		}
	}
}

func (d desk) testRefine(t *testing.T, b *rod.Browser) {
	d.t = t
	d.run("export refine --out exported.txt")
	want := string(must(os.ReadFile(filepath.Join(d.dir, "exported.txt"))))
	proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}}.Call(b)
	p := open(t, b, d.url("refine"))
	p.MustActivate().MustElement(".salamander-handover button").MustClick()
	p.await("document.querySelector('.salamander-handover button').textContent == 'Copied'")
	copied := p.MustEval("() => navigator.clipboard.readText()").Str()
	if copied != want || strings.Contains(copied, "= 19") || !strings.Contains(copied, "4 * 8 = 32") {
		t.Errorf("the clipboard has %q, and export wrote %q", copied, want)
	}
	if deleted := p.text("figure [style*=line-through]"); !strings.Contains(deleted, "32 - 15 = 19") {
		t.Errorf("the diff deletes %q", deleted)
	}

	p.show(d.url("shorter"), desktop)
	p.unfold()
	if text := p.text("body"); strings.Contains(text, "undefined") || !strings.Contains(text, "more than the 5 that you allowed") {
		t.Errorf("the report of a shorter prompt says\n%s", text)
	}
}

func (d desk) testCompare(t *testing.T, b *rod.Browser) {
	p := open(t, b, d.url("compare"))
	p.unfold()
	summary := p.text(".salamander-summary")
	if changes := p.text("figure > div:first-child .salamander-mark"); changes != "19|17|The|So the" ||
		!strings.Contains(summary, "“after” is more accurate than “before”.") || !strings.Contains(summary, "differ in 2 places") {
		t.Errorf("the changes are %q, and the summary is\n%s", changes, summary)
	}
	p.show(d.url("compare-values"), desktop)
	p.unfold()
	if summary := p.text(".salamander-summary"); !strings.Contains(summary, "system prompt (none, then Hush)") ||
		!strings.Contains(summary, "Neither is shown") || !strings.Contains(summary, "cannot tell which") {
		t.Errorf("the summary is\n%s", summary)
	}

	p.show(d.url("compare-few"), desktop)
	p.unfold()
	bounds := regexp.MustCompile(`points \((\S+) to (\S+)\)`).FindStringSubmatch(p.text(".salamander-summary"))
	if bounds == nil || bounds[1] != "-100.0" || bounds[2] != "+100.0" {
		t.Errorf("two problems give the bounds %q", bounds)
	}
	for cell := range strings.SplitSeq(p.text("td"), "|") {
		if n, err := strconv.ParseFloat(cell, 64); err == nil && strings.Contains(cell, ".") && (n < -1 || n > 1) {
			t.Errorf("a table has the bound %s", cell)
		}
	}
}
