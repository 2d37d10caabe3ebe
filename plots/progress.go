package plots

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/page"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// progressPause is the least time between two updates within a step.
const progressPause = 250 * time.Millisecond

// ProgressLine says in words how far a step is.
func ProgressLine(p salamander.Progress) string { return describe.ProgressLine(p) }

// Progress returns a function for [salamander.Lab.Progress] that updates one line in place, a few times a second.
// It passes its outputs to show, or to the GoNB cell if show is nil.
func Progress(show func(Output)) func(salamander.Progress) {
	if show == nil {
		show = func(o Output) { _ = display([]Output{o}, nil) } // outside a notebook, nothing is shown
	}
	id := "salamander-" + rand.Text() // a reused id would update an earlier cell
	var lastStep string
	var lastShown time.Time
	return func(p salamander.Progress) {
		if p.Step == lastStep && p.Done < p.Total && time.Since(lastShown) < progressPause {
			return
		}
		lastStep = p.Step
		lastShown = time.Now()
		line := ProgressLine(p)
		html, _ := page.InlineProgress(line, p.Done, p.Total) // the text form stands in
		if strings.HasPrefix(line, "Warning") {               // it must outlast the next update
			show(Output{HTML: html, Text: line})
			return
		}
		show(Output{HTML: html, Text: line, ID: id})
	}
}
