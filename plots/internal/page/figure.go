package page

import (
	"crypto/rand"
	"html/template"
	"slices"

	"github.com/go-echarts/go-echarts/v2/components"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/live"
	"github.com/salamander-cot/gonb-salamander/plots/internal/still"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// The size of the still image that stands in for a live chart.
const (
	screenInches = 6
	screenDPI    = 160
)

// A Figure is a chart that is ready for a page.
type Figure struct {
	ID      string
	Caption string
	PNG     []byte
	Marked  *view.MarkedText // if the chart is text, which is set as HTML
	Trace   *view.Trace      // likewise
	Spec    map[string]any   // if the chart is live

	HasLaTeX   bool
	Typesetter template.JS // if it has, and that can be typeset
}

// NewFigure draws a chart's still image, and joins it to its live chart, which may be nil.
// temml is the packed library that typesets LaTeX, or nil if that is not installed.
func NewFigure(c view.Chart, liveChart components.Charter, temml []byte) (Figure, error) {
	png, err := still.Image(c.Data, ".png", screenInches, screenDPI)
	if err != nil {
		return Figure{}, err
	}
	f := Figure{ID: "salamander-" + rand.Text(), Caption: c.Caption, PNG: png}
	f.Spec = live.Spec(f.ID, liveChart, c.Data)
	if marked, ok := c.Data.(view.MarkedText); ok {
		f.Marked = &marked
		f.HasLaTeX = len(latex.Formulas(joined(marked.Spans))) > 0
	}
	if trace, ok := c.Data.(view.Trace); ok {
		f.Trace = &trace
		f.HasLaTeX = slices.ContainsFunc(trace.Rows(), func(r view.TraceRow) bool { return len(latex.Formulas(r.Text)) > 0 })
	}
	if f.HasLaTeX {
		f.Typesetter = typesetter(temml)
	}
	return f, nil
}

// Image is the still image as a URL.
func (f Figure) Image() template.URL { return dataURL("image/png", f.PNG) }

// IsLive reports whether the figure needs ECharts.
func (f Figure) IsLive() bool { return f.Spec != nil }
