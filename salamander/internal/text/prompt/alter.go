package prompt

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// Replace returns a copy of the demo in which a player has another text. The space that a step or shot ends in stays.
func (d *Demo) Replace(player int, text string) *Demo {
	span := d.Players[player]
	text = inSpaceOf(d.Slice(span), text)
	return d.Apply(Change{span, text})
}

// inSpaceOf gives a text the indentation of an old one, and the space after that.
func inSpaceOf(old, text string) string {
	indentation := strings.TrimSuffix(old, strings.TrimLeft(old, " \t"))
	return indentation + strings.TrimRight(strings.TrimLeft(text, " \t"), " \n") + trailing(old, " \n")
}

// Numeral matches 1,200.50 and .5, without a sign.
var Numeral = regexp.MustCompile(`\d+(?:,\d{3}\b)*(?:\.\d+)?|\.\d+`)

// WrongResult adds 1 to an expression's result, in its annotation too: 2+3=5 becomes 2+3=6.
// Where the result has no number, the last number before it changes. It fails if there is none at all.
func WrongResult(expression string) (string, bool) {
	opens := strings.LastIndex(expression, "<<")
	closes := strings.LastIndex(expression, ">>")
	if opens < 0 || closes < opens {
		return raiseResult(expression)
	}
	annotation, raisedInside := raiseResult(expression[opens:closes])
	after, raisedAfter := raiseAfterAnnotation(expression[closes:])
	return expression[:opens] + annotation + after, raisedInside || raisedAfter
}

// raiseAfterAnnotation raises the number that repeats an annotation's result, unless the calculation goes on.
func raiseAfterAnnotation(text string) (string, bool) {
	if strings.Contains(text, "=") {
		return raiseResult(text)
	}
	first := Numeral.FindStringIndex(text)
	if first == nil {
		return text, false
	}
	return raise(text, first), true
}

// raiseResult raises the first numeral after the last equals sign, or else the last numeral.
func raiseResult(text string) (string, bool) {
	numerals := Numeral.FindAllStringIndex(text, -1)
	if len(numerals) == 0 {
		return text, false
	}
	equals := max(strings.LastIndexAny(text, "=＝≈"), strings.LastIndex(text, `\approx`))
	i := slices.IndexFunc(numerals, func(at []int) bool { return at[0] > equals })
	if equals < 0 || i < 0 {
		i = len(numerals) - 1
	}
	return raise(text, numerals[i]), true
}

// raise adds 1 to a numeral, and keeps its decimals and its commas.
func raise(text string, at []int) string {
	whole, _, _ := strings.Cut(text[at[0]:at[1]], ".")
	n, _ := new(big.Int).SetString("0"+strings.ReplaceAll(whole, ",", ""), 10) // digits always parse
	raised := n.Add(n, big.NewInt(1)).String()
	if strings.Contains(whole, ",") {
		for i := len(raised) - 3; i > 0; i -= 3 {
			raised = raised[:i] + "," + raised[i:]
		}
	}
	return text[:at[0]] + raised + text[at[0]+len(whole):]
}

var (
	mathDelimiters = regexp.MustCompile(`(?s)` +
		`^(\$\$?|\\[(\[]|\\begin\{\w+\*?\})` + // what opens LaTeX
		`.*?` +
		`(\$\$?|\\[)\]]|\\end\{\w+\*?\})$`) // and what closes it
	annotations    = regexp.MustCompile(`<<[^<>\n]*>>`)
	spacedOperator = regexp.MustCompile(` (?:[-+*/x×÷−]|\\\w+) `)
)

// Unrelated returns a true sum in the style of a player. It is 4+7=11, or the next whose numbers are not in the demo.
func (d *Demo) Unrelated(player int) string {
	used := map[string]bool{}
	for _, n := range Numeral.FindAllString(d.Text, -1) {
		used[n] = true
	}
	a, b := 4, 7
	for used[fmt.Sprint(a)] || used[fmt.Sprint(b)] || used[fmt.Sprint(a+b)] {
		a, b = a+1, b+1
	}

	old := d.Slice(d.Players[player])
	plain := annotations.ReplaceAllString(old, "")
	plus, equals, annotation := "+", "=", ""
	if spacedOperator.MatchString(plain) {
		plus = " + "
	}
	if strings.Contains(plain, " =") || !strings.Contains(plain, "=") && strings.Contains(plain, " ") {
		equals = " = "
	}
	if plain != old {
		annotation = fmt.Sprintf("<<%d+%d=%d>>", a, b, a+b)
	}
	sum := fmt.Sprint(a, plus, b, equals, annotation, a+b)
	if m := mathDelimiters.FindStringSubmatch(old); m != nil {
		return m[1] + sum + m[2]
	}
	return sum
}
