package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Sheet is a workbook's, with its cells as text.
type Sheet struct {
	Name string
	Rows [][]string
}

// These read a workbook's sheets, and turn Parquet into JSON Lines.
// Package tables sets them, since their libraries slow every program that links them.
var (
	FromXLSX    func(data []byte) ([]Sheet, error)
	FromParquet func(data []byte) (string, error)
)

func convert[T any](read func([]byte) (T, error), data []byte) (content T, err error) {
	if read == nil {
		return content, errors.New("to read xlsx and Parquet from Go, add: " +
			`import _ "github.com/salamander-cot/gonb-salamander/salamander/tables"`)
	}
	defer func() { // a damaged file can make those libraries panic
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return read(data)
}

// sheetRecords reads the one sheet that has a table.
func (s scheme) sheetRecords(sheets []Sheet) (records []Record, _ error) {
	var found []string
	for _, sheet := range sheets {
		var rows []tableRow
		for i, cells := range sheet.Rows {
			rows = append(rows, tableRow{line: i + 1, cells: cells})
		}
		top := s.bestHeader(lists.First(sheet.Rows, maxTitleLines+1))
		switch {
		case top >= 0:
			header := rows[top].cells
			for i := range rows {
				rows[i].cells = lists.First(rows[i].cells, len(header)) // notes may stand beside the table
			}
			records = tableRecords(header, rows[top+1:])
		case s.width() > 0 && slices.ContainsFunc(sheet.Rows, func(cells []string) bool { return !allBlank(cells) }):
			records = s.positionalRecords(rows)
		default:
			continue
		}
		found = append(found, sheet.Name)
	}
	switch {
	case len(found) == 0:
		return nil, missingError{errors.New(`no sheet has a header row: name the columns "question" and "answer"`)}
	case len(found) > 1:
		return nil, fmt.Errorf("the sheets %q all hold problems; save the one that you mean in a file of its own", found)
	case len(records) == 0:
		return nil, errNoRows
	}
	return records, nil
}

// asJSONLines writes each record on the line that has its number.
func asJSONLines(records []Record) (string, error) {
	var out strings.Builder
	line := 1
	for _, r := range records {
		if r.err != nil {
			return "", fmt.Errorf("line %d: %w", r.Line, r.err)
		}
		out.WriteString(strings.Repeat("\n", r.Line-line) + jsonLine(r.Fields))
		line = r.Line
	}
	return out.String(), nil
}
