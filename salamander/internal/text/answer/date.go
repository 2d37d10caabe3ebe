package answer

import (
	"cmp"
	"regexp"
	"strings"
)

// A date is a month's first three letters, with its day, its year or both.
type date struct{ day, month, year string }

const (
	dayPattern   = `0?(\d{1,2})(?:st|nd|rd|th)?`
	monthPattern = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
	// Its groups are the day before the month, the month, the day after it, and the year.
	datePattern = `(?:(?:the )?` + dayPattern + ` (?:of )?)?` + monthPattern +
		`(?: (?:the )?` + dayPattern + `)?(?:,? (?:of )?(\d{4}))?`
)

var (
	wholeDate = regexp.MustCompile(`(?i)^` + datePattern + `$`)
	// finalDate's first group is a date that is all of a gold, or its stated answer.
	finalDate = regexp.MustCompile(`(?i)(?:^|####|answer is|answer:)\s*(` + datePattern + `)\.?$`)
	texText   = strings.NewReplacer(`\text{`, " ", "}", " ", `\ `, " ")
)

// parseDate reads a text that is nothing but a date with a named month. For any other it returns the zero date.
func parseDate(text string) date {
	m := wholeDate.FindStringSubmatch(strings.Join(strings.Fields(texText.Replace(text)), " "))
	if m == nil || m[1]+m[3]+m[4] == "" || m[1] != "" && m[3] != "" {
		return date{}
	}
	return date{cmp.Or(m[1], m[3]), strings.ToLower(m[2][:3]), m[4]}
}

// dateGold reads a gold that ends in a date, whose numbers would otherwise be taken for the answer.
func dateGold(text string) (Gold, bool) {
	m := finalDate.FindStringSubmatchIndex(text)
	if m == nil {
		return Gold{}, false
	}
	a, _ := written(text, m[2], m[3])
	g := Gold{Answer: a, Kind: Math, date: parseDate(a.Text)}
	return g, g.isDate()
}

func (g Gold) isDate() bool { return g.date != date{} }

// isPhrase reports whether a reply gives the gold in a sentence's words, rather than as a formula.
func (g Gold) isPhrase() bool { return g.math.IsWords() || g.isDate() }
