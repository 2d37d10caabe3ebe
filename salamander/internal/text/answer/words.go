package answer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	smallWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
		fourteen fifteen sixteen seventeen eighteen nineteen`)
	tensWords = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

	tensAndUnits = `(` + anyOf(tensWords...) + `)(?:[- ](` + anyOf(smallWords[1:10]...) + `))?`
	underTwenty  = `(` + anyOf(smallWords...) + `)`
	wordNumber   = regexp.MustCompile(`(?i)\b(?:` + anyOf(tensAndUnits, underTwenty) + `)\b` +
		`( hundred| thousand| [mb]illion| trillion)?`)
)

// wordNumbers returns the numbers under a hundred that text[from:to] spells out.
func wordNumbers(text string, from, to int) []Answer {
	var found []Answer
	for _, at := range wordNumber.FindAllStringIndex(text[from:to], -1) {
		a := Answer{Start: from + at[0], End: from + at[1]}
		m := wordNumber.FindStringSubmatch(strings.ToLower(text[a.Start:a.End]))
		if m == nil || m[4] != "" {
			return nil // part of a larger number would be a wrong reading
		}
		tens, rest := m[1], m[2]+m[3]
		value := max(0, slices.Index(smallWords, rest))
		if tens != "" {
			value += 20 + 10*slices.Index(tensWords, tens)
		}
		a.value = float64(value)
		a.unscaled = a.value
		found = append(found, a.spelled())
	}
	return found
}

// scaleWords has the power of ten that each word stands for.
var scaleWords = map[string]int{
	"thousandths": -3, "hundredths": -2, "tenths": -1, "hundred": 2, "thousands": 3, "billions": 9,
	"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "lakh": 5, "lakhs": 5, "crore": 7, "crores": 7,
	"tausend": 3, "millionen": 6, "mio": 6, "milliarde": 9, "milliarden": 9, "mrd": 9,
	"mille": 3, "millions": 6, "milliard": 9, "milliards": 9, "millón": 6, "millones": 6, "milhões": 6, "milioni": 6,
	"тыс": 3, "тысяч": 3, "тысячи": 3, "млн": 6, "миллион": 6, "миллиона": 6, "миллионов": 6, "млрд": 9,
	"k": 3, "m": 6, "b": 9, "bn": 9,
	"千": 3, "万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "만": 4, "억": 8,
}

var (
	scaleWord = regexp.MustCompile(`^(?:(?: |\\[, ]|~)?\\(?:text|mathrm|mbox)\{ ?| ?)` +
		`(百万|千万|千[米克瓦卡焦]|[千万萬亿億만억]|[\p{Latin}\p{Cyrillic}]{3,})`) // 千米 is a kilometre
	moneyScale = regexp.MustCompile(`^([KkMmB]|bn)(?:[^\w$^]|$)`) // "$2.5M"
	// The rest of "3万5000" or "1亿2000万".
	scaleRest = regexp.MustCompile(`^(\d{1,4})(千万|[千万萬만])?`)
)

// withScale multiplies in a word such as "million".
func (a Answer) withScale(text string) Answer {
	m := scaleWord.FindStringSubmatch(text[a.End:min(len(text), a.End+40)])
	if strings.HasSuffix(text[:a.Start], "$") && m == nil {
		m = moneyScale.FindStringSubmatch(text[a.End:min(len(text), a.End+4)])
	}
	if m == nil || scaleWords[strings.ToLower(m[1])] == 0 {
		return a
	}
	power := scaleWords[strings.ToLower(m[1])]
	a.value = scaled(a.value, power)
	a.End += strings.Index(m[0], m[1]) + len(m[1])
	for {
		rest := scaleRest.FindStringSubmatch(text[a.End:min(len(text), a.End+20)])
		if rest == nil || scaleWords[rest[2]] >= power {
			return a
		}
		next := scaleWords[rest[2]]
		if len(rest[0]) == 1 { // "3万5" is 35,000
			next = power - 1
		}
		a.value += math.Copysign(scaled(parse(rest[1]), next), a.value)
		a.unscaled = a.value
		a.End += len(rest[0])
		power = next
	}
}

// scaled is x times a power of ten. Multiplying would round twice.
func scaled(x float64, power int) float64 {
	return parse(strconv.FormatFloat(x, 'f', -1, 64) + "e" + strconv.Itoa(power))
}
