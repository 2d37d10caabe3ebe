package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

func evaluation(e *salamander.Evaluation) view.Document {
	bars := view.Bars{Axis: accuracyAxis}
	accuracies := &view.Table{Name: "accuracy", Header: append([]string{"prompt"}, conditionHeader("difference")...)}
	var prompts []string
	for i, c := range e.Conditions {
		bars.Bars = append(bars.Bars, accuracyBar(c.Name, c.Accuracy, c.Interval, i == 0))
		accuracies.Add(row(c.Name, conditionCells(c))...)
		prompts = append(prompts, c.Name)
	}
	method := fmt.Sprintf("%d evaluations; differences from the demo are paired", e.Evaluations)

	d := view.Document{
		Title:      "Evaluation of " + demoName(e.Demo),
		Command:    newCommand("evaluate", resultFile).line(e.Run),
		Provenance: provenance(e.Run),
	}
	d.Finding = evaluationFinding(e)
	d.Summary = evaluationSummary(e)
	d.Next = afterEvaluation(e)
	d.Charts = []view.Chart{{Name: "accuracy", Caption: "Accuracy with 95% intervals.", Data: bars}}
	d.Tables = []*view.Table{accuracies, studyTable(e.Run, method), answersTable(e.Problems, prompts...)}
	return d
}

// evaluationFinding leaves the figures to the summary, and so needs none of the paper's words.
func evaluationFinding(e *salamander.Evaluation) string {
	effect := func(removal salamander.Condition) string {
		return side(removal.DifferenceInterval, "hurt", "help", "are not shown to help or hurt")
	}
	var clauses []string
	if len(e.Demo.Shots) > 0 {
		clauses = append(clauses, "the worked examples "+effect(e.Conditions[2]))
	}
	if len(clauses) == 0 || len(e.Demo.Expressions) > 0 && e.Demo.Noun() != "shot" {
		clauses = append(clauses, "the "+e.Demo.Noun()+"s, taken together, "+effect(e.Conditions[1]))
	}
	return "On " + counted(len(e.Problems), "problem") + ", " + strings.Join(clauses, "; ") + "."
}

func evaluationSummary(e *salamander.Evaluation) view.Summary {
	removal := func(label string, c salamander.Condition) view.Line {
		verdict := side(c.DifferenceInterval, "better", "worse", "not clearly different")
		return view.Line{Label: label, Text: fmt.Sprintf("%s. It is %.0f%% right, a change of %s.",
			verdict, 100*c.Accuracy, points(c.Difference, c.DifferenceInterval))}
	}
	whole := e.Conditions[0]
	return view.Summary{
		Scope: scope(e.Run, problemsOf(e.Data)),
		Lines: []view.Line{
			{Label: "The prompt as it is", Text: percent(whole.Accuracy, whole.Interval) + " right."},
			removal("Without its "+e.Demo.Noun()+"s", e.Conditions[1]),
			removal("With no worked examples", e.Conditions[2]),
		},
		Certainty: intervalsNote,
	}
}

func afterEvaluation(e *salamander.Evaluation) *view.Next {
	forecast := e.Forecast()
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
	c.players(e.Demo)
	c.setting("labels", e.Demo.Labels)
	c.price(run.Price)
	text := fmt.Sprintf("To learn which %ss help and which hurt, to within %g points, usually takes %s%s:",
		e.Demo.Noun(), 100*forecast.Within, costOf(forecast.Evaluations, e.Run), remark)
	return &view.Next{Text: text, Command: c.line(run)}
}
