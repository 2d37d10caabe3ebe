package main

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// longWorking has 200 steps. The 60th finds the way, and the 150th loses it.
func longWorking() string {
	var steps []string
	for i := 1; i <= 200; i++ {
		steps = append(steps, fmt.Sprintf("Let me check case %d once more, as it may matter.", i))
	}
	steps[1] = "Pens cost $5 and $10 <img src=x> at " + strings.Repeat("very", 30) + " dear shops."
	steps[59] = `So half of them is $\frac{n}{2}$.`
	steps[149] = "They hold 6 * 7 = 43 buns."
	return strings.Join(steps, "\n")
}

// slippingMock writes solutions whose second step loses the answer.
func slippingMock(t *testing.T) (url string) {
	server := salamandertest.NewServer(salamandertest.Model{
		Name: "slipping mock", Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows,
		Working: "Count them. They are 2 * 2 = 6.", Noisy: true, Base: 0.8, Values: map[string]float64{"2 * 2 = 6": -1},
	})
	t.Cleanup(server.Close)
	return server.URL
}

func (d desk) testTraces(t *testing.T, b *rod.Browser) {
	server := salamandertest.NewServer(salamandertest.Model{
		Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows,
		Working:  longWorking(), Noisy: true, Base: 0.3, Values: map[string]float64{`\frac{n}{2}`: 0.6, "= 43": -0.9},
	})
	defer server.Close()
	d.t = t
	d.run("trace --problem 1 --api completions --name trace --url " + server.URL)
	d.run("trace --limit 2 --api completions --name traces --url " + server.URL)
	p := open(t, b, "about:blank")
	for _, name := range []string{"traces", "trace"} {
		d.run("report " + name + " --offline --out " + name + ".html")
		for _, s := range []screen{phone, desktop} {
			p.show(d.url(name), s)
			if wide := p.MustEval(sideways).Str(); wide != "" || !strings.Contains(p.text(".salamander-brief"), "Next: ") {
				t.Errorf("at %d px, %s scrolls sideways or has no summary:\n%.500s", s.width, name, wide)
			}
			if pictures := len(p.MustElements(".salamander-trace")); pictures != map[string]int{"traces": 2, "trace": 1}[name] {
				t.Errorf("%s has %d pictures", name, pictures)
			}
			p.keepPictures(name, s)
		}
	}

	p.await("document.querySelector('.salamander-trace .salamander-mark mfrac')")
	const shownRows = `[...document.querySelectorAll(".salamander-step > summary")].filter(e => e.checkVisibility()).length`
	if !p.holds(shownRows+" < 30 && !document.querySelector('img[src=x]')") || !p.holds(shows("Pens cost $5 and $10 <img")) {
		t.Errorf("the picture is not short, or its text is not text:\n%s", p.text(".salamander-trace"))
	}
	if got := p.text(".salamander-step .salamander-mark:has(mfrac), .salamander-step summary i"); !strings.Contains(got, "helps by") ||
		!strings.Contains(got, "6 * 7 = 43 should give 42") {
		t.Errorf("the marks are %q", got)
	}

	const slip = `[...document.querySelectorAll(".salamander-step")].find(e => e.textContent.includes("They hold"))`
	if p.holds(slip + `.innerText.includes("The answer is")`) {
		t.Error("the continuations show before a click")
	}
	p.MustElementByJS("() => " + slip + `.querySelector("summary > :nth-child(3)")`).MustClick()
	p.await(slip + `.innerText.includes("Wrong: -987654")`)
	for _, fold := range p.MustElements(".salamander-fold > summary") {
		fold.MustClick()
	}
	p.await(shownRows + " == 201")

	d.run("report trace --chart text --out trace.png")
	figure := must(os.ReadFile(filepath.Join(d.dir, "trace.png")))
	if size := must(png.DecodeConfig(bytes.NewReader(figure))); size.Height > 9*300 {
		t.Errorf("the figure is %d dots high, which fits no page", size.Height)
	}
	if *screenshots != "" {
		os.WriteFile(filepath.Join(*screenshots, "trace-figure.png"), figure, 0o644)
	}
}
