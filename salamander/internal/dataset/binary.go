package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

// These turn a binary table into JSON Lines. Package tables sets them, since their libraries slow every program that links them.
var (
	FromXLSX    func(data []byte) (string, error)
	FromParquet func(data []byte) (string, error)
)

// ReadFile returns a file's text and its format, which is "" for plain text. A binary table comes as JSON Lines, a line for each row.
func ReadFile(path string) (text, format string, err error) {
	data, err := files.Read(path)
	if err != nil {
		return "", "", err
	}
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		text, err = convert(FromXLSX, data)
	case bytes.HasPrefix(data, []byte("PAR1")) && bytes.IndexByte(data, 0) >= 0:
		text, err = convert(FromParquet, data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("this is an old or password-protected Excel file; save it as .xlsx or .csv, without a password")
	default:
		if text, err = files.Decode(data); err == nil {
			return text, FormatOf(path, text), nil
		}
	}
	if err != nil {
		return "", "", fmt.Errorf("%s: %w", path, err)
	}
	return text, JSON, nil
}

func convert(read func([]byte) (string, error), data []byte) (text string, err error) {
	if read == nil {
		return "", errors.New(`to read xlsx and Parquet from Go, add: import _ "github.com/salamander-cot/gonb-salamander/salamander/tables"`)
	}
	defer func() { // a damaged file can make those libraries panic
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return read(data)
}

// TableText writes a sheet's rows as JSON Lines that keep their numbers. ok is false if it has no header row.
func TableText(rows [][]string) (text string, ok bool, err error) {
	top := slices.IndexFunc(rows[:min(len(rows), maxTitleLines+1)], isHeader)
	if top < 0 {
		return "", false, nil
	}
	var out strings.Builder
	for i, cells := range rows {
		line := "\n"
		if i > top {
			r, err := tableRecord(rows[top], cells[:min(len(cells), len(rows[top]))], i+1) // notes may stand beside the table
			if err != nil {
				return "", true, err
			} else if r.Fields != nil {
				line = encode("", r.Fields)
			}
		}
		out.WriteString(line)
	}
	return out.String(), true, nil
}
