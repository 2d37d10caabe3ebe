package dataset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An origin is what each of a row's fields meant to the reader that made a problem of it.
type origin struct {
	whole    string   // the problem's Question
	question string   // alone; empty if no field is known to hold one
	context  []string // the texts that go before it
	runsOn   string   // one of those, from which the question goes on in the same line
	unit     string
	numbers  []string // for "number0" and so on

	choseContext bool     // the user did
	secrets      []string // folded names of the fields that give the answer
	needed       []need
}

// origin allows for a problem that was made, or edited, in Go.
func (p Problem) origin() *origin {
	if p.from != nil && p.from.whole == p.Question {
		return p.from
	}
	o := &origin{whole: p.Question, question: p.Question, secrets: slices.Concat(ofGold, ofSolution)}
	if p.from != nil {
		o.secrets = p.from.secrets
	}
	return o
}

// asked returns the question, after those of its texts and tables that are not sent elsewhere.
func (o *origin) asked(elsewhere func(text string) bool) string {
	question := o.question
	parts := slices.DeleteFunc(slices.Clone(o.context), elsewhere)
	if len(parts) == 1 && parts[0] == o.runsOn {
		if !strings.ContainsAny(parts[0][len(parts[0])-1:], ".?!,:") {
			parts[0] += "."
		}
		question = parts[0] + " " + question
	} else {
		question = strings.Join(append(parts, question), "\n")
	}
	if o.unit != "" && !elsewhere(o.unit) {
		question += " (Unit: " + o.unit + ")"
	}
	return question
}

// holds reports whether a field's text is one of those that the problem's Question is made of.
func (o *origin) holds(text string) bool {
	return text == "" || text == o.unit || slices.Contains(o.context, text) || text == strings.Join(o.context, "\n")
}

// listFields stands in for the question of a row that has none, where people read it.
func (p Problem) listFields() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
		if value := p.Fields[name]; fold(name) != roleID && !p.from.hides(name, value) && !isBlank(value) {
			lines = append(lines, name+": "+passage(value))
		}
	}
	if len(lines) == 1 {
		_, lines[0], _ = strings.Cut(lines[0], ": ")
	}
	return strings.Join(lines, "\n")
}

// Names that give the answer away, unless the user has named other fields for those parts.
var (
	ofGold     = slices.Concat(plainNames, spareNames, lastNames, []string{"targetscores"})
	ofSolution = slices.Concat(solutionNames, equationNames)
)

// hides reports whether a path leads to or through the gold or the solution, or to an object that holds one.
func (o *origin) hides(path string, value any) bool {
	names := slices.AppendSeq(steps(path), maps.Keys(fieldsOf(value)))
	isSecret := func(name string) bool { return slices.Contains(o.secrets, fold(name)) }
	return isSecret(path) || slices.ContainsFunc(names, isSecret)
}

// secrets names the fields of a row that give its answer away. arranged is that row, as [scheme.arrange] leaves it.
func (s scheme) secrets(row, arranged Record) []string {
	var secrets []string
	if _, chosen := s.columns[roleSolution]; !chosen {
		secrets = append(secrets, ofSolution...)
	}
	if _, chosen := s.columns[roleAnswer]; !chosen {
		field, _ := arranged.answerField()
		truths := slices.DeleteFunc(row.truths(), func(name string) bool { return name == "reference" })
		secrets = slices.Concat(secrets, ofGold, truths, []string{cmp.Or(field, roleAnswer)})
	}
	for _, path := range slices.Concat(s.columns[roleAnswer], s.columns[roleSolution]) {
		if n := position(path); n > 0 && n <= len(row.header) {
			path = row.header[n-1]
		}
		names := slices.DeleteFunc(steps(path), func(step string) bool { return wholeNumber.MatchString(step) })
		secrets = append(secrets, fold(path))
		if len(names) > 0 {
			secrets = append(secrets, fold(names[len(names)-1]))
		}
	}
	return secrets
}

// Written returns the row's fields under the file's own names, with those of any object that holds it.
// A cell with no name has its position.
func (r Record) Written() map[string]any {
	fields := maps.Clone(r.object)
	if fields == nil {
		fields = make(map[string]any, len(r.cells))
	}
	for i, cell := range r.cells {
		if i < len(r.header) && fold(r.header[i]) != "" {
			fields[strings.TrimSpace(r.header[i])] = cell
		} else if r.header == nil {
			fields[strconv.Itoa(i+1)] = cell
		}
	}
	for outer := r.parent; outer != nil; outer = outer.parent {
		for name, value := range outer.object {
			list, _ := value.([]any)
			isRows := slices.Contains(wrapperNames, fold(name)) && (scheme{}).isRows(fold(name), list) || outer.byID
			if _, found := fields[name]; !found && !isRows {
				fields[name] = value
			}
		}
	}
	return fields
}
