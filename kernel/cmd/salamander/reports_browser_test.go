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
			if wide := p.MustEval(sideways).Str(); wide != "" {
				t.Errorf("at %d px, %s scrolls sideways:\n%.500s", s.width, name, wide)
			}
			if !p.holds("document.querySelector('.salamander-next p').getBoundingClientRect().bottom < innerHeight") {
				t.Errorf("at %d px, the first screen of %s does not say what to do next", s.width, name)
			}
			p.keepPictures(name, s)
		}
		summary, whole := p.text(".salamander-summary"), p.text("body")
		for _, want := range []string{"mock", "starter", "How sure: ", "Next: "} {
			if !strings.Contains(summary, want) {
				t.Errorf("the summary of %s lacks %q:\n%s", name, want, summary)
			}
		}
		for term, meaning := range meanings {
			if strings.Contains(summary, term) && !strings.Contains(summary, meaning) ||
				strings.Contains(whole, term) && !strings.Contains(whole, meaning) {
				t.Errorf("%s does not explain %s where it first appears", name, term)
			}
		}
	}
}

// marks says how each player of the prompt is painted.
const marks = `() => [...document.querySelectorAll("figure > div:first-child .salamander-mark")]
	.map(e => getComputedStyle(e)).map(s => s.borderTopStyle == "dashed" && s.backgroundColor == "rgba(0, 0, 0, 0)" ? "open" :
		{26: "blue", 224: "orange", 136: "grey"}[s.backgroundColor.match(/\d+/)]).join(" ")`

func (d desk) testPlayers(t *testing.T, b *rod.Browser) {
	p := open(t, b, d.url("open"))
	summary := p.text(".salamander-summary")
	if got := p.MustEval(marks).Str(); got != "open open open open open" || strings.Contains(summary, "remove") ||
		!regexp.MustCompile(`Next: .*about \d+ more evaluations`).MatchString(summary) {
		t.Errorf("players that are all open are %s, and the summary is\n%s", got, summary)
	}
	p.show(d.url("decided"), desktop)
	summary = p.text(".salamander-summary")
	if got := p.MustEval(marks).Str(); got != "blue orange grey grey grey" || !strings.Contains(summary, "Keep: 4 * 8 = 32") ||
		!strings.Contains(summary, "Remove: 32 - 15 = 19") || !strings.Contains(summary, "Negligible: expressions 3, 4, 5") {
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
	if text := p.text("body"); strings.Contains(text, "undefined") || !strings.Contains(text, "more than the 5 that you allowed") {
		t.Errorf("the report of a shorter prompt says\n%s", text)
	}
}

func (d desk) testCompare(t *testing.T, b *rod.Browser) {
	p := open(t, b, d.url("compare"))
	summary := p.text(".salamander-summary")
	if changes := p.text("figure > div:first-child .salamander-mark"); changes != "19|17|The|So the" ||
		!strings.Contains(summary, "“after” is more accurate than “before”.") || !strings.Contains(summary, "differ in 2 places") {
		t.Errorf("the changes are %q, and the summary is\n%s", changes, summary)
	}
	p.show(d.url("compare-values"), desktop)
	if summary := p.text(".salamander-summary"); !strings.Contains(summary, "system prompt (none, then Hush)") ||
		!strings.Contains(summary, "Neither is shown") || !strings.Contains(summary, "cannot tell which") {
		t.Errorf("the summary is\n%s", summary)
	}

	p.show(d.url("compare-few"), desktop)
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
