// Package plots shows SalaMAnder's results: inline in GoNB, as self-contained HTML reports,
// as figures and tables for a paper, and as plain text.
//
// Text from demos, problems and replies is always shown as text.
package plots

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-echarts/go-echarts/v2/components"
	"github.com/google/renameio/v2"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A Chart is a figure, both live and as a still image. Get one from [Charts].
type Chart struct {
	// Name is such as "values" or "heatmap". docs/notebooks.md lists each result's.
	Name    string
	Caption string
	// ECharts is the live chart, which may be restyled before it is shown. It is nil for "text", which is plain HTML.
	ECharts components.Charter

	marked *markedText
	pixels int // the live chart's height
	cells  *cellDetails
	// still lays the figure out at a width, and returns its height and a way to draw it.
	still func(width vg.Length) (vg.Length, func(draw.Canvas))
}

// Charts returns a result's charts, in the order in which they are shown.
func Charts(r salamander.Result) ([]*Chart, error) {
	d, err := describe(r)
	return d.charts, err
}

// SaveOptions set a still image's size. A nil pointer means the defaults.
type SaveOptions struct {
	// Width is in inches, from 2 to 20. The default, 3.3, is a paper's column. The text stays 8 points.
	Width float64
}

const (
	columnWidth = 3.3
	printDPI    = 300
	screenWidth = 6 * vg.Inch
	screenDPI   = 160
)

// Save writes the still image, atomically. The name must end in .png, .svg or .pdf.
func (c *Chart) Save(path string, options *SaveOptions) error {
	width := columnWidth
	if options != nil {
		width = cmp.Or(options.Width, width)
	}
	if !(width >= 2 && width <= 20) {
		return fmt.Errorf("a width of %v inches is not from 2 to 20", width)
	}
	data, err := c.image(extension(path), vg.Length(width)*vg.Inch, printDPI)
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

func (c *Chart) image(format string, width vg.Length, dpi int) ([]byte, error) {
	if c.still == nil {
		return nil, errNotOurs
	}
	height, paint := c.still(width)
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch format {
	case ".png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
	case ".svg":
		canvas = vgsvg.New(width, height)
	case ".pdf":
		canvas = outlined{vgpdf.New(width, height)}
	default:
		return nil, fmt.Errorf("a chart is saved as .png, .svg or .pdf, not %q", format)
	}
	paint(draw.New(canvas))
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func writeFile(path string, data []byte) error {
	if err := renameio.WriteFile(path, data, 0o644, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
