package prompt

import (
	"cmp"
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
	start := len(d.Text)
	d.Text += before + Slot + after
	d.Ending = Ending{start, Span{0, len(Slot)}.shifted(start + len(before))}
}

var (
	// placeholder matches what a template has straight after its last label, up to the line's end or an answer's label.
	placeholder = regexp.MustCompile(`^\s*(` + anyOf(
		`\$?\{+ *(?:\pL\w+)? *\}+`, // {question}, {{ input }}, ${q1}, {}
		`<\w+>`, `\[\pL+\]`, `\[[A-Z _]+\]`, `%s`, `\.\.\.`, `…`,
	) + `)(?m: *$| A:)`)
	// A placeholder elsewhere is known by its name. The other alternative passes over LaTeX such as \text{input}.
	namedPlaceholder = regexp.MustCompile(`(?:\\[a-zA-Z]+|[\^_}])\{+ *\w* *\}+|` +
		`(\$?\{+ *(?:\w+\.)?` + slotName + ` *\}+|<<<` + slotName + `>>>)`)
	// inputPlaceholder matches the placeholders that ask for a text which no problem will fill in.
	inputPlaceholder = regexp.MustCompile(`(?:^|[^\w\\}{])(\{+ *(?:` + slotName +
		`|(?i:context|passage|table|options|choices|examples|few_?shot\w*)) *\}+)`)
)

// namedSlot finds a text's last placeholder such as {question}.
func namedSlot(text string) (slot Span, found bool) {
	for _, m := range slices.Backward(namedPlaceholder.FindAllStringSubmatchIndex(text, -1)) {
		if m[2] >= 0 {
			return Span{m[2], m[3]}, true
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
	if !o.asks || o.slot.Start < last.End { // above the shots, it only describes the format
		o.slot, o.asks = Span{}, false
		return false
	}
	prefix := strings.TrimSpace(text[last.End:o.slot.Start])
	_, answered := l.findAnswerLabel(prefix)
	return !answered && !strings.Contains(prefix, paragraph) && Calculations(prefix) == nil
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
	isAttached := !strings.Contains(text[end:at], paragraph) && !digits.MatchString(lead)
	isWorking := finalAnswer.MatchString(lead) || Calculations(lead) != nil || usualLabels.answer.MatchString(lead)
	if isWorking || !isAttached && !strings.HasSuffix(lead, ":") || strings.Contains(lead, "</") {
		return at
	}
	return start
}

// Unfilled is the code of the warning on placeholders that no problem fills in.
const Unfilled = "unfilled"

// warnOfUnfilled warns of placeholders that would be sent as they are.
func (d *Demo) warnOfUnfilled(text string) {
	var names []string
	for _, m := range inputPlaceholder.FindAllStringSubmatch(text, -1) {
		names = append(names, m[1])
	}
	if names != nil {
		d.Warn(Unfilled, "The prompt holds %s, which is sent as it stands. "+
			"Only the question, after the shots, is filled in; a problem's context and options go there with it.",
			strings.Join(slices.Compact(names), " and "))
	}
}
