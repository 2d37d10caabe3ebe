package tables

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

func fromXLSX(data []byte) ([]dataset.Sheet, error) {
	limits := excelize.Options{UnzipSizeLimit: files.MaxSize, UnzipXMLSizeLimit: files.MaxSize}
	book, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, fmt.Errorf("not an xlsx workbook of up to %d MB unpacked: %w", files.MaxSize>>20, err)
	}
	defer book.Close()
	sheets := []dataset.Sheet{}
	for _, name := range book.GetSheetList() {
		rows, err := sheetRows(book, name)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		sheets = append(sheets, dataset.Sheet{Name: name, Rows: rows})
	}
	return sheets, nil
}

var (
	// literals are the parts of a number format whose letters are no codes: quotes, brackets and escapes.
	literals   = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.|General`)
	dateFormat = regexp.MustCompile(`(?i)[ymdh]`)
)

// sheetRows takes numbers as they are stored, not as they are rounded for show.
func sheetRows(book *excelize.File, sheet string) ([][]string, error) {
	rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	shown, shownErr := book.GetRows(sheet)
	if err := errors.Join(err, shownErr); err != nil {
		return nil, err
	}
	for r, cells := range rows[:min(len(rows), len(shown))] {
		for c, raw := range cells[:min(len(cells), len(shown[r]))] {
			value, err := strconv.ParseFloat(raw, 64)
			switch text := shown[r][c]; {
			case err != nil || text == raw:
			case strings.HasSuffix(text, "%"):
				cells[c] = strconv.FormatFloat(100*value, 'g', 15, 64) + "%"
			case text == "TRUE" || text == "FALSE":
				cells[c] = text
			case isDate(book, sheet, r, c): // as when 3/4 is typed; its serial number must not pass for an answer
				cells[c] = "#date:" + strings.ReplaceAll(text, " ", "-")
			}
		}
	}
	return rows, nil
}

func isDate(book *excelize.File, sheet string, row, column int) bool {
	cell, _ := excelize.CoordinatesToCellName(column+1, row+1) // they are from the sheet
	index, _ := book.GetCellStyle(sheet, cell)
	style, err := book.GetStyle(index)
	if err != nil {
		return false
	}
	if style.CustomNumFmt != nil {
		return dateFormat.MatchString(literals.ReplaceAllString(*style.CustomNumFmt, ""))
	}
	n := style.NumFmt // ECMA-376's built-in formats
	return n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 45 && n <= 47 || n >= 50 && n <= 58
}
