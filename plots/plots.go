// Package plots shows SalaMAnder's results: inline in GoNB, as self-contained HTML reports,
// as figures and tables for a paper, and as plain text.
//
// Text from demos, problems and replies is always shown as text. All but plain text may be passed on, so it is
// without the hosts and absolute paths of a study.
package plots

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// documentOf returns what a result says. Every way to show it starts here, and hands that to a renderer.
func documentOf(r salamander.Result) (view.Document, error) {
	switch r := r.(type) {
	case *excerpt:
		return r.document()
	case *saved:
		return r.document()
	case *edit:
		return r.document()
	case *Cell:
		return r.document()
	}
	return describe.Result(r)
}

// redacted returns a result without its hosts and absolute paths. What is no result is left for [documentOf] to refuse.
func redacted(r salamander.Result, by describe.Redaction) salamander.Result {
	if e, ok := r.(*excerpt); ok {
		return &excerpt{redacted(e.Result, by), e.names}
	}
	if s, ok := r.(*saved); ok {
		return &saved{redacted(s.Result, by), by.Relative(s.name)}
	}
	if describe.Check(r) != nil {
		return r
	}
	return by.Apply(r)
}
