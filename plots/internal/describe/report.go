package describe

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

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
	texts, lead, rest := d.SplitCharts()
	if d.Brief == nil {
		r.Sections = []view.ReportSection{{Section: d.Head()}, {Section: view.Section{Charts: d.Charts}, StillsNote: true},
			{Section: view.Section{Handover: d.Handover, Tables: d.Tables, Pairs: d.Pairs}}}
		return r, nil
	}
	r.Lead = &view.Lead{
		Brief: *d.Brief, Charts: lead, Texts: texts, Warnings: d.Warnings, Next: d.Next, Handover: d.Handover,
	}
	r.Sections = []view.ReportSection{{Section: view.Section{Charts: rest}, StillsNote: true}}
	fold := func(heading string, has bool, s view.Section) {
		if has {
			r.Sections = append(r.Sections, view.ReportSection{Heading: heading, Folded: true, Section: s})
		}
	}
	pairs := slices.Concat(d.Pairs, d.Examples)
	fold("Replies behind the largest values", len(pairs) > 0, view.Section{Pairs: pairs})
	fold("In detail", len(d.Appendix) > 0, view.Section{Charts: d.Appendix})
	fold("In words", true, view.Section{Finding: d.Finding, Summary: d.Summary})
	fold("All the numbers", len(d.ShownTables()) > 0, view.Section{Tables: d.Tables})
	if d.Command != "" {
		repeat := view.ReportSection{Heading: "To repeat this run", Folded: true, Command: d.Command}
		if d.Provenance != nil {
			repeat.Tables = []*view.Table{d.Provenance}
		}
		r.Sections = append(r.Sections, repeat)
	}
	return r, nil
}
