package salamander

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
)

// data readies problems for sampling, and takes over the warnings about them and about the demos' sources.
func (s *session) data(problems Problems, demos ...*Demo) sample.Data {
	s.demos = append(s.demos, demos...)
	s.questions = append(s.questions, problems.Rows...)
	s.header.inherit(problems.Warnings)
	for _, d := range demos {
		s.header.inherit(lists.Filter(d.Warnings, changesPrompt))
	}
	return problems.data()
}

// changesPrompt reports whether a demo's warning says that it may not be asked or graded as the user means.
func changesPrompt(w Warning) bool {
	return slices.Contains([]string{"encoding-assumed", "code-not-run"}, w.Code) ||
		slices.Contains(demofile.WarningCodes, w.Code)
}
