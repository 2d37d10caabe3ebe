package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Ranking is the paper's §4.3: demos in the order of their pooled CoSP-0, and their accuracy on other problems.
type Ranking struct {
	Problems int // that gave the accuracy
	Demos    []Ranked
	Pairs    []Pair
	// Values and Accuracies are how well the players' values, and the demos' accuracies, agree between halves.
	Values, Accuracies stats.Agreement
	Needed             Needed
}

// Ranked is one demo of a ranking.
type Ranked struct {
	Metrics
	// Overall is its accuracy with the problems that gave the values included.
	Overall stats.Estimate

	column accuracy.Column
}

// A Pair is the accuracy of a demo less that of one ranked lower.
type Pair struct {
	Higher, Lower string
	Gap           stats.Estimate
	Tied          bool // in pooled CoSP-0, so the paper expects nothing of the gap
}

// Rank returns nil if no problem was finished.
func (e *Experiment) Rank(ctx context.Context, c *Column) (*Ranking, error) {
	values, variants, err := e.valuesOfEach(ctx, c.Demos, c.Working, "Demo %d of %d, values")
	if err != nil {
		return nil, err
	}
	t, err := e.answers(ctx, e.Own, variants, c.HeldOut, "Accuracy")
	if len(t.problems) == 0 || slices.Contains(values, nil) {
		return nil, err
	}
	r := &Ranking{Problems: len(t.problems)}
	for i, v := range values {
		r.Demos = append(r.Demos, ranked(v, t.column(variants[i]), c.SameProblems))
	}
	slices.SortStableFunc(r.Demos, func(a, b Ranked) int {
		return cmp.Or(cmp.Compare(b.PooledCoSP(0), a.PooledCoSP(0)), cmp.Compare(b.Sum.Value, a.Sum.Value))
	})
	r.comparePairs()
	r.compareHalves()
	return r, err
}

func (r *Ranking) comparePairs() {
	var ordered [][]float64
	for place, higher := range r.Demos {
		for _, lower := range r.Demos[place+1:] {
			tied := higher.PooledCoSP(0) == lower.PooledCoSP(0)
			r.Pairs = append(r.Pairs, Pair{higher.Name, lower.Name, higher.column.Less(lower.column), tied})
			if !tied {
				ordered = append(ordered, differences([]accuracy.Column{higher.column}, []accuracy.Column{lower.column}))
			}
		}
	}
	r.Needed = Needed{Effect: worthwhile, Unknown: "CoSP puts no demo above another"}
	if ordered != nil {
		r.Needed = neededForGaps(ordered, len(r.Demos))
	}
}

func (r *Ranking) compareHalves() {
	var values []series
	var verdicts [][]float64
	for _, d := range r.Demos {
		values = append(values, valueSeries(d.Rows)...)
		verdicts = append(verdicts, lists.Map(d.column, func(v reward.Verdict) float64 { return stats.OneIf(v.Correct) }))
	}
	r.Values = stats.Halves(shared(values))
	r.Accuracies = stats.Halves(verdicts)
}

// valuesOfEach returns each demo's values, and its whole prompt as a variant. step takes its number and theirs.
func (e *Experiment) valuesOfEach(
	ctx context.Context, demos []prompt.Named, s sample.Sample, step string,
) (values []*Values, variants []*variant, err error) {
	for i, demo := range demos {
		v, err := e.values(ctx, e.Own, demo, s, fmt.Sprintf(step, i+1, len(demos)))
		if err != nil {
			return nil, nil, err
		}
		values = append(values, v)
		variants = append(variants, variantOf(demo))
	}
	return values, variants, nil
}

func ranked(v *Values, heldOut accuracy.Column, sameProblems bool) Ranked {
	right := heldOut.Right()
	total := len(heldOut)
	if !sameProblems {
		right += len(lists.Filter(v.Rows, func(r attribution.Row) bool { return r.Correct }))
		total += len(v.Rows)
	}
	return Ranked{Metrics: Metrics{v, heldOut.Accuracy()}, Overall: stats.Proportion(right, total), column: heldOut}
}
