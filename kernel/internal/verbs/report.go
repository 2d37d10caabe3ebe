package verbs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type reportVerb struct {
	resultArg
	Out     string  `placeholder:"FILE" default:"salamander-report.html" help:"The file to write: .html; a chart as .png, .svg or .pdf; a table as .csv or .tex."`
	Chart   string  `placeholder:"NAME" help:"Which chart, such as values or heatmap. A wrong name lists them."`
	Table   string  `placeholder:"NAME" help:"Which table, such as expressions or run. A wrong name lists them."`
	Width   float64 `positive:"" placeholder:"3.3" help:"A chart's width in inches. The default is a paper's column."`
	Offline bool    `help:"Do not fetch ECharts. Without it, charts are still images."`
	JSON    bool    `help:"Print the file's name as JSON."`
}

func (v *reportVerb) Run(c *call) error {
	kind := strings.ToLower(filepath.Ext(v.Out))
	isChart := kind == ".png" || kind == ".svg" || kind == ".pdf"
	isTable := kind == ".csv" || kind == ".tex"
	switch {
	case !isChart && !isTable && kind != ".html" && kind != ".htm":
		return usage("--out must end in .html, .png, .svg, .pdf, .csv or .tex")
	case !isChart && (v.Chart != "" || v.Width != 0):
		return usage("--chart and --width need an --out that ends in .png, .svg or .pdf")
	case !isTable && v.Table != "":
		return usage("--table needs an --out that ends in .csv or .tex")
	}
	r, err := v.load()
	if err != nil {
		return err
	}
	c.markIfEdited(r, v.Result, true)
	if err := checkWritable(v.Out); err != nil {
		return err
	}
	switch {
	case isChart:
		err = v.saveChart(r)
	case isTable:
		err = v.saveTable(r)
	default:
		err = writeReport(c, v.Out, r, v.Offline)
	}
	if err != nil {
		return err
	}
	if !v.JSON {
		return c.screen.text("Wrote " + plots.Printable(v.Out) + "\n")
	}
	return outputFlags{JSON: true}.emit(c, &reported{result.NewHeader("report"), v.Out})
}

// reported is what report prints as JSON.
type reported struct {
	result.Header
	Path string `json:"path"`
}

func (v *reportVerb) saveChart(r salamander.Result) error {
	charts, err := plots.Charts(r)
	if err != nil {
		return err
	}
	if v.Chart == "" && len(charts) > 1 {
		// The demo's text, which is the chart without ECharts options, is seldom what is wanted.
		charts = slices.DeleteFunc(charts, func(c *plots.Chart) bool { return c.ECharts == nil })
	}
	chart, err := pick("chart", v.Chart, charts, func(c *plots.Chart) string { return c.Name })
	if err != nil {
		return err
	}
	return saveOutput(v.Out, func(path string) error { return chart.Save(path, &plots.SaveOptions{Width: v.Width}) })
}

func (v *reportVerb) saveTable(r salamander.Result) error {
	tables, err := plots.Tables(r)
	if err != nil {
		return err
	}
	table, err := pick("table", v.Table, tables, func(t *plots.Table) string { return t.Name })
	if err != nil {
		return err
	}
	return saveOutput(v.Out, table.Save)
}

// pick returns the item of that name, or the first if there is no name.
func pick[T any](what, name string, items []T, nameOf func(T) string) (none T, _ error) {
	var names []string
	for _, item := range items {
		if name == "" || nameOf(item) == name {
			return item, nil
		}
		names = append(names, nameOf(item))
	}
	return none, usage("this result has no such %s; it has: %s", what, cmp.Or(strings.Join(names, ", "), "none"))
}

// installCharts is a variable so that tests need no network.
var installCharts = plots.InstallLibrary

func writeReport(c *call, path string, r salamander.Result, offline bool) error {
	if !offline {
		if err := installCharts(c.ctx); err != nil {
			c.screen.note(fmt.Sprintf("The report's charts are still images: %v", err))
		}
	}
	return saveOutput(path, func(draft string) error { return plots.WriteReport(draft, r) })
}
