package page

import (
	_ "embed"
	"html/template"
	"strings"
	"sync"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

//go:embed inline.html
var inlineSource string

var inlineTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(inlineSource))
})

// InlineFigure is a figure as a notebook's output. If it can be live, it says how, for as long as it is not.
func InlineFigure(f Figure, canBeLive bool) (string, error) {
	chart, err := render("inline-chart", f)
	if err != nil || !canBeLive || !f.IsLive() {
		return chart, err
	}
	var out strings.Builder
	err = inlineTemplate().Execute(&out, map[string]any{"Chart": template.HTML(chart), "ID": f.ID})
	return strings.TrimSpace(out.String()), err
}

// InlineRest is all of a section but its charts, as a notebook's output.
// With stillsOnly, it says how to get live charts.
func InlineRest(s view.Section, stillsOnly bool) (string, error) {
	return render("inline-rest", rest{s, stillsOnly})
}

// InlineHeadline opens a study's outputs in a notebook.
func InlineHeadline(b view.Brief) (string, error) { return render("inline-headline", b) }

// InlineBrief follows a study's first chart.
func InlineBrief(d view.Document) (string, error) { return render("inline-brief", d) }

// InlineFolded is the words and numbers behind a study's brief, folded away. stillsOnly is as for [InlineRest].
func InlineFolded(s view.Section, stillsOnly bool) (string, error) {
	return render("inline-folded", rest{s, stillsOnly})
}

type rest struct {
	view.Section
	StillsOnly bool
}

// InlineLibrary is the script that makes charts live, as a notebook's output.
func InlineLibrary(script string) (string, error) { return render("library", template.JS(script)) }

// InlineProgress is a line of text, after a bar unless the total is 0.
func InlineProgress(line string, done, total int64) (string, error) {
	return render("progress", map[string]any{"Line": line, "Done": done, "Total": total})
}
