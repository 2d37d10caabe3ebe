package describe

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func perturbation(p *result.Perturbation) view.Document {
	d := view.Document{
		Title:      "Perturbation of " + demoName(p.Attribution.Demo),
		Command:    perturbCommand(resultFile, p.Design).line(p.Run),
		Provenance: provenance(p.Run),
	}
	d.Finding = p.Finding()
	d.Summary = perturbationSummary(p)
	d.Next = perturbationNext(p)
	d.Charts = []view.Chart{endsText(p), alterationGaps(p), alterationCurves(p), alterationRadar(p)}
	d.Tables = []*view.Table{orderTable(p), alterationsTable(p)}
	if len(p.Deletions) > 0 {
		d.Charts = append(d.Charts, deletionCurves(p))
		d.Tables = append(d.Tables, deletionsTable(p))
	}
	how := setup{run: p.Run, design: p.Design, reward: p.Attribution.Reward, heldOut: p.HeldOut}
	d.Tables = append(d.Tables, gapsTable(p), how.resumedTable(p.Recorded))
	return d
}

func orderTable(p *result.Perturbation) *view.Table {
	t := &view.Table{
		Name:   "expressions",
		Title:  "Expressions in the order of their positives: the problems on which they help. The mean only breaks ties.",
		Header: []string{"number", "positives", "mean", "low", "high", "expression"},
	}
	for _, i := range p.Order {
		e := p.Attribution.Expressions[i]
		t.Add(row(i+1, *e.Positives, withInterval(shapley, e.Mean, e.Interval), e.Text)...)
	}
	return t
}

func alterationsTable(p *result.Perturbation) *view.Table {
	t := &view.Table{
		Name:   "alterations",
		Title:  "Accuracy after each alteration, and its paired change.",
		Header: append([]string{"alteration", "of", "new text"}, conditionHeader("change")...),
	}
	t.Add(row("none", "", "", conditionCells(p.Baseline))...)
	for _, a := range p.Alterations {
		for _, end := range []result.Altered{a.Highest, a.Lowest} {
			t.Add(row(a.Kind, end.Name, end.Text, conditionCells(end.Condition))...)
		}
	}
	return t
}

func deletionsTable(p *result.Perturbation) *view.Table {
	t := &view.Table{
		Name:   "deletions",
		Title:  "Accuracy without k expressions, and its paired change.",
		Header: append([]string{"k", "deleted"}, conditionHeader("change")...),
	}
	for _, d := range p.Deletions {
		for _, c := range []result.Condition{d.Best, d.Worst, d.Random} {
			t.Add(row(d.K, c.Name, conditionCells(c))...)
		}
	}
	return t
}

func gapsTable(p *result.Perturbation) *view.Table {
	t := &view.Table{
		Name: "gaps",
		Title: "Accuracy after harming the low expressions less that after harming the high, paired. " +
			"The paper expects all above 0.",
		Header: []string{"change", "difference", "low", "high", "verdict"},
	}
	add := func(name string, g result.Gap) { t.Add(row(name, gapCells(g))...) }
	for _, a := range p.Alterations {
		add(a.Kind, a.Gap)
	}
	add("mean of alterations", p.AlterationGap)
	for _, d := range p.Deletions {
		if d.K < len(p.Order) { // with all deleted, the best and the worst are the same
			add(fmt.Sprint("delete ", d.K), d.Gap)
		}
	}
	if len(p.Deletions) > 0 {
		add("mean of deletions", p.DeletionGap)
	}
	return t
}
