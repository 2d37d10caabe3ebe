package page

import (
	"html/template"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/live"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// A report is what the template of that name reads.
type report struct {
	Title      string
	Sections   []section
	Files      []view.File
	Library    template.JS
	StillsOnly bool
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
	for _, s := range r.Sections {
		var figures []Figure
		for _, c := range s.Charts {
			f, err := NewFigure(c, live.Chart(c.Data), temml)
			if err != nil {
				return "", err
			}
			figures = append(figures, f)
		}
		data.Sections = append(data.Sections, section{s, figures})
		if slices.ContainsFunc(figures, Figure.IsLive) {
			data.Library = template.JS(library)
			data.StillsOnly = library == ""
		}
	}
	return render("report", data)
}
