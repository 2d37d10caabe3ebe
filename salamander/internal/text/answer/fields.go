package answer

import (
	"regexp"
	"slices"
	"strings"
)

// A field is a named part of a structured reply: a JSON value, an XML element, or what follows a marker of DSPy's.
type field struct {
	path       []string // its folded name, after those of the JSON objects that hold it
	start, end int      // of its value
	after      int      // where the structure that holds it ends
	quoted     bool     // it is a JSON string, whose escapes are still to be read
	open       bool     // nothing closes it
	unbounded  bool     // nothing needs to, since it ends where the reply does
}

var (
	// A field with one of these names is the answer, whatever else the reply says. An earlier name is preferred.
	answerFields = []string{
		"finalanswer", "answer", "correctanswer", "antwort", "respuesta", "réponse", "resposta", "risposta",
		"ответ", "最终答案", "答案", "答え", "정답",
	}
	// These are the answer unless the reply goes on to state one.
	resultFields = append([]string{"finalresult", "result", "choice", "correctoption", "option", "ans"}, vagueFields...)
	// Of those, these may as well hold working, so they count only if they are brief.
	vagueFields = []string{"value", "output", "solution"}

	nameSeparators = strings.NewReplacer("_", "", "-", "", " ", "")
)

func foldName(name string) string { return nameSeparators.Replace(strings.ToLower(name)) }

func fieldsOf(text string) []field {
	return slices.Concat(jsonFields(text), elements(text), dspyFields(text))
}

// answerField returns the one of a text's fields that holds the answer.
func (g Gold) answerField(text string, fields []field) (field, bool) {
	if g.Field != "" {
		if f, ok := fieldNamed(fields, g.Field); ok {
			return f, true
		}
		return labelledLine(text, g.Field)
	}
	// "<answer>...</answer>" repeats an instruction.
	fields = slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return text[f.start:f.end] == "..." })
	if len(fields) == 0 {
		return field{}, false
	}
	for _, name := range answerFields {
		if f, ok := fieldNamed(fields, name); ok {
			return f, true
		}
	}
	for _, name := range resultFields {
		f, ok := fieldNamed(fields, name)
		if ok && len(f.path) == 1 && (isBrief(text[f.start:f.end]) || !slices.Contains(vagueFields, name)) {
			_, overruled := g.stated(text, f.after, len(text))
			return f, !overruled
		}
	}
	if g.isPhrase() {
		return g.labelField(text, fields)
	}
	return field{}, false
}

var (
	// Where the gold is in words, one of these holds it.
	labelFields = strings.Fields("action label category class classification intent decision verdict sentiment prediction")
	// These never do, however brief they are.
	proseFields = append(strings.Fields("reply message response text explanation reason rationale justification comment "+
		"note notes summary confidence"), workingFields...)
)

// labelField finds the field that holds an answer in words: the only one that is named as a label, or else the only
// brief text of a JSON object. Where several might, it is empty, since to try each would pass wrong replies.
func (g Gold) labelField(text string, fields []field) (field, bool) {
	var named, brief []field
	for _, f := range fields {
		value := strings.TrimSpace(text[f.start:f.end])
		switch {
		case len(f.path) > 1 || slices.Contains(proseFields, f.path[0]):
		case slices.Contains(labelFields, f.path[0]):
			named = append(named, f)
		case f.quoted && isBrief(value), value == "true", value == "false":
			brief = append(brief, f)
		}
	}
	if named == nil {
		named = brief
	}
	f, found := last(named)
	if !found {
		return f, false
	}
	if slices.ContainsFunc(named, func(other field) bool { return other.path[0] != f.path[0] }) {
		f.end = f.start
	}
	_, overruled := g.stated(text, f.after, len(text))
	return f, !overruled
}

// HasField reports whether a text has a field that is meant for the answer, as a tool's arguments may.
func (g Gold) HasField(text string) bool {
	f, found := g.answerField(text, jsonFields(text))
	return found && (g.Field != "" || slices.Contains(slices.Concat(answerFields, labelFields), f.path[len(f.path)-1]))
}

// fieldNamed takes a name or a dotted path. Of the fields that fit, it returns the last of the least nested.
func fieldNamed(fields []field, name string) (best field, found bool) {
	path := strings.Split(foldName(name), ".")
	for _, f := range fields {
		outer := len(f.path) - len(path)
		if outer < 0 || !slices.Equal(f.path[outer:], path) {
			continue
		}
		if !found || len(f.path) < len(best.path) || len(f.path) == len(best.path) && f.start > best.start {
			best, found = f, true
		}
	}
	return best, found
}

// inField reads a field's value: as a bare answer, unless it has working that states one.
func (g Gold) inField(text string, f field, truncated bool) Answer {
	if f.open && truncated {
		return Answer{}
	}
	value := excerpt(text, f.start, f.end)
	if f.quoted {
		value = unescaped(text, f.start, f.end)
	}
	plain := folded(value.text, 0) // an escape may have hidden a digit
	return value.place(plain.place(g.inValue(plain.text)))
}

func (g Gold) inValue(text string) Answer {
	if strings.HasPrefix(text, "{") { // {"value": 4, "unit": "kg"}
		g.Field = ""
		if f, ok := g.answerField(text, jsonFields(text)); ok && text[f.start:f.end] != "" && text[f.start] != '{' {
			return g.inField(text, f, false)
		}
	}
	a, ok := g.stated(text, 0, len(text))
	if ok || noValue.MatchString(text) {
		return a
	}
	whole, _ := written(text, 0, len(text))
	switch {
	case g.Kind == Choice:
		if a, ok = g.choiceAfter(text, 0, len(text)); !ok {
			a, _ = g.unmarkedChoice(text, 0, len(text))
		}
	case strings.Contains(whole.Text, ". ") || g.Kind == Number && strings.Contains(text[whole.Start:whole.End], "\n"):
		a = g.inWorking(text)
	case g.Kind == Number && !hasProse(whole.Text):
		a, _ = boxedNumber(text, whole.Start, whole.End)
	case g.Kind == Math && (!hasProse(whole.Text) || isBrief(whole.Text) && !strings.ContainsAny(text, "0123456789$")):
		a = whole
	default:
		a, _ = g.after(text, 0, len(text))
	}
	return a
}

// inWorking reads a value of several sentences. It may open with its answer, or else ends with it.
func (g Gold) inWorking(text string) Answer {
	end := len(statement.FindString(text))
	a, ok := g.after(text, 0, end)
	switch {
	case ok && len(strings.Fields(text[:end])) <= 2:
	case g.Kind == Math:
		a, _ = g.unmarkedMath(text, 0, len(text))
	default:
		a, _ = unmarkedNumber(text, 0, len(text))
	}
	return a
}

var noValue = regexp.MustCompile(`^\s*(?:null)?\s*$`)
