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
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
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

// checkAssumed wants one warning that names the file, the encoding assumed, and the one to save in.
func checkAssumed(t *testing.T, what string, warnings []salamander.Warning, path string) {
	t.Helper()
	found := 0
	for _, w := range warnings {
		if w.Code != "encoding-assumed" {
			continue
		}
		found++
		for _, want := range []string{filepath.Base(path), "Windows-1252", "UTF-8"} {
			if !strings.Contains(w.Message, want) {
				t.Errorf("%s: %q does not name %s", what, w.Message, want)
			}
		}
	}
	if found != 1 {
		t.Errorf("%s: want one warning on the encoding of %s, got %v", what, path, warnings)
	}
}

func TestUnicodeFilesOpenWithoutAWarning(t *testing.T) {
	const question = "Сколько будет 2 × 3?"
	// The first letter outside ASCII comes late, so the start of the file does not tell the encoding.
	filler := strings.Repeat("So many figs. ", 400)
	table := "question,answer\r\n" + filler + ",1\r\n" + question + ",6\r\n"
	text := filler + "\n\nQ: " + question + "\nA: 2 × 3 = 6"
	lab := salamander.Lab{Home: t.TempDir()}
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":                unicode.UTF8,
		"UTF-8 with a mark":    unicode.UTF8BOM,
		"UTF-16LE":             unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16LE with a mark": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":             unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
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

func TestOtherFilesOpenWithAWarning(t *testing.T) {
	lab := salamander.Lab{Home: t.TempDir()}
	for _, c := range []struct {
		page          *charmap.Charmap
		written, read string
	}{
		{charmap.Windows1252, "Un café à 2 €?", "Un café à 2 €?"},
		{charmap.Windows1250, "Ile zł?", "Ile z³?"},
	} {
		path := savedAs(t, "problems.csv", "question,answer\n"+c.written+",1 + 1 = 2\n", c.page)
		problems := must(lab.LoadProblems(t.Context(), path))
		if got := problems.Rows[0].Question; got != c.read {
			t.Errorf("%v: the question is %q, want %q", c.page, got, c.read)
		}
		checkAssumed(t, "problems", problems.Warnings, path)
		checkAssumed(t, "a demo", must(lab.LoadDemo(t.Context(), path, nil)).Warnings, path)
		checkAssumed(t, "a row as a demo", must(lab.LoadDemo(t.Context(), path+":1", nil)).Warnings, path)

		path = savedAs(t, "outputs.csv", "output,gold\n"+c.written+" 2,2\n", c.page)
		checkAssumed(t, "grades", must(salamander.GradeFile(path)).Warnings, path)
	}
}

func TestAnAssumedEncodingReachesTheResult(t *testing.T) {
	const table = "question,answer\nHow many crêpes is twice 1?,2\nHow many crêpes is twice 2?,4\n"
	problemFile := savedAs(t, "problems.csv", table, charmap.Windows1252)
	demoFile := savedAs(t, "demo.txt", strings.ReplaceAll(demoText, "figs", "crêpes"), charmap.Windows1252)
	loader := salamander.Lab{Home: t.TempDir()}
	for _, c := range []struct {
		path     string
		demo     *salamander.Demo
		problems salamander.Problems
	}{
		{problemFile, testDemo(), must(loader.LoadProblems(t.Context(), problemFile))},
		{demoFile, must(loader.LoadDemo(t.Context(), demoFile, nil)), testProblems(2)},
	} {
		lab, _ := mockLab(t, salamandertest.Model{Problems: c.problems.Rows})
		checkAssumed(t, "Attribute", must(lab.Attribute(t.Context(), c.demo, c.problems, nil)).Warnings, c.path)
		checkAssumed(t, "Evaluate", must(lab.Evaluate(t.Context(), c.demo, c.problems, nil)).Warnings, c.path)
	}
}
