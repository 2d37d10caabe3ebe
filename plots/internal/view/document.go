// Package view holds what there is to show of a result, as plain data: sections, sentences, tables and the
// numbers of each chart. Package describe fills it in, and the renderers draw it. It knows neither side.
package view

// A Document is what a result says, in any medium.
type Document struct {
	Title string
	// Section is what a notebook and a terminal show.
	Section
	Brief *Brief // nil unless it is of a study

	// The rest is for a report only.

	Examples   []SideBySide
	Appendix   []Chart
	Command    string // repeats the run; empty if no command can
	Provenance *Table // what the run depended on
}

// A Section is things that are shown together. Any of them may be missing.
type Section struct {
	Finding  string
	Summary  Summary
	Warnings []Warning
	Charts   []Chart
	Handover *Handover
	Tables   []*Table
	Pairs    []SideBySide
	Next     *Next
}

// Next is what to do after a result.
type Next struct {
	Text    string // with what it costs
	Command string // may be empty
	Note    string // follows the command
}

// ShownTables leaves out the tables that are empty, or for export only.
func (s Section) ShownTables() []*Table {
	var shown []*Table
	for _, t := range s.Tables {
		if !t.Hidden && len(t.Rows) > 0 {
			shown = append(shown, t)
		}
	}
	return shown
}

// A Warning is a reason to doubt a finding.
type Warning struct {
	Label   string // its code, or the codes of those that it stands for
	Message string
}

// A SideBySide sets two texts next to each other, such as two replies to a problem.
type SideBySide struct {
	Title       string
	Subtitle    string
	Left, Right Side
}

// A Side is one text of a [SideBySide].
type Side struct {
	Heading string
	Text    string
}

// A Report is a document arranged as a page of its own.
type Report struct {
	Title    string
	Lead     *Lead // nil unless it is of a study
	Sections []ReportSection
	Files    []File // that its commands read
}

// A Lead is a report's first screen.
type Lead struct {
	Brief
	Charts, Texts []Chart // side by side
	Warnings      []Warning
	Next          *Next
	Handover      *Handover
}

// A File is one that can be saved from a report.
type File struct {
	Name string
	Data []byte
}

// A ReportSection is a section with what only a page of its own can have.
type ReportSection struct {
	Heading string
	Folded  bool // under its heading
	Section
	// Command is shown with links to the report's files.
	Command string
	// StillsNote makes this the place to say that the charts are still images, if they are.
	StillsNote bool
}
