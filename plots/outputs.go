package plots

import (
	"cmp"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/page"
	"github.com/salamander-cot/gonb-salamander/plots/internal/terminal"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An Output is one output of a notebook cell. Each viewer picks the richest form that it can show.
type Output struct {
	HTML string
	PNG  []byte
	Text string
	// ID, if not empty, makes it replace the earlier output with that ID.
	ID string
}

// Data returns the output by MIME type, as Jupyter takes it.
func (o Output) Data() map[string]any {
	data := map[string]any{"text/plain": o.Text}
	if o.HTML != "" {
		data["text/html"] = o.HTML
	}
	if o.PNG != nil {
		data["image/png"] = base64.StdEncoding.EncodeToString(o.PNG)
	}
	return data
}

// Outputs returns what [Show] displays. A study opens on its headline and main chart, and its tables are folded away.
// The first live chart of a notebook brings the [Library] along.
func Outputs(r salamander.Result) ([]Output, error) {
	d, err := documentOf(forNotebook(r))
	if err != nil {
		return nil, err
	}
	if d.Next = asMagic(d.Next); d.Brief != nil {
		return studyOutputs(d)
	}
	outputs, stillsOnly, err := chartOutputs(chartsOf(d))
	if err != nil {
		return nil, err
	}
	head, headErr := restOutput(d.Head(), false)
	body, bodyErr := restOutput(d.Body(), stillsOnly)
	if err := cmp.Or(headErr, bodyErr); err != nil {
		return nil, err
	}
	if head.Text != "" {
		outputs = slices.Insert(outputs, 0, head)
	}
	if body.Text != "" || stillsOnly {
		outputs = append(outputs, body)
	}
	return outputs, nil
}

func studyOutputs(d view.Document) ([]Output, error) {
	texts, lead, rest := d.SplitCharts()
	d.Charts = slices.Concat(lead, texts, rest)
	outputs, stillsOnly, err := chartOutputs(chartsOf(d))
	if err != nil {
		return nil, err
	}
	details := view.Section{Finding: d.Finding, Summary: d.Summary, Tables: d.Tables, Pairs: d.Pairs}
	headline, headlineErr := page.InlineHeadline(*d.Brief)
	brief, briefErr := page.InlineBrief(d)
	folded, foldedErr := page.InlineFolded(details, stillsOnly)
	if err := cmp.Or(headlineErr, briefErr, foldedErr); err != nil {
		return nil, err
	}
	title, after := Printable(d.Brief.Headline), len(outputs)-len(texts)-len(rest)
	d.Charts = nil
	return slices.Concat([]Output{{HTML: headline, Text: title}}, outputs[:after],
		[]Output{{HTML: brief, Text: strings.TrimLeft(strings.TrimPrefix(terminal.Brief(d, false), title), "\n")}},
		outputs[after:], []Output{{HTML: folded, Text: terminal.Section(details, false)}}), nil
}

// forNotebook redacts a result as far as leaves its commands running in this folder.
func forNotebook(r salamander.Result) salamander.Result {
	switch whole(r).(type) {
	case *result.Batch, *result.Cache, *result.Diagnosis, *result.Exported, *result.Transfer:
		return r // they were asked where things are
	}
	dir, _ := os.Getwd() // without one, files go by their names
	return redacted(r, describe.Redaction{Dir: dir, DefaultURL: salamander.Lab{}.PublicURL()})
}

// asMagic makes the next command one that can be pasted into a cell of our kernel.
func asMagic(next *view.Next) *view.Next {
	if next == nil || !strings.HasPrefix(next.Command, "salamander ") || os.Getenv("SALAMANDER_SESSION") == "" {
		return next
	}
	magic := *next
	magic.Command = "%" + next.Command
	return &magic
}

// outputs are those of the chart alone.
func (c *Chart) outputs() ([]Output, error) {
	outputs, stillsOnly, err := chartOutputs([]*Chart{c})
	if err != nil || !stillsOnly {
		return outputs, err
	}
	note, err := restOutput(view.Section{}, stillsOnly)
	if err != nil {
		return nil, err
	}
	return append(outputs, note), nil
}

// chartOutputs has an output for each chart, since an output holds one image.
// It also reports whether they would be live, but for ECharts not being installed.
func chartOutputs(all []*Chart) (outputs []Output, stillsOnly bool, err error) {
	script, installed := Library()
	anyLive := false
	for _, c := range all {
		figure, err := c.figure()
		if err != nil {
			return nil, false, err
		}
		html, err := page.InlineFigure(figure, installed)
		if err != nil {
			return nil, false, err
		}
		outputs = append(outputs, Output{HTML: html, PNG: figure.PNG, Text: c.text()})
		anyLive = anyLive || figure.IsLive()
	}
	if !anyLive {
		return outputs, false, nil
	}
	if installed && claimLibrary() {
		html, err := page.InlineLibrary(script)
		if err != nil {
			return nil, false, err
		}
		outputs = slices.Insert(outputs, 0, Output{HTML: html})
	}
	return outputs, !installed, nil
}

// restOutput is all of a section but its charts.
func restOutput(s view.Section, stillsOnly bool) (Output, error) {
	s.Charts = nil
	html, err := page.InlineRest(s, stillsOnly)
	return Output{HTML: html, Text: terminal.Section(s, false)}, err
}

// claimLibrary is true once in a kernel's life. Every cell is a new process, so a file remembers it.
// Our kernel removes that file when the cell that holds the library is run again.
func claimLibrary() bool {
	dir := cmp.Or(os.Getenv("SALAMANDER_SESSION"), os.Getenv(protocol.GONB_TMP_DIR_ENV))
	if dir == "" {
		return true
	}
	f, err := os.OpenFile(filepath.Join(dir, "library-shown"), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return !os.IsExist(err)
	}
	return f.Close() == nil
}
