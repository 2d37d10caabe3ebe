package refine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Choice is the study that picks shots from a pool by CoSP, and checks that against picks by accuracy and by chance.
type Choice struct {
	Pool       sample.Pool
	Candidates []sample.Shot
	Shots      int // how many to pick
	Lambda     float64
	Design     result.Design
	Seed       int64

	// ForChoosing is all the problems that are not held out. Working is its start, and gives each candidate's values.
	ForChoosing sample.Sample
	sample.Split

	reward *reward.Reward
}

// Draw takes up to n candidates from the pool, and checks that they can be attributed.
func (c *Choice) Draw(n int) (err error) {
	c.Candidates, err = c.Pool.Draw(n, c.Seed)
	if err != nil {
		return err
	}
	if len(c.Candidates) <= c.Shots {
		return option.Bad("choosing %s needs more candidates than that, and there are %d; "+
			"raise --size, or use a larger --pool", words.Count(c.Shots, "shot"), len(c.Candidates))
	}
	for _, shot := range c.Candidates {
		if _, err := c.rules(shot); err != nil {
			return fmt.Errorf("%s: %w", shot.Name, err)
		}
	}
	return nil
}

func (c *Choice) rules(shot sample.Shot) (*attribute.Rules, error) {
	r := &attribute.Rules{Demo: shot.Demo, Name: shot.Name, Reward: c.reward, Seed: c.Seed, Lambda: c.Lambda}
	return r, r.Size(attribute.Estimator(c.Design))
}

// Run implements [run.Study].
func (c *Choice) Run(ctx context.Context, m *run.Model) (_ *result.Choice, err error) {
	if c.reward, err = reward.Choose(c.Design.Reward, m.Prompter.Model, c.Working.Problems, m.Warn); err != nil {
		return nil, err
	}
	n, spent := len(c.Candidates), 0
	values := make([]*result.Attribution, n)
	for i, shot := range c.Candidates {
		rules, _ := c.rules(shot) // Draw has checked them
		spent += rules.Round("", c.Working.Problems).Size()
		if values[i], err = rules.Values(ctx, m, fmt.Sprintf("Shot %d of %d", i+1, n), c.Working); err != nil {
			return nil, m.NothingYet(err)
		}
	}
	// Choosing by accuracy gets as many evaluations, if there are so many problems.
	sheets := lists.Map(c.Candidates, func(s sample.Shot) *accuracy.Sheet {
		return accuracy.NewSheet(accuracy.Trial(s.Demo))
	})
	fair := c.ForChoosing.First((spent + n/2) / n)
	answered, columns, err := accuracy.Measure(ctx, m, "Each shot's accuracy", fair.Problems, sheets...)
	if m.Planning {
		return nil, c.rehearseCheck(ctx, m)
	}
	if err != nil || len(answered) == 0 {
		return nil, m.NothingYet(err)
	}
	byCoSP := lists.Order(n, func(i, j int) int {
		return cmp.Or(cmp.Compare(values[j].CoSP, values[i].CoSP), cmp.Compare(values[j].SSV, values[i].SSV))
	})
	totals := lists.Map(columns, func(c accuracy.Column) float64 { return floats.Sum(c.Scores()) })
	byAccuracy := lists.Order(n, func(i, j int) int { return cmp.Compare(totals[j], totals[i]) })

	ours, theirs := c.pick(byCoSP), c.pick(byAccuracy)
	checked, heldOut, err := c.check(ctx, m, ours, theirs)
	if len(checked) == 0 {
		return nil, m.NothingYet(err)
	}
	r := &result.Choice{
		Design: c.Design,
		Reward: c.reward.Name,
		Lambda: c.Lambda,
		Pool:   c.Pool.Name,
		Methods: []result.ChoiceMethod{
			{Condition: heldOut[0].Baseline("cosp"), DemoName: ours.Name, Evaluations: spent},
			{Condition: heldOut[1].Against("accuracy", heldOut[0], 2), DemoName: theirs.Name, Evaluations: n * len(answered)},
			{Condition: heldOut[2].Against("random", heldOut[0], 2)},
		},
		Candidates: lists.Map(byCoSP, func(i int) result.DemoMetrics { return values[i].Metrics(columns[i].Accuracy()) }),
		Demo:       result.DemoOf(ours),
		Problems:   accuracy.Answers(checked, heldOut...),
	}
	r.Header, r.Run, r.HeldOut = m.RecordHeldOut("choose", c.Split, checked, err)
	accuracy.AllowForLeftOut(r.LeftOut, &r.Methods[0].Condition, &r.Methods[1].Condition, &r.Methods[2].Condition)
	return r, err
}

// pick joins the first candidates of an order.
func (c *Choice) pick(order []int) prompt.Named {
	return c.Pool.Join(lists.Map(order[:c.Shots], func(i int) sample.Shot { return c.Candidates[i] })...)
}

// check puts two picks to the held-out problems, and a third that is drawn anew for each problem.
func (c *Choice) check(
	ctx context.Context, m *run.Model, first, second prompt.Named,
) ([]sample.Problem, []accuracy.Column, error) {
	drawn := map[string]*prompt.Demo{}
	for _, p := range c.HeldOut.Problems {
		drawn[p.ID] = c.pick(shapley.NewSeed(c.Seed, p.ID).Shuffle(len(c.Candidates))).Demo
	}
	random := accuracy.NewSheet(run.Trial{})
	random.Trial = func(p *sample.Problem) run.Trial { return accuracy.Trial(drawn[p.ID]) }
	one, other := accuracy.NewSheet(accuracy.Trial(first.Demo)), accuracy.NewSheet(accuracy.Trial(second.Demo))
	if first.Name == second.Name {
		other = one
	}
	return accuracy.Measure(ctx, m, "Final check", c.HeldOut.Problems, one, other, random)
}

// rehearseCheck guesses the picks, since any two different ones cost about the same.
func (c *Choice) rehearseCheck(ctx context.Context, m *run.Model) error {
	m.Guess(func(count *replies.Count) { widenSearch(count, count.Cached+count.Missing-3*c.HeldOut.Used, 0.3) })
	order := lists.Indices(len(c.Candidates))
	first := c.pick(order)
	slices.Reverse(order)
	_, _, err := c.check(ctx, m, first, c.pick(order))
	return err
}

// Outline implements [run.Study].
func (c *Choice) Outline(p *result.Plan) {
	attribute.OutlineDesign(p, "choose", c.Design, c.reward, c.Working.Record, c.Part(len(c.Candidates), 0))
}
