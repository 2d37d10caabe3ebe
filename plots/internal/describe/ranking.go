package describe

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func ranking(r *result.Ranking) view.Document {
	d := view.Document{Title: "Ranking by CoSP", Command: rankCommand(r), Provenance: provenance(r.Run)}
	d.Finding = r.Finding()
	d.Charts = []view.Chart{pairsBars(r), rankingScatter(r)}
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
	bars := claimBars("The higher demo's lead in accuracy (points)")
	if !r.Lead.Value.IsNaN() {
		bars.Bars = append(bars.Bars, gapBar("mean of the pairs", r.Lead.Gap()))
	}
	for _, p := range r.Pairs {
		label := fmt.Sprintf("rank %d less rank %d", rank[p.Higher], rank[p.Lower])
		if p.Verdict == result.Tied {
			label += " (tied)"
		}
		bars.Bars = append(bars.Bars, gapBar(label, p.Gap))
	}
	caption := "Paired differences in accuracy, with 95% intervals. The paper expects all but the tied above 0."
	return view.Chart{Name: "pairs", Caption: caption, Data: bars}
}
