package describe

import (
	"fmt"
	"image/color"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// endShare is the strength of the two ends' colours, which are pale if their places may be chance.
func endShare(p *result.Perturbation) float64 {
	if isOrderInDoubt(p) {
		return 0.2
	}
	return 1
}

// endsText marks the two expressions that are altered.
func endsText(p *result.Perturbation) view.Chart {
	highest, lowest := p.Order[0], p.Order[len(p.Order)-1]
	players := p.Attribution.Expressions
	text := markExpressions(p.Attribution.Demo, func(i int) (float64, string) {
		tip := valueTip(players[i])
		switch i {
		case lowest:
			return -endShare(p), tip
		case highest:
			return endShare(p), tip
		}
		return 0, tip
	})
	caption := fmt.Sprintf("Blue is the highest expression (%d), and orange the lowest (%d).", highest+1, lowest+1)
	return view.Chart{Name: "text", Caption: caption, Data: text}
}

func alterationGaps(p *result.Perturbation) view.Chart {
	bars := claimBars("Lowest altered less highest altered (points)")
	bars.Bars = []view.Bar{gapBar("mean of the alterations", p.AlterationGap)}
	for _, a := range p.Alterations {
		bars.Bars = append(bars.Bars, gapBar(a.Kind, a.Gap))
	}
	caption := "How much more accuracy is left when the lowest is altered than when the highest is, with 95% intervals."
	return view.Chart{Name: "gaps", Caption: caption, Data: bars}
}

func unalteredPoint(p *result.Perturbation, x int) view.Point {
	return view.Point{X: float64(x), Y: 100 * p.Baseline.Accuracy, Tip: "unaltered"}
}

func conditionPoint(x int, name string, c result.Condition) view.Point {
	return accuracyPoint(float64(x), name, c.Accuracy, c.Interval)
}

// alterationSeries have a point for each kind of alteration.
func alterationSeries(p *result.Perturbation) (kinds []string, series []view.Series) {
	highest := view.Series{Name: "highest altered", Colour: view.Blue, Stroke: view.JoinedDots}
	lowest := view.Series{Name: "lowest altered", Colour: view.Orange, Stroke: view.JoinedDots}
	unaltered := view.Series{Name: "unaltered", Colour: view.Grey, Stroke: view.Dashed}
	for x, a := range p.Alterations {
		kinds = append(kinds, a.Kind)
		highest.Add(conditionPoint(x, a.Highest.Name+", "+a.Kind, a.Highest.Condition))
		lowest.Add(conditionPoint(x, a.Lowest.Name+", "+a.Kind, a.Lowest.Condition))
		unaltered.Add(unalteredPoint(p, x))
	}
	return kinds, []view.Series{highest, lowest, unaltered}
}

func alterationCurves(p *result.Perturbation) view.Chart {
	kinds, series := alterationSeries(p)
	return view.Chart{
		Name:    "alterations",
		Caption: "Accuracy after each alteration, with 95% intervals. The paper expects orange above blue.",
		Data:    view.XY{YLabel: accuracyAxis, Categories: kinds, Series: series},
	}
}

func alterationRadar(p *result.Perturbation) view.Chart {
	kinds, series := alterationSeries(p)
	radar := view.Radar{Spokes: kinds, Series: series}
	caption := fmt.Sprintf("The same accuracies, as in the paper's Figure 3. The rings are %g points apart, from 0.",
		radar.Top()/view.Rings)
	return view.Chart{Name: "radar", Caption: caption, Data: radar}
}

func deletionCurves(p *result.Perturbation) view.Chart {
	curve := func(name string, colour color.NRGBA) view.Series {
		return view.Series{Name: name, Colour: colour, Stroke: view.JoinedDots, Points: []view.Point{unalteredPoint(p, 0)}}
	}
	without := func(k int, c result.Condition) view.Point {
		return conditionPoint(k, fmt.Sprintf("without the %s %d", c.Name, k), c)
	}
	best := curve("the best", view.Blue)
	worst := curve("the worst", view.Orange)
	random := curve("at random", view.Grey)
	for _, d := range p.Deletions {
		best.Add(without(d.K, d.Best))
		worst.Add(without(d.K, d.Worst))
		random.Add(without(d.K, d.Random))
	}
	return view.Chart{
		Name:    "deletions",
		Caption: "Accuracy as the best, the worst or random expressions are deleted, with 95% intervals.",
		Data: view.XY{
			XLabel: "Expressions deleted",
			YLabel: accuracyAxis,
			WholeX: true,
			Series: []view.Series{best, worst, random},
		},
	}
}
