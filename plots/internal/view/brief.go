package view

// A Brief is the little that most readers need of a study. A terminal shows it unless it is asked for all,
// and a page opens on it, beside the first chart.
type Brief struct {
	Headline string
	Table    *Table   // may be nil
	Notes    []string // the figures that the table lacks, a sentence or two each
	Cost     string   // which model was asked which problems, and what that took
}

// SplitCharts returns the marked texts at the start, the first chart of numbers if there is one, and the others.
func (s Section) SplitCharts() (texts, lead, rest []Chart) {
	for i, c := range s.Charts {
		if _, isText := c.Data.(MarkedText); !isText {
			return s.Charts[:i], s.Charts[i : i+1], s.Charts[i+1:]
		}
	}
	return s.Charts, nil, nil
}
