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
	old := d.Slice(d.Players[player])
	return d.Apply(Change{d.Players[player], strings.TrimRight(text, " \n") + old[len(strings.TrimRight(old, " \n")):]})
}

var numeral = regexp.MustCompile(`\d+(?:,\d{3}\b)*(?:\.\d+)?|\.\d+`)

// WrongResult adds 1 to an expression's result, in its annotation too: 2+3=5 becomes 2+3=6.
// Where the result has no number, the last number before it changes. It fails if there is none at all.
func WrongResult(expression string) (string, bool) {
	opens, closes := strings.LastIndex(expression, "<<"), strings.LastIndex(expression, ">>")
	if opens < 0 || closes < opens {
		return raiseResult(expression)
	}
	annotation, inside := raiseResult(expression[opens:closes])
	after, outside := expression[closes:], false
	if at := numeral.FindStringIndex(after); strings.Contains(after, "=") {
		after, outside = raiseResult(after)
	} else if at != nil {
		after, outside = raise(after, at), true
	}
	return expression[:opens] + annotation + after, inside || outside
}

func raiseResult(text string) (string, bool) {
	numerals := numeral.FindAllStringIndex(text, -1)
	if len(numerals) == 0 {
		return text, false
	}
	equals := max(strings.LastIndex(text, "="), strings.LastIndex(text, "≈"), strings.LastIndex(text, `\approx`))
	i := slices.IndexFunc(numerals, func(at []int) bool { return at[0] > equals })
	if equals < 0 || i < 0 {
		i = len(numerals) - 1
	}
	return raise(text, numerals[i]), true
}

// raise adds 1 to a numeral, and keeps its decimals and its commas.
func raise(text string, at []int) string {
	whole, decimals := text[at[0]:at[1]], ""
	if point := strings.Index(whole, "."); point >= 0 {
		whole, decimals = whole[:point], whole[point:]
	}
	n, _ := new(big.Int).SetString("0"+strings.ReplaceAll(whole, ",", ""), 10) // digits always parse
	raised := n.Add(n, big.NewInt(1)).String()
	for i := len(raised) - 3; i > 0 && strings.Contains(whole, ","); i -= 3 {
		raised = raised[:i] + "," + raised[i:]
	}
	return text[:at[0]] + raised + decimals + text[at[1]:]
}

var (
	mathDelimiters = regexp.MustCompile(`(?s)^(\$\$?|\\[(\[]|\\begin\{\w+\*?\}).*?(\$\$?|\\[)\]]|\\end\{\w+\*?\})$`)
	annotations    = regexp.MustCompile(`<<[^<>\n]*>>`)
	spacedOperator = regexp.MustCompile(` (?:[-+*/x×÷−]|\\\w+) `)
)

// Unrelated returns a true sum in the style of a player. It is 4+7=11, or the next whose numbers are not in the demo.
func (d *Demo) Unrelated(player int) string {
	used := map[string]bool{}
	for _, n := range numeral.FindAllString(d.Text, -1) {
		used[n] = true
	}
	a, b := 4, 7
	for used[fmt.Sprint(a)] || used[fmt.Sprint(b)] || used[fmt.Sprint(a+b)] {
		a, b = a+1, b+1
	}
	old := d.Slice(d.Players[player])
	plus, equals, annotation := "+", "=", ""
	plain := annotations.ReplaceAllString(old, "")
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
