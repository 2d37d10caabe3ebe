package answer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const decimal = `(?:\d{1,3}(?:(?:,|\{,\}|,?\\[,!]|[\x{202f}\x{2009}])\d{3})+\b|\d+)(?:\.\d+)?(?:[eE][-+]?\d+\b)?|\.\d+`

var (
	numeral = regexp.MustCompile(`(?P<sign>[-−–](?:\\?[$€£¥₹])?)?(?:` +
		`(?P<texWhole>\d+ ?)?\\[dt]?frac\{(?P<texTop>-?\d+)\}\{(?P<texBottom>\d+)\}|` +
		`(?P<whole>\d+ )?(?P<top>\d+)/(?P<bottom>\d+)\b|` +
		`(?P<decimal>` + decimal + `)(?P<scale> (?:thousand|million|billion)\b)?)`)
	separators = regexp.MustCompile(`[^\d.eE+-]`)
	scales     = map[string]float64{"": 1, " thousand": 1e3, " million": 1e6, " billion": 1e9}

	smallWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
		fourteen fifteen sixteen seventeen eighteen nineteen`)
	tensWords  = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	wordNumber = regexp.MustCompile(`(?i)\b(?:(` + strings.Join(tensWords, "|") + `)(?:[- ](` + strings.Join(smallWords[1:10], "|") + `))?|(` +
		strings.Join(smallWords, "|") + `))\b( hundred| thousand)?`)
)

// numbers returns the numerals of text[from:to], without exponents such as the 2 of "cm^2".
func numbers(text string, from, to int) []Answer {
	var found []Answer
	for _, m := range numeral.FindAllStringSubmatchIndex(text[from:to], -1) {
		group := func(name string) string {
			i := 2 * numeral.SubexpIndex(name)
			if m[i] < 0 {
				return ""
			}
			return text[from+m[i] : from+m[i+1]]
		}
		a := Answer{Start: from + m[0], End: from + m[1]}
		before, _ := utf8.DecodeLastRuneInString(text[:a.Start])
		attached := unicode.IsLetter(before) || unicode.IsDigit(before) || before == ')'
		sign := group("sign")
		if before == '^' || strings.HasSuffix(text[:a.Start], "^{") || sign == "" && isUnitPower(text[:a.End]) {
			continue
		}
		if bottom := group("bottom") + group("texBottom"); bottom != "" {
			a.value = parse(group("whole")+group("texWhole")) + parse(group("top")+group("texTop"))/parse(bottom)
		} else if digits := group("decimal"); digits[0] == '.' && (attached || before == '.') { // "Rs.60", "so...5"
			a.Start++
			a.value = parse(strings.TrimLeft(digits, "."))
		} else {
			a.value = parse(digits)
		}
		if sign != "" && attached { // "10-3" holds no negative number
			a.Start += len(sign)
		} else if sign != "" {
			a.value = -a.value
		}
		if math.IsNaN(a.value) || math.IsInf(a.value, 0) {
			continue
		}
		a.unscaled = a.value
		a.value *= scales[group("scale")]
		if len(found) == 0 || a.Start >= found[len(found)-1].End {
			found = append(found, a.withSymbols(text[:to]))
		}
	}
	return found
}

var (
	power        = regexp.MustCompile(`^(?: ?(×|\\times|\\cdot|[x*]) ?10)?\^(?:\{(-?\d+)\}|(-?\d+))`)
	symbolAfter  = regexp.MustCompile(`^ ?(?:[π√]|\\(?:pi|sqrt)\b)`)
	symbolBefore = regexp.MustCompile(`(?:√ ?|sqrt[{(]|(?:π|\\pi|\})\}\{|(?:π|\\pi) ?/ ?)$`)
)

// withSymbols works out a power, as in 2^5 or 1.2 × 10^3. A number that is part of 3π or √2, or too large to work out, equals no gold.
func (a Answer) withSymbols(text string) Answer {
	if m := power.FindStringSubmatch(text[a.End:]); m != nil {
		if a.End += len(m[0]); m[1] != "" {
			a.value = parse(fmt.Sprintf("%ge%s", a.value, m[2]+m[3]))
		} else {
			a.value = math.Copysign(math.Pow(math.Abs(a.value), parse(m[2]+m[3])), a.value)
		}
		a.unscaled = a.value
	}
	if a = a.spelled(); math.IsInf(a.value, 0) || symbolAfter.MatchString(text[a.End:]) || symbolBefore.MatchString(text[max(0, a.Start-8):a.Start]) {
		a.Text, a.value, a.unscaled = symbolic, math.NaN(), math.NaN()
	}
	return a
}

const symbolic = "symbolic"

var unitPower = regexp.MustCompile(`\b(?:[ckm]?m|ft|in)[23]$`)

func isUnitPower(text string) bool { return unitPower.MatchString(text[max(0, len(text)-5):]) }

func parse(digits string) float64 {
	v, _ := strconv.ParseFloat(separators.ReplaceAllString(digits, ""), 64) // an absent part is 0
	return v
}

// wordNumbers returns the numbers under a hundred that text[from:to] spells out.
func wordNumbers(text string, from, to int) []Answer {
	var found []Answer
	for _, at := range wordNumber.FindAllStringIndex(text[from:to], -1) {
		m := wordNumber.FindStringSubmatch(strings.ToLower(text[from+at[0] : from+at[1]]))
		if m == nil || m[4] != "" {
			return nil // part of a larger number would be a wrong reading
		}
		value := max(0, slices.Index(smallWords, m[2]+m[3]))
		if m[1] != "" {
			value += 20 + 10*slices.Index(tensWords, m[1])
		}
		found = append(found, Answer{Start: from + at[0], End: from + at[1], value: float64(value), unscaled: float64(value)}.spelled())
	}
	return found
}

func (a Answer) spelled() Answer {
	a.Text = strconv.FormatFloat(a.value, 'f', -1, 64)
	return a
}

// Whole numbers must be equal. Others may differ by rounding from the fourth decimal on.
func sameNumber(a, b float64) bool {
	if a == math.Trunc(a) || b == math.Trunc(b) {
		return math.Abs(a-b) <= 1e-9
	}
	return math.Abs(a-b) <= min(1e-4, 1e-3*math.Abs(b))
}

var (
	// What may stand between the numbers of "5 + 3 = 8" or "$5 * 3 = $<<5*3=15>>15".
	arithmeticGap = regexp.MustCompile(`^(?:[-+*/×÷−·x^=≈()$%<>\s]|of|\\(?:times|cdot|div|approx|[$%]))*$`)
	// What may stand between a marker and an answer that follows it at once.
	filler   = regexp.MustCompile(`(?i)^(?:\PL|\\[a-z]+|\b(?:about|approximately|around|roughly|exactly|just|still|indeed|therefore|thus|then|equal|to|rs|usd|\pL)\b)*$`)
	aside    = regexp.MustCompile(`\s*\([^()]*\)\W*$`)
	emphasis = regexp.MustCompile(`\*\*[^*\n=]+\*\*`)
)

// numberAfter reads the answer that follows a marker: the first number, or the result if it opens a calculation.
// A sentence, as in "Answer: After 3 weeks he has $45", is read like an unmarked reply.
func numberAfter(text string, from, to int) (Answer, bool) {
	found := numbers(text, from, to)
	if len(found) == 0 {
		return first(wordNumbers(text, from, to))
	}
	if !filler.MatchString(text[from:found[0].Start]) {
		if m := aside.FindStringIndex(text[found[0].End:to]); m != nil {
			to = found[0].End + m[0]
		}
		return unmarkedNumber(text, from, to)
	}
	result := found[0]
	for i := 1; i < len(found); i++ {
		gap := text[found[i-1].End:found[i].Start]
		if !arithmeticGap.MatchString(gap) || strings.HasPrefix(strings.TrimLeft(gap, " %"), "(") {
			break
		}
		if strings.ContainsAny(gap, "=≈>") || strings.Contains(gap, "approx") {
			result = found[i]
		}
	}
	return result, true
}

// unmarkedNumber takes the number in bold on the last line that has any, or else the last number.
func unmarkedNumber(text string, from, to int) (Answer, bool) {
	a, ok := last(numbers(text, from, to))
	if !ok {
		return last(wordNumbers(text, from, to))
	}
	line := max(from, strings.LastIndexByte(text[:a.Start], '\n'))
	if m, ok := last(emphasis.FindAllStringIndex(text[line:to], -1)); ok && !strings.Contains(text[line+m[1]:to], "=") {
		if bold := numbers(text, line+m[0], line+m[1]); len(bold) == 1 && !strings.Contains(text[line+m[0]:line+m[1]], "Step") {
			return bold[0], true
		}
	}
	return a, true
}

func first[T any](s []T) (T, bool) { return last(s[:min(1, len(s))]) }

func last[T any](s []T) (v T, ok bool) {
	if len(s) == 0 {
		return v, false
	}
	return s[len(s)-1], true
}
