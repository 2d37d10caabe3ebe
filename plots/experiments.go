package plots

import (
	"fmt"
	"slices"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func share[T ~float64](v T) number { return number{float64(v), "%.3f"} }

func change[T ~float64](v T) number { return number{float64(v), "%+.3f"} }

func accuracyPoint(x float64, name string, accuracy float64, i salamander.Interval) point {
	p := point{x: x, y: 100 * accuracy, low: 100 * float64(i.Low), high: 100 * float64(i.High)}
	p.tip = fmt.Sprintf("%s: %.1f%% (%.1f%% to %.1f%%)", name, p.y, p.low, p.high)
	return p
}

func recordedFact(r salamander.Recorded) string {
	return fmt.Sprintf("%d evaluations; their %d requests took %v", r.Evaluations, r.Requests, (time.Duration(r.Seconds) * time.Second).Round(time.Second))
}

func splitFact(d salamander.Design, values, heldOut salamander.Sample, seed int64) string {
	accuracy := fmt.Sprint(heldOut.Used, " others")
	if d.SameProblems {
		accuracy = "the same"
	}
	return fmt.Sprintf("%s for values, and %s for accuracy, seed %d", sampleFact(values), accuracy, seed)
}

func designFact(d salamander.Design) string {
	fact := d.Estimator + " estimator"
	if d.Scale != "" {
		fact = d.Scale + " scale, " + fact
	}
	if d.Samples > 0 {
		fact += fmt.Sprintf(" (m = %d)", d.Samples)
	} else if d.Budget > 0 {
		fact += fmt.Sprintf(" (budget %d)", d.Budget)
	}
	return fact
}

func designFlags(d salamander.Design) []string {
	flags := []string{"--reward", d.Reward, "--estimator", d.Estimator}
	if d.Scale != "" {
		flags = append(flags, "--scale", d.Scale)
	}
	for i, n := range []int{d.Samples, d.Budget, d.HeldOut} {
		if n > 0 {
			flags = append(flags, []string{"--samples", "--budget", "--held-out"}[i], fmt.Sprint(n))
		}
	}
	if d.Players != "" {
		flags = append(flags, "--players", d.Players)
	}
	if d.Results != "" {
		flags = append(flags, "--results", d.Results)
	}
	if d.SameProblems {
		flags = append(flags, "--same-problems")
	}
	return flags
}

func experimentTable(r salamander.Run, d salamander.Design, reward string, heldOut salamander.Sample, recorded salamander.Recorded) *Table {
	return (&Table{Name: "run"}).add("Model", modelFact(r.Endpoint)).add("Problems", splitFact(d, r.Data, heldOut, r.Seed)).
		add("Method", designFact(d)+", "+reward+" reward").add("Recorded", recordedFact(recorded)).add("This run", costFact(r)).add("Status", r.Status)
}

func rankingDocument(r *salamander.Ranking) document {
	demos := &Table{Name: "demos", title: "Demos by pooled CoSP-0. The last column's accuracy includes the problems that gave the values.",
		header: []string{"rank", "demo", "pooled CoSP-0", "CoSP-0", "SSV", "NoE", "accuracy", "low", "high", "overall"}}
	scatter := xyChart{x: "Pooled CoSP-0", y: "Accuracy (%)", whole: true}
	words, rank := []string{"rank"}, map[string]int{}
	for i, d := range r.Demos {
		demos.add(i+1, d.Name, number{d.PooledCoSP0, "%g"}, number{d.CoSP0, "%g"}, change(d.SSV), d.NoE,
			share(d.Accuracy), share(d.AccuracyInterval.Low), share(d.AccuracyInterval.High), share(d.Overall))
		scatter.series = append(scatter.series, series{d.Name, palette[i%len(palette)], dots, []point{accuracyPoint(d.PooledCoSP0, d.Name, d.Accuracy, d.AccuracyInterval)}})
		words, rank[d.Name] = append(words, d.Name), i+1
	}
	pairs := &Table{Name: "pairs", title: "The higher-ranked demo's accuracy less the other's, paired.", header: []string{"higher", "lower", "difference", "low", "high", "verdict"}}
	var gaps bars
	for _, p := range r.Pairs {
		pairs.add(p.Higher, p.Lower, change(p.Difference), change(p.Low), change(p.High), p.Verdict)
		gaps = append(gaps, gapBar(fmt.Sprintf("rank %d less rank %d", rank[p.Higher], rank[p.Lower]), p.Gap))
	}
	return document{
		title: "Ranking by CoSP", finding: r.Finding(), run: &r.Run, command: repeatCommand(r.Run, append(words, designFlags(r.Design)...)...),
		charts: []*Chart{
			scatter.chart("accuracy", "Each demo's accuracy, with its 95% interval, against its pooled CoSP-0."),
			gaps.chart("pairs", "Paired differences in accuracy with 95% intervals. The paper expects all above 0. Pale bars are undecided.", "Difference (points)"),
		},
		tables: []*Table{demos, pairs, experimentTable(r.Run, r.Design, r.Reward, r.HeldOut, r.Recorded)},
	}
}

func gapBar(label string, g salamander.Gap) bar {
	return bar{label, label + ": " + g.String(), 100 * g.Difference, 100 * float64(g.Low), 100 * float64(g.High), signColour(g.Difference, g.Verdict)}
}

func perturbationDocument(p *salamander.Perturbation) document {
	a := p.Attribution
	first, last := p.Order[0], p.Order[len(p.Order)-1]
	order := &Table{Name: "expressions", title: "Expressions from the highest to the lowest.", header: []string{"number", "positives", "mean", "low", "high", "expression"}}
	for _, i := range p.Order {
		e := a.Expressions[i]
		order.add(i+1, e.Positives, signed(e.Mean), signed(e.Low), signed(e.High), e.Text)
	}
	text := textChart(a.Demo, nil)
	for i := range text.marked.Pieces {
		if piece := &text.marked.Pieces[i]; piece.Number > 0 {
			piece.share, piece.Tip = map[int]float64{first: 1, last: -1}[piece.Number-1], valueTip(a.Expressions[piece.Number-1])
		}
	}
	text.Caption = fmt.Sprintf("Blue is the highest expression (%d), and orange the lowest (%d).", first+1, last+1)

	header := []string{"accuracy", "low", "high", "change", "change low", "change high"}
	figures := func(c salamander.Condition, first ...any) []any {
		return append(first, share(c.Accuracy), share(c.Low), share(c.High), change(c.Difference), change(c.DifferenceInterval.Low), change(c.DifferenceInterval.High))
	}
	pointOf := func(x int, name string, c salamander.Condition) point {
		return accuracyPoint(float64(x), name, c.Accuracy, c.Interval)
	}
	baseline := func(x int) point { return point{x: float64(x), y: 100 * p.Baseline.Accuracy, tip: "unaltered"} }
	gaps := &Table{Name: "gaps", title: "Accuracy after harming the low expressions less that after harming the high, paired. The paper expects all above 0.",
		header: []string{"change", "difference", "low", "high", "verdict"}}
	addGap := func(name string, g salamander.Gap) {
		gaps.add(name, change(g.Difference), change(g.Low), change(g.High), g.Verdict)
	}

	alterations := &Table{Name: "alterations", title: "Accuracy after each alteration, and its paired change.", header: slices.Concat([]string{"alteration", "of", "new text"}, header)}
	alterations.add(figures(p.Baseline, "none", "", "")...)
	curves := xyChart{y: "Accuracy (%)", series: []series{{"highest altered", blue, joined, nil}, {"lowest altered", orange, joined, nil}, {"unaltered", grey, dashed, nil}}}
	for x, change := range p.Alterations {
		curves.categories, curves.series[2].points = append(curves.categories, change.Kind), append(curves.series[2].points, baseline(x))
		for i, end := range []salamander.Altered{change.Highest, change.Lowest} {
			alterations.add(figures(end.Condition, change.Kind, end.Name, end.Text)...)
			curves.series[i].points = append(curves.series[i].points, pointOf(x, end.Name+", "+change.Kind, end.Condition))
		}
		addGap(change.Kind, change.Gap)
	}
	addGap("mean of alterations", p.AlterationGap)

	deletions := &Table{Name: "deletions", title: "Accuracy without k expressions, and its paired change.", header: slices.Concat([]string{"k", "deleted"}, header)}
	whole := []point{baseline(0)}
	losses := xyChart{x: "Expressions deleted", y: "Accuracy (%)", whole: true,
		series: []series{{"the best", blue, joined, whole}, {"the worst", orange, joined, whole}, {"at random", grey, joined, whole}}}
	for _, d := range p.Deletions {
		for i, c := range []salamander.Condition{d.Best, d.Worst, d.Random} {
			deletions.add(figures(c, d.K, c.Name)...)
			losses.series[i].points = append(losses.series[i].points, pointOf(d.K, fmt.Sprint("without the ", c.Name, " ", d.K), c))
		}
		if d.K < len(p.Order) {
			addGap(fmt.Sprint("delete ", d.K), d.Gap)
		}
	}
	addGap("mean of deletions", p.DeletionGap)

	return document{
		title: "Perturbation of " + demoName(a.Demo), finding: p.Finding(), run: &p.Run,
		command: repeatCommand(p.Run, append([]string{"perturb", resultFile}, designFlags(p.Design)...)...),
		charts: []*Chart{
			text,
			curves.chart("alterations", "Accuracy after each alteration, with 95% intervals. The paper expects orange above blue."),
			radar(curves).chart("radar", "The same accuracies, as in the paper's Figure 3."),
			losses.chart("deletions", "Accuracy as the best, the worst or random expressions are deleted, with 95% intervals."),
		},
		tables: []*Table{order, alterations, deletions, gaps, experimentTable(p.Run, p.Design, a.Reward, p.HeldOut, p.Recorded)},
	}
}
