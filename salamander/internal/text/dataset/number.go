package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	numerals = regexp.MustCompile(`\d+(?:[.,'’ \x{a0}\x{202f}]\d+)*`)
	// "1 250,5" and "1'250.5".
	groupedBySpace = regexp.MustCompile(`^\d{1,3}(?:['’ \x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?$`)
	// What can only be written with a decimal comma: "3,5", "0,125", "1.250,5" and "1.250.000".
	commaDecimal = regexp.MustCompile(`^(?:\d+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}),\d+|` +
		`\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})$`)
	// "1,250.5", and India's "1,25,000".
	commaGrouped = regexp.MustCompile(`^\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?$`)
	// "1,250" and "1.250".
	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// At most one decimal or fraction, among words or a unit such as "cm^2".
	oneValue = regexp.MustCompile(`^\D*(?:` +
		`(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:\d+ )?\d+/\d+|\d*\\[dt]?frac\{-?\d+\}\{\d+\})` +
		`(?:\D*|\D*\pL\^?[23]))?$`)
	// Accountants' negatives, ranges, and a spreadsheet's errors and dates.
	notItsValue = regexp.MustCompile(`^\([\d.]+%?\)%?$|^(?:\(\p{Sc}|\p{Sc} ?\()[\d.,]+\)|\d ?-$|` +
		`^\d+ ?[-–] ?\d+$|^#|^Err:`)
	bracketedThousands = regexp.MustCompile(`^\(\d{1,3}(?:,\d{3})+(?:\.\d+)?\)$`)
	// "5k" is 5000, unless the question has a k.
	abbreviated = regexp.MustCompile(`^-?\p{Sc}?[\d.,]+([kKMB])$`)
	// In these a comma is no decimal sign.
	formula   = regexp.MustCompile(`^\(|[\\\[\]{}]|\d\)`)
	commaList = regexp.MustCompile(`^-?[\d.]+(?:,-?[\d.]+)+$`)
)

// noteCommas tells each record of the first answer such as "3,5", which casts doubt on a "1.250",
// and of the first in LaTeX, which casts doubt on a "3,5". Either doubt is an error, and never another reading.
func noteCommas(records []Record) {
	decimalComma, latex := 0, 0
	for _, r := range slices.Backward(records) {
		_, written := r.answerField()
		if strings.Contains(written, ",") && commaDecimal.MatchString(written) {
			decimalComma = r.Line
		}
		if strings.Contains(written, `\`) && !isWorking(written) {
			latex = r.Line
		}
	}
	for i := range records {
		records[i].decimalCommaLine = decimalComma
		records[i].latexLine = latex
	}
}

// bareAnswer readies an answer for the grader, which does not know the habits of its file.
// A number such as "1 250,5" gets a decimal point and no grouping. A formula stays as it is.
func (r Record) bareAnswer(written string) (string, error) {
	inner := strings.Trim(written, "$ ")
	inDollars := strings.HasPrefix(written, "$") && strings.HasSuffix(written, "$")
	switch {
	case commaList.MatchString(inner) && r.meansList(inner, inDollars):
		return strings.ReplaceAll(inner, ",", ", "), nil
	case commaList.MatchString(inner) && commaDecimal.MatchString(strings.TrimPrefix(inner, "-")) && r.latexLine > 0:
		return "", fmt.Errorf("the answer %q may be a decimal or two values in a file with LaTeX on line %d; "+
			"write a decimal point, or a space after the comma", written, r.latexLine)
	case r.isConstant(written):
		return `\boxed{` + written + "}", nil
	case strings.Contains(written, "####") || isWorking(written) || inDollars:
		return written, nil
	case r.misleads(written):
		return "", fmt.Errorf("the answer %q is not one plain number; write it like 1250, -3.5 or 3/4, "+
			"or put a formula between two $", written)
	case formula.MatchString(written):
		return written, nil
	}
	plain, err := r.plainNumerals(written)
	if err != nil || oneValue.MatchString(plain) {
		return plain, err
	}
	return written, nil
}

// meansList reports whether the commas of an answer such as "3,8" stand between values.
func (r Record) meansList(inner string, inDollars bool) bool {
	if r.isMultiple() {
		return true
	}
	isLaTeX := inDollars || strings.Contains(r.solution(), `\boxed{`+inner+"}")
	return isLaTeX && !commaGrouped.MatchString(strings.TrimPrefix(inner, "-"))
}

// misleads reports whether an answer looks like a number or a formula that it likely is not.
func (r Record) misleads(written string) bool {
	if m := abbreviated.FindStringSubmatch(written); m != nil {
		return !hasVariable(r.Text(questionNames...), m[1])
	}
	return notItsValue.MatchString(written) || r.latexLine == 0 && bracketedThousands.MatchString(written)
}

func (r Record) plainNumerals(written string) (plain string, err error) {
	plain = numerals.ReplaceAllStringFunc(written, func(numeral string) string {
		doubt := r.doubtAbout(numeral)
		if doubt == "" {
			return plainNumeral(numeral)
		}
		err = fmt.Errorf("the answer %q may be a decimal or a thousand in a file %s; "+
			"write it without a separator, or with a fourth decimal", written, doubt)
		return numeral
	})
	return plain, err
}

// doubtAbout says what in the record's file makes a numeral such as "1.250" ambiguous, or is "".
func (r Record) doubtAbout(numeral string) string {
	switch {
	case !eitherWay.MatchString(numeral):
		return ""
	case r.semicolons:
		return "with semicolons"
	case r.decimalCommaLine > 0 && strings.Contains(numeral, "."):
		return fmt.Sprint("with a decimal comma on line ", r.decimalCommaLine)
	}
	return ""
}

var (
	fromSpaces       = strings.NewReplacer(",", ".", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "")
	fromDecimalComma = strings.NewReplacer(".", "", ",", ".")
)

func plainNumeral(numeral string) string {
	switch {
	case groupedBySpace.MatchString(numeral):
		return fromSpaces.Replace(numeral)
	case commaDecimal.MatchString(numeral):
		return fromDecimalComma.Replace(numeral)
	case commaGrouped.MatchString(numeral):
		return strings.ReplaceAll(numeral, ",", "")
	}
	return numeral
}
