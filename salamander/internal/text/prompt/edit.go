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
	c := &Demo{Text: text, Layout: d.Layout, System: d.System, Kind: d.Kind, Settings: d.Settings, Labels: d.Labels}
	c.SlotName, c.Doubled, c.Problems = d.SlotName, d.Doubled, d.Problems
	if d.HoldsSlot() {
		c.Ending = Ending{move(d.Ending.Start), span(d.Ending.Slot)}
	}
	for i, m := range d.Messages {
		deleted := !m.empty() && span(m.Span).empty() && i+1 < len(d.Messages)
		m.Span = span(m.Span)
		if !deleted {
			c.Messages = append(c.Messages, m)
		}
	}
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
	lost := func(s Span) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return c.Holds(s) && (c.Text == "" || c.Span != s) })
	}

	// kept has what stays, still at its offsets in the old text.
	kept := *d
	kept.Players = slices.DeleteFunc(slices.Clone(d.Players), lost)
	kept.Shots = nil
	for i, s := range d.Shots {
		if lost(Span{s.Start, s.Answer.End}) {
			continue
		}
		kept.Shots = append(kept.Shots, s)
		changes = append(changes, d.listNumbers(s.Answer, changes)...)
		changes = append(changes, d.labelNumbers(s, i+1, len(kept.Shots))...)
	}
	kept.Layout = d.Layout.renumbered(len(d.Shots)+1, len(kept.Shots)+1)
	changes = append(changes, d.slotNumber(kept.Layout)...)

	// A deleted system prompt takes the blank line after it along.
	if i := slices.Index(changes, Change{Span: Span{0, d.System}}); i >= 0 && d.System > 0 {
		changes[i].End = d.body().Start
		kept.System = 0
	}
	changes = d.keepingLineEnds(merged(changes))

	move := func(at int) int { return offsetAfter(changes, at) }
	edited := kept.moved(textAfter(changes, d.Text), move)
	edited.System = move(kept.System)
	return edited
}

// textAfter makes changes, which are in order, to a text.
func textAfter(changes []Change, text string) string {
	var out strings.Builder
	at := 0
	for _, c := range changes {
		out.WriteString(text[at:c.Start])
		out.WriteString(c.Text)
		at = c.End
	}
	out.WriteString(text[at:])
	return out.String()
}

// offsetAfter is an offset's place after changes, which are in order. One inside a change goes to its start.
func offsetAfter(changes []Change, at int) int {
	shift := 0
	for _, c := range changes {
		if at < c.End {
			return min(at, c.Start) + shift
		}
		shift += len(c.Text) - (c.End - c.Start)
	}
	return at + shift
}

// merged sorts changes, and joins deletions that touch.
func merged(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int { return a.Start - b.Start })
	var joined []Change
	for _, c := range changes {
		last := len(joined) - 1
		if last >= 0 && joined[last].End == c.Start && joined[last].Text == "" && c.Text == "" {
			joined[last].End = c.End
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

// keepingLineEnds takes changes in order. Where one deletes the end of a line, it takes the space before it instead.
func (d *Demo) keepingLineEnds(changes []Change) []Change {
	previousEnd := 0
	for i, c := range changes {
		lineEnd := lineEndToKeep(d.Text[previousEnd:c.Start], d.Slice(c.Span))
		if lineEnd > 0 && c.Text == "" && d.Text[c.Start-1] != ' ' {
			changes[i].End -= lineEnd
		} else if lineEnd > 0 && c.Text == "" {
			changes[i].Span = Span{c.Start - 1, c.End - lineEnd}
		}
		previousEnd = c.End
	}
	return changes
}

// listMarker matches "2. ", "2) " and "**Step 2:**" at the start of a line. The group is the number.
var listMarker = regexp.MustCompile(`(?im)^[ \t*]*(?:step )?(\d+)[.):][ *]`)

// listNumbers closes the gaps that changes leave in an answer's steps, if those count from 1.
func (d *Demo) listNumbers(answer Span, changes []Change) (renumbered []Change) {
	next := 1
	for i, m := range listMarker.FindAllStringSubmatchIndex(d.Slice(answer), -1) {
		number := Span{m[2], m[3]}.shifted(answer.Start)
		if d.Slice(number) != fmt.Sprint(i+1) {
			return nil
		}
		change := slices.IndexFunc(changes, func(c Change) bool { return c.Holds(number) })
		untouched := change < 0
		if untouched && next != i+1 {
			renumbered = append(renumbered, Change{number, fmt.Sprint(next)})
		}
		if untouched || changes[change].Text != "" {
			next++
		}
	}
	return renumbered
}

// labelNumbers changes the number in a shot's labels, as from "Question 3:" to "Question 2:".
func (d *Demo) labelNumbers(s Shot, from, to int) (renumbered []Change) {
	for _, label := range []Span{{s.Start, s.Question.Start}, {s.Question.End, s.Answer.Start}} {
		if text := numbered(d.Slice(label), from, to); text != d.Slice(label) {
			renumbered = append(renumbered, Change{label, text})
		}
	}
	return renumbered
}

// slotNumber changes the numbers in the labels round the question's place, to those of a new layout.
func (d *Demo) slotNumber(layout Layout) (changes []Change) {
	slot := d.Ending.Slot
	if layout.Before != d.Layout.Before && strings.HasSuffix(d.Text[:slot.Start], d.Layout.Before) {
		changes = append(changes, Change{Span{slot.Start - len(d.Layout.Before), slot.Start}, layout.Before})
	}
	was, is := strings.TrimRight(d.Layout.After, " \n"), strings.TrimRight(layout.After, " \n")
	if is != was && d.HoldsSlot() && strings.HasPrefix(d.Text[slot.End:], was) {
		changes = append(changes, Change{Span{slot.End, slot.End + len(was)}, is})
	}
	return changes
}

func (l Layout) renumbered(from, to int) Layout {
	return Layout{Before: numbered(l.Before, from, to), After: numbered(l.After, from, to)}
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
	if step, _, ok := d.StepOf(p); ok && !d.othersStayIn(step, player, with) {
		return step
	}
	if strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") {
		p.End++ // one space is enough
	}
	p.End += d.blankRowAfter(p)
	return p
}

// othersStayIn reports whether a step still has a player, once a player and those with it have gone.
func (d *Demo) othersStayIn(step Span, player int, with []int) bool {
	for i, other := range d.Players {
		stays := i != player && !slices.Contains(with, i)
		if stays && other.End > step.Start && other.Start < step.End {
			return true
		}
	}
	return false
}
