package tables_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/salamander-cot/gonb-salamander/salamander"
	_ "github.com/salamander-cot/gonb-salamander/salamander/tables"
)

func parts(problems salamander.Problems) (rows []string) {
	for _, p := range problems.Rows {
		rows = append(rows, fmt.Sprintf("{%s %s %v %s %s}", p.ID, p.Question, p.Choices, p.Answer, p.Solution))
	}
	return rows
}

// The files were written by openpyxl, pyarrow and Hugging Face's datasets.
func TestTables(t *testing.T) {
	const numbers = "[{1 Half of 7? [] 3.5 } {2 Twice 625? [] 1250 } {3 A quarter, in percent? [] 25"
	for name, want := range map[string]string{
		"numbers.xlsx": numbers, "numbers.parquet": numbers, "choices.parquet": "[{1 Which is even? [1 2] B }]",
		"date.xlsx": `date.xlsx: line 3: the answer "#date:4-Mar"`, "two.xlsx": `["Sheet1" "Sheet2"] all hold problems`, "decimal.parquet": "text-or-floats",
	} {
		problems, err := salamander.Lab{}.LoadProblems(t.Context(), filepath.Join("testdata", name))
		if got := fmt.Sprint(parts(problems), err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", name, got)
		}
		// Damage is an error, or is harmless. It never panics.
		data, _ := os.ReadFile(filepath.Join("testdata", name))
		path := filepath.Join(t.TempDir(), name)
		for at := 4; at < len(data); at += len(data) / 40 {
			os.WriteFile(path, data[:at], 0o644)
			if _, err := (salamander.Lab{}).LoadProblems(t.Context(), path); err == nil {
				t.Errorf("%d bytes of %s were read", at, name)
			}
			os.WriteFile(path, append(append(data[:at:at], 0xff), data[at+1:]...), 0o644)
			salamander.Lab{}.LoadProblems(t.Context(), path)
		}
	}
}

func TestAWorkbookWithItsOwnColumns(t *testing.T) {
	rows := [][]any{{"Task", "Key", "Part"}, {"Half of 7?", 3.5, "dev"}, {"Twice 4?", 8, "rest"}, {"And this?", nil, "dev"}}
	for _, c := range []struct {
		rows           [][]any
		columns, where string
	}{
		{rows, "question=Task,answer=Key", "Part=dev"},
		{rows, "question=1,answer=2", "3=dev"},
		{rows[1:], "question=1,answer=2", "3=dev"},
	} {
		book := excelize.NewFile()
		for i, row := range c.rows {
			book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
		}
		path := filepath.Join(t.TempDir(), "own.xlsx")
		if err := book.SaveAs(path); err != nil {
			t.Fatal(err)
		}
		if _, err := (salamander.Lab{}).LoadProblems(t.Context(), path); err == nil || !strings.Contains(err.Error(), "--columns") {
			t.Errorf("without options: %v", err)
		}
		options := &salamander.ProblemOptions{Columns: c.columns, Where: c.where, SkipBad: true}
		problems, err := salamander.Lab{}.LoadProblemsWith(t.Context(), path, options)
		if fmt.Sprint(parts(problems)) != "[{1 Half of 7? [] 3.5 }]" || !strings.Contains(fmt.Sprint(problems.Warnings), "1 of the 2 rows") {
			t.Errorf("%+v gives %+v, %v", options, problems, err)
		}
	}
}
