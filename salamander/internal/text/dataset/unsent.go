package dataset

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// Folded names of what a question often needs, and of what it never does.
	pictureName = regexp.MustCompile(`^(?:decoded)?(?:image|img|figure|diagram|picture)s?(?:\d+|path|url|file|name)?$`)
	unitName    = regexp.MustCompile(`^(?:units?|scale)$`)
	neededName  = regexp.MustCompile(`^(?:input|instruction|hint|premises?|facts?|givens?|code|caption|numbers|` +
		`setup|scenario|situation|background|documents?|` +
		`(?:option|choice|candidate|ending|distractor|incorrectanswer)s?\d*)$|table`)
	asideName = regexp.MustCompile(`answer|solution|rational|reason|expla|respons|output|generat|complet|predict|` +
		`gold|target|step|program|deriv|formula|equation|annot|comment|note|source|licen|canary|url|meta|extra|type|` +
		`topic|subject|categor|title|translat|original|^other$|` +
		`rubric|criteri|expected|reference|skill|standard|tags?$|author|date|time|model|feedback|path|file`)
	// ofInstruction matches the names of texts that rows may share without being about the same thing.
	ofInstruction = regexp.MustCompile(`instruct|system|prompt|polic|rule|guide|persona|style|format|hint`)
)

// A need is a field that a question may need, and that is no part of it.
type need struct {
	name, text string
	mayStay    bool // no prompt has to place it, since it may be for the user's own grader
}

func (n need) isPassage() bool {
	statesFact := strings.ContainsAny(n.text, "0123456789") && strings.HasSuffix(n.text, ".")
	return (countWords(n.text) >= longText || statesFact) && !ofInstruction.MatchString(n.name)
}

func (n need) unsent() error {
	switch {
	case unitName.MatchString(fold(n.name)):
		return fmt.Errorf("nothing sends the field %q, %.40q; if the answers are in that unit, "+
			"say --columns unit=%[1]s, and if not, --columns unit=", n.name, n.text)
	case pictureName.MatchString(fold(n.name)):
		return fmt.Errorf("the field %q is a picture, which is never sent; keep the rows without one with --where %[1]s=, "+
			"or ask without it with --columns context=", n.name)
	}
	return fmt.Errorf("the question may need the field %q, %.40q, and nothing sends it; write {%[1]s} in the prompt, "+
		"put it before the question with --columns context=%[1]s, or leave it out with --columns context=", n.name, n.text)
}

// longText is a number of words.
const longText = 8

// needed returns the row's fields that are in no part of its problem, and by their names or texts may belong there.
// The user may have said what the context is.
func (s scheme) needed(r Record, p Problem) (needed []need) {
	_, choseUnit := s.columns[roleUnit]
	question := r.Text(questionNames...)
	used := strings.Join(p.Choices, "\n")
	if !r.asksNothing {
		used += "\n" + p.Question
	}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		if name != fold(name) || name == "" || s.names(name) || isRead(name) && name != "input" || p.from.hides(name, nil) {
			continue
		}
		text := withNumbers(passage(r.Fields[name]), p.from.numbers)
		if isBlank(text) || strings.Contains(used, text) || question != "" && strings.Contains(text, question) {
			continue
		}
		_, isText := r.Fields[name].(string)
		isSentence := countWords(text) >= longText || isText && countWords(text+" ") >= 2 && endsSentence.MatchString(text)
		switch {
		case unitName.MatchString(name) && !choseUnit:
			needed = append(needed, need{name: name, text: text})
		case p.from.choseContext, name == "numbers" && placeholder.MatchString(question), isSentTable(name, r):
		case name == "system", pictureName.MatchString(name), neededName.MatchString(name),
			slices.Contains(contextNames, name) && r.asksNothing:
			needed = append(needed, need{name: name, text: text})
		case isSentence && !asideName.MatchString(name):
			needed = append(needed, need{name, text, s.anyGold})
		}
	}
	return needed
}

// endsSentence matches a text that ends as a sentence does, or states an amount among its words.
var endsSentence = regexp.MustCompile(`[.!?。]$|\pL \pL+ \$?\d|\d \pL+ \pL`)

// isSentTable reports whether a field is another form or a part of the table, as "table_for_pd" is.
func isSentTable(name string, r Record) bool {
	return strings.Contains(name, "table") && r.inherited("table") != nil && !r.asksNothing
}

var word = regexp.MustCompile(`\pL{2,} |\p{Han}{2}`)

func countWords(text string) int { return len(word.FindAllStringIndex(text, 20)) }

// isRead reports whether a name is one that a problem's parts are looked for under.
func isRead(name string) bool {
	for _, names := range [][]string{questionNames, answerNames, solutionNames, equationNames, choiceNames} {
		if slices.Contains(names, name) {
			return true
		}
	}
	return name == "id" || name == "targetscores"
}

// names reports whether a flag names a field, or something inside it.
func (s scheme) names(field string) bool {
	return slices.ContainsFunc(s.paths(), func(path string) bool {
		outer, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), ".")
		return fold(outer) == field
	})
}
