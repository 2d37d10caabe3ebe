package view

// A Summary goes with a section's Finding, Next and Warnings to say what was studied, what was
// found, how sure that is, and what to do. It is in plain words, for a reader who does not know the paper.
type Summary struct {
	// Scope says which model and which problems. It is shown above the finding.
	Scope string
	// Lines take the finding apart, such as into what to keep and what to change.
	Lines []Line
	// Certainty says how far the finding can be trusted.
	Certainty string
	// Terms explain the words of the whole section, on a page. Package describe finds them by itself.
	Terms []Term
}

// A Line is one labelled statement of a [Summary].
type Line struct {
	Label  string // a word or two
	Quotes []Quote
	Text   string // follows the quotes
}

// A Quote is a part of a prompt, coloured as it is there, with a remark such as its value.
type Quote struct {
	Span
	Remark    string
	InFormula bool // so it is LaTeX, though it has no delimiters
}

// A Term is a word that a newcomer would not know.
type Term struct {
	Name    string
	Meaning string // completes the name to a sentence: "is …"
}

func (t Term) String() string { return t.Name + " " + t.Meaning }

// A Handover is a text to take away, such as a new prompt.
type Handover struct {
	Title string
	Text  string // exactly as it is to be used
	File  string // a name to save it under
}

// Head is the section's words.
func (s Section) Head() Section {
	return Section{Finding: s.Finding, Summary: s.Summary, Warnings: s.Warnings, Next: s.Next}
}

// Body is all that follows the [Section.Head].
func (s Section) Body() Section {
	return Section{Charts: s.Charts, Handover: s.Handover, Tables: s.Tables, Pairs: s.Pairs}
}

// Statements are the summary's lines and then its certainty, which points to the warnings.
func (s Section) Statements() []Line {
	lines := append([]Line{}, s.Summary.Lines...)
	certainty := s.Summary.Certainty
	if certainty == "" {
		return lines
	}
	switch {
	case len(s.Warnings) == 1:
		certainty += " Mind the warning below."
	case len(s.Warnings) > 1:
		certainty += " Mind the warnings below."
	}
	return append(lines, Line{Label: "How sure", Text: certainty})
}
