package answer

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// A unit is what a number measures, as far as that is in words that are known. Any part may be empty.
type unit struct {
	of, per string // "km" and "h" for "km/h", each in one spelling
	way     way
	// These spell it before and after a number.
	sign, words string
}

// A way is one side of a contrast, such as that of an increase and a decrease.
type way struct{ contrast, side int }

var ways = func() map[string]way {
	table := map[string]way{}
	for i, contrast := range []string{
		"increase increases increased gain gained profit rise rises rose growth up more higher above surplus | " +
			"decrease decreases decreased loss lost fall falls fell drop drops dropped reduction reduced decline discount " +
			"down less fewer lower below deficit",
		"north | south | east | west | northeast | northwest | southeast | southwest",
		"am morning | pm afternoon evening",
		"bc bce | ad ce",
		"earlier ago early | later late",
		"older | younger", "faster | slower", "longer taller | shorter", "left | right",
		"clockwise | counterclockwise anticlockwise",
	} {
		for j, side := range strings.Split(contrast, "|") {
			for word := range strings.FieldsSeq(side) {
				table[word] = way{i + 1, j}
			}
		}
	}
	return table
}()

// agrees allows either side to leave out any part.
func (u unit) agrees(v unit) bool {
	fit := func(a, b string) bool { return a == "" || b == "" || a == b }
	eitherDegree := u.of == "°" && strings.HasPrefix(v.of, "°") || v.of == "°" && strings.HasPrefix(u.of, "°")
	return (fit(u.of, v.of) || eitherDegree) && fit(u.per, v.per) && (u.way.contrast != v.way.contrast || u.way == v.way)
}

var (
	currencies = map[rune]string{'$': "usd", '€': "eur", '£': "lb", '¥': "yen", '₹': "rupee"} // pounds are one word
	// unitMarkup rewrites what follows a number as plain words.
	unitMarkup = strings.NewReplacer(
		`^\circ`, "°", `^{\circ}`, "°", `\text{`, " ", `\mathrm{`, " ", `\mbox{`, " ", `\textbf{`, " ", "^{", "^", "}", "",
		`\%`, "%", `\,`, " ", `\;`, " ", `\ `, " ", `\)`, "", "~", " ", "$", "", "*", "", "(", " ", ":00", "",
		"a.m", "am", "p.m", "pm", "A.M", "am", "P.M", "pm", "B.C", "bc", "A.D", "ad", "in the ", "", "to the ", "")
	unitWord  = regexp.MustCompile(`^[ -]*(\pL+|[%°/€£])(?:\^?([23])\b)?`)
	wayBefore = regexp.MustCompile(`(\pL+)\**(?: of| by|:)? [*\\$€£]*$`)
	goesOn    = regexp.MustCompile(`^(?: [\pL\d]|['’])`)
)

// unitOf reads the unit of an answer's last number.
func unitOf(text string, a Answer) (u unit) {
	if a.End <= a.Start {
		return u
	}
	if n, ok := last(numbers(text, a.Start, a.End)); ok {
		a = n
	}
	u.read(unitMarkup.Replace(text[a.End:min(len(text), a.End+80)]))
	sign, size := utf8.DecodeLastRuneInString(text[:a.Start])
	opensFormula := sign == '$' && !strings.HasSuffix(text[:a.Start], `\$`) && delimited(text[a.Start-size:]) > 0
	if u.of == "" && currencies[sign] != "" && !opensFormula {
		u.of, u.sign = currencies[sign], string(sign)
	}
	if m := wayBefore.FindStringSubmatch(text[max(0, a.Start-24):a.Start]); m != nil && u.way == (way{}) {
		if w := ways[strings.ToLower(m[1])]; w.contrast == ways["increase"].contrast { // "a loss of 5"
			u.way, u.words = w, u.words+" "+m[1]
		}
	}
	return u
}

// read takes words from the start of a text for as long as they are part of a unit.
func (u *unit) read(text string) {
	slot, power, rest := &u.of, "", text
	for {
		m := unitWord.FindStringSubmatch(rest)
		if m == nil {
			return
		}
		rest = rest[len(m[0]):]
		word := strings.ToLower(m[1])
		sign, _ := utf8.DecodeRuneInString(word)
		name := cmp.Or(symbolic.UnitName(m[1]), currencies[sign])
		switch {
		case ways[word] != way{} && u.way == way{}:
			u.way = ways[word]
		case word == "in" && goesOn.MatchString(rest) && m[2] == "":
			return
		case m[1] == "a" || word == "an" || word == "per" || word == "/" || word == "each":
			slot = &u.per
			continue
		case name == "2" || name == "3": // "square"
			power = name
			continue
		case (name == "c" || name == "f" || m[1] == "C" || m[1] == "F") && (*slot == "" || *slot == "°"):
			*slot = "°" + word[:1]
		case name == "mph" || name == "kph":
			u.of, u.per = map[string]string{"mph": "mi", "kph": "km"}[name], "h"
		case name != "" && *slot == "":
			*slot = name + cmp.Or(m[2], power)
		case word == "squared" && *slot != "":
			*slot += "2"
		default:
			return
		}
		u.words = text[:len(text)-len(rest)]
	}
}

// isShare reports whether one of two numbers is a percentage, and the other is that as a bare share, as 25% and 0.25.
func (g Gold) isShare(a Answer) bool {
	switch {
	case g.unit.of == "%" && a.unit.of == "":
		return g.sameNumber(a.value, scaled(g.value, -2))
	case a.unit.of == "%" && g.mayBeShare():
		return g.sameNumber(scaled(a.value, -2), g.value)
	}
	return false
}

func (g Gold) mayBeShare() bool { return g.unit.of == "" && g.value > -1 && g.value < 1 }

// withUnit gives an answer its unit, where that can change its verdict.
func (g Gold) withUnit(text string, a Answer) Answer {
	if g.unit != (unit{}) || g.Kind == Number && g.mayBeShare() {
		a.unit = unitOf(text, a)
	}
	return a
}

var (
	// A number and words that no formula has: "22 (cm)", "16 slices of bread", "5 m". The groups are those two parts.
	measureInWords = regexp.MustCompile(`^(-?\p{Sc}?\d(?:[\d.,/ ]*\d)? ?%?) ` +
		`(?:\((\pL[\pL /°^23-]*|%|\p{Sc})\)|(\pL[\pL ]*))$`)
	plainWord = regexp.MustCompile(`^(?:\pL{4}|\pL*[aeiou]\pL\pL|\pL+[aeiou]\pL|\pL\pL[aeiou])`)
)

// measureGold reads a gold whose unit would otherwise be taken for variables, or for a phrase.
func measureGold(text string) (Gold, bool) {
	m := measureInWords.FindStringSubmatch(text)
	if m == nil {
		return Gold{}, false
	}
	g, err := numberGold(m[1])
	words := m[2] + m[3]
	g.unit = unitOf(m[1]+" "+words, g.Answer)
	isProduct := len(words) == 2 && words == strings.ToLower(words) && m[2] == "" // "2 bc"
	isUnit := strings.TrimSpace(g.unit.words) == words && !isProduct
	isNoun := plainWord.MatchString(words) && (m[2] != "" || strings.Contains(words, " of "))
	opening, _, _ := strings.Cut(words, " ")
	qualifies := notJustWords.MatchString(strings.ReplaceAll(words, " of ", " ")) || scaleWords[opening] != 0
	return g, err == nil && (isUnit || isNoun && !qualifies)
}

// Written returns a short text that [ParseGold] reads as the same gold. It is the Text, with a number's unit.
func (g Gold) Written() string {
	if _, wouldBeMeasure := measureGold(g.Text); wouldBeMeasure {
		return "$" + g.Text + "$"
	}
	if g.Kind != Number || g.unit == (unit{}) {
		return g.Text
	}
	words := strings.Join(strings.Fields(g.unit.words), " ")
	number := g.unit.sign + g.Text
	for _, text := range []string{number + g.unit.words, number + " " + words, number + " (" + words + ")"} {
		again, err := ParseGold(text, "", nil)
		if err == nil && again.Kind == Number && again.Text == g.Text && again.unit.of == g.unit.of {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return g.Text
}
