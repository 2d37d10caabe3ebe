package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func demo(d *result.Demo) view.Document {
	players := d.Noun()
	if players == "example" { // those are counted already
		players = "part"
	}
	text := markExpressions(d, func(int) (float64, string) { return 0, "" })
	for i := range text.Spans {
		text.Spans[i].Open = true // blue would say that it helps
	}
	text.Legend = []view.Span{{Text: "a part that a study leaves out in turn", Open: true}}

	doc := view.Document{Title: "Prompt " + d.Name}
	doc.Finding = fmt.Sprintf("Examples: %d. %ss: %d.", len(d.Shots), capital(players), len(d.Expressions))
	if n := len(d.Messages); n > 0 {
		doc.Finding += fmt.Sprintf(" It is sent as its own chat messages, %d with the problem's, and no label is added.", n)
	}
	if len(d.Expressions) > 0 {
		doc.Next = &view.Next{Text: "If the numbered parts are those that you want to study, see with evaluate whether " +
			"they matter at all, for three requests a problem. Otherwise, choose others with --players."}
	}
	doc.Charts = []view.Chart{{Name: "text", Data: text}}
	return doc
}

// markExpressions numbers a demo's expressions. The function gives each its colour and tip, by its index.
func markExpressions(d *result.Demo, mark func(i int) (share float64, tip string)) view.MarkedText {
	return markSpans(d.Text, d.Expressions, func(i int) view.Span {
		share, tip := mark(i)
		return view.Span{Number: i + 1, Share: share, Tip: tip}
	})
}

// markSpans marks parts of a text, which are in reading order. The function gives each all but its text.
func markSpans(text string, parts []result.Expression, mark func(i int) view.Span) view.MarkedText {
	var m view.MarkedText
	done := 0
	for i, e := range parts {
		span := mark(i)
		span.Text = trimEnd(e.Text)
		m.Add(view.Span{Text: text[done:e.Start]})
		m.Add(span)
		done = e.Start + len(span.Text)
	}
	m.Add(view.Span{Text: trimEnd(text[done:])})
	return m
}

// trimEnd drops the space that a step or a shot takes along, which is not to be coloured.
func trimEnd(s string) string { return strings.TrimRight(s, " \n") }

func suite(s *result.Suite) view.Document {
	t := &view.Table{Name: "suite", Header: []string{"demo", "shots", "parts", "NoE"}}
	for _, d := range s.Demos {
		var parts []string
		for _, n := range d.Parts {
			parts = append(parts, fmt.Sprint(n))
		}
		t.Add(d.Name, len(d.Parts), strings.Join(parts, "+"), len(d.Expressions))
	}
	d := view.Document{Title: "Suite"}
	d.Finding = fmt.Sprintf("%d demos from %s, with seed %d. Any verb takes a demo's name.", len(s.Demos), s.Pool, s.Seed)
	d.Tables = []*view.Table{t}
	return d
}
