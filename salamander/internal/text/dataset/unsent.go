package dataset

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

var (
	// Folded names of what a question often needs, and of what it never does.
	pictureName = regexp.MustCompile(`^(?:decoded)?(?:image|img|figure|diagram|picture)s?(?:\d+|path|url|file|name)?$`)
	unitName    = regexp.MustCompile(`^(?:units?|scale)$`)
	neededName  = regexp.MustCompile(`^(?:input|instruction|hint|premises?|facts?|givens?|code|caption|numbers|` +
		`(?:option|choice|candidate|ending|distractor|incorrectanswer)s?\d*)$|table`)
	asideName = regexp.MustCompile(`answer|solution|rational|reason|expla|respons|output|generat|complet|predict|` +
		`gold|target|step|program|deriv|formula|equation|annot|comment|note|source|licen|canary|url|meta|extra|type|` +
		`topic|subject|categor|title|translat|original|^other$`)
)

// warnOfUnsent names the fields that the model does not see, and that a question may need.
func (l loaded) warnOfUnsent(s scheme, source string, warn notice.Warn) {
	rows := map[string]int{} // by field
	for i, r := range l.records {
		for name := range r.unsent(s, l.problems[i]) {
			rows[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		advice := "If the questions need it, list it with any other text in --columns context=" + name +
			"; if not, name what they do need there, or nothing."
		switch {
		case name == "system":
			advice = "To send a system prompt, use --system."
		case unitName.MatchString(name):
			advice = "If the answers are in that unit, add --columns unit=" + name + "; if not, --columns unit=."
		case pictureName.MatchString(name):
			advice = "Pictures are never sent; --where " + name + "= keeps the rows without one."
		}
		warn("field-unsent", "The model does not see the field %q, which is filled in %s of %s. %s",
			name, words.Count(rows[name], "row"), source, advice)
	}
}

// unsent returns the row's fields that are in no part of its problem, and by their names or lengths may belong there.
func (r Record) unsent(s scheme, p Problem) map[string]bool {
	const sentence = 8 // words
	_, choseContext := s.columns[roleContext]
	_, choseUnit := s.columns[roleUnit]
	used := p.Question + "\n" + strings.Join(p.Choices, "\n")
	unsent := map[string]bool{}
	for name, value := range r.Fields {
		if name != fold(name) || name == "" || s.names(name) || isRead(name) && name != "input" {
			continue
		}
		text := withNumbers(passage(value), r.numbers())
		if text == "" || strings.Contains(used, text) || strings.Contains(text, r.Text(questionNames...)) {
			continue
		}
		switch {
		case name == "system" || pictureName.MatchString(name):
		case unitName.MatchString(name) && !choseUnit:
		case choseContext || name == "numbers" && placeholder.MatchString(r.Text(questionNames...)):
			continue
		case neededName.MatchString(name) && !isSentTable(name, r):
		case !asideName.MatchString(name) && countWords(text) >= sentence:
		default:
			continue
		}
		unsent[name] = true
	}
	return unsent
}

// isSentTable reports whether a field is another form or a part of the table, as "table_for_pd" is.
func isSentTable(name string, r Record) bool {
	return strings.Contains(name, "table") && r.inherited("table") != nil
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

// A need is a field that a question may need, and that is no part of it.
type need struct{ name, text string }

func (n need) isPassage() bool { return n.name != "system" && countWords(n.text) >= 8 }

func (n need) unsent() error {
	return fmt.Errorf("the question may need the field %q, and nothing sends it", n.name)
}
