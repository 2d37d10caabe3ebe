package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// Load reads a file of problems. Its errors start with the path, unless they are about the reading alone.
func Load(path string, reading Reading, warn notice.Warn) ([]Problem, error) {
	s, err := reading.parse()
	if err != nil {
		return nil, err
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	l, err := s.load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if l.assumedHeader > 0 {
		warn("header-assumed", "Line %d of %s was taken for the names of the columns. "+
			"If it is that, give those names in --columns; if it is a problem, put names above it.", l.assumedHeader, path)
	}
	if l.records[0].numbering == likelyByValue {
		warn("answer-by-value", "The answers of %s were taken for the options' values. If they are places, "+
			"say so with --columns index0=FIELD or index1=FIELD; if they are values, with value=FIELD.", path)
	}
	l.warnOfSkipped(path, warn)
	l.warnOfUnsent(s, path, warn)
	l.warnOfLists(path, warn)
	if !s.anyGold {
		l.warnOfWords(path, warn)
	}
	return l.problems, nil
}

// Parse reads the problems of a text.
func Parse(text, format string) ([]Problem, error) {
	l, err := scheme{ofProblems: true}.load(File{Text: text, Format: format})
	return l.problems, err
}

// loaded is what came of the rows that passed --where.
type loaded struct {
	problems []Problem
	records  []Record // of the problems
	places   []string // of the problems
	bad      []badRow

	assumedHeader int
}

type badRow struct {
	place string
	err   error
}

func (s scheme) load(f File) (l loaded, err error) {
	var rows []Record
	if f.sheets != nil {
		rows, err = s.sheetRecords(f.sheets)
	} else {
		rows, err = s.records(f.Text, f.Format)
	}
	if _, isMissing := errors.AsType[missingError](err); isMissing {
		return l, fmt.Errorf("%w, or give their names or positions, as in --columns question=1,answer=2", err)
	}
	if err != nil {
		return l, err
	}
	if err := cmp.Or(s.checkPaths(rows), s.checkWhere(rows)); err != nil {
		return l, err
	}
	l.assumedHeader = rows[0].assumedHeader
	records := lists.Map(rows, s.arrange)
	noteHabits(records)
	places := map[string]string{} // by id
	for i, r := range records {
		if !s.keeps(rows[i]) {
			continue
		}
		place := placeOf(records, i)
		r.anyGold = s.anyGold
		p, err := r.problem()
		if _, isUnclear := errors.AsType[unclearError](err); isUnclear {
			return loaded{}, err
		}
		if err != nil {
			l.bad = append(l.bad, badRow{place, err})
			continue
		}
		p.ID = cmp.Or(r.Text("id"), strconv.Itoa(i+1))
		if earlier, ok := places[p.ID]; ok {
			return loaded{}, fmt.Errorf("%s: the id %q is also that of %s; --columns id= numbers the rows instead",
				place, p.ID, earlier)
		}
		places[p.ID] = place
		p.Fields, p.from.secrets = rows[i].Written(), s.secrets(rows[i], r)
		p.Group = r.group(p.from)
		l.problems = append(l.problems, p)
		l.records = append(l.records, r)
		l.places = append(l.places, place)
	}
	if len(l.bad) > 0 && (!s.skipBad || len(l.problems) == 0) {
		return loaded{}, l.failure()
	}
	return l, nil
}

// placeOf names a row by its line, and by its number too if it shares that.
func placeOf(records []Record, i int) string {
	line := records[i].Line
	if i > 0 && records[i-1].Line == line || i+1 < len(records) && records[i+1].Line == line {
		return fmt.Sprintf("line %d, row %d", line, i+1)
	}
	return fmt.Sprint("line ", line)
}

// failure names the first bad row, and the flag that would help.
func (l loaded) failure() error {
	first := l.bad[0]
	err := fmt.Errorf("%s: %w", first.place, first.err)
	_, isMissing := errors.AsType[missingError](first.err)
	switch {
	case len(l.problems) > 0:
		return fmt.Errorf("%w; --skip-bad leaves out the %s that cannot be read, and keeps %d",
			err, words.Count(len(l.bad), "row"), len(l.problems))
	case isMissing:
		return fmt.Errorf("%w; --columns question=FIELD,answer=FIELD names others", err)
	}
	return err
}

// warnOfSkipped lists every bad row, and gives the causes of the first few.
func (l loaded) warnOfSkipped(source string, warn notice.Warn) {
	const explained = 5
	if len(l.bad) == 0 {
		return
	}
	var rows []string
	for i, row := range l.bad {
		if i < explained {
			row.place += " (" + row.err.Error() + ")"
		}
		rows = append(rows, row.place)
	}
	warn("rows-skipped", "--skip-bad left out %d of the %d rows of %s: %s.",
		len(l.bad), len(l.bad)+len(l.problems), source, strings.Join(rows, "; "))
}

// warnOfLists says how lists were taken, since some files mean that any one of the values is right.
func (l loaded) warnOfLists(source string, warn notice.Warn) {
	var places []string
	for i, r := range l.records {
		if name, _ := r.answerField(); len(l.problems[i].Choices) == 0 && len(r.differentAnswers(name)) > 1 {
			places = append(places, l.places[i])
		}
	}
	if len(places) > 0 {
		warn("answer-list", "The answer is a list in %s of %s, first on %s, and a reply must give all its values. "+
			"If any one will do, name one, as in --columns answer=answers.0.",
			words.Count(len(places), "row"), source, places[0])
	}
}

// warnOfWords names the few answers that are in plain words, since a note such as "see sketch" looks the same.
func (l loaded) warnOfWords(source string, warn notice.Warn) {
	var found []int
	for i, p := range l.problems {
		if len(p.Choices) > 0 || strings.ContainsFunc(p.Answer, unicode.IsDigit) || strings.Contains(p.Answer, `\`) {
			continue
		}
		if gold, err := answer.ParseGold(p.Answer, "", nil); err == nil && gold.IsWords() {
			found = append(found, i)
		}
	}
	if len(found) > 0 && 2*len(found) < len(l.problems) {
		warn("answer-words", "The answer is in words in %s of %s, first %q on %s. A reply must give those words.",
			words.Count(len(found), "row"), source, l.problems[found[0]].Answer, l.places[found[0]])
	}
}
