package describe

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func perturbationSummary(p *result.Perturbation) view.Summary {
	quote := func(i int, share float64, remark string) view.Quote {
		span := view.Span{Text: view.OneLine(p.Attribution.Expressions[i].Text), Number: i + 1, Share: share}
		remark += fmt.Sprintf(", helps on %d of %d", *p.Attribution.Expressions[i].Positives, len(p.Attribution.Problems))
		return view.Quote{Span: span, Remark: remark}
	}
	highest := quote(p.Order[0], endShare(p), "highest")
	lowest := quote(p.Order[len(p.Order)-1], -endShare(p), "lowest")
	s := view.Summary{Scope: scope(p.Run, measuredOn(p.Design, p.Data, p.HeldOut)), Certainty: correctedNote}
	s.Lines = []view.Line{
		{Label: claimLabel, Text: "It claims that a demo's calculation that helps most often matters most: " +
			"altering it costs more accuracy than altering the lowest. Each of the two is removed, replaced by dots, " +
			"given a wrong result, and swapped for an unrelated sum."},
		{Label: "Altered", Quotes: []view.Quote{highest, lowest}},
	}
	if len(p.Deletions) > 0 {
		s.Lines = append(s.Lines, view.Line{Label: "Deleted", Text: fmt.Sprintf(
			"The same gap, when the highest few or the lowest few are deleted together, is %v.", p.DeletionGap)})
	}
	s.Lines = append(s.Lines, halvesLines(p.Halves, p.Attribution.Demo.Noun())...)
	s.Lines = append(s.Lines, gapLines(p.Needed, "the gap")...)
	if isOrderInDoubt(p) {
		s.Certainty += " The highest and the lowest may owe their places to chance, and then no gap is to be expected."
	}
	return s
}

func isOrderInDoubt(p *result.Perturbation) bool {
	return result.MayBeNoise(p.Halves) || p.Warns("unclear-order")
}

func perturbCommand(demo string, d result.Design) command {
	c := newCommand("perturb", demo)
	c.design(d)
	if d.NoDeletions {
		c.add("--no-deletions")
	}
	return c
}

// perturbationNext spends only on the highest against the lowest. If their order is in doubt, it firms that up too.
func perturbationNext(p *result.Perturbation) *view.Next {
	const moreValues = 4 // which halves their intervals
	run, design, demo := withoutDefaults(p.Run), p.Design, p.Attribution.Demo
	line := func() string {
		c := perturbCommand(cmp.Or(demo.Source, demo.Name, resultFile), design)
		c.setting("labels", demo.Labels)
		return c.line(run)
	}
	if isUnfinished(p.Run) {
		return finishRun(line())
	}
	isDecided := p.Needed.Decided
	firmUp := isOrderInDoubt(p) && 2*moreValues*run.Data.Limit <= run.Data.Total-run.Data.Skip
	if isDecided && (p.AlterationGap.Verdict == result.Agrees || !isOrderInDoubt(p)) {
		return claimIsDecided()
	}
	if isDecided && !firmUp {
		return &view.Next{Text: "That decides it for these two. To be sure of their order, use a larger --data and --limit."}
	}

	have, evaluations := heldOutSoFar(design, p.HeldOut), 0
	if firmUp { // other expressions may then be altered, on other problems
		run.Data.Limit *= moreValues
		have, evaluations = 0, (moreValues-1)*p.Attribution.Evaluations
	}
	heldOut, purpose := min(p.HeldOut.Used, othersIn(run.Data)), "Measure the gap again"
	if !isDecided {
		heldOut, purpose = heldOutStep(p.Needed, have, othersIn(run.Data))
	}
	if heldOut == 0 {
		return &view.Next{Text: purpose}
	}
	if firmUp {
		purpose += ", with more problems for the values too"
	}
	design.HeldOut, design.SameProblems, design.NoDeletions = heldOut, false, true
	evaluations += (1 + 2*len(p.Alterations)) * (heldOut - have)
	return nextRun(purpose, evaluations, p.Run, p.Recorded, line())
}
