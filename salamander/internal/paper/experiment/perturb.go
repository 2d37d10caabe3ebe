package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Perturbation is the paper's §4.4: a demo's accuracy with its highest or its lowest expression changed.
type Perturbation struct {
	*Experiment
	Column *Column // of the one demo
	Given  *result.Demo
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

// Outline implements [run.Study].
func (s Perturbation) Outline(p *result.Plan) { s.outline(p, "perturb", s.Column) }

// Run implements [run.Study]. It finds the demo's values, and then the accuracy of each change.
func (s Perturbation) Run(ctx context.Context, m *run.Model) (*result.Perturbation, error) {
	if err := s.ask(m); err != nil {
		return nil, err
	}
	demo := s.Column.Demos[0]
	a, err := s.values(ctx, s.own, demo, s.Column.Working, "Values")
	if err != nil {
		return nil, m.NothingYet(err)
	}
	p := &result.Perturbation{Design: s.Design, Attribution: a, Order: lists.Indices(len(demo.Players))}
	if a == nil { // a plan that finds no values saved
		m.Guess(nil)
	} else { // by their positives, as the paper does
		slices.SortStableFunc(p.Order, func(i, j int) int {
			x, y := a.Expressions[i], a.Expressions[j]
			return cmp.Or(*y.Positives-*x.Positives, cmp.Compare(y.Mean, x.Mean))
		})
	}
	baseline, altered, deleted := variantOf(demo), alter(p, demo), s.delete(p, demo)
	t, err := s.answers(ctx, s.own, slices.Concat([]*variant{baseline}, altered, deleted), s.Column.HeldOut, "Accuracy")
	if len(t.problems) == 0 || m.Planning {
		return nil, m.NothingYet(err)
	}
	a.Demo, a.Next = s.Given, attribute.Forecast(a)
	attribute.WarnOfSignal(a, a.Warn)
	m.Inherit(a.Warnings)
	warnOfOrder(p, m.Warn)
	p.Recorded = s.own.Recorded
	p.Header, p.Run, p.HeldOut = m.RecordHeldOut("perturb", s.Column.Split, t.problems, err)
	p.Baseline = t.column(baseline).Baseline("unaltered")
	p.Halves = []result.Agreement{attribute.Halves(a.Problems)}
	concludeAlterations(p, t.column(baseline), lists.Map(altered, t.column))
	concludeDeletions(p, t.column(baseline), lists.Map(deleted, t.column))
	return p, err
}

func labelled(d *prompt.Demo, name, kind string, number int) prompt.Named {
	return prompt.Named{Demo: d, Name: fmt.Sprintf("%s %s %d", name, kind, number)}
}

// alter lists the alterations that suit both ends, and returns the highest's prompt and the lowest's for each.
func alter(p *result.Perturbation, d prompt.Named) (variants []*variant) {
	highest, lowest := p.Order[0], p.Order[len(p.Order)-1]
	for _, a := range alterations {
		highestText, possible := a.text(d.Demo, highest)
		lowestText, also := a.text(d.Demo, lowest)
		if !possible || !also {
			continue
		}
		altered := func(player int, text string) *variant {
			if text == "" {
				return variantOf(labelled(d.Demo, d.Name, a.kind, player+1), player)
			}
			return variantOf(labelled(d.Replace(player, text), d.Name, a.kind, player+1))
		}
		variants = append(variants, altered(highest, highestText), altered(lowest, lowestText))
		p.Alterations = append(p.Alterations, result.Alteration{
			Kind: a.kind, Highest: result.Altered{Text: highestText}, Lowest: result.Altered{Text: lowestText},
		})
	}
	return variants
}

// delete returns, for each k, the prompts without the best k players, the worst k and a random k.
func (s Perturbation) delete(p *result.Perturbation, d prompt.Named) (variants []*variant) {
	n := len(p.Order)
	for k := 1; k <= n && !s.Design.NoDeletions; k++ {
		best := variantOf(labelled(d.Demo, d.Name, "best", k), p.Order[:k]...)
		worst := variantOf(labelled(d.Demo, d.Name, "worst", k), p.Order[n-k:]...)
		random := &variant{
			name:     labelled(d.Demo, d.Name, "random", k).Name,
			identity: func(frame framer) any { return []any{"random", k, d.Text, frame(d.Demo), d.Players} },
			trial: func(problem *sample.Problem) run.Trial {
				return accuracy.Trial(d.Demo, shapley.NewSeed(s.Seed, problem.ID).Shuffle(n)[:k]...)
			},
		}
		if k == n {
			random = best
		}
		variants = append(variants, best, worst, random)
	}
	return variants
}

// concludeAlterations takes the columns of the prompts that [alter] returned.
func concludeAlterations(p *result.Perturbation, baseline accuracy.Column, columns []accuracy.Column) {
	var all gap
	for i := range p.Alterations {
		a, highest, lowest := &p.Alterations[i], columns[2*i], columns[2*i+1]
		a.Highest.Condition = highest.Against("highest", baseline, len(columns))
		a.Lowest.Condition = lowest.Against("lowest", baseline, len(columns))
		a.Gap = lowest.Less(highest, len(p.Alterations)).Gap()
		all.more, all.less = append(all.more, lowest), append(all.less, highest)
	}
	p.AlterationGap = accuracy.Gap(all.more, all.less, 1).Gap()
	p.Needed = neededForGap(all, 1+len(columns), p.LeftOut)
}

// concludeDeletions takes the columns of the prompts that [Perturbation.delete] returned.
func concludeDeletions(p *result.Perturbation, baseline accuracy.Column, columns []accuracy.Column) {
	var all gap
	p.Deletions = []result.Deletion{}
	for three := range slices.Chunk(columns, 3) {
		d := result.Deletion{
			K:      len(p.Deletions) + 1,
			Best:   three[0].Against("best", baseline, len(columns)),
			Worst:  three[1].Against("worst", baseline, len(columns)),
			Random: three[2].Against("random", baseline, len(columns)),
			Gap:    result.Estimate{}.Gap(),
		}
		if d.K < len(p.Order) { // without any expression, the prompts are the same
			d.Gap = three[1].Less(three[0], len(p.Order)-1).Gap()
			all.more, all.less = append(all.more, three[1]), append(all.less, three[0])
		}
		p.Deletions = append(p.Deletions, d)
	}
	p.DeletionGap = result.Undefined().Around(0).Gap()
	if all.more != nil {
		p.DeletionGap = accuracy.Gap(all.more, all.less, 1).Gap()
	}
}

// warnOfOrder warns if the values give no reason to trust the order.
func warnOfOrder(p *result.Perturbation, warn notice.Warn) {
	a, highest, lowest := p.Attribution, p.Order[0], p.Order[len(p.Order)-1]
	gaps := lists.Map(a.Problems, func(r result.ProblemValues) float64 { return r.Values[highest] - r.Values[lowest] })
	slack := attribute.MeanSlack(a).Values
	gap := stats.Sample{Values: gaps, Groups: attribute.Groups(a.Problems)}.Mean(attribute.Scale(a))
	if !gap.With(slack[highest].Plus(slack[lowest].Times(-1))).Above() {
		warn("unclear-order", "The highest expression's mean value is not clearly above the lowest's, "+
			"so they may owe their places to chance. Raise --limit.")
	}
}
