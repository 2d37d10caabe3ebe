package answer

import (
	"sort"
	"strings"
)

// A rewriting is a text in a form that is easier to search. It knows where each part came from,
// so that an answer found in it can be placed among the reply's own bytes and tokens.
type rewriting struct {
	text  string
	parts []part
}

// A part of a rewriting starts at its byte at, and stands for the source's bytes from start to end.
type part struct {
	at, start, end int
	kept           bool // it is those very bytes
}

// excerpt is text[from:to] as it is.
func excerpt(text string, from, to int) rewriting {
	return rewriting{text[from:to], []part{{0, from, to, true}}}
}

// place turns an answer's bounds in the rewriting into those in its source.
func (r rewriting) place(a Answer) Answer {
	if a.End <= a.Start {
		return a
	}
	a.Start, _ = r.source(a.Start)
	_, a.End = r.source(a.End - 1)
	return a
}

// source returns the bounds of what a byte stands for.
func (r rewriting) source(i int) (start, end int) {
	p := r.parts[sort.Search(len(r.parts), func(k int) bool { return r.parts[k].at > i })-1]
	if !p.kept {
		return p.start, p.end
	}
	start = p.start + i - p.at
	return start, start + 1
}

// A rewriter builds a rewriting from left to right.
type rewriter struct {
	text  strings.Builder
	parts []part
}

func (w *rewriter) keep(source string, start, end int) {
	if start < end {
		w.parts = append(w.parts, part{w.text.Len(), start, end, true})
		w.text.WriteString(source[start:end])
	}
}

func (w *rewriter) replace(with string, start, end int) {
	w.parts = append(w.parts, part{w.text.Len(), start, end, false})
	w.text.WriteString(with)
}

func (w *rewriter) done() rewriting { return rewriting{w.text.String(), w.parts} }
