// Package page draws a view as HTML: a whole report, or the outputs of a notebook cell.
// The templates escape all text from demos, problems and replies.
package page

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"image/color"
	"strings"
	"sync"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

//go:embed page.html
var source string

//go:embed report.js
var reportScript string

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"css":      func(c color.NRGBA) template.CSS { return template.CSS(view.CSS(c)) },
		"align":    alignment,
		"line":     view.OneLine,
		"text":     view.Printable,
		"passages": passages,
		"quoted":   quoted,
		"words":    func(line string) []string { return strings.Split(view.Printable(line), " ") },
		"script":   func() template.JS { return template.JS(reportScript) },
		"wide":     isWide,
		"download": func(data []byte) template.URL { return dataURL("application/octet-stream", data) },
		"file":     func(text string) template.URL { return dataURL("text/plain", []byte(text)) },
	}
	return template.Must(template.New("").Funcs(functions).Funcs(traceFunctions).Parse(source + traceSource))
})

func alignment(t *view.Table, column int) template.CSS {
	if t.IsNumeric(column) {
		return "right"
	}
	return "left"
}

// isWide reports whether a phone must set each row as a block of its own.
func isWide(t *view.Table) bool { return len(t.Header) > 3 }

func render(name string, data any) (string, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return out.String(), err
}

func dataURL(mime string, data []byte) template.URL {
	return template.URL("data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data))
}
