package page

import (
	"errors"
	"html/template"

	"github.com/salamander-cot/gonb-salamander/plots/internal/live"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// A report is what the template of that name reads.
type report struct {
	Title      string
	Lead       *lead
	Sections   []section
	Files      []view.File
	Library    template.JS
	StillsOnly bool
}

type lead struct {
	*view.Lead
	Figures, TextFigures []Figure
}

type section struct {
	view.ReportSection
	Figures []Figure
}

// Report returns one HTML file that needs no network.
// The library is the script that makes charts live. If it is empty, they are still images.
// temml is as for [NewFigure].
func Report(r view.Report, library string, temml []byte) (string, error) {
	data := report{Title: r.Title, Files: r.Files}
	var errs []error
	figures := func(charts []view.Chart) (all []Figure) {
		for _, c := range charts {
			f, err := NewFigure(c, live.Chart(c.Data), temml)
			all, errs = append(all, f), append(errs, err)
			if f.IsLive() {
				data.Library, data.StillsOnly = template.JS(library), library == ""
			}
		}
		return all
	}
	if r.Lead != nil {
		data.Lead = &lead{r.Lead, figures(r.Lead.Charts), figures(r.Lead.Texts)}
	}
	for _, s := range r.Sections {
		data.Sections = append(data.Sections, section{s, figures(s.Charts)})
	}
	if err := errors.Join(errs...); err != nil {
		return "", err
	}
	return render("report", data)
}
