package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
)

// A place is where a text names a field, as in {name}, {{ name }} or ${name}.
type place struct {
	Span
	name   string
	braces int // on each side
}

const (
	fieldPath = `[\pL_][\pL\pM\pN_-]*(?:\.[\pL\pN_]+|\[['"]?[\pL\pN_]+['"]?\]| [\pL\pN]+){0,5}`
	slotName  = `(?i:\w*(?:question|problem|input|query|prompt|task)\w*|text)`
)

var (
	// Each alternative has the name as its one group.
	anyPlace = regexp.MustCompile(anyOf(
		`\{+-? *[$.]?(`+fieldPath+`) *-?\}+`,
		`%\((\w+)\)s`,
		`<<<(\w+)>>>`,
		`\$([A-Za-z_]\w\w+)`,
	))
	// argumentOf matches the text before a brace that belongs to LaTeX, or to a string in a shot's code.
	argumentOf = regexp.MustCompile(`(?:\\[a-zA-Z]+\*?(?:\[\w*\])?(?:\{(?:[^{}]|\{[^{}]*\})*\})*|[\\^]|[\pL\pN)|]_|` +
		`\bf"[^"]*|\bf'[^']*)\{?$`)
	namedLikeSlot = regexp.MustCompile(`^(?:\w+\.)?` + slotName + `$`)
	// partOfReply matches the names by which a prompt shows the model what to write, as in "The answer is {number}."
	partOfReply = regexp.MustCompile(`(?i)^(?:your\w*|(?:(?:the|final|correct|short|numeric|numerical)[_ -]?)*(?:` +
		`answer|ans|solution|result|reasoning|rationale|reason|explanation|thoughts?|thinking|steps?|working|` +
		`number|integer|value|letter|choice|option|expression|units?)(?:[_ -]?(?:here|number|letter|value|\d+))?)$`)
)

// places finds all that may stand for a field. Braces that belong to LaTeX or JSON are not among them.
func places(text string) (found []place) {
	var formulas []latex.Formula
	for i, m := range anyPlace.FindAllStringSubmatchIndex(text, -1) {
		if i == 0 {
			formulas = latex.Formulas(text)
		}
		for len(formulas) > 0 && formulas[0].End <= m[0] {
			formulas = formulas[1:]
		}
		p := placeAt(text, m)
		const lookBack = 120
		before := text[max(0, p.Start-lookBack):p.Start]
		inFormula := len(formulas) > 0 && formulas[0].Start <= p.Start
		follows := len(found) > 0 && found[len(found)-1].End == p.Start-1 // as in {first}_{second}
		isArgument := !follows && argumentOf.MatchString(before[strings.LastIndexByte(before, '\n')+1:])
		if !isArgument && (!inFormula || p.braces > 0 && len(p.name) > 2) {
			found = append(found, p)
		}
	}
	return withDollars(text, found)
}

// placeAt reads a match of [anyPlace]. Braces that one side lacks are those of JSON round it.
func placeAt(text string, m []int) place {
	name := 2 + slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 })
	written := text[m[0]:m[1]]
	opening, closing := len(written)-len(strings.TrimLeft(written, "{")), len(trailing(written, "}"))
	braces := min(opening, closing)
	return place{Span{m[0] + opening - braces, m[1] - closing + braces}, text[m[name]:m[name+1]], braces}
}

// withDollars takes in the dollar sign of ${name}, unless other places lack one: then it is money.
func withDollars(text string, found []place) []place {
	hasDollar := func(p place) bool { return p.braces > 0 && strings.HasSuffix(text[:p.Start], "$") }
	isMoney := slices.ContainsFunc(found, func(p place) bool { return p.braces > 0 && !hasDollar(p) && p.isInput(text) })
	for i, p := range found {
		if hasDollar(p) && (!isMoney || namedLikeSlot.MatchString(p.name)) {
			found[i].Start--
		}
	}
	return found
}

var (
	endsLine = regexp.MustCompile(`^["'` + "`" + `]*(?:</\w+>)?[ \t]*(?:\n|$)`)
	// ofFormat matches the text before a place that shows what a reply should look like.
	ofFormat = regexp.MustCompile(`(?i)\b(?:format|form|pattern)\b(?:[^.\n]*|[^\n]*:\s*(?:.+\n)*.*)$`)
)

// isInput reports whether a place plainly stands for a field, by its looks alone.
func (p place) isInput(text string) bool {
	isLetter := len([]rune(p.name)) == 1
	switch {
	case partOfReply.MatchString(p.name):
		return false
	case p.braces > 1 || namedLikeSlot.MatchString(p.name):
		return true
	case text[p.Start] == '$' && p.braces == 0 || strings.Contains(p.name, " "):
		return false
	}
	const lookBack = 200
	return (!isLetter || endsLine.MatchString(text[p.End:])) && !ofFormat.MatchString(text[max(0, p.Start-lookBack):p.Start])
}

// inputs finds the places that plainly stand for fields.
func inputs(text string) []place {
	return slices.DeleteFunc(places(text), func(p place) bool { return !p.isInput(text) })
}

// formatToken matches what Python's str.format gives a meaning to. The group is a field's name.
var formatToken = regexp.MustCompile(`\{\{|\}\}|\{(` + fieldPath + `|\d*)(?:![rsa])?(?::[^{}"'\s]*)?\}|[{}]`)

// isFormat reports whether a text is a template for str.format throughout: it has a field, and every other brace is doubled.
func isFormat(text string) bool {
	hasField := false
	for _, m := range formatToken.FindAllStringSubmatchIndex(text, -1) {
		before := text[lineStart(text, m[0]):m[0]]
		switch {
		case m[1]-m[0] == 1:
			return false
		case m[2] < 0, strings.HasSuffix(before, "{"): // {{{name}}} may be Mustache's
		case argumentOf.MatchString(before) && m[3]-m[2] < len("name"):
			return false
		default:
			hasField = true
		}
	}
	return hasField && (strings.Contains(text, "{{") || strings.Contains(text, "}}"))
}

// undoubled makes single the doubled braces of a template for str.format.
// Those round a name stay, since only a row can tell whether that is a field.
func undoubled(text string) string {
	return outsidePlaces(text, func(p place) bool { return p.braces == 2 }, strings.NewReplacer("{{", "{", "}}", "}"))
}

// doubled is the inverse of [undoubled].
func doubled(text string) string {
	return outsidePlaces(text, func(place) bool { return true }, strings.NewReplacer("{", "{{", "}", "}}"))
}

func outsidePlaces(text string, keep func(place) bool, r *strings.Replacer) string {
	var out strings.Builder
	at := 0
	for _, p := range places(text) {
		if keep(p) {
			out.WriteString(r.Replace(text[at:p.Start]) + text[p.Start:p.End])
			at = p.End
		}
	}
	return out.String() + r.Replace(text[at:])
}
