package verbs

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A terminal shows results on standard output, and all else on standard error.
type terminal struct {
	stdout, stderr io.Writer
	step           string
	bar            *progressbar.ProgressBar
	reported       time.Time
}

func newTerminal(stdout, stderr io.Writer) *terminal {
	return &terminal{stdout: stdout, stderr: stderr}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func (t *terminal) result(r salamander.Result, verbose bool) error {
	colour := os.Getenv("NO_COLOR") == "" && (isTerminal(t.stdout) || os.Getenv("FORCE_COLOR") != "")
	format := plots.Brief
	if verbose {
		format = plots.Plain
	}
	text, err := format(r, colour)
	if err != nil {
		return err
	}
	return t.text(text)
}

func (t *terminal) text(s string) error {
	t.endProgress()
	_, err := io.WriteString(t.stdout, s)
	return err
}

func (t *terminal) note(s string) {
	t.endProgress()
	fmt.Fprintln(t.stderr, plots.Printable(s))
}

// How long progress may go without being shown.
const (
	barInterval = 100 * time.Millisecond
	logInterval = 15 * time.Second
)

func (t *terminal) progress(p salamander.Progress) {
	switch {
	case p.Total <= 0:
		t.note(plots.ProgressLine(p))
	case isTerminal(t.stderr):
		t.drawBar(p)
	default:
		t.logProgress(p)
	}
}

func (t *terminal) drawBar(p salamander.Progress) {
	if t.bar == nil || t.step != p.Step {
		t.endProgress()
		t.step = p.Step
		t.bar = progressbar.NewOptions64(p.Total,
			progressbar.OptionSetWriter(t.stderr),
			progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionClearOnFinish(),
		)
	}
	if time.Since(t.reported) > barInterval || p.Done == p.Total {
		t.reported = time.Now()
		t.bar.Describe(plots.ProgressLine(p))
		_ = t.bar.Set64(p.Done)
	}
}

// logProgress writes few lines, since a log keeps them all.
func (t *terminal) logProgress(p salamander.Progress) {
	finished := p.Done == p.Total && !p.Bytes
	if t.step != p.Step || finished || time.Since(t.reported) > logInterval {
		t.step = p.Step
		t.reported = time.Now()
		t.note(plots.ProgressLine(p))
	}
}

func (t *terminal) endProgress() {
	if t.bar != nil {
		_ = t.bar.Clear()
		t.bar = nil
	}
}
