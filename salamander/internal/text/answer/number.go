package answer

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Thousands are grouped by commas, LaTeX's forms of them, apostrophes or spaces.
	groupedDigits = `(?:\d{1,3}(?:(?:,|\{,\}|,\\! ?|,?\\[,!]|['’\x{202f}\x{2009}])\d{3})+|` +
		`[1-9]\d{0,2}(?: \d{3})+)\b`
	decimal = `(?:` + groupedDigits + `|\d+)(?:\.\d+)?(?:[eE][-+]?\d+\b)?|\.\d+`

	// What can only be written with a decimal comma: "3.480,5", "18 400,5", "1.250.000", "0,125" and "2,5".
	comma        = `(?:,|\{,\})`
	commaDecimal = `[1-9]\d{0,2}(?:(?:[. \x{202f}\x{2009}]|\\,)\d{3})+` + comma + `\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}\b|` +
		`(?:0|\d{4,})` + comma + `\d+|\d+` + comma + `(?:\d{4,}|\d\d?\b)`
)

var (
	numeral = regexp.MustCompile(`(?P<sign>[-−–](?:\\?[$€£¥₹])?)?(?:` + anyOf(
		`(?P<texWhole>\d+ ?)?\\[dt]?frac ?(?:\{(?P<texTop>-?\d+)\}|(?P<digitTop>\d)) ?`+
			`(?:\{(?P<texBottom>\d+)\}|(?P<digitBottom>\d))`,
		`(?P<whole>\d+ )?(?P<top>\d+)/(?P<bottom>\d+)\b`,
		`(?P<indian>\d\d?(?:,\d\d)+,\d{3}\b(?:\.\d+)?)`,
		`(?:\d+,)+\d\d?,(?P<listed>\d\d?)\b`, // the last of "1,2,3"
		`(?P<comma>`+commaDecimal+`)`,
		`(?P<decimal>`+decimal+`)`,
	) + `)`)
	separators = regexp.MustCompile(`[^\d.eE+-]`)
	commaMarks = strings.NewReplacer(".", "", `\,`, "", ",", ".")
)

// numbers returns the numerals of text[from:to], without exponents such as the 2 of "cm^2".
func numbers(text string, from, to int) []Answer {
	var found []Answer
	for _, m := range numeral.FindAllStringSubmatchIndex(text[from:to], -1) {
		a, ok := readNumeral(text, from, m)
		if !ok {
			continue
		}
		if previous, ok := last(found); ok && a.Start < previous.End {
			continue // it was read as part of that one
		}
		found = append(found, a.withScale(text[:to]).withSymbols(text[:to]))
	}
	return found
}

// readNumeral works out a match of numeral in text[from:]. It is false for an exponent, and for what is not finite.
func readNumeral(text string, from int, match []int) (Answer, bool) {
	group := func(name string) string {
		i := 2 * numeral.SubexpIndex(name)
		if match[i] < 0 {
			return ""
		}
		return text[from+match[i] : from+match[i+1]]
	}
	a := Answer{Start: from + match[0], End: from + match[1]}
	sign := group("sign")
	before, _ := utf8.DecodeLastRuneInString(text[:a.Start])
	isExponent := before == '^' || strings.HasSuffix(text[:a.Start], "^{")
	if isExponent || sign == "" && isUnitPower(text[:a.End]) {
		return Answer{}, false
	}

	endsWord := unicode.In(before, unicode.Latin, unicode.Greek, unicode.Cyrillic) // other scripts leave no space
	attached := endsWord || unicode.IsDigit(before) || before == ')'
	digits := group("decimal") + group("indian")
	switch {
	case group("listed") != "":
		a.Start = a.End - len(group("listed"))
		return a.worth(parse(group("listed")), true), true
	case group("comma") != "":
		a.value = parse(commaMarks.Replace(group("comma")))
	case digits == "": // a fraction, plain or in LaTeX
		whole := parse(group("whole") + group("texWhole"))
		top := parse(group("top") + group("texTop") + group("digitTop"))
		bottom := parse(group("bottom") + group("texBottom") + group("digitBottom"))
		a.value = whole + top/bottom
	case digits[0] == '.' && (attached || before == '.'): // "Rs.60", "so...5"
		a.Start++
		a.value = parse(strings.TrimLeft(digits, "."))
	default:
		a.value = parse(digits)
	}
	if sign != "" && attached { // "10-3" holds no negative number
		a.Start += len(sign)
	} else if sign != "" {
		a.value = -a.value
	}
	if lead := text[:a.Start]; strings.HasSuffix(lead, "is negative ") || strings.HasSuffix(lead, "answer is - ") {
		a.value = -a.value
	}
	if math.IsNaN(a.value) || math.IsInf(a.value, 0) {
		return Answer{}, false
	}
	a.unscaled = a.value
	return a, true
}

var (
	power        = regexp.MustCompile(`^(?: ?(×|\\times|\\cdot|[x*]) ?10)?\^(?:\{(-?\d+)\}|(-?\d+))`)
	symbolAfter  = regexp.MustCompile(`^ ?(?:[π√]|\\(?:pi|sqrt)\b)`)
	symbolBefore = regexp.MustCompile(`(?:√ ?|sqrt[{(]|(?:π|\\pi|\})\}\{|(?:π|\\pi) ?/ ?)$`)
)

// withSymbols works out a power, as in 2^5 or 1.2 × 10^3.
// A number that is part of 3π or √2, or too large to work out, equals no gold.
func (a Answer) withSymbols(text string) Answer {
	if m := power.FindStringSubmatch(text[a.End:]); m != nil {
		timesTen := m[1] != ""
		exponent := m[2] + m[3] // with braces or without
		if timesTen {
			a.value = parse(fmt.Sprintf("%ge%s", a.value, exponent)) // multiplying would round twice
		} else {
			a.value = math.Copysign(math.Pow(math.Abs(a.value), parse(exponent)), a.value) // -2^2 is -4
		}
		a.unscaled = a.value
		a.End += len(m[0])
	}
	if m := secondPart.FindStringSubmatch(text[a.End:]); m != nil {
		return a.withSecondPart(m)
	}
	before := text[max(0, a.Start-8):a.Start]
	if math.IsInf(a.value, 0) || symbolAfter.MatchString(text[a.End:]) || symbolBefore.MatchString(before) {
		return a.worth(math.NaN(), false)
	}
	return a.spelled()
}

// secondPart matches the rest of a value that has two. Its groups are a half, and cents.
var secondPart = regexp.MustCompile(`^ (?:` + anyOf(
	`(and a half)`,
	`dollars?,? (?:and )?([1-9]\d?) cents?`,
	`(?:hours?|minutes?|feet|foot|pounds?|years?),? (?:and )?[1-9]\d? (?:minutes?|seconds?|inch(?:es)?|ounces?|months?)`,
	`(?:with a )?remainder (?:of )?[1-9]\d*`,
	`(?:squared|cubed)(?:\.|$)`,
) + `)`)

// withSecondPart keeps "3 hours 20 minutes" from passing for 3.
func (a Answer) withSecondPart(match []string) Answer {
	half, cents := match[1], match[2]
	a.End += len(match[0])
	switch {
	case half != "":
		return a.worth(a.value+math.Copysign(0.5, a.value), true)
	case cents != "":
		return a.worth(parse(fmt.Sprintf("%.2f", a.value+parse(cents)/100)), true)
	}
	return a.worth(math.NaN(), false)
}

// notPlain is the text of an answer that is no plain number.
const notPlain = "symbolic"

// worth gives an answer another value, which is NaN if it has none.
func (a Answer) worth(value float64, isPlain bool) Answer {
	a.value, a.unscaled = value, value
	if isPlain {
		return a.spelled()
	}
	a.Text = notPlain
	return a
}

var unitPower = regexp.MustCompile(`\b(?:[ckm]?m|ft|in)[23]$`)

// isUnitPower reports whether text ends in a square or cubic unit, such as "cm2".
func isUnitPower(text string) bool { return unitPower.MatchString(text[max(0, len(text)-5):]) }

func parse(digits string) float64 {
	v, _ := strconv.ParseFloat(separators.ReplaceAllString(digits, ""), 64) // an absent part is 0
	return v
}

// spelled sets the text from the value.
func (a Answer) spelled() Answer {
	a.Text = strconv.FormatFloat(a.value, 'f', -1, 64)
	return a
}
