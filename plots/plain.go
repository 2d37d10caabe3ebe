package plots

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/terminal"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// Plain returns all of a result as text for a terminal, with ANSI colours if asked.
func Plain(r salamander.Result, colour bool) (string, error) {
	d, err := documentOf(r)
	if err != nil {
		return "", err
	}
	return terminal.Section(d.Section, colour), nil
}

// Brief is as [Plain], but of a study it has only a headline, one table, the cost and the next step.
func Brief(r salamander.Result, colour bool) (string, error) {
	d, err := documentOf(r)
	if err != nil {
		return "", err
	}
	return terminal.Brief(d, colour), nil
}

// Printable replaces control characters, so that text from files and servers cannot drive a terminal.
func Printable(s string) string { return view.Printable(s) }

// CostLine says in one line what a plan has left to pay for.
func CostLine(p *salamander.Plan) string { return describe.CostLine(p) }
