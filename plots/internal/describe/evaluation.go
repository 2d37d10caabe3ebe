package describe

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func evaluation(e *result.Evaluation) view.Document {
	bars := view.Bars{Axis: accuracyAxis}
	accuracies := &view.Table{Name: "accuracy", Header: append([]string{"prompt"}, conditionHeader("difference")...)}
	var prompts, names []string
	for i, c := range e.Conditions {
		names = append(names, conditionLabel(c.Name, e.Demo.Noun()))
		bars.Bars = append(bars.Bars, accuracyBar(names[i], c.Accuracy, c.Interval, i == 0))
		accuracies.Add(row(c.Name, conditionCells(c))...)
		prompts = append(prompts, c.Name)
	}
	method := fmt.Sprintf("%d evaluations; differences from the whole prompt are paired", e.Evaluations)

	d := view.Document{
		Title:      "Evaluation of " + demoName(e.Demo),
		Command:    newCommand("evaluate", resultFile).line(e.Run),
		Provenance: provenance(e.Run),
	}
	d.Finding = headline(e)
	d.Summary = evaluationSummary(e)
	d.Brief = conditionsBrief(names, e.Conditions)
	d.Next = afterEvaluation(e)
	d.Charts = []view.Chart{{Name: "accuracy", Caption: "Accuracy with 95% intervals.", Data: bars}}
	d.Tables = []*view.Table{accuracies, studyTable(e.Run, method), answersTable(e.Problems, prompts...)}
	return d
}

// conditionLabel has everyday words for the name of one of an evaluation's prompts.
func conditionLabel(name, noun string) string {
	labels := map[string]string{
		"demo": "as it is", "whiteboard": "without its " + noun + "s", "no-demo": "with no examples",
	}
	return cmp.Or(labels[name], name)
}

func evaluationSummary(e *result.Evaluation) view.Summary {
	removal := func(label string, c result.Condition) view.Line {
		reading := c.DifferenceInterval.Side("better", "worse", "not clearly different")
		return view.Line{Label: label, Text: fmt.Sprintf("%s. It is %.0f%% right, a change of %s.",
			reading, 100*c.Accuracy, c.Change().Points())}
	}
	whole := e.Conditions[0]
	return view.Summary{
		Scope: scope(e.Run, problemsOf(e.Data)),
		Lines: []view.Line{
			{Label: "The prompt as it is", Text: percent(whole.Accuracy, whole.Interval) + " right."},
			removal("Without its "+e.Demo.Noun()+"s", e.Conditions[1]),
			removal("With no worked examples", e.Conditions[2]),
		},
		Certainty: correctedNote,
	}
}

func afterEvaluation(e *result.Evaluation) *view.Next {
	forecast := e.Next
	switch {
	case forecast == nil:
		return &view.Next{Text: "The prompt has no parts to study. Try --players steps."}
	case e.Conditions[1].Changed == 0 && e.Accuracy == 0:
		return &view.Next{Text: "The model was always wrong, so try easier problems or a stronger model first."}
	case e.Conditions[1].Changed == 0 && e.Accuracy == 1:
		return &view.Next{Text: "The model was always right, so try harder problems first."}
	}
	run := onward(e.Run, e.Demo)
	run.Data.Limit = 0
	data, remark := dataFor(forecast.Problems, run.Data)
	run.Data = data
	c := newCommand("attribute", sourceOf(e.Demo))
	c.flag("within", forecast.Within)
	if !c.players(e.Demo) && len(e.Demo.Shots) > 1 { // the forecast leaves out the shots
		c.setting("players", e.Demo.Players)
	}
	c.setting("labels", e.Demo.Labels)
	c.price(run.Price)
	text := fmt.Sprintf("To learn which %ss help and which hurt, to within %g points, usually takes %s%s:",
		e.Demo.Noun(), 100*forecast.Within, costOf(forecast.Evaluations, e.Run), remark)
	return &view.Next{Text: text, Command: c.line(run)}
}
