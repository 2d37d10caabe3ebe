package prompt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Slot marks the place of a problem's question.
const Slot = "{question}"

// An Ending is the part of a demo's text that follows its shots and holds the place of the question.
// A demo has one only if its Layout cannot say how a problem is asked, or if players stand there.
type Ending struct {
	Start int  `json:"start"`
	Slot  Span `json:"slot"`
}

// HoldsSlot reports whether the demo has an [Ending].
func (d *Demo) HoldsSlot() bool { return d.Ending != Ending{} }

func (d *Demo) endOfShots() int {
	if d.HoldsSlot() {
		return d.Ending.Start
	}
	return len(d.Text)
}

// fill renders a part of the text that holds the slot. An empty slot adds the question, if any, as a paragraph.
func (d *Demo) fill(part Span, present func(int) bool, question string) string {
	slot := d.Ending.Slot
	if slot.empty() {
		text := d.render(part, present)
		switch {
		case question == "":
			return text
		case d.Messages == nil:
			question = d.ask(question)
		}
		return text + blankLineAfter(text) + question
	}
	start := max(part.Start, d.Ending.Start)
	before, after := d.render(Span{start, slot.Start}, present), d.render(Span{slot.End, part.End}, present)
	return d.render(Span{part.Start, start}, present) + before + question + after
}

// Asking returns all that follows the shots, before the question and after it.
func (d *Demo) Asking() (before, after string) {
	if d.HoldsSlot() {
		return d.Text[d.Ending.Start:d.Ending.Slot.Start], d.Text[d.Ending.Slot.End:]
	}
	return d.Layout.Before, strings.TrimSuffix(d.Layout.After, d.Gap())
}

// Placeholder is what the prompt has in the place of the question, such as "{{ input }}".
// It is empty if the question is only added after the prompt.
func (d *Demo) Placeholder() string {
	switch {
	case d.HoldsSlot():
		return d.Slice(d.Ending.Slot)
	case d.Messages != nil:
		return cmp.Or(d.SlotName, Slot)
	}
	return d.SlotName
}

// endOpenly gives the demo an ending with no slot, from an offset on.
func (d *Demo) endOpenly(start int) { d.Ending = Ending{start, Span{len(d.Text), len(d.Text)}} }

// appendEnding adds one that starts where the text now ends.
func (d *Demo) appendEnding(before, after string) {
	start, slot := len(d.Text), cmp.Or(d.SlotName, Slot)
	d.Text += before + slot + after
	d.Ending, d.SlotName = Ending{start, Span{0, len(slot)}.shifted(start + len(before))}, ""
}

// keepSlotName notes a slot that leaves the text, if it names another field or the text has fields of its own.
func (d *Demo) keepSlotName(slot string) {
	if name := nameIn(slot); name != "" && (name != nameIn(Slot) || inputs(d.Text) != nil) {
		d.SlotName = slot
	}
}

var unnamedPlace = regexp.MustCompile(`(?m)(?:^|: )(\{\d?\}|%s)$|\s(\{\$\})`)

// checkPlaces refuses placeholders that no row could fill as their author means.
func (d *Demo) checkPlaces() error {
	before, after := d.Asking()
	if m := givesGold.FindStringSubmatch(after); m != nil {
		return fmt.Errorf("the prompt ends in %s, and the answer is never sent; remove that", m[1])
	}
	if m := unnamedPlace.FindStringSubmatch(d.Text[:d.instruction().End] + before + "…" + after); m != nil {
		return fmt.Errorf("the prompt holds %s, which names no field; write a field's name in braces, as in {context}",
			m[1]+m[2])
	}
	return nil
}

var (
	// placeholder matches what a template has straight after its last label, up to the line's end or an answer's label.
	placeholder = regexp.MustCompile(`^\s*(` + anyOf(
		`\$?\{+ *(?:\pL\w+)? *\}+`, // {question}, {{ input }}, ${q1}, {}
		`<\w+>`, `\[\pL+\]`, `\[[A-Z _]+\]`, `%s`, `\.\.\.`, `…`,
	) + `)(?m: *$| A:)`)
	// givesGold matches the end of a template for training, which has the answer after the question.
	givesGold = regexp.MustCompile(`^\s*[#*]*\s*\pL+[:：]\**\s*(\{+ *(?i:answer|solution) *\}+)\s*$`)
)

// namedSlot finds a text's last placeholder such as {question}.
func namedSlot(text string) (slot Span, found bool) {
	return lastPlace(text, func(p place) bool { return namedLikeSlot.MatchString(p.name) && !p.inLaTeX })
}

func lastPlace(text string, fits func(place) bool) (Span, bool) {
	for _, p := range slices.Backward(places(text)) {
		if fits(p) {
			return p.Span, true
		}
	}
	return Span{}, false
}

// findSlot looks for the place of the question, and reports whether the last label is its own.
func (o *outline) findSlot(text string, labels []Span, l labelSet) (hasLabel bool) {
	o.slot, o.asks = namedSlot(text)
	if len(labels) == 0 {
		return false
	}
	last := labels[len(labels)-1]
	if m := placeholder.FindStringSubmatchIndex(text[last.End:]); m != nil {
		o.slot, o.asks = Span{m[2], m[3]}.shifted(last.End), true
		return true
	}
	question, answer := l.splitShot(text, Span{last.End, len(text)})
	if onlyLabels := len(labels) > 1 && question.empty() && answer.empty(); onlyLabels {
		o.slot, o.asks = Span{last.End, last.End}, true
		return true
	}
	if !o.asks || o.slot.Start < last.End {
		if o.slot, o.asks = l.otherSlot(text, Span{last.End, len(text)}); !o.asks {
			return false
		}
	}
	prefix := strings.TrimSpace(text[last.End:o.slot.Start])
	_, answered := l.findAnswerLabel(prefix)
	first, _, isLong := strings.Cut(prefix, paragraph)
	return !answered && (!isLong || inputs(first) != nil) && Calculations(prefix) == nil
}

// otherSlot finds a field of any name in what follows the last label: in a question that has no answer,
// or on a line of its own below the answer.
func (l labelSet) otherSlot(text string, rest Span) (Span, bool) {
	body := text[rest.Start:rest.End]
	lead, isLabelled := l.findAnswerLabel(body)
	isBlank := isLabelled && strings.TrimSpace(body[lead.End:]) == ""
	isQuestion := !isLabelled && places(body) != nil && Calculations(body) == nil
	answer, _, _ := strings.Cut(body[lead.End:], paragraph)
	slot, found := lastPlace(body, func(p place) bool {
		if isBlank {
			return p.braces > 0 && !p.inLaTeX
		}
		return p.isInput(body) && (isQuestion || p.Start > lead.End+len(answer) && p.standsAlone(body))
	})
	if !found {
		return Span{}, false
	}
	return slot.shifted(rest.Start), true
}

// endOfShots moves up from the slot's own lines past a paragraph that leads to them, such as "Now solve this:".
func endOfShots(text string, labels []Span, at int) int {
	if len(labels) == 0 {
		return at
	}
	from := labels[len(labels)-1].End
	end := len(strings.TrimRight(text[:at], " \t\n"))
	start := paragraphStart(text, end)
	if start <= from || start >= end {
		return max(at, from)
	}
	lead := text[start:end]
	isAttached := !strings.Contains(text[end:at], paragraph) && !digits.MatchString(lead) || isHeading(lead)
	isWorking := finalAnswer.MatchString(lead) || Calculations(lead) != nil || usualLabels.answer.MatchString(lead)
	if isWorking || !isAttached && !strings.HasSuffix(lead, ":") || strings.Contains(lead, "</") {
		return at
	}
	return start
}
