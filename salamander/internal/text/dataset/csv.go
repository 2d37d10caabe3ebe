package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const maxTitleLines = 20

var separators = []rune(",;\t|")

// csvRecords reads a table separated by commas, semicolons, tabs or bars, below any title lines.
func (s scheme) csvRecords(text string) ([]Record, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errNoRows
	}
	separator, line, offset := s.findHeader(text)
	if separator == 0 && s.width() == 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		names := `"question" and "answer"`
		if !s.ofProblems {
			names += `, or "output" and "gold" to grade them`
		}
		return nil, missingError{fmt.Errorf(
			"no header row found in the table that starts %.60q: name the columns %s", first, names)}
	}
	hasHeader := separator != 0
	if !hasHeader {
		separator = likeliestSeparator(text, s.width())
	}
	rows, err := csvRows(text[offset:], separator, line)
	if err != nil {
		return nil, err
	}
	var records []Record
	if hasHeader {
		records = tableRecords(rows[0].cells, rows[1:])
	} else {
		records = s.positionalRecords(rows)
	}
	for i := range records {
		records[i].semicolons = separator == ';'
	}
	return records, nil
}

// findHeader returns the header's separator, or 0, and the numbers of lines and bytes above it.
func (s scheme) findHeader(text string) (separator rune, line, offset int) {
	var candidates [][]string // each line, with each separator
	var offsets []int
	for row := range strings.Lines(text) {
		for _, separator := range separators {
			cells, err := csvReader(row, separator).Read()
			if err != nil {
				cells = nil
			}
			candidates = append(candidates, cells)
		}
		offsets = append(offsets, offset)
		offset += len(row)
		if len(offsets) > maxTitleLines {
			break
		}
	}
	best := s.bestHeader(candidates)
	if best < 0 {
		return 0, 0, 0
	}
	line = best / len(separators)
	return separators[best%len(separators)], line, offsets[line]
}

// likeliestSeparator is the one that gives the most rows of one width, which is at least that.
// Commas come last, since text has them too.
func likeliestSeparator(text string, width int) rune {
	best, most := ',', 0
	for _, separator := range "\t;|," {
		rows, _ := csvRows(text, separator, 0)
		byWidth := map[int]int{}
		for _, row := range rows {
			n := len(row.cells)
			byWidth[n]++
			if n >= max(width, 2) && byWidth[n] > most {
				best, most = separator, byWidth[n]
			}
		}
		if 2*most > len(rows) && best == '\t' { // text seldom has tabs
			break
		}
	}
	return best
}

func csvReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1                 // rows may be ragged
	r.TrimLeadingSpace = separator != '\t' // it would take the tab after an empty cell
	return r
}

// csvRows splits a table. skipped is the number of lines above it.
func csvRows(text string, separator rune, skipped int) ([]tableRow, error) {
	rows, err := quotedRows(csvReader(text, separator), skipped)
	hasBadQuotes := err != nil || slices.ContainsFunc(rows, func(r tableRow) bool { return r.err != nil })
	if hasBadQuotes && separator == '\t' {
		if plain := unquotedRows(text, skipped); plain != nil {
			return plain, nil
		}
	}
	return rows, err
}

// quotedRows gives an error to a row with a stray quote, unless that has run on into other rows.
func quotedRows(reader *csv.Reader, skipped int) (rows []tableRow, _ error) {
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err == nil {
			line, _ := reader.FieldPos(0)
			rows = append(rows, tableRow{line: skipped + line, cells: cells})
			continue
		}
		bad, ok := errors.AsType[*csv.ParseError](err) // with ragged rows allowed, only quotes can cause one
		if !ok {
			return nil, err
		}
		err = fmt.Errorf(`%w; put the whole cell in quotes, and double each " inside it`, bad.Err)
		if bad.Line > bad.StartLine {
			return nil, fmt.Errorf("line %d: %w", skipped+bad.StartLine, err)
		}
		rows = append(rows, tableRow{line: skipped + bad.StartLine, err: err})
	}
}

// unquotedRows reads tab-separated text in which a quote is a character like any other.
// It is nil unless all rows are equally wide.
func unquotedRows(text string, skipped int) (rows []tableRow) {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		cells := strings.Split(line, "\t")
		if len(rows) > 0 && len(cells) != len(rows[0].cells) {
			return nil
		}
		rows = append(rows, tableRow{line: skipped + i + 1, cells: cells})
	}
	return rows
}
