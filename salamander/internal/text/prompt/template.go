package prompt

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Template is a demo and a system prompt, with the places in them that a row's fields may fill.
type Template struct {
	// Fields are in reading order, once for each place.
	Fields []Field
	// Slot is the field in the place of the question. It is zero if the prompt has no such place of its own.
	Slot Field

	demo    *Demo
	source  string // the demo's text, and then the texts that are sent round it
	outside []Span // of those, in the order of [Demo.outside]
}

// A Field is a template's place for one.
type Field struct {
	Name    string // as in "customer_name" or "doc.question"
	Written string // as in "{{ customer_name }}"
	// Required says that it plainly stands for a field. Any other is text, unless a row has that field.
	Required bool
	// Generic says that a slot has no name, or one such as "input", which any question could have.
	Generic bool

	place
}

// outside lists the texts that a request has besides the demo's own. The slot lies within each pair.
func (d *Demo) outside(system *string) []*string {
	texts := []*string{system}
	if d.HoldsSlot() {
		return texts
	}
	texts = append(texts, &d.Layout.Before, &d.Layout.After)
	if last := len(d.Messages) - 1; last >= 0 {
		texts = append(texts, &d.Messages[last].Lead, &d.Messages[last].Trail)
	}
	return texts
}

// Template finds the places for fields in the demo, and in a system prompt that goes with it.
func (d *Demo) Template(system string) *Template {
	t := &Template{demo: d, source: d.Text}
	if d.HasSystem(system) {
		system = ""
	}
	for _, text := range d.outside(&system) {
		t.source += paragraph + *text
		t.outside = append(t.outside, Span{len(t.source) - len(*text), len(t.source)})
	}
	if written := d.Placeholder(); written != "" {
		t.Slot = Field{Written: written, Required: true}
		t.Slot.Name = nameIn(written)
		t.Slot.Generic = t.Slot.Name == "" || namedLikeSlot.MatchString(t.Slot.Name)
		t.source += paragraph + written // it has a say in what a dollar sign means
	}
	found := places(t.source)
	isEscaped := d.Doubled && escapesBraces(t.source, found)
	for i, p := range found {
		isSlot := p.overlaps(d.Ending.Slot) || p.Start >= t.outside[len(t.outside)-1].End
		inShot := d.ShotOf(p.Span) > 0 && p.braces < 2
		if isSlot || inShot && (len(p.name) == 1 || p.braces == 0) || t.describesFormat(found[i:]) {
			continue
		}
		f := Field{Name: p.name, Written: t.source[p.Start:p.End], place: p}
		mayBeText := inShot || isEscaped && p.braces == 2 && !strings.Contains(f.Written, " ")
		f.Required = !mayBeText && p.isInput(t.source)
		t.Fields = append(t.Fields, f)
	}
	return t
}

// escapesBraces reports whether a template for str.format has braces besides its fields'.
// Without any, its {{name}} is as likely a field in another style.
func escapesBraces(text string, found []place) bool {
	braces := strings.Count(text, "{")
	for _, p := range found {
		if p.braces < 2 || !partOfReply.MatchString(p.name) {
			braces -= p.braces
		}
	}
	return braces > 0
}

// TextTemplate is for a text that is no demo, such as a judge's prompt.
func TextTemplate(text string) *Template {
	d := &Demo{Text: text}
	if d.Doubled = isFormat(text); d.Doubled {
		d.Text = undoubled(text)
	}
	d.endOpenly(0)
	return d.Template("")
}

var (
	// labelsOnly matches what stands between two fields of a format.
	labelsOnly = regexp.MustCompile(`^(?:\s|</?\w+>|\[\[ ## \w+ ## \]\]|[#*]*[\pL ]{1,24}[:：]\**)*$`)
	// dspyFormat matches what DSPy says of the format, with a placeholder for each field.
	dspyFormat = regexp.MustCompile(`(?s)^.*(?:\[\[ ## completed ## \]\]|` + DSPyObjective + `)`)
)

// describesFormat reports whether the first of some places is in a blank form above the problem,
// as in "Question: {question}\nAnswer: {answer}".
func (t *Template) describesFormat(found []place) bool {
	d := t.demo
	if found[0].End > d.endOfShots() || d.Shots == nil && d.Placeholder() == "" {
		return false
	}
	if found[0].End <= d.System && found[0].End <= len(dspyFormat.FindString(d.Text[:d.System])) {
		return true
	}
	const mostFields = 8
	for i := 1; i < min(len(found), mostFields) && namedLikeSlot.MatchString(found[0].name); i++ {
		if found[i].End > d.endOfShots() || !labelsOnly.MatchString(t.source[found[i-1].End:found[i].Start]) {
			return false
		}
		if partOfReply.MatchString(found[i].name) {
			return true
		}
	}
	return false
}

func (t *Template) system() string { return t.source[t.outside[0].Start:t.outside[0].End] }

// Check refuses a template that cannot be sent as its author means, whatever the row.
func (t *Template) Check(toChat bool) error {
	if token := chatToken.FindString(t.demo.Text); token != "" && toChat && t.demo.Messages == nil {
		return chatTokenError(token)
	}
	return checkSyntax(t.system())
}

// InBody reports whether a field is in one of a chat prompt's messages, or in a text below its system prompt.
func (t *Template) InBody(f Field) bool {
	return t.demo.body().Holds(f.Span) || t.demo.Messages != nil && f.End <= t.demo.System
}

// Demo returns the demo that the template was made of.
func (t *Template) Demo() *Demo { return t.demo }

// A Filled is a template with one row's texts. Its demo renders them, and is good for nothing else.
type Filled struct {
	*Demo
	Template *Template
	System   string // the one that the template was given, unless the demo has taken that over
	Question string // for the slot; empty if none is to be added

	texts map[string]string
}

// Added is the number of bytes that the row has put in.
func (f Filled) Added() int {
	n := len(f.Question)
	for _, fill := range f.fills {
		n += len(fill.Text)
	}
	return n
}

// Masked returns the template with a mark in place of each of the row's texts.
func (f Filled) Masked(mark string) Filled {
	texts := maps.Clone(f.texts)
	for name := range texts {
		texts[name] = mark
	}
	return f.Template.Fill(texts, mark)
}

// Fill puts texts, by their fields' names, in their places. The texts are never read as templates.
func (t *Template) Fill(texts map[string]string, question string) Filled {
	f := Filled{Demo: t.demo, Template: t, System: t.system(), Question: question, texts: texts}
	if len(t.Fields) == 0 {
		return f
	}
	f.Demo = new(*t.demo)
	f.Messages = slices.Clone(f.Messages)
	for _, field := range t.Fields {
		if text, found := texts[field.Name]; found && text == "" {
			f.fills = append(f.fills, Change{Span: t.withOptionLabel(field)})
		} else if found {
			f.fills = append(f.fills, Change{field.Span, text})
		} else if f.Doubled && field.braces == 2 {
			f.fills = append(f.fills, Change{field.Span, strings.Replace(field.Written[:len(field.Written)-1], "{", "", 1)})
		}
	}
	for i, text := range f.outside(&f.System) {
		var out strings.Builder
		writeFilled(&out, t.source, t.outside[i], f.fills)
		*text = out.String()
	}
	if question == "" && t.Slot.Written == "" && !f.HoldsSlot() {
		f.endOpenly(len(f.Text))
	}
	return f
}

// laterOption matches the label of an option that a problem may lack. The group is its letter.
var laterOption = regexp.MustCompile(`\s\(?([C-Jc-j])[.):] *$`)

// withOptionLabel returns a field's place, with the label before it if it is for an option, as in "D) {D}".
func (t *Template) withOptionLabel(f Field) Span {
	m := laterOption.FindStringSubmatch(t.source[max(0, f.Start-8):f.Start])
	if m == nil || !strings.HasSuffix(strings.ToLower(f.Name), strings.ToLower(m[1])) {
		return f.Span
	}
	return Span{f.Start - len(m[0]), f.End}
}

// writeFilled copies a part of a text, with those of the fills, which are in order, that lie within it.
func writeFilled(out *strings.Builder, text string, part Span, fills []Change) {
	at := part.Start
	for _, fill := range fills {
		if part.Holds(fill.Span) {
			out.WriteString(text[at:fill.Start])
			out.WriteString(fill.Text)
			at = fill.End
		}
	}
	out.WriteString(text[at:part.End])
}
