package answer

import (
	"regexp"
	"strings"
)

var (
	// Common words of languages that write a decimal comma. A few are also English, so one proves nothing.
	commaWords = regexp.MustCompile(`(?i)\b(?:der|die|das|und|ist|sind|hat|ein|eine|kostet|insgesamt|beträgt|el|los|` +
		`las|es|que|una|por|la|le|les|est|de|des|une|donc|il|di|em|um|het|een|euros?)\b`)
	commaLanguage = regexp.MustCompile(`(?i)\p{Cyrillic}|antwort|antwoord|respuesta|réponse|resposta|risposta`)
	// Numerals that can only be read in the English way, or only in the other.
	pointStyle = regexp.MustCompile(`\d\.(?:\d{1,2}|\d{4,})(?:[^\d.,]|[.,]\D|[.,]?$)|\b0\.\d|\d,\d{3}[.,]\d`)
	commaStyle = regexp.MustCompile(`\d\.\d{3}[.,]\d`)

	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// usesDecimalComma tells from the text around an index whether "1.250" is over a thousand there.
func usesDecimalComma(text string, at int) bool {
	const reach = 160
	near := text[max(0, at-reach):min(len(text), at+reach)]
	if pointStyle.MatchString(near) {
		return false
	}
	words := map[string]bool{}
	for _, word := range commaWords.FindAllString(near, -1) {
		words[strings.ToLower(word)] = true
	}
	return len(words) > 1 || commaLanguage.MatchString(near) || commaStyle.MatchString(near)
}

// readEitherWay settles a numeral such as "1.250", which has been read in the English way.
// Models often keep English commas in other languages, so "2,125" has both readings there.
func (a Answer) readEitherWay(text string) Answer {
	digits := strings.TrimLeft(text[a.Start:a.End], "-−–")
	switch {
	case len(digits) > len("100.000") || !eitherWay.MatchString(digits) || !usesDecimalComma(text, a.Start):
		return a
	case strings.Contains(digits, "."):
		thousands := parse(strings.Replace(digits, ".", "", 1))
		if a.value < 0 {
			thousands = -thousands
		}
		return a.worth(thousands, true)
	case !strings.HasSuffix(digits, "0"):
		a.hasOther = true
	}
	return a
}
