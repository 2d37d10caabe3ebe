package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	numerals       = regexp.MustCompile(`\d+(?:[.,'’ \x{a0}\x{202f}]\d+)*`)
	groupedBySpace = regexp.MustCompile(`^\d{1,3}(?:['’ \x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?$`)
	commaDecimal   = regexp.MustCompile(`^(?:\d+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}),\d+|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})$`)
	commaGrouped   = regexp.MustCompile(`^\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?$`)
	eitherWay      = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	oneValue       = regexp.MustCompile(`^\D*(?:(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:\d+ )?\d+/\d+|\d*\\[dt]?frac\{-?\d+\}\{\d+\})(?:\D*|\D*\pL\^?[23]))?$`)
	// Accountants' negatives, spreadsheets' errors, "5k" and symbols: each holds a number that is not its value.
	misleading = regexp.MustCompile(`^\(\D?[\d.]+\)$|-$|^#|^Err:|\d[kKMB]$|[√π¼-¾⅐-⅞<>≤≥±]|\\(?:sqrt|pi)`)
)

// noteDecimalComma tells each record of the first answer such as "3,5", which casts doubt on a "1.250".
func noteDecimalComma(records []Record) {
	first := slices.IndexFunc(records, func(r Record) bool {
		_, written := r.answerField()
		return strings.Contains(written, ",") && commaDecimal.MatchString(written)
	})
	for i := 0; first >= 0 && i < len(records); i++ {
		records[i].decimalCommaLine = records[first].Line
	}
}

func ambiguous(written, file string) error {
	return fmt.Errorf("the answer %q may be a decimal or a thousand in a file %s; write it without a separator, or with a fourth decimal", written, file)
}

// plainNumber rewrites a bare answer such as "1 250,5" with a decimal point and no grouping.
func (r Record) plainNumber(written string) (plain string, err error) {
	if strings.Contains(written, "####") || isWorking(written) {
		return written, nil
	}
	plain = numerals.ReplaceAllStringFunc(written, func(n string) string {
		if groupedBySpace.MatchString(n) {
			return strings.NewReplacer(",", ".", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "").Replace(n)
		}
		switch {
		case r.semicolons && eitherWay.MatchString(n):
			err = ambiguous(written, "with semicolons")
		case r.decimalCommaLine > 0 && eitherWay.MatchString(n) && strings.Contains(n, "."):
			err = ambiguous(written, fmt.Sprint("with a decimal comma on line ", r.decimalCommaLine))
		case commaDecimal.MatchString(n):
			return strings.NewReplacer(".", "", ",", ".").Replace(n)
		case commaGrouped.MatchString(n):
			return strings.ReplaceAll(n, ",", "")
		}
		return n
	})
	if err == nil && (!oneValue.MatchString(plain) || misleading.MatchString(plain)) {
		err = fmt.Errorf("the answer %q is not one plain number; write it like 1250, -3.5 or 3/4", written)
	}
	return plain, err
}
