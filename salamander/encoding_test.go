package salamander_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// savedAs writes text to a new file in an encoding, and returns its path.
func savedAs(t *testing.T, name, text string, e encoding.Encoding) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, must(e.NewEncoder().Bytes([]byte(text))), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUnicodeFilesOpenWithoutAWarning(t *testing.T) {
	const question = "Сколько будет 2 × 3?"
	const table = "question,answer\r\nHow many?,1\r\n" + question + ",6\r\n"
	const text = "Q: " + question + "\nA: 2 × 3 = 6"
	lab := salamander.Lab{Home: t.TempDir()}
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":                unicode.UTF8,
		"UTF-8 with a mark":    unicode.UTF8BOM,
		"UTF-16LE with a mark": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with a mark": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		problems := must(lab.LoadProblems(t.Context(), savedAs(t, "problems.csv", table, e)))
		if got := problems.Rows[1].Question; got != question || len(problems.Warnings) > 0 {
			t.Errorf("%s: the question is %q, with the warnings %v", name, got, problems.Warnings)
		}
		demo := must(lab.LoadDemo(t.Context(), savedAs(t, "demo.txt", text, e), nil))
		if demo.Text != text || len(demo.Warnings) > 0 {
			t.Errorf("%s: the demo's shots are %+v, with the warnings %v", name, demo.Shots, demo.Warnings)
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	lab := salamander.Lab{Home: t.TempDir()}
	for _, e := range []encoding.Encoding{charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)} {
		path := savedAs(t, "rows.csv", "question,answer,output,gold\nUn café à 2 €?,1 + 1 = 2,2,2\n", e)
		_, ofProblems := lab.LoadProblems(t.Context(), path)
		_, ofDemo := lab.LoadDemo(t.Context(), path, nil)
		_, ofRow := lab.LoadDemo(t.Context(), path+":1", nil)
		_, ofGrades := lab.GradeFile(path)
		for _, err := range []error{ofProblems, ofDemo, ofRow, ofGrades} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "save the file as UTF-8") {
				t.Errorf("%v gives %v", e, err)
			}
		}
	}
}
