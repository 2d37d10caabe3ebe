package answer

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

var (
	// What may stand between the numbers of "5 + 3 = 8" or "$5 * 3 = $<<5*3=15>>15".
	arithmeticGap = regexp.MustCompile(`^(?:[-+*/×÷−·x^=≈()$%<>\s]|of|\\(?:times|cdot|div|approx|[$%]))*$`)
	// What may stand between a marker and an answer that follows it at once.
	filler = regexp.MustCompile(`(?i)^(?:\PL|\\[a-z]+|\b(?:about|approximately|around|roughly|exactly|` +
		`just|still|indeed|therefore|thus|then|equal|to|rs|usd|also|daher|somit|etwa|donc|de|entonces|\pL)\b)*$`)
	// A remark in brackets that ends a sentence, as in "she is 20 (15 + 5)."
	aside    = regexp.MustCompile(`\s*\([^()]*\)\W*$`)
	emphasis = regexp.MustCompile(`\*\*[^*\n=]+\*\*`)
)

var (
	// These are no formulas, though they could be parsed as such: "7 t", "7!" and a bullet.
	notFormula = regexp.MustCompile(`^\S+ \pL$|\d!+$|^- `)
	bound      = regexp.MustCompile(`(?i)^\W*(?:greater|more|less|fewer|larger|smaller) than\b`)
	onTheHour  = regexp.MustCompile(`^\d\d?:00\b`)
)

// numberAfter reads the answer that follows a marker. If that is one formula, all of it counts.
func numberAfter(text string, from, to int) (Answer, bool) {
	a, ok := statedNumber(text, from, to)
	if a.Text == "" || strings.Trim(text[from:a.Start]+text[a.End:to], " \n:.$*") == "" {
		return a, ok
	}
	if bound.MatchString(text[from:a.Start]) {
		return a.worth(math.NaN(), false), true
	}
	whole, _ := written(text, from, to)
	isLaTeX := strings.HasSuffix(text[:whole.Start], "$") && strings.HasPrefix(text[whole.End:], "$")
	if hasProse(whole.Text) || len(formulas(text[:to], from, to)) != 1 || !isLaTeX && notFormula.MatchString(whole.Text) {
		return a, true
	}
	return boxedNumber(text, from, to)
}

// statedNumber reads the first number, or the result if it opens a calculation.
// A sentence, as in "Answer: After 3 weeks he has $45", is read like an unmarked reply.
func statedNumber(text string, from, to int) (Answer, bool) {
	found := withoutDenied(text, numbers(text, from, to))
	if len(found) == 0 {
		return first(withoutDenied(text, wordNumbers(text, from, to)))
	}
	if !filler.MatchString(text[from:found[0].Start]) {
		if m := aside.FindStringIndex(text[found[0].End:to]); m != nil {
			to = found[0].End + m[0]
		}
		return unmarkedNumber(text, from, to)
	}
	result, i := 0, 1
	for ; i < len(found); i++ {
		gap := text[found[i-1].End:found[i].Start]
		if !arithmeticGap.MatchString(gap) || strings.HasPrefix(strings.TrimLeft(gap, " %"), "(") {
			break
		}
		if strings.ContainsAny(gap, "=≈>") || strings.Contains(gap, "approx") {
			result = i
		}
	}
	return judged(text, found, result)
}

// boxedNumber reads a formula that is all of an answer, so that the 6 of "6!" and the 9 of "9 - k" do not count.
func boxedNumber(text string, from, to int) (Answer, bool) {
	if digits := text[from:to]; plainDigits.MatchString(digits) && !eitherWay.MatchString(digits) { // as most are
		return Answer{Start: from, End: to}.worth(parse(digits), true), true
	}
	a, ok := statedNumber(text, from, to)
	whole, isWritten := written(text, from, to)
	if !isWritten || ok && (a.Text == "" || a.Start == whole.Start && a.End == whole.End && a.Text != notPlain) {
		return a, ok
	}
	v := symbolic.ParseMeasure(withPlainNumeral(text, whole, a))
	x := v.Real()
	switch {
	case !v.IsMath() || !ok && math.IsNaN(x) || onTheHour.MatchString(whole.Text):
		return a, ok
	case ok && a.Text != notPlain && (Rules{}.sameNumber(a.value, x) || Rules{}.sameNumber(a.unscaled, x)):
		return a, true
	case ok && v.IsSeveral() && strings.Contains(whole.Text, " or ") && len(numbers(text, from, to)) == 2:
		return a, true // "0.2 or 20%", which was found to be no hedge
	}
	if near := math.Round(x); math.Abs(x-near) < 1e-12*math.Abs(x) { // as of √4
		return whole.worth(near, true), true
	}
	return whole.worth(x, v.IsRational() && !math.IsNaN(x)), true
}

// withPlainNumeral returns a formula with one of its numerals in plain digits, if that has a language's separators.
// In brackets, a comma parts the items of a pair.
func withPlainNumeral(text string, formula, a Answer) string {
	if a.Text == "" || a.Text == notPlain || a.Start < formula.Start || a.End > formula.End {
		return formula.Text
	}
	before, digits := text[formula.Start:a.Start], text[a.Start:a.End]
	if !strings.Contains(digits, ",") && !eitherWay.MatchString(digits) || strings.ContainsAny(before, "([") {
		return formula.Text
	}
	return before + a.Text + text[a.End:formula.End]
}

// unmarkedNumber takes the number in bold on the last line that has any, else the result that a closing
// sentence reports, else the last number.
func unmarkedNumber(text string, from, to int) (Answer, bool) {
	found := withoutDenied(text, numbers(text, from, to))
	if len(found) == 0 {
		return last(withoutDenied(text, wordNumbers(text, from, to)))
	}
	line := max(from, strings.LastIndexByte(text[:found[len(found)-1].Start], '\n'))
	i := reportedResult(text, found)
	if bold, ok := boldNumber(text, line, to); ok {
		if k := slices.IndexFunc(found, func(a Answer) bool { return a.Start == bold.Start }); k >= 0 {
			i = k
		}
	}
	return judged(text, found, i)
}

var (
	// ofCircumstance matches the words before a number that says for what or when, as in "for 3 days".
	ofCircumstance = regexp.MustCompile(`(?i)\b(?:for|after|in|over|during|buy|per|each of|among)(?: the| all)? $`)
	// ofGiven matches those before one that the sentence starts from, as in "Of the 12 pens".
	ofGiven = regexp.MustCompile(`(?i)\b(?:the|of|from|than|had|was|were|with|after|if|` +
		`since|because|all|those|these) \$?$`)
)

// reportedResult returns the index of the number that a closing sentence is about, as the 12 of
// "4 * 3 = 12. She needs $12 for 4 mugs." That is the last calculation's result, if all that follow it are
// circumstances or were given. Otherwise it is the last number.
func reportedResult(text string, found []Answer) int {
	end := len(found) - 1
	before := text[:found[end].Start]
	sentence := max(strings.LastIndexByte(before, '\n'), strings.LastIndex(before, ". "))
	equals := strings.LastIndexByte(before, '=')
	if end == 0 || found[end-1].Start < sentence || equals < 0 || equals > sentence {
		return end
	}
	result, _ := first(numbers(text, equals, sentence))
	i := slices.IndexFunc(found, func(a Answer) bool { return a.Start > sentence && a.Text == result.Text })
	lead := func(k int) string { return text[max(0, found[k].Start-16):found[k].Start] }
	if i < 0 || i == end || ofGiven.MatchString(lead(i)) {
		return end
	}
	working := numbers(text, strings.LastIndexByte(text[:max(0, sentence-longestStatement)], '\n')+1, sentence)
	for k := i + 1; k <= end; k++ {
		isListed := k > i+1 && strings.HasSuffix(lead(k), " and ")
		if !isListed && !ofCircumstance.MatchString(lead(k)) && !isOperand(text, working, found[k]) {
			return end
		}
	}
	return i
}

// isOperand reports whether some working uses a number, and never arrives at it.
func isOperand(text string, working []Answer, n Answer) (used bool) {
	for _, a := range working {
		if a.Text == n.Text && strings.HasSuffix(strings.TrimRight(text[:a.Start], ` $\`), "=") {
			return false
		}
		used = used || a.Text == n.Text
	}
	return used
}

// boldNumber returns the one number in the last bold passage, unless that names a step or a calculation follows.
func boldNumber(text string, from, to int) (Answer, bool) {
	m, ok := last(emphasis.FindAllStringIndex(text[from:to], -1))
	if !ok {
		return Answer{}, false
	}
	start, end := from+m[0], from+m[1]
	if strings.Contains(text[start:end], "Step") || strings.Contains(text[end:to], "=") {
		return Answer{}, false
	}
	bold := numbers(text, start, end)
	if len(bold) != 1 {
		return Answer{}, false
	}
	return bold[0], true
}

func first[T any](s []T) (T, bool) { return last(s[:min(1, len(s))]) }

func last[T any](s []T) (v T, ok bool) {
	if len(s) == 0 {
		return v, false
	}
	return s[len(s)-1], true
}
