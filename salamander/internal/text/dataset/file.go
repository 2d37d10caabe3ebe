package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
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

	path    string
	assumed string  // the encoding, if the file is not Unicode
	sheets  []Sheet // of a workbook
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
	f := File{Format: JSON, path: path}
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		f.sheets, err = convert(FromXLSX, data)
	case bytes.HasPrefix(data, []byte("PAR1")) && bytes.IndexByte(data, 0) >= 0:
		f.Text, err = convert(FromParquet, data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("this is an old or password-protected Excel file; " +
			"save it as .xlsx or .csv, without a password")
	default:
		f.Text, f.assumed, err = files.DecodeOrAssume(data)
		f.Format = FormatOf(path, f.Text)
		if f.assumed != "" && isGarbled(f.Text) {
			err = errors.New(`this is neither Unicode nor Western European text; save it as UTF-8 (in Excel, as "CSV UTF-8")`)
		}
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

var unbrokenAccents = regexp.MustCompile(`[^\x00-\x7f]{6,}`)

// isGarbled reports whether a text that was read as Windows-1252 is in another script.
// That gives whole words of varied characters outside ASCII, which Western text never has.
func isGarbled(text string) bool {
	return slices.ContainsFunc(unbrokenAccents.FindAllString(text, -1), func(run string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values([]rune(run))))) >= 4
	})
}

// Warn warns if the file is not Unicode, since its letters may then have been misread.
func (f File) Warn(warn notice.Warn) {
	if f.assumed == "" {
		return
	}
	warn("encoding-assumed", "%s is not Unicode, so it was read as %s, which garbles all but Western European text. "+
		`Save it as UTF-8 (in Excel, as "CSV UTF-8").`, f.path, f.assumed)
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
