package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// Formats of structured files.
const (
	JSON = "json" // JSON Lines too
	YAML = "yaml"
	CSV  = "csv"
)

// A File is a user's file as text. A binary table comes as JSON Lines, a line for each row.
type File struct {
	Text   string
	Format string // "" for plain text

	sheets []Sheet // of a workbook
}

// ReadFile reads a text file, an xlsx workbook or a Parquet file. Its errors start with the path.
func ReadFile(path string) (File, error) {
	f, err := open(path)
	if err != nil || f.sheets == nil {
		return f, err
	}
	records, err := scheme{}.sheetRecords(f.sheets)
	if err == nil {
		f.Text, err = asJSONLines(records)
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// open is [ReadFile], but it leaves a workbook as its sheets.
func open(path string) (File, error) {
	data, err := files.Read(path)
	if err != nil {
		return File{}, err
	}
	f := File{Format: JSON}
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		f.sheets, err = convert(FromXLSX, data)
	case bytes.HasPrefix(data, []byte("PAR1")) && bytes.IndexByte(data, 0) >= 0:
		f.Text, err = convert(FromParquet, data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("this is an old or password-protected Excel file; " +
			"save it as .xlsx or .csv, without a password")
	default:
		f.Text, err = files.Decode(data)
		f.Format, err = FormatOf(path, f.Text), cmp.Or(err, CheckUnfenced(f.Text))
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// FormatOf tells a file's format from its name, or else its first characters. It is "" for plain text.
func FormatOf(path, text string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".csv", ".tsv":
		return CSV
	}
	start := text[:min(len(text), 200)]
	start = strings.Join(strings.Fields(start), "")
	if strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, `[{`) {
		return JSON
	}
	return ""
}
