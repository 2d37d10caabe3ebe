package describe

import (
	"fmt"
	"image/color"
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func ranking(r *result.Ranking) view.Document {
	d := view.Document{Title: "Ranking by CoSP", Command: rankCommand(r), Provenance: provenance(r.Run)}
	d.Finding = r.Finding()
	d.Charts = []view.Chart{rankingScatter(r), pairsBars(r)}
	d.Summary = rankingSummary(r)
	d.Next = rankingNext(r)
	how := setup{run: r.Run, design: r.Design, reward: r.Reward, heldOut: r.HeldOut}
	d.Tables = []*view.Table{ranksTable(r), pairsTable(r), how.resumedTable(r.Recorded)}
	return d
}

func ranksTable(r *result.Ranking) *view.Table {
	t := &view.Table{
		Name:   "demos",
		Title:  "Demos by pooled CoSP-0. The last column's accuracy includes the problems that gave the values.",
		Header: []string{"rank", "demo", "pooled CoSP-0", "CoSP-0", "SSV", "NoE", "accuracy", "low", "high", "overall"},
	}
	for i, d := range r.Demos {
		metrics := row(count(d.PooledCoSP0), count(d.CoSP0), change(d.SSV), d.NoE)
		accuracy := withInterval(share, d.Accuracy, d.AccuracyInterval)
		t.Add(row(i+1, d.Name, metrics, accuracy, share(d.Overall))...)
	}
	return t
}

func pairsTable(r *result.Ranking) *view.Table {
	t := &view.Table{
		Name:   "pairs",
		Title:  "The higher-ranked demo's accuracy less the other's, paired.",
		Header: []string{"higher", "lower", "difference", "low", "high", "verdict"},
	}
	for _, p := range r.Pairs {
		t.Add(row(p.Higher, p.Lower, gapCells(p.Gap))...)
	}
	return t
}

func rankingScatter(r *result.Ranking) view.Chart {
	xy := view.XY{XLabel: "Pooled CoSP-0", YLabel: accuracyAxis, WholeX: true}
	for i, d := range r.Demos {
		s := view.Series{Name: d.Name, Colour: view.SeriesColour(i), Stroke: view.Dots}
		s.Add(accuracyPoint(d.PooledCoSP0, d.Name, d.Accuracy, d.AccuracyInterval))
		xy.Series = append(xy.Series, s)
	}
	caption := "Each demo's accuracy, with its 95% interval, against its pooled CoSP-0."
	return view.Chart{Name: "accuracy", Caption: caption, Data: xy}
}

func pairsBars(r *result.Ranking) view.Chart {
	rank := map[string]int{}
	for i, d := range r.Demos {
		rank[d.Name] = i + 1
	}
	bars := view.Bars{Axis: "Difference (points)"}
	for _, p := range r.Pairs {
		label := fmt.Sprintf("rank %d less rank %d", rank[p.Higher], rank[p.Lower])
		if p.Verdict == result.Tied {
			label += " (tied)"
		}
		bars.Bars = append(bars.Bars, view.Bar{
			Label:   label,
			Tip:     label + ": " + p.String(),
			Value:   100 * p.Difference,
			Low:     100 * float64(p.Low),
			High:    100 * float64(p.High),
			Colour:  signColour(p.Difference, p.Verdict),
			Meaning: verdictMeaning(p.Verdict),
		})
	}
	caption := "Paired differences in accuracy with 95% intervals that allow for their number. " +
		"The paper expects all but the tied above 0."
	return view.Chart{Name: "pairs", Caption: caption, Data: bars}
}

func verdictMeaning(verdict string) string {
	if verdict == result.Undecided || verdict == result.Tied {
		return "undecided or tied"
	}
	return verdict + " with the paper"
}

// signColour is blue or orange by a value's sign, and grey unless that sign is a verdict.
func signColour(value float64, verdict string) color.NRGBA {
	if verdict == result.Undecided || verdict == result.Tied {
		return view.Faint(view.Grey)
	}
	return view.Shade(math.Copysign(1, value), 1)
}
