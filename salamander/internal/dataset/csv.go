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

// csvRecords reads a table separated by commas, semicolons, tabs or bars, below any title lines.
func csvRecords(text string) ([]Record, error) {
	offset, line := 0, 0
	for row := range strings.Lines(text) {
		for _, separator := range ",;\t|" {
			if header, err := csvReader(row, separator).Read(); err == nil && isHeader(header) {
				return csvRows(csvReader(text[offset:], separator), line)
			}
		}
		if offset, line = offset+len(row), line+1; line > maxTitleLines {
			break
		}
	}
	return nil, errors.New(`no header row found: name the columns "question" and "answer"`)
}

func csvReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func isHeader(cells []string) bool {
	has := func(names []string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(names, fold(cell)) })
	}
	return len(cells) > 1 && (has(questionNames) && (has(answerNames) || has(solutionNames)) || has([]string{"gold"}))
}

func csvRows(reader *csv.Reader, skipped int) ([]Record, error) {
	header, err := reader.Read()
	var records []Record
	for err == nil {
		var cells []string
		if cells, err = reader.Read(); err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		r, err := tableRecord(header, cells, skipped+line)
		if err != nil {
			return nil, err
		}
		if r.Fields != nil {
			r.semicolons = reader.Comma == ';'
			records = append(records, r)
		}
	}
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf(`line %d: %w; put the whole cell in quotes, and double each " inside it`, skipped+bad.StartLine, bad.Err)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return records, nil
}

// tableRecord has no fields for a blank row or a repeated header.
func tableRecord(header, cells []string, line int) (Record, error) {
	r := Record{Line: line}
	if strings.TrimSpace(strings.Join(cells, "")) == "" || slices.Equal(cells, header) {
		return r, nil
	}
	if len(cells) > len(header) && strings.TrimSpace(strings.Join(cells[len(header):], "")) != "" {
		return r, fmt.Errorf("line %d: %d cells under %d column names; put quotes around cells that hold the separator", line, len(cells), len(header))
	}
	r.Fields = map[string]any{}
	for i, cell := range cells[:min(len(cells), len(header))] {
		name := fold(header[i])
		if earlier, ok := r.Fields[name]; ok && name != "" && earlier != cell {
			return r, fmt.Errorf("line %d: two columns are named %q and they differ; rename one", line, header[i])
		}
		r.Fields[name] = cell
	}
	return r, nil
}
