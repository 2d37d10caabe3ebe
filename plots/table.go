package plots

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Table is part of a result as rows. Get one from [Tables].
type Table struct {
	// Name is such as "expressions" or "run". docs/notebooks.md lists each result's.
	Name string

	title  string
	header []string // nil for a list of facts
	rows   [][]any  // strings, ints and numbers
	hidden bool     // for export only
}

// A number is rounded for reading, but not in CSV.
type number struct {
	value  float64
	format string
}

func (n number) String() string {
	if math.IsNaN(n.value) {
		return "undefined"
	}
	return fmt.Sprintf(n.format, n.value)
}

// A figure is a number that came as text, such as an answer.
type figure string

// Tables returns a result's tables. That of an attribution's values has a row for each problem and expression.
func Tables(r salamander.Result) ([]*Table, error) {
	d, err := describe(r)
	return d.tables, err
}

func (t *Table) add(cells ...any) *Table {
	t.rows = append(t.rows, cells)
	return t
}

func (t *Table) isNumeric(column int) bool {
	_, isText := t.rows[0][column].(string)
	_, isFigure := t.rows[0][column].(figure)
	return !isText && !isFigure
}

// Save writes the table, atomically. The name must end in .csv, or .tex for a tabular that needs booktabs.
func (t *Table) Save(path string) error {
	switch {
	case len(t.rows) == 0:
		return errNotOurs
	case extension(path) == ".csv":
		return writeFile(path, t.csv())
	case extension(path) == ".tex":
		return writeFile(path, t.latex())
	}
	return fmt.Errorf("a table is saved as .csv or .tex, not %q", extension(path))
}

func (t *Table) csv() []byte {
	records := [][]string{nil}
	for _, name := range t.header { // a comparison's are names of models or demos
		records[0] = append(records[0], csvCell(name))
	}
	if t.header == nil {
		records[0] = []string{"name", "value"}
	}
	for _, row := range t.rows {
		record := make([]string, len(row))
		for i, cell := range row {
			record[i] = csvCell(cell)
		}
		records = append(records, record)
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(records) // a Buffer does not fail
	return out.Bytes()
}

func csvCell(cell any) string {
	switch cell := cell.(type) {
	case number:
		if math.IsNaN(cell.value) {
			return ""
		}
		return strconv.FormatFloat(cell.value, 'g', -1, 64)
	case figure:
		if _, err := strconv.ParseFloat(string(cell), 64); err != nil {
			return csvCell(string(cell))
		}
	case string:
		// A spreadsheet would run these as formulas.
		if text := strings.TrimSpace(cell); text != "" && strings.ContainsAny(text[:1], "=+-@") {
			return "'" + cell
		}
	}
	return fmt.Sprint(cell)
}

var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "%", `\%`, "#", `\#`, "_", `\_`, "[", "{[}", "*", "{*}",
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"×", `$\times$`, "÷", `$\div$`, "−", "$-$", "≈", `$\approx$`, "λ", `$\lambda$`, "π", `$\pi$`, "√", `$\surd$`, "⋅", `$\cdot$`, "∗", "{*}",
)

func (t *Table) latex() []byte {
	var out bytes.Buffer
	out.WriteString(`\begin{tabular}{`)
	for column := range t.rows[0] {
		out.WriteString(map[bool]string{true: "r", false: "l"}[t.isNumeric(column)])
	}
	out.WriteString("}\n\\toprule\n")
	if t.header != nil {
		out.WriteString(latexText.Replace(strings.Join(t.header, "\x00")) + " \\\\\n\\midrule\n")
	}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = latexText.Replace(oneLine(fmt.Sprint(cell))); t.isNumeric(i) && cells[i] != "undefined" && cells[i] != "" {
				cells[i] = "$" + cells[i] + "$"
			}
		}
		out.WriteString(strings.Join(cells, "\x00") + " \\\\\n")
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	return bytes.ReplaceAll(out.Bytes(), []byte{0}, []byte(" & "))
}
