package describe

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// reportSections are the parts of a report, from the top. One that has nothing to say returns the zero section.
var reportSections = []func(view.Document) view.ReportSection{
	headSection,
	promptSection,
	chartsSection,
	stillsSection,
	tablesSection,
	repliesSection,
	appendixSection,
	repeatSection,
}

// Report arranges a result's document as a page of its own, which holds no more of the result than it shows.
func Report(d view.Document, of result.Result) (view.Report, error) {
	attached, err := attachmentsOf(of)
	if err != nil {
		return view.Report{}, err
	}
	d.Next, d.Command = attached.next(d.Next), attached.command(d.Command)
	d.Charts = slices.Clone(d.Charts)
	for i, c := range d.Charts {
		if h, ok := c.Data.(view.HeatMap); ok {
			h.Replies = nil
			d.Charts[i].Data = h
		}
	}
	r := view.Report{Title: d.Title, Files: attached.files}
	for _, section := range reportSections {
		r.Sections = append(r.Sections, section(d))
	}
	return r, nil
}

func headSection(d view.Document) view.ReportSection { return view.ReportSection{Section: d.Head()} }

// promptSection comes before the charts of numbers, so that what is handed over is near the top.
func promptSection(d view.Document) view.ReportSection {
	return view.ReportSection{Section: view.Section{Charts: d.Charts[:leadingTexts(d)], Handover: d.Handover}}
}

func chartsSection(d view.Document) view.ReportSection {
	return view.ReportSection{Section: view.Section{Charts: d.Charts[leadingTexts(d):]}}
}

// leadingTexts counts the charts at the start that are marked text.
func leadingTexts(d view.Document) int {
	for i, c := range d.Charts {
		if _, isText := c.Data.(view.MarkedText); !isText {
			return i
		}
	}
	return len(d.Charts)
}

func stillsSection(view.Document) view.ReportSection {
	return view.ReportSection{StillsNote: true}
}

func tablesSection(d view.Document) view.ReportSection {
	if len(d.ShownTables()) == 0 {
		return view.ReportSection{}
	}
	return view.ReportSection{Heading: "The numbers", Section: view.Section{Tables: d.Tables}}
}

func repliesSection(d view.Document) view.ReportSection {
	pairs := slices.Concat(d.Pairs, d.Examples)
	if len(pairs) == 0 {
		return view.ReportSection{}
	}
	return view.ReportSection{Heading: "Replies behind the largest values", Section: view.Section{Pairs: pairs}}
}

func appendixSection(d view.Document) view.ReportSection {
	if len(d.Appendix) == 0 {
		return view.ReportSection{}
	}
	return view.ReportSection{Heading: "In detail", Section: view.Section{Charts: d.Appendix}}
}

func repeatSection(d view.Document) view.ReportSection {
	if d.Command == "" {
		return view.ReportSection{}
	}
	s := view.ReportSection{Heading: "To repeat this run", Command: d.Command}
	if d.Provenance != nil {
		s.Tables = []*view.Table{d.Provenance}
	}
	return s
}
