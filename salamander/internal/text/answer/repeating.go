package answer

import "strings"

var ellipses = []string{"...", "…", `\ldots`, `\cdots`, `\dots`}

// repeatedDigits returns the digits that an ellipsis at text[at:] stands for, as in "0.1666...", and its size.
// They are more than floating point can tell. It returns "" unless the decimals end in a clear repetition:
// three of one digit, or two of a longer period.
func repeatedDigits(text string, at int) (digits string, size int) {
	const places = 30
	for _, e := range ellipses {
		if strings.HasPrefix(text[at:], e) {
			size = len(e)
		}
	}
	if size == 0 {
		return "", 0
	}
	before := text[max(0, at-places):at]
	whole := strings.TrimRight(before, "0123456789")
	decimals := before[len(whole):]
	if !strings.HasSuffix(whole, ".") {
		return "", 0
	}
	for n := 1; 2*n <= len(decimals); n++ {
		period := decimals[len(decimals)-n:]
		if strings.HasSuffix(decimals, strings.Repeat(period, max(2, 4-n))) {
			return strings.Repeat(period, places)[:places-len(decimals)], size
		}
	}
	return "", 0
}
