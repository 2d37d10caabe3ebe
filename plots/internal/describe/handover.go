package describe

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// handover is a demo as export writes it: as text, or as chat messages if text would lose some of it.
// It is nil if the demo cannot be written.
func handover(title, stem string, d *result.Demo) *view.Handover {
	options, file := salamander.ExportOptions{Format: "text"}, stem+".txt"
	if d.Messages != nil || d.Settings != nil || d.System != "" || d.Text == "" {
		options.Format, file = "chat", stem+".json"
		title += ", as chat messages"
	}
	e, err := salamander.Export(d, "", &options)
	if err != nil {
		return nil
	}
	return &view.Handover{Title: title, Text: e.Text, File: file}
}

// takeAway is the next step after a result that recommends the prompt that it hands over.
func takeAway(h *view.Handover) *view.Next {
	if h == nil {
		return nil
	}
	c := newCommand("export", resultFile)
	c.flag("out", h.File)
	const text = "Write the new prompt to a file:"
	return &view.Next{Text: text, Command: c.String()}
}
