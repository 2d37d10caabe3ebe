package describe

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func choice(c *result.Choice) view.Document {
	d := view.Document{Title: "Choice of shots", Command: chooseCommand(c), Provenance: provenance(c.Run)}
	d.Finding = headline(c)
	d.Summary = choiceSummary(c)
	d.Handover = handover("The shots that CoSP chose", "chosen", c.Demo)
	d.Next = afterChoice(c, d.Handover)
	d.Charts = []view.Chart{methodsBars(c)}
	how := setup{run: c.Run, design: c.Design, reward: c.Reward, heldOut: c.HeldOut}
	d.Tables = []*view.Table{
		methodsTable(c),
		shotsTable(c),
		how.selectionTable(),
		answersTable(c.Problems, "cosp", "accuracy", "random"),
	}
	return d
}

func choiceSummary(c *result.Choice) view.Summary {
	against := func(label string, m result.ChoiceMethod) view.Line {
		reading := m.DifferenceInterval.Side("better", "worse", "not clearly different")
		return view.Line{Label: label, Text: reading + ", by " + m.Change().Points() + "."}
	}
	byCoSP := c.Methods[0]
	scope := scope(c.Run, splitProblems(c.Data, c.HeldOut))
	return view.Summary{
		Scope: fmt.Sprintf("%s The candidates were %s of %s.", scope, counted(len(c.Candidates), "worked example"), c.Pool),
		Lines: []view.Line{
			{Label: "CoSP chose " + byCoSP.DemoName, Text: percent(byCoSP.Accuracy, byCoSP.Interval) + " right."},
			against("Choosing by accuracy instead", c.Methods[1]),
			against("Choosing at random instead", c.Methods[2]),
		},
		Certainty: correctedNote,
	}
}

func afterChoice(c *result.Choice, chosen *view.Handover) *view.Next {
	byAccuracy, random := c.Methods[1], c.Methods[2]
	switch {
	case byAccuracy.DifferenceInterval.Low > 0:
		export := newCommand("export", byAccuracy.DemoName)
		export.flag("out", "chosen.txt")
		return &view.Next{Text: "Use the shots that accuracy chose. To write them costs nothing:", Command: export.String()}
	case random.DifferenceInterval.Low > 0:
		return &view.Next{Text: "Do not use this choice, since random shots did better. Draw shots from the pool instead."}
	}
	return takeAway(chosen)
}

func chooseCommand(c *result.Choice) string {
	repeat := newCommand("choose")
	repeat.flag("pool", c.Pool)
	repeat.flag("shots", len(c.Demo.Shots))
	repeat.flag("size", len(c.Candidates))
	repeat.flag("lambda", c.Lambda)
	repeat.design(c.Design)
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
		Title:  "On the held-out problems. Differences from CoSP's choice are paired.",
		Header: append([]string{"chosen by", "demo", "evaluations"}, conditionHeader("difference")...),
	}
	for _, m := range c.Methods {
		t.Add(row(m.Name, m.DemoName, m.Evaluations, conditionCells(m.Condition))...)
	}
	return t
}

func shotsTable(c *result.Choice) *view.Table {
	t := &view.Table{
		Name:   "candidates",
		Title:  "Each shot on its own, on the problems for choosing.",
		Header: append([]string{"shot"}, demoMetricsHeader...),
	}
	for _, d := range c.Candidates {
		t.Add(row(d.Name, demoMetricsCells(d))...)
	}
	return t
}
