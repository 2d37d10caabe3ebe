package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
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
	l.warnOfSkipped(path, warn)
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
	bad      []badRow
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
	records := lists.Map(rows, s.arrange)
	noteHabits(records)
	asksNothing := len(s.columns[roleQuestion]) == 0 && !slices.ContainsFunc(records, Record.hasQuestionField)
	places := map[string]string{} // by id
	for i, r := range records {
		if !s.keeps(rows[i]) {
			continue
		}
		place := placeOf(records, i)
		r.asksNothing = asksNothing
		p, err := s.problem(rows[i], r)
		if _, isUnclear := errors.AsType[unclearError](err); isUnclear {
			return loaded{}, fmt.Errorf("%s: %w", place, err)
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
		l.problems = append(l.problems, p)
	}
	if len(l.bad) > 0 && (!s.skipBad || len(l.problems) == 0) {
		return loaded{}, l.failure()
	}
	return l, nil
}

// problem reads a row, all but its id. arranged is that row as [scheme.arrange] leaves it.
func (s scheme) problem(row, arranged Record) (Problem, error) {
	p, err := arranged.problem()
	if err != nil {
		return p, err
	}
	p.Fields, p.from.secrets = row.Written(), s.secrets(row, arranged)
	if arranged.asksNothing {
		if p.Question = p.listFields(); p.Question == "" {
			return p, arranged.noQuestion()
		}
		p.from.whole = p.Question
	}
	if s.isPublished { // stored results know these sets by a hash of their golds, which had no dollar sign
		p.Answer = dollarAmount.ReplaceAllString(p.Answer, "$1")
	} else {
		p.from.needed = s.needed(arranged, p)
		err = CheckEscapes([]any{p.Question, p.Answer, strings.Join(p.Choices, " ")})
	}
	p.Group = arranged.group(p.from)
	return p, err
}

var dollarAmount = regexp.MustCompile(`^\$([\d.]+)$`)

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
