package experiment

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Ranking is the paper's §4.3: demos in the order of their pooled CoSP-0, and their accuracy on other problems.
type Ranking struct {
	*Experiment
	Column *Column
	Given  []*result.Demo // nil for those of a suite
}

// Outline implements [run.Study].
func (s Ranking) Outline(p *result.Plan) {
	s.outline(p, "rank", s.Column)
	p.Parts[0].Shots = 0
}

// Run implements [run.Study].
func (s Ranking) Run(ctx context.Context, m *run.Model) (_ *result.Ranking, err error) {
	if err := s.ask(m); err != nil {
		return nil, err
	}
	demos := s.Column.Demos
	values := make([]*result.Attribution, len(demos))
	for i, demo := range demos {
		step := fmt.Sprintf("Demo %d of %d, values", i+1, len(demos))
		if values[i], err = s.values(ctx, s.own, demo, s.Column.Working, step); err != nil {
			return nil, m.NothingYet(err)
		}
	}
	variants := lists.Map(demos, func(d prompt.Named) *variant { return variantOf(d) })
	t, err := s.answers(ctx, s.own, variants, s.Column.HeldOut, "Accuracy")
	if len(t.problems) == 0 || m.Planning {
		return nil, m.NothingYet(err)
	}
	r := &result.Ranking{Design: s.Design, Reward: s.own.reward.Name, Recorded: s.own.Recorded, Given: s.Given}
	r.Header, r.Run, r.HeldOut = m.RecordHeldOut("rank", s.Column.Split, t.problems, err)

	var columns []accuracy.Column
	var byProblem []series
	for _, i := range lists.Order(len(values), func(i, j int) int {
		return cmp.Or(cmp.Compare(values[j].PooledCoSP0, values[i].PooledCoSP0), cmp.Compare(values[j].SSV, values[i].SSV))
	}) {
		columns = append(columns, t.column(variants[i]))
		byProblem = append(byProblem, valueSeries(values[i].Problems)...)
		r.Demos = append(r.Demos, s.ranked(values[i], t.column(variants[i])))
	}
	testOrder(r, columns, comparePairs(r, columns))
	accuracies := columns[0].Groups().Halves("accuracy", lists.Map(columns, accuracy.Column.Scores))
	r.Halves = []result.Agreement{halvesOf(byProblem, s.Column.Working), accuracies.Agreement}
	return r, err
}

func (s Ranking) ranked(a *result.Attribution, heldOut accuracy.Column) result.RankedDemo {
	scores, labels := heldOut.Scores(), lists.Map(heldOut, func(c accuracy.Cell) string { return c.Group })
	if !s.Design.SameProblems {
		for _, r := range a.Problems {
			scores, labels = append(scores, r.Score()), append(labels, r.Group)
		}
	}
	overall := stats.Sample{Values: scores, Groups: stats.GroupsOf(labels)}.Proportion()
	return result.RankedDemo{
		DemoMetrics: a.Metrics(heldOut.Accuracy()), Overall: float64(overall.Value), OverallInterval: overall.Interval,
	}
}

// comparePairs takes each ranked demo's verdicts. It returns the pairs that are not tied, and its intervals allow
// for their number.
func comparePairs(r *result.Ranking, columns []accuracy.Column) (ordered gap) {
	var all []gap
	for i, higher := range r.Demos {
		for j := i + 1; j < len(r.Demos); j++ {
			pair := result.RankedPair{Higher: higher.Name, Lower: r.Demos[j].Name}
			if higher.PooledCoSP0 == r.Demos[j].PooledCoSP0 {
				pair.Verdict = result.Tied
			} else {
				ordered.more, ordered.less = append(ordered.more, columns[i]), append(ordered.less, columns[j])
			}
			r.Pairs, all = append(r.Pairs, pair), append(all, gap{columns[i : i+1], columns[j : j+1]})
		}
	}
	for k, g := range all {
		found := accuracy.Gap(g.more, g.less, len(ordered.more)).Gap()
		found.Verdict = cmp.Or(r.Pairs[k].Verdict, found.Verdict)
		r.Pairs[k].Gap = found
	}
	return ordered
}

// testOrder makes the one test that decides. The mean lead over the ordered pairs is a contrast that is linear in
// the demos' ranks, as in Page's test for a trend.
func testOrder(r *result.Ranking, columns []accuracy.Column, ordered gap) {
	r.SetLead(result.Undefined())
	r.Needed = result.Needed{Effect: worthwhile, Unknown: "CoSP puts no demo above another"}
	if ordered.more == nil {
		return
	}
	r.SetLead(accuracy.Gap(ordered.more, ordered.less, 1))
	r.Needed = neededForGap(ordered, len(r.Demos), r.LeftOut)
	weights := stats.TrendWeights(
		lists.Map(r.Demos, func(d result.RankedDemo) float64 { return d.PooledCoSP0 }),
		lists.Map(r.Demos, func(d result.RankedDemo) float64 { return float64(d.NoE) }))
	if weights != nil {
		r.PartialLead = accuracy.Contrast(weights, columns)
	}
}
