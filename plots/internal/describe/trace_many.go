package describe

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// withMistakes describes the traces of many wrong solutions.
func withMistakes(d view.Document, t *result.Trace) view.Document {
	d.Title = "Where the model went wrong"
	d.Summary.Scope = scope(t.Run, problemsOf(t.Data))
	list := &view.Table{
		Name:   "traces",
		Title:  "The wrong solutions. Before and after give the right continuations, out of those tried, around the step.",
		Header: []string{"problem", "answer", "gold", "went wrong", "before", "after", "false arithmetic", "step"},
	}
	steps := &view.Table{Name: "steps", Hidden: true}
	const mostDrawn = 20
	example := ""
	for _, s := range t.Traces {
		list.Add(row(view.Numeral(s.Problem), view.Numeral(s.Answer), view.Numeral(s.Gold), mistakeCells(s))...)
		own := stepsTable(s)
		steps.Header = append([]string{"problem"}, own.Header...)
		for _, cells := range own.Rows {
			steps.Add(row(view.Numeral(s.Problem), cells)...)
		}
		if s.WentWrong != nil {
			example = cmp.Or(example, s.Problem)
		}
		if s.WentWrong != nil && len(d.Appendix) < mostDrawn {
			picture := traceText(s)
			picture.Caption = "Problem " + s.Problem + ". " + picture.Caption
			d.Appendix = append(d.Appendix, picture)
		}
	}
	d.Tables = []*view.Table{list, steps, traceTable(t)}
	switch mend := mendRun(t, d.Command); {
	case mend != nil:
		d.Next = mend
	case example != "":
		d.Next = &view.Next{
			Text: "False arithmetic is a slip. A step without it may be a misreading, which an example can mend. " +
				"To see one trace and its continuations, at no cost:",
			Command: newCommand("show", resultFile, "--problem", example).String(),
		}
	case len(t.Traces) > 0:
		d.Next = &view.Next{Text: "If few continuations are right even before the first step, the problem is too hard " +
			"for the model with this prompt, and no one step is to blame. Else try a smaller --within."}
	}
	return d
}

func mistakeCells(s result.Solution) []any {
	if len(s.Steps) == 0 {
		return []any{"no steps", "", "", "", ""}
	}
	where, text := "not located", ""
	first, last := 1, len(s.Steps)
	if w := s.WentWrong; w != nil {
		first, last = w.First, w.Last
		where = stepsName(first, last)
		text = view.Shorten(s.Text[s.Steps[first-1].Start:s.Steps[last-1].End], 100)
	}
	slips := ""
	for i, step := range s.Steps {
		if step.FalseArithmetic != nil {
			slips = joined(slips, fmt.Sprintf("step %d: %s", i+1, slipsOf(step)))
		}
	}
	for _, slip := range s.FinalSlips {
		slips = joined(slips, "last line: "+slip.String())
	}
	count := func(p result.Prefix) string { return fmt.Sprintf("%d/%d", p.Right, p.Rollouts) }
	return []any{where, count(s.Prefixes[first-1]), count(s.Prefixes[last]), slips, text}
}
