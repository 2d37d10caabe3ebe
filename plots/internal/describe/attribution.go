package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func attribution(a *result.Attribution) view.Document {
	d := view.Document{
		Title:      "Attribution of " + demoName(a.Demo),
		Examples:   examples(a),
		Command:    attributeCommand(resultFile, a.Method, a.Lambda, a.Run),
		Provenance: provenance(a.Run),
	}
	d.Finding = headline(a)
	d.Brief, d.Summary, d.Next = standing{a}.brief(), standing{a}.summary(), standing{a}.goingOn()
	d.Charts, d.Tables = markedPrompts(a), []*view.Table{expressionsTable(a)}
	first := len(d.Charts)
	if slices.ContainsFunc(a.Expressions, hasRemoval) {
		d.Charts, d.Tables = append(d.Charts, removalBars(a)), append(d.Tables, removalsTable(a), casesTable(a))
	}
	if a.Lengths != nil {
		at := len(d.Charts)
		if (standing{a}).isAboutLength() {
			at = first
		}
		d.Charts, d.Tables = slices.Insert(d.Charts, at, lengthsChart(a.Lengths)), append(d.Tables, lengthsTable(a.Lengths))
	}
	d.Charts, d.Tables = append(d.Charts, valuesBars(a)), append(d.Tables, decisionsTable(a))
	if a.HasValues() {
		d.Charts = append(d.Charts, valuesHeatMap(a))
		d.Tables = append(d.Tables, valuesTable(a))
	}
	if len(a.Interactions) > 0 {
		d.Charts = append(d.Charts, interactionsHeatMap(a))
		d.Tables = append(d.Tables, interactionsTable(a))
	}
	d.Tables = append(d.Tables, metricsTable(a), studyTable(a.Run, attributionMethod(a)))
	if d.Examples == nil {
		d.Examples = extremeCells(a)
	}
	return d
}

func attributionMethod(a *result.Attribution) string {
	return fmt.Sprintf("%s reward, %s, %d evaluations", a.Reward, methodFact(a.Method), a.Evaluations)
}

func methodFact(m result.Method) string {
	if m.Estimator != "paired" { // the budget only chose the estimator
		m.Budget = 0
	}
	return designFact(result.Design{Estimator: m.Estimator, Samples: m.Samples, Budget: m.Budget, Within: m.Within})
}

// attributeCommand is empty for a reward that only Go code can give.
func attributeCommand(demo string, m result.Method, lambda float64, run result.Run) string {
	if m.CustomReward {
		return ""
	}
	c := newCommand("attribute", demo)
	if m.Within > 0 {
		c = decideCommand(demo, m.Reward, m.Within)
	} else {
		c.flag("reward", m.Reward)
		c.flag("estimator", m.Estimator)
	}
	if m.Samples > 0 {
		c.flag("samples", m.Samples)
	} else if m.Estimator == "paired" {
		c.flag("budget", m.Budget)
	}
	if lambda != 0 {
		c.flag("lambda", lambda)
	}
	run.Decoding.Absent = cmp.Or(run.Decoding.Absent, "delete")
	return c.line(run)
}

// expressionsTable is for export, where no row may be left out.
func expressionsTable(a *result.Attribution) *view.Table {
	t := &view.Table{
		Name:   "expressions",
		Title:  decisionsNote,
		Header: []string{"number", "mean", "low", "high", "positives", "decision", "expression", "kind", "shot"},
		Hidden: true,
	}
	advises := slices.ContainsFunc(a.Expressions, hasRemoval)
	if advises {
		t.Header = append(t.Header, "removal", "removal low", "removal high", "advice")
	}
	for i, e := range a.Expressions {
		positives := math.NaN()
		if e.Positives != nil {
			positives = float64(*e.Positives)
		}
		cells := row(a.Number(i), withInterval(shapley, e.Mean, e.Interval), blankIfUndefined(row(count(positives))),
			e.Decision, e.Text, e.Kind, blankIfUndefined(row(count(cmp.Or(float64(e.Shot), math.NaN())))))
		if removal := result.Undefined(); advises {
			if e.Removal != nil {
				removal = e.Removal.Estimate()
			}
			cells = row(cells, blankIfUndefined(withInterval(change, removal.Value, removal.Interval)), e.Advice)
		}
		t.Add(cells...)
	}
	return t
}

func valuesTable(a *result.Attribution) *view.Table {
	t := &view.Table{Name: "values", Header: []string{"problem", "number", "expression", "value"}, Hidden: true}
	for _, p := range a.Problems {
		for i, v := range p.Values {
			t.Add(p.ID, i+1, a.Expressions[i].Text, shapley(v))
		}
	}
	return t
}

func metricsTable(a *result.Attribution) *view.Table {
	t := &view.Table{Name: "metrics", Header: []string{"metric", "value", "low", "high", "note"}}
	add := func(name, format string, value float64, i result.Interval, note string) {
		t.Add(name, number(value, format), number(i.Low, format), number(i.High, format), note)
	}
	addCoSP := func(lambda, value float64, i result.Interval, pooled result.Float) {
		note := "range that the decisions allow"
		if a.HasValues() {
			note += fmt.Sprintf("; pooled %.6g", pooled)
		}
		add(cospName(lambda), "%.6g", value, i, note)
	}
	addAccuracy := func() {
		if n := len(a.Problems); n > 0 {
			add("Accuracy", "%.2f", float64(a.Accuracy), a.AccuracyInterval, "with the whole prompt, on "+counted(n, "problem"))
		}
	}
	if a.IsWhole() && !slices.ContainsFunc(a.Expressions, result.ExpressionValue.IsExpression) { // the rest are theirs
		addAccuracy()
		return t
	}
	addCoSP(0, a.CoSP0, a.CoSP0Range, a.PooledCoSP0)
	addCoSP(1, a.CoSP1, a.CoSP1Range, a.PooledCoSP1)
	if a.Lambda != 0 && a.Lambda != 1 {
		addCoSP(a.Lambda, a.CoSP, a.CoSPRange, a.PooledCoSP)
	}
	add("SSV", "%+.4f", a.SSV, a.SSVInterval,
		fmt.Sprintf("mean reward %.4f with the whole prompt, %.4f without the parts", a.Full, a.Empty))
	addAccuracy()
	t.Add("NoE", a.NoE, "", "", a.Demo.Noun()+"s")
	return t
}
