package plots

import (
	"crypto/rand"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"css": func(s string) template.CSS { return template.CSS(s) }, // only our own colours
	}).Parse(pageSource))
})

func render(name string, data any) (string, error) {
	var out strings.Builder
	err := page().ExecuteTemplate(&out, name, data)
	return out.String(), err
}

type cellView struct{ Text, Align string }

type tableView struct {
	Title  string
	Header []cellView
	Rows   [][]cellView
}

func (t *Table) view() (v tableView) {
	cell := func(column int, value any) cellView {
		if t.isNumeric(column) {
			return cellView{oneLine(fmt.Sprint(value)), "right"}
		}
		return cellView{oneLine(fmt.Sprint(value)), "left"}
	}
	v.Title = t.title
	for i, name := range t.header {
		v.Header = append(v.Header, cell(i, name))
	}
	for _, row := range t.rows {
		cells := make([]cellView, len(row))
		for i, value := range row {
			cells[i] = cell(i, value)
		}
		v.Rows = append(v.Rows, cells)
	}
	return v
}

type chartView struct {
	ID, Caption string
	Marked      *markedText
	Image       template.URL
	Spec        map[string]any
	png         []byte
}

// view never uses go-echarts' renderer, which would run user text such as </script> or __f__ as code.
func (c *Chart) view() (v chartView, err error) {
	v = chartView{ID: "salamander-" + rand.Text(), Caption: c.Caption, Marked: c.marked}
	if v.png, err = c.image(".png", screenWidth, screenDPI); err != nil {
		return v, err
	}
	v.Image = dataURL("image/png", v.png)
	if live, ok := c.ECharts.(interface{ JSON() map[string]any }); ok {
		c.ECharts.Validate()
		v.Spec = map[string]any{"id": v.ID, "height": c.pixels, "option": live.JSON(), "cells": c.cells}
	}
	return v, nil
}

func dataURL(mime string, data []byte) template.URL {
	return template.URL("data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data))
}

type documentView struct {
	Title, Finding, Command string
	Charts                  []chartView
	Tables                  []tableView
	Comparisons             []comparison
	Warnings                []salamander.Warning

	// For a report only.
	Provenance tableView
	JSON       template.URL
	Library    template.JS
	StillsOnly bool
}

func (d document) view() (documentView, error) {
	v := documentView{Title: d.title, Finding: d.finding, Command: d.command, Comparisons: d.comparisons, Warnings: d.warnings}
	for _, c := range d.charts {
		chart, err := c.view()
		if err != nil {
			return v, err
		}
		v.Charts = append(v.Charts, chart)
	}
	for _, t := range d.shownTables() {
		v.Tables = append(v.Tables, t.view())
	}
	return v, nil
}

// WriteReport writes a result as one HTML file that needs no network, atomically.
// Its charts are live if ECharts is installed, and else still images.
func WriteReport(path string, r salamander.Result) error {
	d, err := describe(r)
	if err != nil {
		return err
	}
	v, err := d.view()
	if err != nil {
		return err
	}
	if e, ok := r.(*excerpt); ok {
		r = e.Result
	} else if a, ok := r.(*salamander.Attribution); ok {
		v.Comparisons = extremes(a)
	}
	if d.run != nil {
		v.Provenance = provenance(*d.run)
	}
	data, err := salamander.MarshalResult(r)
	if err != nil {
		return err
	}
	v.JSON = dataURL("application/json", data)
	if d.hasLiveChart() {
		script, ok := Library()
		v.Library, v.StillsOnly = template.JS(script), !ok
	}
	html, err := render("report", v)
	if err != nil {
		return err
	}
	return writeFile(path, []byte(html))
}

func (d document) hasLiveChart() bool {
	for _, c := range d.charts {
		if c.ECharts != nil {
			return true
		}
	}
	return false
}

func provenance(r salamander.Run) tableView {
	return new(Table).add("SalaMAnder", r.Version).add("Started", r.Started.Format(time.RFC3339)).
		add("Server", r.Endpoint.Server+" "+r.Endpoint.Version).add("Model identity", r.Endpoint.Identity).
		add("Data SHA-256", r.Data.Hash).view()
}
