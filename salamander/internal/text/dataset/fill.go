package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Fill puts the problem into a prompt's template. The gold and the solution are never put in.
// The question takes along its context and its options, but for those that the template places itself.
func (p Problem) Fill(t *prompt.Template) prompt.Filled {
	f := p.filling(t, nil)
	return t.Fill(f.texts, f.slot)
}

// Check reports a field that the template needs and the problem lacks, or that the question needs and is not sent.
func (p Problem) Check(t *prompt.Template) error {
	f := p.filling(t, nil)
	return cmp.Or(f.err, f.checkSent())
}

// HasQuestion is false for a row that has only other fields. Its Question then lists those, for people to read.
func (p Problem) HasQuestion() bool { return p.origin().question != "" }

// Filler returns what fills the template of a judge from a problem, its gold as {gold}, and more texts by name.
func Filler(template string) func(p Problem, more map[string]string) (string, error) {
	t := prompt.TextTemplate(template)
	return func(p Problem, more map[string]string) (string, error) {
		known := map[string]string{}
		for name, text := range map[string]string{"answer": p.Answer, "solution": p.Solution} {
			if _, found := follow(p.Fields, name); !found && text != "" {
				known[name] = text
			}
		}
		if p.Answer != "" {
			known["gold"] = p.Answer
		}
		for name, text := range more {
			known[fold(name)] = text
		}
		f := p.filling(t, known)
		return t.Fill(f.texts, "").Render(prompt.Everyone), f.err
	}
}

// SentBy returns what gives all that the demos send of a problem besides its Question and its Choices.
// That is empty unless they place other fields.
func SentBy(demos ...*prompt.Demo) func(Problem) string {
	templates := lists.Map(demos, func(d *prompt.Demo) *prompt.Template { return d.Template("") })
	return func(p Problem) string {
		var sent []string
		for _, t := range templates {
			for name, text := range p.filling(t, nil).placed {
				if !p.origin().holds(text) && !slices.Contains(p.Choices, text) && !slices.Contains(choiceNames, fold(name)) {
					sent = append(sent, fold(name)+"="+text)
				}
			}
		}
		slices.Sort(sent)
		return strings.Join(slices.Compact(sent), "\n")
	}
}

// A filling is one problem's texts for one template.
type filling struct {
	Problem
	from   *origin
	row    Record // of the Fields
	t      *prompt.Template
	secret bool // the gold and the solution are not to be sent

	placed map[string]string // by the template's names; not the question
	asking []string          // the names that stand for the question
	texts  map[string]string // of both
	slot   string
	err    error
}

// filling looks up the template's fields. known, unless it is nil, is a judge's, who may see the gold.
func (p Problem) filling(t *prompt.Template, known map[string]string) *filling {
	f := &filling{Problem: p, from: p.origin(), t: t, secret: known == nil}
	asksOnlyQuestion := len(t.Fields) == 0 && (t.Slot.Written == "" || t.Slot.Written == prompt.Slot)
	if asksOnlyQuestion && f.from.question != "" { // most prompts do, and need no search of the row
		f.asking, f.slot = []string{t.Slot.Name}, t.Demo().Question(p.Question, p.Choices)
		return f
	}
	f.row = recordOf(0, p.Fields)
	f.placed, f.texts = map[string]string{}, map[string]string{}
	fields := t.Fields
	if t.Slot.Written != "" {
		fields = append(slices.Clip(fields), t.Slot)
	}
	for _, field := range fields {
		text, found := known[fold(field.Name)]
		if found {
			f.texts[field.Name] = text
		} else if text, found = f.field(field.Name); found && f.isQuestion(field.Name, text) {
			f.asking = append(f.asking, field.Name)
		} else if found {
			f.placed[field.Name], f.texts[field.Name] = text, text
		}
	}
	f.placeQuestion()
	for _, field := range fields {
		if _, found := f.texts[field.Name]; !found && field.Required {
			f.err = cmp.Or(f.err, f.unfilled(field))
		}
	}
	return f
}

// placeQuestion puts the question wherever the template names it. If that is nowhere, it goes in the slot,
// or else after the prompt. Among other fields, a slot such as {author} must not be taken for it.
func (f *filling) placeQuestion() {
	slot := f.t.Slot
	_, slotIsTaken := f.texts[slot.Name]
	inBody := func(field prompt.Field) bool { return f.t.InBody(field) && slices.Contains(f.asking, field.Name) }
	isOpen := slot.Written == "" && !slices.ContainsFunc(f.t.Fields, inBody)
	if f.from.question != "" && (isOpen || f.asking == nil && !slotIsTaken && (slot.Generic || len(f.placed) == 0)) {
		f.asking = append(f.asking, slot.Name)
	}
	question := f.from.asked(f.sends)
	if !f.placesOptions() {
		question = f.t.Demo().Question(question, f.Choices)
	}
	for _, name := range f.asking {
		f.texts[name] = question
	}
	f.slot = f.texts[slot.Name]
}

func (f *filling) isQuestion(name, text string) bool {
	isOption := len(name) == 1 && len(f.Choices) > 0
	return f.from.question != "" && text == f.from.question && !isOption
}

// field returns the text for a name. It may be a path, or start with a word for the row, as "doc.question" does.
func (f *filling) field(name string) (text string, found bool) {
	value, found := f.row.lookUp(name)
	if _, isExact := f.Fields[name]; len(name) == 1 && !isExact { // {a} is no option, and {A} no variable
		value, found = nil, false
	}
	switch folded := fold(name); {
	case folded == roleQuestion && f.from.question != "":
		return f.from.question, true
	case f.secret && f.from.hides(name, value):
		return "", false
	case folded == roleContext && (f.from.choseContext || !found) && len(f.from.context) > 0:
		return strings.Join(f.from.context, "\n"), true
	case slices.Contains(choiceNames, folded) && len(f.Choices) > 0 && len(splitChoices(scalar(value))) < 2:
		return f.t.Demo().Options(f.Choices), true
	case len(name) == 1 && 'A' <= name[0] && name[0] < 'A'+maxChoices && len(f.Choices) > 0 &&
		(!found || isBlank(value) || slices.Contains(f.Choices, scalar(value))):
		return strings.Join(lists.First(f.Choices[min(int(name[0]-'A'), len(f.Choices)):], 1), ""), true
	case found && isBlank(value):
		return "", true
	case found:
		return withNumbers(passage(value), f.from.numbers), true
	}
	if row, rest, isPath := strings.Cut(name, "."); isPath && slices.Contains(rowNames, fold(row)) {
		return f.field(rest)
	}
	for _, n := range f.from.needed { // it may have been lifted from the row's messages
		if n.name == fold(name) {
			return n.text, true
		}
	}
	for _, row := range rowNames {
		if _, found := fieldsOf(f.row.Fields[row])[fold(name)]; found {
			return f.field(row + "." + name)
		}
	}
	return "", false
}

// rowNames are what other tools' templates call the row.
var rowNames = []string{"doc", "item", "row", "vars", "input", "inputs", "example", "sample", "data", "record"}

// sends reports whether the template places a text.
func (f *filling) sends(text string) bool {
	for name, placed := range f.placed {
		if placed == text || fold(name) == roleContext && strings.Contains(placed, text) {
			return true
		}
	}
	return false
}

// placesOptions reports whether the template lays out the options itself.
func (f *filling) placesOptions() bool {
	for name := range f.placed {
		if slices.Contains(choiceNames, fold(name)) {
			return true
		}
	}
	placed := len(lists.Filter(f.Choices, f.sends))
	if placed > 1 && placed < len(f.Choices) {
		f.err = fmt.Errorf("the prompt has places for %d of the %d options; add the rest, or write {options}",
			placed, len(f.Choices))
	}
	return placed == len(f.Choices)
}

// unfilled is the error for a field that the template needs and cannot have.
func (f *filling) unfilled(field prompt.Field) error {
	if value, found := f.row.lookUp(field.Name); found && f.from.hides(field.Name, value) {
		return fmt.Errorf("the prompt holds %s, which would give the answer away; remove it", field.Written)
	}
	hint := "add that field, or remove it from the prompt"
	if fold(field.Name) == roleQuestion || field.Name == "" {
		hint = "name the one that holds the question with --columns question=FIELD"
	}
	return fmt.Errorf("the prompt holds %s, and no field has that name, among %s; %s",
		field.Written, cmp.Or(f.row.names(), roleQuestion), hint)
}

// placesPartOf reports whether the template names a field, or something inside it.
func (f *filling) placesPartOf(field string) bool {
	for name := range f.placed {
		if slices.Contains(lists.Map(steps(name), fold), field) {
			return true
		}
	}
	return false
}

// checkSent refuses a prompt that leaves out the question, or a field that it may need.
func (f *filling) checkSent() error {
	var all strings.Builder
	for _, text := range f.placed {
		all.WriteString(text + "\n")
	}
	switch {
	case f.from.question == "" && len(f.placed) == 0:
		return fmt.Errorf(`no question: the prompt places none of the fields %s; write one in it as {FIELD}, `+
			`or name it with --columns question=FIELD`, f.row.names())
	case f.asking == nil && !strings.Contains(all.String(), f.from.question):
		return fmt.Errorf("the prompt has no place for the question %.40q; write %s in it, "+
			"or name the right field with --columns question=FIELD", f.from.question, prompt.Slot)
	}
	for _, n := range f.from.needed {
		if !n.mayStay && !strings.Contains(all.String(), n.text) && !f.placesPartOf(n.name) {
			n.name = recordOf(0, f.Fields).spelt(n.name)
			return n.unsent()
		}
	}
	return nil
}
