package plots

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/salamander-cot/gonb-salamander/salamander"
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

// Show displays a result in a GoNB cell, with its charts. Elsewhere it prints it as text.
func Show(r salamander.Result) error {
	if !gonbui.IsNotebook {
		text, err := Plain(r, false)
		if err == nil {
			_, err = fmt.Print(text)
		}
		return err
	}
	return display(Outputs(r))
}

// Show displays the chart alone in a GoNB cell.
func (c *Chart) Show() error {
	if !gonbui.IsNotebook {
		return fmt.Errorf("the %s chart can be shown only in a notebook; use Save", c.Name)
	}
	return display(document{charts: []*Chart{c}}.outputs())
}

func display(outputs []Output, err error) error {
	if err != nil {
		// Cells seldom check Show's error, and an empty output would tell them nothing.
		outputs = []Output{{Text: "plots: " + err.Error()}}
	}
	for _, o := range outputs {
		data := &protocol.DisplayData{Data: map[protocol.MIMEType]any{}, DisplayID: o.ID}
		for mime, value := range o.Data() {
			data.Data[protocol.MIMEType(mime)] = value
		}
		gonbui.SendData(data)
	}
	gonbui.Sync() // or they are lost when the cell's process ends
	return cmp.Or(err, gonbui.Error())
}

// Outputs returns what [Show] displays. The first live chart of a notebook brings the [Library] along.
func Outputs(r salamander.Result) ([]Output, error) {
	d, err := describe(r)
	if err != nil {
		return nil, err
	}
	return d.outputs()
}

func (d document) outputs() ([]Output, error) {
	v, err := d.view()
	if err != nil {
		return nil, err
	}
	var outputs []Output
	add := func(name string, data any, o Output) {
		if err == nil {
			o.HTML, err = render(name, data)
			outputs = append(outputs, o)
		}
	}
	if d.hasLiveChart() {
		script, ok := Library()
		if v.StillsOnly = !ok; ok && claimLibrary() {
			add("library", template.JS(script), Output{})
		}
	}
	for i, c := range v.Charts {
		text := c.Caption
		if c.Marked != nil {
			text = c.Marked.plain(false)
		}
		add("inline-chart", c, Output{PNG: c.png, Text: cmp.Or(text, d.charts[i].Name)})
	}
	if d.charts = nil; d.title != "" || v.StillsOnly {
		add("inline-rest", v, Output{Text: d.plain(false)})
	}
	return outputs, err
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

// ProgressLine says in words how far a step is.
func ProgressLine(p salamander.Progress) string {
	line := p.Step
	if p.Total > 0 && p.Bytes {
		line += fmt.Sprintf(": %d of %d MB", p.Done>>20, p.Total>>20)
	} else if p.Total > 0 {
		line += fmt.Sprintf(": %d of %d", p.Done, p.Total)
	}
	if p.Cached > 0 {
		line += fmt.Sprintf(" (%d cached)", p.Cached)
	}
	if p.Left >= time.Second {
		line += fmt.Sprintf(", about %v left", p.Left.Round(time.Second))
	}
	if p.Cost > 0 {
		line += ", " + money(p.Cost) + " spent"
	}
	if p.CostLeft > 0 {
		line += " of about " + money(p.Cost+p.CostLeft)
	}
	return Printable(line)
}

// CostLine says in one line what a plan has left to pay for.
func CostLine(p *salamander.Plan) string {
	if p.Missing == 0 {
		return "Nothing to send: every evaluation is saved or cached."
	}
	line := fmt.Sprintf("To send: %d requests, with about %d prompt and %s tokens", p.Missing, p.PromptTokens, completionTokens(p.CompletionTokens, p.ReasoningTokens))
	if slices.ContainsFunc(p.Warnings, func(w salamander.Warning) bool { return w.Code == "upper-bound" }) {
		line = strings.Replace(line, ": ", ": at most ", 1)
	}
	if !math.IsNaN(float64(p.Cost)) {
		line += ", for about " + money(float64(p.Cost))
	}
	return line + fmt.Sprintf(". Saved or cached: %d.", p.Saved+p.Cached)
}

// Progress returns a function for [salamander.Lab.Progress] that updates one line in place, a few times a second.
// It passes its outputs to show, or to the GoNB cell if show is nil.
func Progress(show func(Output)) func(salamander.Progress) {
	if show == nil {
		show = func(o Output) { _ = display([]Output{o}, nil) } // outside a notebook, nothing is shown
	}
	id := "salamander-" + rand.Text() // a reused id would update an earlier cell
	var step string
	var shown time.Time
	return func(p salamander.Progress) {
		if p.Step == step && p.Done < p.Total && time.Since(shown) < 250*time.Millisecond {
			return
		}
		step, shown = p.Step, time.Now()
		line := ProgressLine(p)
		html, _ := render("progress", map[string]any{"Done": p.Done, "Total": p.Total, "Line": line}) // the text form stands in
		show(Output{HTML: html, Text: line, ID: id})
	}
}
