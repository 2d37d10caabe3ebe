package dataset

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A numbering is how a whole number stands for one of the options.
type numbering int

const (
	unsaid   numbering = iota
	byValue            // it is the option's text
	fromZero           // it is the option's place
	fromOne
	unclear // the file fits more than one of these, or none
)

var wholeNumber = regexp.MustCompile(`^(?:0|[1-9]\d*)$`)

// A tally counts the rows that have options and a whole number as their answer, and those that each numbering fits.
type tally struct {
	rows, byValue, fromZero, fromOne int

	integers int // JSON's, beside a list of strings
	agreed   int // the value is that of the option in that place from 1
}

func (t *tally) add(r Record) {
	name, written := r.answerField()
	if r.err != nil || name == "" {
		return
	}
	options, err := r.options()
	if err != nil || len(options.texts) == 0 || options.keyed(written) >= 0 {
		return
	}
	n, ok := placeIn(written)
	if !ok {
		if !bareLetter.MatchString(written) && options.valued(written) >= 0 { // then the numbers are values too
			t.rows++
			t.byValue++
		}
		return
	}
	t.rows++
	t.byValue += count(options.valued(written) >= 0)
	t.fromZero += count(n < len(options.texts))
	t.fromOne += count(n >= 1 && n <= len(options.texts))
	value := r.Fields[name]
	if list, ok := value.([]any); ok {
		value = list[0]
	}
	_, isNumber := value.(json.Number)
	t.integers += count(isNumber && isListOfStrings(r.choicesField()))
	t.agreed += count(options.valued(written) == n-1)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// placeIn reads a whole number, which a data frame may have written as "2.0".
func placeIn(written string) (n int, ok bool) {
	written = pointZero.ReplaceAllString(written, "")
	n, err := strconv.Atoi(written)
	return n, err == nil && wholeNumber.MatchString(written)
}

func isListOfStrings(value any) bool {
	list, _ := value.([]any)
	return len(list) > 0 && !slices.ContainsFunc(list, func(item any) bool {
		_, isString := item.(string)
		return !isString
	})
}

func (t tally) numbering() numbering {
	all := t.rows
	canBePlaces := t.fromZero == all || t.fromOne == all && t.agreed < all
	switch {
	case all == 0:
		return byValue
	case t.integers == all && t.fromZero == all:
		return fromZero
	case t.byValue == all && !canBePlaces:
		return byValue
	case t.fromZero == all && t.fromOne < all && t.byValue < all:
		return fromZero
	case t.byValue > max(t.fromZero, t.fromOne) || max(t.fromZero, t.fromOne) == 0: // the other rows are at fault
		return byValue
	}
	return unclear
}

// noteNumbering tells each record how its file numbers options, unless the user has said.
func noteNumbering(records []Record) {
	if slices.ContainsFunc(records, func(r Record) bool { return r.saysNumbering }) {
		return
	}
	var t tally
	for _, r := range records {
		t.add(r)
	}
	for i := range records {
		records[i].numbering = t.numbering()
	}
}

// An unclearError is a whole file's fault, and so no reason to skip a row.
type unclearError struct{ error }

// optionNamed rewrites an answer that is an option's key, place or value as that option's letter.
// It leaves any other as it is.
func (r Record) optionNamed(field, written string, o options) (string, error) {
	n, isNumber := placeIn(written)
	key := o.keyed(written)
	switch {
	case key >= 0 && !r.saysNumbering:
		return letter(key), nil
	case isNumber && r.numbering == unclear:
		return "", unclearError{fmt.Errorf("the numbers in %q may be the options' places or their values; say which, with "+
			"--columns index0=FIELD for places from 0, index1=FIELD for places from 1, or value=FIELD", field)}
	case isNumber && (r.numbering == fromZero || r.numbering == fromOne):
		place := n - count(r.numbering == fromOne)
		if place < 0 || place >= len(o.texts) {
			return "", fmt.Errorf("the answer %s is the place of none of the %d options", written, len(o.texts))
		}
		return letter(place), nil
	case r.saysNumbering && r.numbering == byValue && o.valued(written) >= 0:
		return letter(o.valued(written)), nil
	case r.saysNumbering:
		return "", fmt.Errorf("the answer %.60q names no option in the way that --columns says", written)
	case len(o.keys) > 0 && bareLetter.MatchString(written) && bareLetter.MatchString(o.keys[0]):
		return "", fmt.Errorf("no choice has the letter %s", written)
	case o.valued(written) < 0 && severalLetters.MatchString(written):
		return "", fmt.Errorf("the answer %q names several options, and only one can be graded", written)
	}
	return written, nil
}

var (
	bareLetter     = regexp.MustCompile(`^\(? ?[A-Ja-j] ?[).]?$`)
	severalLetters = regexp.MustCompile(`^\(?[A-J]\)?(?:(?:[ ,;/&、]|and|or)*\(?[A-J]\)?)+$`)
)

func letter(place int) string { return string(rune('A' + place)) }
