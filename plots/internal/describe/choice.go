package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func choice(c *result.Choice) view.Document {
	d := view.Document{Title: "Choice of examples", Command: chooseCommand(c), Provenance: provenance(c.Run)}
	d.Finding = headline(c)
	d.Summary = choiceSummary(c)
	d.Handover = handover("The prompt with the best examples found", "chosen", c.Demo)
	d.Next = afterChoice(c, d.Handover)
	d.Charts = []view.Chart{methodsBars(c)}
	how := setup{run: c.Run, design: c.Design, reward: c.Reward, heldOut: c.HeldOut}
	var names, labels []string
	var conditions []result.Condition
	for _, m := range c.Methods {
		names, conditions = append(names, m.Name), append(conditions, m.Condition)
		labels = append(labels, strings.TrimSuffix(m.Label()+": "+m.DemoName, ": "))
	}
	d.Brief = conditionsBrief(labels, conditions)
	d.Tables = []*view.Table{
		methodsTable(c),
		shotsTable(c),
		how.selectionTable(c.Search),
		answersTable(c.Problems, names...),
	}
	return d
}

func choiceSummary(c *result.Choice) view.Summary {
	winner := c.Methods[0]
	right := percent(winner.Accuracy, winner.Interval) + " right."
	lines := []view.Line{{Label: winner.Label(), Text: winner.DemoName + ", " + right}}
	for _, m := range c.Methods[1:] {
		reading := m.DifferenceInterval.Side("better", "worse", "not clearly different")
		lines = append(lines, view.Line{Label: m.Label(), Text: reading + ", by " + m.Change().Points() + "."})
	}
	candidates := fmt.Sprintf("%d of the %d rows", len(c.Candidates), c.PoolRows)
	if c.PoolRows <= len(c.Candidates) {
		candidates = counted(len(c.Candidates), "row")
	}
	scope := fmt.Sprintf("%s The candidates were %s of %s.",
		scope(c.Run, splitProblems(c.Data, c.HeldOut)), candidates, c.Pool)
	return view.Summary{Scope: scope, Lines: lines, Certainty: correctedNote}
}

func afterChoice(c *result.Choice, chosen *view.Handover) *view.Next {
	switch other := c.Methods[1]; {
	case other.DifferenceInterval.Low > 0 && other.DemoName != "": // format 1 has CoSP's choice first, even if it lost
		export := newCommand("export", other.DemoName)
		export.flag("out", "chosen.txt")
		return &view.Next{Text: other.Label() + " did better. To write its examples costs nothing:", Command: export.String()}
	case c.Methods[len(c.Methods)-1].DifferenceInterval.Low > 0:
		return &view.Next{Text: "Do not use this choice, since random examples did better. Draw them from the pool instead."}
	}
	return takeAway(chosen)
}

func chooseCommand(c *result.Choice) string {
	repeat := newCommand("choose")
	if c.Prompt != nil {
		repeat.add(resultFile)
	}
	repeat.flag("pool", c.Pool)
	repeat.flag("shots", len(c.Demo.Shots))
	repeat.flag("size", len(c.Candidates))
	if c.Design.Estimator == "" {
		repeat.setting("held-out", c.Design.HeldOut)
	} else {
		repeat.add("--cosp")
		repeat.flag("lambda", c.Lambda)
		repeat.design(c.Design)
	}
	repeat.caps(c.Search, c.Price)
	return repeat.line(c.Run)
}

func methodsBars(c *result.Choice) view.Chart {
	bars := view.Bars{Axis: accuracyAxis}
	for i, m := range c.Methods {
		bars.Bars = append(bars.Bars, accuracyBar(m.Name, m.Accuracy, m.Interval, i == 0))
	}
	caption := "Held-out accuracy of each way to choose, with 95% intervals."
	return view.Chart{Name: "methods", Caption: caption, Data: bars}
}

func methodsTable(c *result.Choice) *view.Table {
	t := &view.Table{
		Name:   "methods",
		Title:  "On the held-out problems. Differences from the first are paired.",
		Header: append([]string{"chosen by", "demo", "evaluations"}, conditionHeader("difference")...),
	}
	for _, m := range c.Methods {
		t.Add(row(m.Name, m.DemoName, m.Evaluations, conditionCells(m.Condition))...)
	}
	return t
}

func shotsTable(c *result.Choice) *view.Table {
	const mostShown = 20
	t := &view.Table{Name: "candidates", Header: []string{"shot"}, Hidden: len(c.Candidates) > mostShown}
	t.Title = "Each shot on the problems for choosing, which flatter the best."
	searched := c.Candidates[0].Effect != nil
	if searched {
		t.Title += " Its effect is the accuracy that it adds over the mean shot."
		t.Header = append(t.Header, "evaluations", "effect", "effect low", "effect high")
	}
	if c.Design.Estimator != "" {
		t.Header = append(t.Header, demoMetricsHeader...)
	}
	for _, s := range c.Candidates {
		cells := row(s.Name)
		if searched && s.Effect != nil {
			cells = row(cells, s.Evaluations, withInterval(change, s.Effect.Value, s.Effect.Interval))
		}
		if s.DemoMetrics != nil {
			cells = row(cells, demoMetricsCells(*s.DemoMetrics))
		}
		for len(cells) < len(t.Header) {
			cells = append(cells, "")
		}
		t.Add(cells[:len(t.Header)]...)
	}
	return t
}
