package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Prompts is the study that puts each of some demos to each of some models, on more and more of the same problems.
// The first demo on the first model is the baseline. Each other variant stops once it is shown to be more accurate
// than that, less accurate, or within ±Margin of it.
type Prompts struct {
	Demos  []*result.Demo
	Parsed []*prompt.Demo // the Demos
	// Others, if not nil, hands the run the models that follow its own.
	Others func(context.Context) ([]*run.Model, error)
	Sample sample.Sample // of distinct problems
	Margin float64
	// Gate has a variant that is less accurate go on, while more problems may yet rule out a loss of the Margin.
	Gate bool
}

// Run implements [run.Study].
func (p Prompts) Run(ctx context.Context, m *run.Model) (_ *result.Comparison, err error) {
	var others []*run.Model
	if p.Others != nil {
		if others, err = p.Others(ctx); err != nil {
			return nil, err
		}
	}
	s := p.newSearch(append([]*run.Model{m}, others...))
	stopped := run.Rounds(ctx, m, s, others...)
	baseline, used := s.variants[0], s.answered(s.variants[0], s.passed(s.variants[0]))
	switch {
	case m.Planning || s.variants[1].series.Problems == 0:
		return nil, m.NothingYet(stopped)
	case stopped == nil && !s.anyRight():
		return nil, m.NothingRight(ctx, baseline.sheet.Trial(&used[0]), &used[0])
	}
	c := &result.Comparison{Of: result.Prompts, Within: p.Margin, Paired: len(used), Run: new(result.Run)}
	c.Header, *c.Run = m.Record("compare", p.Sample.Of(used), words.Count(len(used), "problem"), stopped)
	for _, v := range s.variants {
		c.Variants = append(c.Variants, s.conclude(v, c.LeftOut))
	}
	nameVariants(c.Variants, len(p.Demos))
	return c, stopped
}

// Outline implements [run.Study].
func (p Prompts) Outline(plan *result.Plan) {
	plan.Study, plan.Data, plan.Within = "compare", p.Sample.Record, p.Margin
}

// conclude returns a variant's figures, as of its last look.
func (s *search) conclude(v *variant, leftOut result.LeftOut) result.Variant {
	problems := sample.InDataOrder(s.answered(v, s.passed(v)))
	before, after := s.variants[0].sheet.On(problems), v.sheet.On(problems)
	r := result.Variant{Condition: after.Baseline(""), Problems: len(problems)}
	r.Demo, r.Endpoint = s.Demos[v.demo], s.models[v.model].Endpoint()
	r.Interval = leftOut.Widen(r.Interval, 0, 1)
	r.Fixes, r.Breaks = after.Cases(before)
	if v.series == nil {
		return r
	}
	effect := v.series.Effect
	effect = effect.Widened(leftOut.Widen(effect.Interval, -1, 1), s.Margin)
	r.SetChange(result.Change{Estimate: effect.Estimate(), Decision: effect.Decision})
	r.Changed, r.ProblemsNeeded = after.Changed(before), v.series.Likely()
	for _, fixed := range []bool{false, true} {
		for k, p := range problems {
			if gain := after[k].Score() - before[k].Score(); gain != 0 && gain > 0 == fixed {
				r.Cases = append(r.Cases, result.Case{
					Problem: p.ID, Fixed: fixed, Question: p.Question, Gold: p.Gold.Text,
					Before: before[k].Answer, After: after[k].Answer,
				})
			}
		}
	}
	return r
}

// nameVariants calls each by its demo, its model or both, whichever there are several of.
func nameVariants(all []result.Variant, demos int) {
	for i := range all {
		name := cmp.Or(all[i].Demo.Name, fmt.Sprint("prompt ", i%demos+1))
		if demos == 1 {
			name = all[i].Endpoint.Model
		} else if len(all) > demos {
			name += " on " + all[i].Endpoint.Model
		}
		if slices.ContainsFunc(all[:i], func(v result.Variant) bool { return v.Name == name }) {
			name += fmt.Sprintf(" (%d)", i+1)
		}
		all[i].Name = name
	}
}
