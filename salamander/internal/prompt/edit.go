package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Change puts a text in a span's place.
type Change struct {
	Span
	Text string
}

// moved returns the demo with another text, in which each offset has a new place.
func (d *Demo) moved(text string, move func(at int) int) *Demo {
	span := func(s Span) Span { return Span{move(s.Start), move(s.End)} }
	c := &Demo{Text: text, Layout: d.Layout, System: d.System, Kind: d.Kind}
	for _, s := range d.Shots {
		c.Shots = append(c.Shots, Shot{move(s.Start), span(s.Question), span(s.Answer)})
	}
	for _, p := range d.Players {
		c.Players = append(c.Players, span(p))
	}
	return c
}

// Apply returns the demo after changes that do not overlap. Each lies within a part of a shot, or deletes whole shots.
// Numbered shots are numbered again. A player stays unless it is deleted, or is only part of what is replaced.
func (d *Demo) Apply(changes ...Change) *Demo {
	changes = slices.Clone(changes)
	kept := *d
	covered := func(s Span) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return c.Holds(s) && (c.Text == "" || c.Span != s) })
	}
	kept.Shots, kept.Players = nil, slices.DeleteFunc(slices.Clone(d.Players), covered)
	for i, s := range d.Shots {
		if covered(Span{s.Start, s.Answer.End}) {
			continue
		}
		kept.Shots, changes = append(kept.Shots, s), append(changes, d.listNumbers(s.Answer, changes)...)
		for _, label := range []Span{{s.Start, s.Question.Start}, {s.Question.End, s.Answer.Start}} {
			if text := numbered(d.Slice(label), i+1, len(kept.Shots)); text != d.Slice(label) {
				changes = append(changes, Change{label, text})
			}
		}
	}
	next := func(label string) string { return numbered(label, len(d.Shots)+1, len(kept.Shots)+1) }
	kept.Layout = Layout{next(d.Layout.Before), next(d.Layout.After)}
	if i := slices.IndexFunc(changes, func(c Change) bool { return d.System > 0 && c.Span == Span{0, d.System} && c.Text == "" }); i >= 0 {
		changes[i].End, kept.System = d.body().Start, 0
	}
	changes = d.keepingLineEnds(changes)

	var text strings.Builder
	at := 0
	for _, c := range changes {
		text.WriteString(d.Text[at:c.Start] + c.Text)
		at = c.End
	}
	move := func(at int) int {
		shift := 0
		for _, c := range changes {
			if at < c.End {
				return min(at, c.Start) + shift
			}
			shift += len(c.Text) - (c.End - c.Start)
		}
		return at + shift
	}
	edited := kept.moved(text.String()+d.Text[at:], move)
	edited.System = move(kept.System)
	return edited
}

// keepingLineEnds sorts changes. Where one deletes the end of a line, it takes the space before it instead.
func (d *Demo) keepingLineEnds(changes []Change) (sorted []Change) {
	slices.SortFunc(changes, func(a, b Change) int { return a.Start - b.Start })
	for _, c := range changes {
		if last := len(sorted) - 1; last >= 0 && sorted[last].End == c.Start && sorted[last].Text+c.Text == "" {
			sorted[last].End = c.End
		} else {
			sorted = append(sorted, c)
		}
	}
	free := 0
	for i, c := range sorted {
		if n := lineEndToKeep(d.Text[free:c.Start], d.Slice(c.Span)); n > 0 && c.Text == "" {
			sorted[i].Span = Span{c.Start - 1, c.End - n}
		}
		free = c.End
	}
	return sorted
}

var listMarker = regexp.MustCompile(`(?im)^[ \t*]*(?:step )?(\d+)[.):][ *]`)

// listNumbers closes the gaps that changes leave in an answer's steps, if those count from 1.
func (d *Demo) listNumbers(answer Span, changes []Change) (renumbered []Change) {
	next := 1
	for i, m := range listMarker.FindAllStringSubmatchIndex(d.Slice(answer), -1) {
		number := Span{answer.Start + m[2], answer.Start + m[3]}
		over := slices.IndexFunc(changes, func(c Change) bool { return c.Holds(number) })
		if d.Slice(number) != fmt.Sprint(i+1) {
			return nil
		} else if over < 0 && next != i+1 {
			renumbered = append(renumbered, Change{number, fmt.Sprint(next)})
		}
		if over < 0 || changes[over].Text != "" {
			next++
		}
	}
	return renumbered
}

// numbered changes a label's number.
func numbered(label string, from, to int) string {
	if !strings.ContainsAny(label, "0123456789") { // every request comes here
		return label
	}
	return digits.ReplaceAllStringFunc(label, func(n string) string {
		if n == fmt.Sprint(from) {
			return fmt.Sprint(to)
		}
		return n
	})
}

// Removal returns what to delete with some players, so that no stump is left: their brackets if they are an aside,
// or else their whole sentence, unless another player stays in it.
func (d *Demo) Removal(player int, with []int) Span {
	p := d.Players[player]
	before, after := d.Text[:p.Start], d.Text[p.End:]
	if strings.HasSuffix(before, " (") && strings.HasPrefix(after, ")") {
		return Span{p.Start - 2, p.End + 1}
	}
	step, _, ok := d.StepOf(p)
	for i, other := range d.Players {
		ok = ok && (i == player || slices.Contains(with, i) || other.End <= step.Start || other.Start >= step.End)
	}
	if ok {
		return step
	} else if strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") {
		p.End++
	}
	return p
}
