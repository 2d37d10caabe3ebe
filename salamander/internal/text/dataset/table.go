package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A tableRow is a row of a sheet, or of separated text.
type tableRow struct {
	line  int
	cells []string
	err   error
}

func allBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

// isHeader reports whether cells name the columns of problems, or of outputs to grade.
func isHeader(cells []string) bool {
	ofProblems := hasName(cells, questionNames...) && (hasName(cells, answerNames...) || hasName(cells, solutionNames...))
	return ofProblems || hasName(cells, "gold")
}

func hasName(cells []string, names ...string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(names, fold(cell)) })
}

// bestHeader returns the first of the rows that has the most of the names that are looked for, or −1.
func (s scheme) bestHeader(rows [][]string) int {
	byPosition := s.isPositional(roleQuestion) && s.isPositional(roleAnswer) // then an option "gold" is no name
	best, most := -1, 0
	for i, cells := range rows {
		names := 2 * count(isHeader(cells) && !byPosition)
		for _, path := range s.paths() {
			names += count(position(path) == 0 && hasName(cells, fold(path)))
		}
		if len(cells) > 1 && names > most {
			best, most = i, names
		}
	}
	if best < 0 && s.ofProblems && s.width() == 0 {
		return s.looseHeader(rows)
	}
	return best
}

// looseHeader finds the names of a table that lacks a usual name for its question or its answer.
func (s scheme) looseHeader(rows [][]string) int {
	best, widest := -1, 0
	for i, cells := range lists.First(rows, len(separators)) { // a text has each line once for each separator
		names := recordOf(0, map[string]any{})
		for _, cell := range cells {
			names.Fields[fold(cell)] = cell
		}
		delete(names.Fields, "a")
		allNames := !slices.ContainsFunc(cells, func(cell string) bool { return !columnName.MatchString(cell) })
		hasAnswer := names.firstOf(names.answerNames()) != ""
		if (len(cells) > 1 && (hasAnswer || allNames) || s.anyGold && allNames) && len(cells) > widest {
			best, widest = i, len(cells)
		}
	}
	return best
}

var columnName = regexp.MustCompile(`^(?:[\pL_][\pL\pN_.-]*(?: \pL+){0,2})?$`)

func (s scheme) isPositional(role string) bool {
	return len(s.columns[role]) > 0 && position(s.columns[role][0]) > 0
}

// width is the highest position that --columns names, or 0.
func (s scheme) width() (width int) {
	for _, paths := range s.columns {
		for _, path := range paths {
			width = max(width, position(path))
		}
	}
	return width
}

// positionalRecords reads a table in which no name is known. It may still start with a header.
func (s scheme) positionalRecords(rows []tableRow) []Record {
	top := slices.IndexFunc(rows, func(r tableRow) bool {
		return len(r.cells) >= s.width() && len(r.cells) > 1 && !allBlank(r.cells[1:])
	})
	if top >= 0 && top <= maxTitleLines && s.looksLikeHeader(rows[top].cells) {
		records := tableRecords(rows[top].cells, rows[top+1:])
		isAlike := func(r tableRow) bool { return len(r.cells) >= s.width() && s.looksLikeHeader(r.cells) }
		if len(records) > 0 && !isHeader(rows[top].cells) && slices.ContainsFunc(rows[top+1:], isAlike) {
			records[0].err = unclearError{fmt.Errorf("line %d may be a problem or the names of the columns; "+
				"give those names in --columns, or put names above it", rows[top].line)}
		}
		return records
	}
	records := tableRecords(nil, rows)
	usual := usualWidth(rows)
	for i, r := range records {
		if len(r.cells) > usual && passage(r.cells[usual:]) != "" { // the positions would be those of other cells
			records[i].err = fmt.Errorf("%d cells where other rows have %d; %s", len(r.cells), usual, quoteCells)
		}
	}
	return records
}

// numberedName matches a name such as "col1" or "answer_2".
var numberedName = regexp.MustCompile(`^\pL{3,}[ _]?\d+$`)

// looksLikeHeader tells names from a problem. They number the columns, or else those of the question
// and the answer are a few words without digits.
func (s scheme) looksLikeHeader(cells []string) bool {
	for first := range 2 {
		if slices.Equal(cells, lists.Map(lists.Indices(len(cells)), func(i int) string { return strconv.Itoa(first + i) })) {
			return true
		}
	}
	const mostWords, mostLetters = 3, 24
	for _, path := range slices.Concat(s.columns[roleQuestion], s.columns[roleAnswer]) {
		n := position(path)
		if n == 0 {
			continue
		}
		cell := strings.TrimSpace(cells[n-1])
		isShort := len(strings.Fields(cell)) <= mostWords && len([]rune(cell)) <= mostLetters
		hasNumber := strings.ContainsFunc(cell, unicode.IsDigit) && !numberedName.MatchString(cell)
		isText := hasNumber || strings.ContainsAny(cell, `?？\=`)
		if !isShort || isText || fold(cell) == "" || bareLetter.MatchString(cell) {
			return false
		}
	}
	return true
}

// usualWidth is the number of cells that most rows have, and the lowest such.
func usualWidth(rows []tableRow) (usual int) {
	counts := map[int]int{}
	for _, r := range rows {
		if !allBlank(r.cells) {
			counts[len(r.cells)]++
		}
	}
	for width, n := range counts {
		if width > 1 && (usual == 0 || n > counts[usual] || n == counts[usual] && width < usual) {
			usual = width
		}
	}
	return max(usual, 1)
}

const quoteCells = "put quotes around cells that hold the separator"

// tableRecords leaves out blank rows and repeats of the header, which may be nil.
func tableRecords(header []string, rows []tableRow) (records []Record) {
	for _, row := range rows {
		if row.err == nil && (allBlank(row.cells) || slices.Equal(row.cells, header)) {
			continue
		}
		r := Record{Line: row.line, err: row.err, cells: lists.Map(row.cells, func(cell string) any { return cell })}
		r.header = header
		if r.err == nil {
			r.Fields, r.err = namedCells(header, row.cells)
		}
		records = append(records, r)
	}
	return records
}

func namedCells(header, cells []string) (map[string]any, error) {
	if header != nil && len(cells) > len(header) && !allBlank(cells[len(header):]) {
		return nil, fmt.Errorf("%d cells under %d column names; %s", len(cells), len(header), quoteCells)
	}
	fields := map[string]any{}
	for i, cell := range lists.First(cells, len(header)) {
		name := fold(header[i])
		if earlier, ok := fields[name]; ok && name != "" && earlier != cell {
			return nil, fmt.Errorf("two columns are named %q and they differ; rename one", header[i])
		}
		fields[name] = cell
	}
	return fields, nil
}
