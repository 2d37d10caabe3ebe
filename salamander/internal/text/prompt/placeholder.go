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
	name    string
	braces  int  // on each side
	inLaTeX bool // it is all of a command's argument, as in \frac{{a}}{{b}}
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
	argumentOf = regexp.MustCompile(`(?:\\[a-zA-Z]+\*?(?:\[\w*\])?(?:\{(?:[^{}]|\{[^{}]*\})*\})*|[\\^]|` +
		`(?:\b\pL|\\[a-z]+|[\pN)|])_|\bf"[^"]*|\bf'[^']*)\{?$`)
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
		inFormula := len(formulas) > 0 && formulas[0].Start <= p.Start
		isArgument := opensArgument(lineBefore(text, p.Start))
		switch {
		case isArgument && p.braces > 1:
			found = append(found, place{Span{p.Start + 1, p.End - 1}, p.name, p.braces - 1, true})
		case !isArgument && (!inFormula || p.braces > 1 || p.braces == 1 && len(p.name) > 2):
			found = append(found, p)
		}
	}
	return withDollars(text, found)
}

// opensArgument spares most lines the pattern, which is slow.
func opensArgument(before string) bool {
	return strings.ContainsAny(before, `\^_"'`) && argumentOf.MatchString(before)
}

// placeAt reads a match of [anyPlace]. Braces that one side lacks are those of JSON round it.
func placeAt(text string, m []int) place {
	name := 2 + slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 })
	written := text[m[0]:m[1]]
	opening, closing := len(written)-len(strings.TrimLeft(written, "{")), len(trailing(written, "}"))
	braces := min(opening, closing)
	return place{Span{m[0] + opening - braces, m[1] - closing + braces}, text[m[name]:m[name+1]], braces, false}
}

// nameIn is the name in a placeholder, or "" for one such as "{}" or "...".
func nameIn(written string) string {
	if m := anyPlace.FindStringSubmatchIndex(written); m != nil {
		return placeAt(written, m).name
	}
	return ""
}

// withDollars takes in the dollar sign of ${name}, unless other places lack one: then it is money.
func withDollars(text string, found []place) []place {
	hasDollar := func(p place) bool {
		return p.braces > 0 && strings.HasSuffix(text[:p.Start], "$") && !strings.HasPrefix(text[p.End:], "$")
	}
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
	ofFormat = regexp.MustCompile(`(?i)\b(?:format|form|pattern)\b(?:[^.\n{]*[:"']|[^.\n]*:\n(?:.+\n)*)[^.\n]*$`)
)

// isInput reports whether a place plainly stands for a field, by its looks alone.
func (p place) isInput(text string) bool {
	isLetter := len([]rune(p.name)) == 1
	switch {
	case p.inLaTeX || partOfReply.MatchString(p.name):
		return false
	case p.braces > 1 || namedLikeSlot.MatchString(p.name):
		return true
	case p.braces == 0 && text[p.Start] == '$' || strings.Contains(p.name, " "):
		return false
	}
	const lookBack = 200
	before := text[max(0, p.Start-lookBack):p.Start]
	showsFormat := strings.ContainsAny(before, `:"'`) && ofFormat.MatchString(before)
	return (!isLetter || p.standsAlone(text)) && !showsFormat
}

// standsAlone reports whether a place has its line to itself, but for a label, tags or quotes.
func (p place) standsAlone(text string) bool {
	before := strings.TrimRight(text[:p.Start], " \t\"'`*")
	opensLine := before == "" || strings.ContainsAny(before[len(before)-1:], "\n:>).") || strings.HasSuffix(before, "：")
	return opensLine && endsLine.MatchString(text[p.End:])
}

// inputs finds the places that plainly stand for fields.
func inputs(text string) []place {
	return slices.DeleteFunc(places(text), func(p place) bool { return !p.isInput(text) })
}

// formatToken matches what Python's str.format gives a meaning to. The group is a field's name.
var formatToken = regexp.MustCompile(`\{\{|\}\}|\{(` + fieldPath + `|\d*)(?:![rsa])?(?::[^{}"'\s]*)?\}|[{}]`)

// isFormat reports whether a text is a template for str.format throughout, and has doubled braces.
func isFormat(text string) bool {
	hasField := false
	for _, m := range formatToken.FindAllStringSubmatchIndex(text, -1) {
		before := lineBefore(text, m[0])
		switch {
		case m[1]-m[0] == 1:
			return false
		case m[2] < 0, strings.HasSuffix(before, "{"): // {{{name}}} may be Mustache's
		case opensArgument(before):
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
	stays := func(p place) bool { return p.braces == 2 && !p.inLaTeX }
	return outsidePlaces(text, stays, strings.NewReplacer("{{", "{", "}}", "}"))
}

// doubled is the inverse of [undoubled].
func doubled(text string) string {
	stays := func(p place) bool { return p.braces == 2 || p.inLaTeX || p.isInput(text) }
	return outsidePlaces(text, stays, strings.NewReplacer("{", "{{", "}", "}}"))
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
