package tabular

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// That all of this compiles and fits is for TestPeerLaTeXCompilesAndFits, which has a real TeX.

func TestTextIsSpelledInASCII(t *testing.T) {
	for text, want := range map[string]string{
		"[a] *b":    "{[}a] {*}b",
		"é ά 3½ x²": `\'{e} $\acute{\alpha}$ 3(1/2) x$^2$`,
		"中🍎\x1b":    "{[}U+4E2D]{[}U+1F34E]{?}",
		"--out 5%":  `-{}-out 5\%`,
	} {
		if got := cellOf(text).code(columnWidth); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
	if got, want := cellOf("120+3.5=123.5").code(40), `120+\allowbreak 3.5=\allowbreak 123.5`; got != want {
		t.Errorf("a long sum gives %s, want %s", got, want)
	}
}

func TestAWideTableIsOneTable(t *testing.T) {
	table := &view.Table{Header: []string{"k", "deleted", "a", "low", "high", "b", "b low", "b high", "c", "low", "high"}}
	for _, deleted := range []string{"best", "worst"} {
		row := []any{1, deleted}
		for range 9 {
			row = append(row, view.Number{Value: -0.5, Format: "%+.4f"})
		}
		table.Add(row...)
	}
	latex := string(LaTeX(table))
	if !strings.Contains(latex, "\n"+strings.Join(table.Header, " & ")+` \\`) || strings.Count(latex, `\toprule`) != 1 ||
		!strings.HasPrefix(latex, "% This table needs ") {
		t.Errorf("got\n%s", latex)
	}
	if n := strings.Count(latex, "$-0.5000$"); n != 18 {
		t.Errorf("%d of 18 numbers are there", n)
	}
}
