package describe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// An entry is a term, and the words that call for it.
type entry struct {
	view.Term
	use *regexp.Regexp
}

func term(name, use, meaning string) entry {
	return entry{view.Term{Name: name, Meaning: meaning}, regexp.MustCompile(`(?i)\b(?:` + use + `)\b`)}
}

// glossary has the words that a newcomer would not know. No meaning leans on another.
var glossary = []entry{
	term("A demo", "demos?", "is a prompt's worked examples, or shots."),
	term("An expression", "expressions?", "is a calculation, or a part that you marked, in a worked example."),
	term("A player", "players?", "is a part of the prompt that is left out in turn."),
	term("A Shapley value", "Shapley values?",
		"is what a part adds to the model's score, on average over prompts with and without the other parts."),
	term("CoSP", "CoSP", "counts the parts of a prompt that seem to help: those whose mean value is above 0."),
	term("CoSP-1", "CoSP-1", "also takes 1 off for each other part, which CoSP-0 does not."),
	term("Pooled CoSP", "pooled CoSP", "counts each part again on every problem."),
	term("SSV", "SSV", "is the sum of the parts' values: what they add together."),
	term("NoE", "NoE", "is the number of expressions, the calculations in the worked examples."),
	term("The whiteboard", "whiteboards?", "is the prompt with all the studied parts left out."),
	term("A coalition", "coalitions?", "is the set of parts that one trial keeps in the prompt."),
	term("Held-out", "held-out", "problems played no part in any choice, so they are a fair test."),
	term("Planted", `planted:\w+`, "data is model-written to have a known answer, as a check of the tool."),
	term("A continuation", "continuations?", "is the model's own ending, sampled afresh, to the start of a solution."),
	term("An evaluation", "evaluations", "is one prompt tried on one problem, usually in one request."),
}

// explain lists the terms that a section uses.
func explain(s *view.Section) {
	s.Summary.Terms = nil
	if s.Summary.Scope == "" && s.Summary.Certainty == "" { // a tool's one line needs no glossary
		return
	}
	text := headWords(*s)
	for _, c := range s.Charts {
		text += "\n" + chartWords(c)
	}
	for _, t := range s.ShownTables() {
		text += "\n" + fmt.Sprintln(t.Title, t.Header, t.TextRows())
	}
	for _, e := range glossary {
		if e.use.MatchString(text) {
			s.Summary.Terms = append(s.Summary.Terms, e.Term)
		}
	}
}

func headWords(s view.Section) string {
	words := []string{s.Summary.Scope, s.Finding}
	for _, line := range s.Statements() {
		words = append(words, line.Label, line.Text)
	}
	if s.Next != nil {
		words = append(words, s.Next.Text)
	}
	for _, w := range s.Warnings {
		words = append(words, w.Message)
	}
	return strings.Join(words, "\n")
}

func chartWords(c view.Chart) string {
	words := []string{c.Caption}
	switch data := c.Data.(type) {
	case view.Bars:
		words = append(append(words, data.Axis), data.Labels()...)
	case view.XY:
		words = append(words, data.XLabel, data.YLabel)
		for _, series := range data.Series {
			words = append(words, series.Name)
		}
	case view.HeatMap:
		words = slices.Concat(words, data.Rows, data.Columns)
	}
	return strings.Join(words, "\n")
}
