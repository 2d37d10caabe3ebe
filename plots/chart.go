package plots

import (
	"cmp"
	"fmt"

	"github.com/go-echarts/go-echarts/v2/components"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/live"
	"github.com/salamander-cot/gonb-salamander/plots/internal/page"
	"github.com/salamander-cot/gonb-salamander/plots/internal/still"
	"github.com/salamander-cot/gonb-salamander/plots/internal/terminal"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Chart is a figure, both live and as a still image. Get one from [Charts].
type Chart struct {
	// Name is such as "values" or "heatmap". docs/reference.md lists each result's.
	Name    string
	Caption string
	// ECharts is the live chart, which may be restyled before it is shown. It is nil for "text", which is plain HTML.
	ECharts components.Charter

	data view.Data
}

// Charts returns a result's charts, in the order in which they are shown.
func Charts(r salamander.Result) ([]*Chart, error) {
	d, err := documentOf(redacted(r, describe.Redaction{}))
	if err != nil {
		return nil, err
	}
	return chartsOf(d), nil
}

func chartsOf(d view.Document) []*Chart {
	var all []*Chart
	for _, c := range d.Charts {
		all = append(all, &Chart{Name: c.Name, Caption: c.Caption, ECharts: live.Chart(c.Data), data: c.Data})
	}
	return all
}

// SaveOptions set a still image's size. A nil pointer means the defaults.
type SaveOptions struct {
	// Width is in inches, from 2 to 20. The default, 3.3, is a paper's column. The text stays 8 points.
	Width float64
}

const (
	columnWidth = 3.3
	printDPI    = 300
)

// Save writes the still image, atomically. The name must end in .png, .svg or .pdf.
func (c *Chart) Save(path string, options *SaveOptions) error {
	width := columnWidth
	if options != nil {
		width = cmp.Or(options.Width, width)
	}
	if !(width >= 2 && width <= 20) { // or is NaN
		return fmt.Errorf("a width of %v inches is not from 2 to 20", width)
	}
	if c.data == nil {
		return describe.ErrNotOurs
	}
	image, err := still.Image(c.data, extension(path), width, printDPI)
	if err != nil {
		return err
	}
	return writeFile(path, image)
}

// figure has the caption and live chart as they are, which may not be as they were made.
func (c *Chart) figure() (page.Figure, error) {
	if c.data == nil {
		return page.Figure{}, describe.ErrNotOurs
	}
	return page.NewFigure(view.Chart{Name: c.Name, Caption: c.Caption, Data: c.data}, c.ECharts, packedTemml())
}

// text is for a viewer that shows neither HTML nor images.
func (c *Chart) text() string {
	return cmp.Or(terminal.Chart(c.data, false), c.Caption, c.Name)
}
