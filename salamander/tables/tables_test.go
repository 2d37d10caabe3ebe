package tables_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	_ "github.com/salamander-cot/gonb-salamander/salamander/tables"
)

// The files were written by openpyxl, pyarrow and Hugging Face's datasets.
func TestTables(t *testing.T) {
	const numbers = "[{1 Half of 7? [] 3.5 } {2 Twice 625? [] 1250 } {3 A quarter, in percent? [] 25 }]"
	for name, want := range map[string]string{
		"numbers.xlsx": numbers, "numbers.parquet": numbers, "choices.parquet": "[{1 Which is even? [1 2] B }]",
		"date.xlsx": `date.xlsx: line 3: the answer "#date:4-Mar"`, "two.xlsx": `["Sheet1" "Sheet2"] all hold problems`, "decimal.parquet": "text-or-floats",
	} {
		problems, err := salamander.Lab{}.LoadProblems(t.Context(), filepath.Join("testdata", name))
		if got := fmt.Sprint(problems.Rows, err); !strings.Contains(got, want) {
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
