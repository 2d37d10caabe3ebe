package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Perturbation is the paper's §4.4: a demo's accuracy with its highest or its lowest expression changed.
type Perturbation struct {
	// Values are nil in a plan that finds none saved. Order is then only a guess.
	Values *Values
	Order  []int // the players, highest first
	// Problems is the number that gave the accuracies. The rest is set only if there are any.
	Problems    int
	Baseline    accuracy.Column
	Alterations []Alteration
	Deletions   []Deletion // of 1 player to all, if they were asked for
}

// An Alteration is one change, made to the highest expression and to the lowest.
type Alteration struct {
	Kind                    string
	HighestText, LowestText string
	Highest, Lowest         accuracy.Column
}

// A Deletion is the demo without K of its expressions. The random ones are drawn anew for each problem.
type Deletion struct {
	K                   int
	Best, Worst, Random accuracy.Column
}

// CheckPerturbable reports a demo whose players cannot be altered.
func CheckPerturbable(d *prompt.Demo) error {
	if len(d.Players) < 2 {
		return errors.New("perturb compares the highest expression with the lowest, and the demo has only one")
	}
	if !slices.Contains([]string{"", prompt.Expressions, prompt.Steps, prompt.Marked}, d.Kind) {
		return option.Bad("perturb alters calculations, so its --players must be expressions, steps or marked, not %s",
			d.Kind)
	}
	return nil
}

// alterations give an expression's new text, and whether there is one.
var alterations = []struct {
	kind string
	text func(d *prompt.Demo, player int) (string, bool)
}{
	{"remove", func(*prompt.Demo, int) (string, bool) { return "", true }},
	{"placeholder", func(*prompt.Demo, int) (string, bool) { return "...", true }},
	{"wrong-result", func(d *prompt.Demo, i int) (string, bool) { return prompt.WrongResult(d.Slice(d.Players[i])) }},
	{"unrelated", func(d *prompt.Demo, i int) (string, bool) { return d.Unrelated(i), true }},
}

// A perturber lists a perturbation's prompts, each with the place where its verdicts go.
type perturber struct {
	demo     prompt.Named
	variants []*variant
	columns  []*accuracy.Column
}

func (p *perturber) want(column *accuracy.Column, v *variant) {
	p.variants = append(p.variants, v)
	p.columns = append(p.columns, column)
}

func (p *perturber) labelled(d *prompt.Demo, kind string, number int) prompt.Named {
	return prompt.Named{Demo: d, Name: fmt.Sprintf("%s %s %d", p.demo.Name, kind, number)}
}

// Perturb finds the demo's values, and then the accuracy of each change. The result is nil if the values failed.
func (e *Experiment) Perturb(
	ctx context.Context, demo prompt.Named, s sample.Split, deletions bool,
) (*Perturbation, error) {
	values, err := e.values(ctx, e.Own, demo, s.Working, "Values")
	if err != nil {
		return nil, err
	}
	result := &Perturbation{Values: values, Order: highestFirst(values, len(demo.Players))}
	p := perturber{demo: demo}
	p.want(&result.Baseline, variantOf(demo))
	p.alter(result)
	if deletions {
		p.delete(result, e.Seed)
	}

	t, err := e.answers(ctx, e.Own, p.variants, s.HeldOut, "Accuracy")
	result.Problems = len(t.problems)
	if result.Problems == 0 {
		return result, err
	}
	for i, v := range p.variants {
		*p.columns[i] = t.column(v)
	}
	return result, err
}

// highestFirst orders players by their positives, as the paper does, and ties by their means.
func highestFirst(v *Values, players int) []int {
	if v == nil {
		return lists.Indices(players)
	}
	return lists.Order(players, func(i, j int) int {
		a, b := v.Players[i], v.Players[j]
		return cmp.Or(b.Positives-a.Positives, cmp.Compare(b.Value, a.Value))
	})
}

func (r *Perturbation) ends() (highest, lowest int) { return r.Order[0], r.Order[len(r.Order)-1] }

func (p *perturber) alter(r *Perturbation) {
	highest, lowest := r.ends()
	for _, a := range alterations {
		highestText, possible := a.text(p.demo.Demo, highest)
		lowestText, also := a.text(p.demo.Demo, lowest)
		if !possible || !also {
			continue
		}
		r.Alterations = append(r.Alterations, Alteration{Kind: a.kind, HighestText: highestText, LowestText: lowestText})
	}
	for i := range r.Alterations {
		a := &r.Alterations[i]
		p.want(&a.Highest, p.altered(a.Kind, highest, a.HighestText))
		p.want(&a.Lowest, p.altered(a.Kind, lowest, a.LowestText))
	}
}

func (p *perturber) altered(kind string, player int, text string) *variant {
	if text == "" {
		return variantOf(p.labelled(p.demo.Demo, kind, player+1), player)
	}
	return variantOf(p.labelled(p.demo.Replace(player, text), kind, player+1))
}

func (p *perturber) delete(r *Perturbation, seed int64) {
	d := p.demo.Demo
	n := len(r.Order)
	r.Deletions = make([]Deletion, n)
	for k := 1; k <= n; k++ {
		best := variantOf(p.labelled(d, "best", k), r.Order[:k]...)
		worst := variantOf(p.labelled(d, "worst", k), r.Order[n-k:]...)
		random := &variant{
			name:     p.labelled(d, "random", k).Name,
			identity: []any{"random", k, d.Text, framing(d), d.Players},
			trial: func(problem *sample.Problem) game.Trial {
				drawn := shapley.NewSeed(seed, problem.ID).Shuffle(n)[:k]
				return gradedTrial(d, game.Without(drawn...))
			},
		}
		if k == n {
			random = best
		}
		deletion := &r.Deletions[k-1]
		deletion.K = k
		p.want(&deletion.Best, best)
		p.want(&deletion.Worst, worst)
		p.want(&deletion.Random, random)
	}
}

func (r *Perturbation) altered() (lowest, highest []accuracy.Column) {
	lowest = lists.Map(r.Alterations, func(a Alteration) accuracy.Column { return a.Lowest })
	highest = lists.Map(r.Alterations, func(a Alteration) accuracy.Column { return a.Highest })
	return lowest, highest
}

// AlterationGap is the mean accuracy with the lowest expression altered, less that with the highest altered.
func (r *Perturbation) AlterationGap() stats.Estimate { return accuracy.Gap(r.altered()) }

// Needed is the size that decides the [Perturbation.AlterationGap]. Its cost is that of a run without deletions.
func (r *Perturbation) Needed() Needed {
	return neededForGaps([][]float64{differences(r.altered())}, 1+2*len(r.Alterations))
}

// DeletionGap is the mean accuracy without the worst k, less that without the best k.
func (r *Perturbation) DeletionGap() stats.Estimate {
	if len(r.Deletions) == 0 {
		return stats.Estimate{Low: math.NaN(), High: math.NaN()}
	}
	differing := r.Deletions[:len(r.Deletions)-1] // without any, the prompts are the same
	worst := lists.Map(differing, func(d Deletion) accuracy.Column { return d.Worst })
	best := lists.Map(differing, func(d Deletion) accuracy.Column { return d.Best })
	return accuracy.Gap(worst, best)
}

// WarnOfOrder warns if the values give no reason to trust the order.
func (r *Perturbation) WarnOfOrder(warn notice.Warn) {
	r.Values.WarnOfSignal(r.Values.Rules, warn)
	if !r.Values.Gap(r.ends()).Above() {
		warn("unclear-order", "The highest expression's mean value is not clearly above the lowest's, "+
			"so they may owe their places to chance. Raise --limit.")
	}
}
