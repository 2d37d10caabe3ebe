package describe

import (
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func trace(t *result.Trace) view.Document {
	d := view.Document{Command: traceCommand(t, resultFile, t.Problem).line(traceRun(t, t.Problem))}
	d.Provenance = provenance(t.Run)
	d.Finding = t.Finding()
	d.Summary.Certainty = fmt.Sprintf("The chance that any step, or run of steps, is wrongly named is at most 5%%. "+
		"It looked for changes of %.0f points or more, and can miss one, so a step that is not named may still matter.",
		100*t.Within)
	if t.Traces != nil {
		return withMistakes(d, t)
	}
	d.Title, d.Brief = "Trace of problem "+t.Problem, &view.Brief{Notes: notes(result.FindingOf(t).Detail)}
	whose := "its own solution"
	if t.Given {
		whose = "a given solution"
	}
	d.Summary.Scope = scope(t.Run, fmt.Sprintf("problem %s of %s, continuing %s", t.Problem, t.Data.Name, whose))
	d.Charts = []view.Chart{traceText(t.Solution), traceCurve(t.Solution)}
	d.Tables = []*view.Table{movesTable(t.Solution), stepsTable(t.Solution), continuationsTable(t.Solution), traceTable(t)}
	d.Next = mendRun(t, d.Command)
	if d.Next == nil {
		d.Next = &view.Next{Text: afterTrace(t)}
	}
	return d
}

// traceCommand names the demo by the given word, if there is one.
func traceCommand(t *result.Trace, demo, problem string) command {
	c := newCommand("trace")
	if t.Demo != nil {
		c.add(demo)
	}
	c.setting("problem", problem)
	if t.Given {
		c.setting("text", resultFile)
	}
	if t.Players != "steps" {
		c.setting("players", t.Players)
	}
	c.setting("within", t.Within)
	c.setting("rollouts", t.Rollouts)
	if t.EveryStep {
		c.add("--every-step")
	}
	return c
}

// traceRun drops the window of problems from a run that is to name one.
func traceRun(t *result.Trace, problem string) result.Run {
	run := t.Run
	if problem != "" {
		run.Data.Limit, run.Data.Skip, run.Data.Shard = 0, 0, ""
	}
	return run
}

func stepsName(first, last int) string {
	if first == last {
		return fmt.Sprint("step ", first)
	}
	return fmt.Sprintf("steps %d to %d", first, last)
}

func movesTable(s result.Solution) *view.Table {
	t := &view.Table{
		Name:   "changes",
		Title:  "The changes in the chance of a right answer that were shown, and the net change of each stretch between.",
		Header: []string{"where", "change", "low", "high", "decision"},
	}
	all := slices.DeleteFunc(s.Moves(), func(m result.Stretch) bool { return m.First < m.Last })
	all = append(all, s.Stretches...)
	slices.SortFunc(all, func(a, b result.Stretch) int { return a.First - b.First })
	for _, m := range all {
		t.Add(row(stepsName(m.First, m.Last), withInterval(change, m.Value, m.Interval), m.Decision)...)
	}
	return t
}

func stepsTable(s result.Solution) *view.Table {
	t := &view.Table{Name: "steps", Hidden: true}
	t.Header = []string{"number", "change", "low", "high", "decision", "right", "rollouts", "arithmetic", "step"}
	for i, step := range s.Steps {
		after := s.Prefixes[i+1]
		t.Add(row(i+1, withInterval(change, step.Value, step.Interval), step.Decision,
			after.Right, after.Rollouts, slipsOf(step), step.Text)...)
	}
	return t
}

func continuationsTable(s result.Solution) *view.Table {
	t := &view.Table{Name: "continuations", Hidden: true, Header: []string{"after step", "right", "answer", "text"}}
	for i, p := range s.Prefixes {
		for _, c := range p.Continuations {
			t.Add(i, yesNo(c.Correct), view.Numeral(c.Answer), c.Text)
		}
	}
	return t
}

func traceTable(t *result.Trace) *view.Table {
	how := fmt.Sprintf("a search for changes of %g", t.Within)
	if t.EveryStep {
		how = fmt.Sprintf("%d from every point", t.Rollouts)
	}
	method := fmt.Sprintf("%d continuations at temperature %g; %s", t.Evaluations, t.RolloutTemperature, how)
	return studyTable(t.Run, method)
}

func slipsOf(step result.Step) string {
	text := ""
	for _, slip := range step.FalseArithmetic {
		text = joined(text, slip.String())
	}
	return text
}

// joined puts a semicolon between two remarks, either of which may be empty.
func joined(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}
