package verbs

import (
	"context"
	"errors"
	"html"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Magic is a verb as written in a notebook.
type Magic struct {
	Line    string   // what follows %salamander
	Cell    *string  // the body of a %%salamander cell
	Session string   // the kernel's own folder
	Afresh  bool     // if it is use, it forgets the earlier settings, as with --reset
	Forget  []string // if it is use, the flags whose defaults it removes first
}

// Run runs the magic, and passes its outputs to show.
func (m Magic) Run(ctx context.Context, show func(plots.Output)) error {
	args, err := shellquote.Split(m.Line)
	if err != nil {
		return errors.New("the line has a quote that is not closed")
	}
	var help strings.Builder
	screen := notebook{show: show, report: plots.Progress(show)}
	c := &call{ctx: ctx, screen: screen, session: m.Session, cell: m.Cell, afresh: m.Afresh, forget: m.Forget}
	err = execute(c, args, &help)
	_, message := outcome(ctx, err)
	if help.Len() > 0 {
		_ = screen.text(strings.ReplaceAll(help.String(), "Usage: salamander", "Usage: %salamander"))
	}
	if message != "" {
		return errors.New(plots.Printable(message))
	}
	return nil
}

// A notebook shows everything as displays, since streams interleave wrongly with them.
type notebook struct {
	show   func(plots.Output)
	report func(salamander.Progress)
}

func (n notebook) result(r salamander.Result, _ bool) error {
	outputs, err := plots.Outputs(r)
	for _, o := range outputs {
		n.show(o)
	}
	return err
}

func (n notebook) text(s string) error {
	n.show(plots.Output{Text: strings.Trim(s, "\n")})
	return nil
}

// note is set as prose, so that it cannot be taken for a part of a prompt that follows. The classes keep MathJax off.
func (n notebook) note(s string) {
	s = plots.Printable(strings.Trim(s, "\n"))
	style := "white-space:pre-wrap;overflow-wrap:anywhere;max-width:860px;margin:2px 0;"
	if strings.HasPrefix(s, "Warning") || strings.HasPrefix(s, "Mind") {
		style += "border-left:4px solid #e07010;padding-left:8px"
	} else {
		style += "font-size:90%;opacity:0.8"
	}
	page := `<p class="tex2jax_ignore mathjax_ignore" style="` + style + `">` + html.EscapeString(s) + "</p>"
	n.show(plots.Output{HTML: page, Text: s})
}

func (n notebook) progress(p salamander.Progress) { n.report(p) }
